"""The three themes: the variables that stylesheets use, and the styles that spans name."""

from dataclasses import replace
from functools import cache

from rich.style import Style
from textual.theme import BUILTIN_THEMES, Theme

# Each colour in the dark theme, in the light theme, and in the ansi theme (as a Rich style).
_COLOURS = {
    "text": ("#dcdee6", "#26282f", "default"),
    "back": ("#14161d", "#fbfaf7", "default"),
    "raised": ("#1c1f29", "#f1efe9", "default"),
    "accent": ("#7cb7ff", "#1f5fbf", "blue"),
    "quiet": ("#8a90a5", "#6a6e7a", "default dim"),
    "faint": ("#5d6379", "#94969d", "default dim"),
    "rule": ("#383d4f", "#cfccc2", "bright_black"),
    "cursor": ("#2a3044", "#dfe7f5", "default bold"),
    "star": ("#f2c14e", "#a86a00", "yellow"),
    "good": ("#7fd1a0", "#1e7a49", "green"),
    "bad": ("#f08a8a", "#bb2d3b", "red"),
}
# A span's style is one of these, or a name in `_COLOURS`. Textual's component classes are not used,
# since matching those against the stylesheet takes most of the time of mounting a widget.
_SPAN_STYLES = {
    "plain": "",
    "strong": "bold",
    "heading": "bold {accent}",
    "link": "underline {accent}",
    "marked": "bold {accent} on {cursor}",
    "cursor": "on {cursor}",
}


def _colours(theme: str) -> dict[str, str]:
    at = ("dark", "light", "ansi").index(theme)
    return {role: shades[at] for role, shades in _COLOURS.items()}


@cache
def span_style(theme: str, name: str) -> Style:
    return Style.parse(_SPAN_STYLES.get(name, f"{{{name}}}").format_map(_colours(theme)))


def _theme(name: str) -> Theme:
    colours = _colours(name)
    ours = {role: colours[role] for role in ("quiet", "rule", "cursor")}
    cursor = {"block-cursor-background": ours["cursor"], "block-cursor-foreground": colours["text"]}
    return Theme(
        name=name,
        dark=name == "dark",
        primary=colours["accent"],
        success=colours["good"],
        error=colours["bad"],
        foreground=colours["text"],
        background=colours["back"],
        surface=colours["raised"],
        variables=ours | cursor | {"quiet-style": "none"},
    )


THEMES = {
    "dark": _theme("dark"),
    "light": _theme("light"),
    # The terminal's own sixteen colours, on its own background.
    "ansi": replace(
        BUILTIN_THEMES["ansi-dark"],
        name="ansi",
        accent="ansi_blue",
        variables=BUILTIN_THEMES["ansi-dark"].variables
        | {
            "quiet": "ansi_default",
            "quiet-style": "dim",
            "rule": "ansi_bright_black",
            "cursor": "ansi_default",
            "input-cursor-text-style": "reverse",
            "input-cursor-background": "ansi_default",
            "input-cursor-foreground": "ansi_default",
        },
    ),
}
