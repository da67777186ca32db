"""The three themes. Stylesheets name these variables and no colours of their own."""

from dataclasses import replace

from textual.theme import BUILTIN_THEMES, Theme

_COLOURS = {  # dark, light
    "text": ("#dcdee6", "#26282f"),
    "back": ("#14161d", "#fbfaf7"),
    "raised": ("#1c1f29", "#f1efe9"),
    "accent": ("#7cb7ff", "#1f5fbf"),
    "quiet": ("#8a90a5", "#6a6e7a"),
    "faint": ("#5d6379", "#94969d"),
    "rule": ("#383d4f", "#cfccc2"),
    "cursor": ("#2a3044", "#dfe7f5"),
    "star": ("#f2c14e", "#a86a00"),
    "good": ("#7fd1a0", "#1e7a49"),
    "bad": ("#f08a8a", "#bb2d3b"),
}


def _theme(name: str) -> Theme:
    colours = {role: pair[name == "light"] for role, pair in _COLOURS.items()}
    ours = {
        role: colours[role] for role in ("quiet", "faint", "rule", "cursor", "star", "good", "bad")
    }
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
        variables=ours | cursor | {"quiet-style": "none", "cursor-style": "none"},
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
            "faint": "ansi_default",
            "quiet-style": "dim",
            "rule": "ansi_bright_black",
            "cursor": "ansi_default",
            "cursor-style": "bold",
            "star": "ansi_yellow",
            "good": "ansi_green",
            "bad": "ansi_red",
            "input-cursor-text-style": "reverse",
            "input-cursor-background": "ansi_default",
            "input-cursor-foreground": "ansi_default",
        },
    ),
}
