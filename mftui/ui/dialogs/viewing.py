"""The dialog that logs a viewing of a film in the diary, or edits one."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from typing import ClassVar, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input, TextArea

from mftui.errors import MftuiError
from mftui.session.diary import DAY_EXAMPLES, typed_day, typed_tags
from mftui.ui.dialogs.basic import LONGEST_TEXT, Dialog
from mftui.ui.keys import keymap_of
from mftui.ui.widgets import glyphs
from mftui.ui.widgets.line_view import LineView, Panel
from mftui.ui.widgets.spans import Line, Span, quiet

FIELDS = ("Day", "Stars", "Like", "Rewatch", "Tags", "Note")
_STEPS = {"tab": 1, "down": 1, "shift+tab": -1, "up": -1}
# The keys of these commands set the stars or the like. Other characters start the note.
_CHOOSING = re.compile(r"rate_\d|clear|half_up|half_down|like|skip")
_REWATCH = {None: "automatic", True: "↻ yes", False: "no"}
_HELP = {
    "Day": f"Such as {DAY_EXAMPLES}.",
    "Stars": "{rate_1}-{rate_5}, ←/→ for halves, {like} to like it. A letter starts the note.",
    "Like": "Space changes it.",
    "Rewatch": "Space changes it. Automatic is yes if you had seen it before.",
    "Tags": "Your own, with commas between, such as: cinema, with Ana.",
    "Note": "Private, and of any length. ctrl+j starts a new line.",
}


class Draft(NamedTuple):
    day: date | None
    stars: float | None
    note: str
    tags: tuple[str, ...]
    rewatch: bool | None  # None means a rewatch if the film was seen before.
    liked: bool


class Note(TextArea):
    """The note's text box. The dialog handles Enter, and ↑ or ↓ on the first or last line."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+j,shift+enter,alt+enter", "new_line")]

    def on_key(self, event: events.Key) -> None:
        if event.key == "enter":
            event.prevent_default()

    def action_new_line(self) -> None:
        self.replace("\n", *self.selection, maintain_selection_offset=False)

    def takes(self, key: str) -> bool:
        at, lines = self.cursor_location, self.navigator
        is_up, is_down = key == "up", key == "down"
        return (is_up and not lines.is_first_wrapped_line(at)) or (
            is_down and not lines.is_last_wrapped_line(at)
        )


class ViewingDialog(Dialog[str | None]):
    """A form that stays open until `save` accepts the draft, and returns what `save` returns."""

    AUTO_FOCUS = ""

    def __init__(self, title: str, draft: Draft, save: Callable[[Draft], str | None]) -> None:
        super().__init__(title, {"enter": "save", "tab": "next"})
        self._first = self.draft = draft
        self._save, self._is_warned, self.field = save, False, "Stars"
        day = "today" if draft.day == date.today() else str(draft.day or "")
        self.day = Input(day, "none", compact=True, max_length=LONGEST_TEXT, id="day")
        self.tags = Input(", ".join(draft.tags), "none", compact=True, select_on_focus=False)
        self.note = Note(draft.note, compact=True, highlight_cursor_line=False, placeholder="none")
        self._boxes: dict[str, Input | Note] = {
            "Day": self.day,
            "Tags": self.tags,
            "Note": self.note,
        }
        self._sheet = LineView(self._draw, classes="sheet")  # The text boxes are laid over it.

    def parts(self) -> ComposeResult:
        yield Panel(self._sheet, self.day, self.tags, self.note)

    def explanation(self) -> str:
        if self.field == "Day" and self.day.value != "today":
            with suppress(MftuiError):
                day = typed_day(self.day.value)
                return f"{day:%A} {day.day} {day:%B %Y}"
        keymap = keymap_of(self)
        return _HELP[self.field].format_map({name: keymap.label(name) for name in keymap.commands})

    def action_press(self, key: str) -> None:
        if key == "escape" and self.note.text != self._first.note and not self._is_warned:
            self._is_warned, self.problem = True, "Press esc again to throw the note away."
            self._redraw()
        else:
            super().action_press(key)

    def press(self, key: str) -> None:
        if key == "tab":
            self._step(1)
            return
        first, text = self._first, self.day.value.strip()
        # Keep untouched fields as they are: an empty day, or a tag with a comma, cannot be typed.
        day = first.day if text == str(first.day or "") else typed_day(text)
        tags = (
            first.tags if self.tags.value == ", ".join(first.tags) else typed_tags(self.tags.value)
        )
        self.dismiss(self._save(self.draft._replace(day=day, tags=tags, note=self.note.text)))

    def on_key(self, event: events.Key) -> None:
        event.prevent_default()  # Textual would otherwise call Dialog.on_key as well.
        key, self.problem = event.key, ""
        name = command.name if (command := keymap_of(self).command(key)) else ""
        self._is_warned &= key == "escape"
        if key in self.keys:
            self.action_press(key)
        elif key in _STEPS and not (self.field == "Note" and self.note.takes(key)):
            self._step(_STEPS[key])
        elif self.field in self._boxes:
            return self._redraw()  # The key goes on to the box's bindings.
        elif event.is_printable and not _CHOOSING.fullmatch(name):
            self._write(event.character or "")
        else:
            self._choose(name)
        event.stop()
        return self._redraw()

    def on_paste(self, event: events.Paste) -> None:
        if self.field not in self._boxes:
            self._write(event.text)

    def on_input_changed(self) -> None:
        self.remark.redraw()

    def on_descendant_focus(self) -> None:
        self.field = next((f for f, box in self._boxes.items() if box is self.focused), self.field)
        self._redraw()

    def action_go(self, field: str, command: str = "") -> None:
        """Go to a field and, for a click on its value, carry out a command there."""
        self.field = field
        self.set_focus(self._boxes.get(field))
        self._choose(command)
        self._redraw()

    def _step(self, by: int) -> None:
        self.action_go(FIELDS[(FIELDS.index(self.field) + by) % len(FIELDS)])

    def _write(self, text: str) -> None:
        """Go to the note, and add text at its end."""
        self.action_go("Note")
        self.note.move_cursor(self.note.document.end)
        self.note.insert(" " * bool(self.note.text[-1:].strip()) + text)

    def _choose(self, command: str) -> None:
        draft, is_turn = self.draft, command in ("left", "right", "skip")
        halves = {"half_up": 0.5, "half_down": -0.5}
        halves |= {"right": 0.5, "left": -0.5} if self.field == "Stars" else {}
        if command.startswith("rate_") or command == "clear":
            self.draft = draft._replace(stars=None if command == "clear" else float(command[-1]))
        elif command in halves:
            stars = min(5, max(0, (draft.stars or 0) + halves[command]))
            self.draft = draft._replace(stars=stars or None)
        elif command == "like" or (is_turn and self.field == "Like"):
            self.draft = draft._replace(liked=not draft.liked)
        elif is_turn and self.field == "Rewatch":
            self.draft = draft._replace(rewatch=not draft.rewatch)

    def _redraw(self) -> None:
        self._sheet.redraw()
        self.remark.redraw()

    def _draw(self, width: int) -> list[Line]:
        choices = self._choices()
        return [
            [
                Span("▸ " if is_here else "  ", "accent"),
                Span(f"{field:9}", "strong" if is_here else "quiet", f"screen.go('{field}')"),
                *choices.get(field, ()),
            ]
            for field in FIELDS
            for is_here in [field == self.field]
        ]

    def _choices(self) -> dict[str, Line]:
        """Draw the values of the fields that are not typed: stars, like and rewatch."""
        draft = self.draft
        given = glyphs.stars(draft.stars) if draft.stars else ""
        stars = [
            Span(star, "quiet" if star == "☆" else "star", f"screen.go('Stars', 'rate_{number}')")
            for number, star in enumerate(given.ljust(5, "☆"), 1)
        ]
        like = Span("♥ yes", "bad") if draft.liked else quiet("no")
        rewatch = Span(_REWATCH[draft.rewatch], "plain" if draft.rewatch else "quiet")
        return {
            "Stars": [*stars, quiet(f"  {draft.stars:g}" if draft.stars else "")],
            "Like": [like._replace(click="screen.go('Like', 'like')")],
            "Rewatch": [rewatch._replace(click="screen.go('Rewatch', 'right')")],
        }
