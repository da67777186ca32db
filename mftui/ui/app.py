"""The app: its themes, its signal handlers, and loading the main screen."""

import asyncio
import gc
import logging
import os
import signal
import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.screen import Screen

from mftui import storage
from mftui.errors import MftuiError
from mftui.session.preferences import Preferences
from mftui.ui.keys import KEYPAD, RESERVED, Keymap
from mftui.ui.messages import Notice, SessionOpened
from mftui.ui.opening import Opening
from mftui.ui.tasks import Task
from mftui.ui.themes import THEMES
from mftui.ui.typeahead import Typeahead

if TYPE_CHECKING:
    from mftui.ui.frame import Frame

HANG_UP_SECONDS = 0.5


class Mftui(App[str]):
    """The app. If it cannot start, `run` returns the message that says why."""

    TITLE = "mftui"
    CSS_PATH: ClassVar = [
        "widgets/widgets.tcss",
        "frame.tcss",
        "views/views.tcss",
        "dialogs/dialogs.tcss",
    ]
    ALLOW_SELECT = False
    ENABLE_COMMAND_PALETTE = False  # dialogs/palette.py matches the app's other dialogs.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", priority=True),
        Binding("ctrl+z", "suspend_process", priority=True),
    ]

    def __init__(
        self,
        preferences: Preferences,
        cache: Path,
        keymap: Keymap,
        profile: str | None = None,
        data: str | None = None,
    ) -> None:
        # Under NO_COLOR, use the terminal's own colours; Textual would draw grey on black.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.preferences, self.keymap = preferences, keymap
        self._cache, self._profile, self._data = cache, profile or preferences.profile, data
        self.main: Frame | None = None
        self.typeahead = Typeahead(self, super().on_event)
        for theme in THEMES.values():
            self.register_theme(theme)
        chosen = preferences.get("theme")
        # Without colour, the terminal's own foreground and background read best.
        self.theme = "ansi" if self.no_color else chosen if chosen in THEMES else "dark"

    def get_default_screen(self) -> Screen[None]:
        return Opening()

    def on_mount(self) -> None:
        if sys.platform != "win32" and not self.is_headless:
            for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, self.exit)
            self.set_interval(HANG_UP_SECONDS, self._notice_hang_up)
        self.run_worker(self.typeahead.run(), group="keys")
        self.call_after_refresh(lambda: self.run_worker(self._load()))

    def _notice_hang_up(self) -> None:
        """Exit if the terminal died without SIGHUP, or Textual would spin on its closed input."""
        if not os.isatty(0):
            self.exit()

    async def _load(self) -> None:
        storage.read_ahead(self._cache)
        # Import polars first, so that the cached catalog is decoded during the other import.
        for module in ("polars", "mftui.ui.workers"):
            await Task("Starting", self.typeahead.give_way).run(import_module, module)
        from mftui.ui.workers import Workers

        preferences = self.preferences
        self.background = Workers(self, preferences, self._cache, self.typeahead.give_way)
        remembered = not self._data and bool(preferences.data)
        self.background.open(self._data or preferences.data, self._profile, fall_back=remembered)

    def on_session_opened(self, message: SessionOpened) -> None:
        from mftui.ui.frame import Frame

        self.background.adopt(message.session)
        if self.main:
            self.main.arrived()
        else:
            self.push_screen(main := Frame(self.background, self.keymap))
            self.main = main
            main.call_after_refresh(self._launched)

    def _launched(self) -> None:
        """Finish the launch once the first list is drawn: read the feed, and accept keys."""
        from mftui.ui.following import read_feed

        read_feed(self.background, self.background.session)
        self.typeahead.ready.set()
        if not gc.isenabled():  # launch.py turned the collector off.
            gc.freeze()
            gc.enable()

    def on_session_changed(self) -> None:
        if self.main:
            self.main.arrived()

    def on_notice(self, notice: Notice) -> None:
        if self.main:
            self.main.warn(notice.text) if notice.is_error else self.main.say(notice.text)
            self.main.arrived()
        else:
            self.exit(notice.text)

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
        elif isinstance(event, events.Key) and self._cannot_wait(event.key):
            await self.run_action("suspend_process" if event.key == "ctrl+z" else "quit")
        elif isinstance(event, events.Key) and event.key in KEYPAD:
            self.typeahead.add(events.Key(*KEYPAD[event.key]))
        else:
            self.typeahead.add(event)

    def _cannot_wait(self, key: str) -> bool:
        """Whether a key skips the queue: ctrl+c, ctrl+z, or quit as the first key of a launch."""
        command = self.keymap.command(key)
        is_first = not self.typeahead.ready.is_set() and self.typeahead.is_idle
        return key in RESERVED or bool(is_first and command and command.name == "quit")

    async def run_action(
        self, action: Any, default_namespace: Any = None, namespaces: Any = None
    ) -> bool:
        """Run a key's or a click's action, and show an expected failure in the status line."""
        if self.main and self.screen is self.main:
            from mftui.ui.actions import Actions  # Imported late, to keep the launch short.

            namespaces = {"screen": Actions(self.main)}
        try:
            return await super().run_action(action, default_namespace, namespaces)
        except MftuiError as error:
            if self.main:
                self.main.warn(str(error))
            return True

    def _handle_exception(self, error: Exception) -> None:
        logging.getLogger(__name__).error("the app ended", exc_info=error)
        super()._handle_exception(error)

    def action_next_theme(self) -> None:
        names = list(THEMES)
        self.theme = names[(names.index(self.theme) + 1) % len(names)]
        self.preferences.set("theme", self.theme)
        if self.main:
            self.main.say(f"Theme: {self.theme}")
            self.call_after_refresh(self.main.update)
