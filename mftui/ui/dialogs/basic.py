"""The basic dialogs that flows/ uses. Esc dismisses any of them with a `Cancelled`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Generic, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input

from mftui.errors import MftuiError
from mftui.progress import Cancelled
from mftui.text import plain
from mftui.ui.keys import keymap_of, show_key
from mftui.ui.widgets.chrome import key_hint
from mftui.ui.widgets.form import Form
from mftui.ui.widgets.line_view import LineView
from mftui.ui.widgets.row_list import RowList
from mftui.ui.widgets.spans import Line, fit, joined, paragraphs, wrapped

T = TypeVar("T")
Choices = Sequence[tuple[Line, T]]

LONGEST_TEXT = 1000
_WHILE_TYPING = ("up", "down", "pageup", "pagedown")


class Dialog(ModalScreen[T | Cancelled], Generic[T]):
    AUTO_FOCUS = "Input"

    def __init__(self, title: str, keys: Mapping[str, str], text: str = "") -> None:
        """`keys` maps each key that `press` handles to its label in the hints."""
        super().__init__()
        self._title, self.keys, self.text, self.problem = title, dict(keys), text, ""
        self.keys.setdefault("escape", "cancel")
        self.box: Input | None = None
        self.body: LineView | None = None
        self.remark = LineView(self.draw_remark, classes="remark")

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = Content(plain(self._title))
            if self.text:
                yield LineView(lambda width: paragraphs(self.text, width), classes="words")
            yield from self.parts()
            yield self.remark

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # Mounting has just applied the styles, which is slow.

    def parts(self) -> ComposeResult:
        """Yield the widgets between the dialog's text and its hints."""
        yield from (part for part in (self.box, self.body) if part is not None)

    def press(self, key: str) -> None:
        raise NotImplementedError

    def explanation(self) -> str:
        return ""

    def action_press(self, key: str) -> None:
        if not self.is_current:
            return
        try:
            self.dismiss(Cancelled()) if key == "escape" else self.press(key)
        except MftuiError as error:
            self.problem = str(error)
        self.remark.redraw()

    def on_key(self, event: events.Key) -> None:
        command, self.problem = keymap_of(self).command(event.key), ""
        typing = isinstance(self.focused, Input) and event.key not in _WHILE_TYPING
        if event.key in self.keys:
            self.action_press(event.key)
        elif typing:
            return
        elif command and command.name == "quit":
            self.action_press("escape")
        elif command and command.group == "Move" and self.body:
            self.body.move(command.name)
            self.remark.redraw()
        event.stop()

    def on_row_list_moved(self) -> None:
        self.remark.redraw()

    def on_row_list_opened(self) -> None:
        self.action_press("enter")

    def draw_remark(self, width: int) -> list[Line]:
        said = wrapped(self.problem, width, "bad") or wrapped(self.explanation(), width, "quiet")
        hints = (
            key_hint(show_key(key), word, f"screen.press('{key}')")
            for key, word in self.keys.items()
            if word
        )
        return [*said, *([[]] if said else []), joined(hints, "  ")]


class Question(Dialog[str]):
    """A text, with optional scrolling `details` below it. It returns the key that was pressed."""

    def __init__(
        self,
        title: str,
        keys: Mapping[str, str],
        text: str = "",
        details: Callable[[int], list[Line]] | None = None,
    ) -> None:
        super().__init__(title, keys, text)
        if details:
            self.body = LineView(details, classes="reading")
            self.add_class("wide")

    def press(self, key: str) -> None:
        self.dismiss(key)


class Confirm(Question):
    """A question that needs `y` to agree, so that a stray second Enter does no harm."""

    def __init__(self, title: str, text: str, verb: str) -> None:
        super().__init__(title, {"y": verb}, text)

    def key_n(self) -> None:
        self.action_press("escape")


class Prompt(Dialog[T]):
    """A text box that stays open, showing the error, until `accept` stops raising."""

    box: Input

    def __init__(
        self, title: str, text: str, accept: Callable[[str], T], value: str = "", fresh: bool = True
    ) -> None:
        super().__init__(title, {"enter": "done"}, text)
        self._accept = accept
        self.box = Input(value, compact=True, select_on_focus=fresh, max_length=LONGEST_TEXT)

    def press(self, key: str) -> None:
        self.dismiss(self._accept(self.box.value.strip()))


class ChoiceList(RowList[tuple[Line, T]]):
    def row(self, index: int, width: int) -> Line:
        return fit(self.items[index][0], width)


class Menu(Dialog[tuple[str, T]]):
    """A menu that returns the key that was pressed, and the choice under the cursor."""

    body: ChoiceList[T]

    def __init__(
        self, title: str, choices: Choices[T], keys: Mapping[str, str], at: int = 0, text: str = ""
    ) -> None:
        super().__init__(title, keys, text)
        self.body = ChoiceList(choices)
        self.body.cursor = at

    def press(self, key: str) -> None:
        self.dismiss((key, self.body.items[self.body.cursor][1]))


class Finder(Dialog[T]):
    """A text box above a list of the choices that `find` gives for its text."""

    box: Input
    body: ChoiceList[T]

    def __init__(self, title: str, text: str, find: Callable[[str], Choices[T]]) -> None:
        super().__init__(title, {"enter": "choose"}, text)
        self.box = Input(compact=True, select_on_focus=False, max_length=LONGEST_TEXT)
        self.body, self._find = ChoiceList(), find
        self.body.empty = "Nothing fits. Change the text above."

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        self.body.items, self.body.cursor = self._find(self.box.value), 0
        self.body.redraw()

    def press(self, key: str) -> None:
        if self.body.item:
            self.choose(self.body.item[1])

    def choose(self, choice: T) -> None:
        self.dismiss(choice)


class Options(Dialog[bool]):
    """A form whose changes take effect as they are made."""

    body: Form

    def __init__(self, title: str, form: Form, text: str = "", verb: str = "") -> None:
        """With a `verb`, `y` closes the form and returns True."""
        keys = {"y": verb, "enter": "change"} if verb else {"enter": "change", "escape": "done"}
        super().__init__(title, keys | {"space": ""}, text)
        self.body = form

    def explanation(self) -> str:
        return self.body.field.help

    def press(self, key: str) -> None:
        self.dismiss(True) if key == "y" else edit(self.body)


def edit(form: Form, typed: str = "") -> None:
    """Step the current field to its next choice, or ask for its value."""
    field = form.field
    if field.choices:
        form.action_step(1)
    else:
        prompt = Prompt[None](field.label, field.help, field.apply, typed or field.value, not typed)
        form.app.push_screen(prompt, lambda _: form.redraw())
