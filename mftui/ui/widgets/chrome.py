"""The lines around every view: tabs above, hints below."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from mftui.ui.keys import Keymap
from mftui.ui.pages import TABS
from mftui.ui.tasks import Task
from mftui.ui.widgets.glyphs import duration, gauge
from mftui.ui.widgets.spans import Line, Span, apart, fit, joined, quiet, width_of

# The detail pane is beside the list from WIDE columns; under it, it shrinks below TALL lines.
WIDE, TALL = 112, 22

# The footer's word for a command is its name, unless overridden here.
_WORDS = {
    "open": "more like this",
    "palette": "commands",
    "add_film": "add",
    "auto_tune": "auto-tune",
}


def header(active: str | None, notes: Sequence[Line], width: int) -> list[Line]:
    """Draw the tabs, with `notes` at the right. Notes are dropped from the left until they fit."""
    top: Line = [Span(" mftui  ", "star")] if width >= 48 else []
    rule: Line = [Span("─" * width_of(top), "rule")]
    for name, title in TABS.items():
        here, text = name == active, f" {title} "
        top += [Span(text, "strong" if here else "quiet", f"screen.show('{name}')"), Span(" ")]
        rule += [Span(("━" if here else "─") * len(text), "accent" if here else "rule")]
        rule += [Span("─", "rule")]
    shown = list(notes)
    while width_of(top) + width_of(joined(shown)) + 1 > width and shown:
        shown.pop(0)
    rule.append(Span("─" * max(0, width - width_of(rule)), "rule"))
    return [apart(top, [*joined(shown), Span(" ")], width), rule]


def pager(pages: Mapping[str, str], active: str) -> Line:
    """Draw the names of a tab's pages. The active one is in brackets, to show without colour."""
    return [Span(" ")] + [
        Span(f"[{title}]", "heading") if name == active else Span(f" {title} ", "quiet", go)
        for name, title in pages.items()
        for go in [f"screen.show('{name}')"]
    ]


def key_hint(key: str, word: str, click: str | None = None) -> Line:
    return [Span(key, "accent", click), Span(f" {word}", "quiet", click)]


def progress(task: Task, bar: int) -> Line:
    if task.done is None:
        return [quiet(f"{task.label}…")]
    if task.label.endswith(" left"):  # A download's label already gives the time left.
        return [quiet(f"{task.label} "), *gauge(task.done, bar)]
    left = (
        f"{task.done:.0%}" if task.seconds_left is None else f"{duration(task.seconds_left)} left"
    )
    return [quiet(f"{task.label} "), *gauge(task.done, bar), quiet(f" {left:>9}")]


@lru_cache(16)
def footer(keymap: Keymap, hints: str, width: int, always: str = "help, quit") -> list[Line]:
    """The key hints: `always` at the right, and as many of `hints` as fit at the left.

    Both are comma-separated. A hint is a command, as `Keymap.label` takes it, or `command=label`.
    """

    def drawn(hints: Sequence[str]) -> Line:
        parts = []
        for name, _, word in (hint.strip().partition("=") for hint in hints if hint):
            word = word or _WORDS.get(name, name.replace("_", " "))
            click = f"screen.command('{name}')" if name in keymap.commands else None
            parts.append(key_hint(keymap.label(name), word, click))
        return [Span(" "), *joined(parts, "  "), Span(" ")]

    shown, right = hints.split(","), drawn(always.split(","))
    while shown and width_of(drawn(shown)) + width_of(right) > width:
        shown.pop()
    return [fit(apart(drawn(shown), right, width), width)]
