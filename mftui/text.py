"""Text from files and people, made safe to show."""

import re

_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))")
# Control characters, marks that reverse the direction of text, and lone surrogates.
_UNSHOWABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    """The text on one line, without control characters."""
    one_line = " ".join(_ESCAPE_SEQUENCE.sub("", text).split())
    return showable(one_line).strip()


def showable(text: str) -> str:
    """The text with its spacing kept, but without control characters."""
    return text if text.isprintable() else _UNSHOWABLE.sub("", text)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(cell: object) -> str:
    """A value in quotes, shortened, for an error message."""
    text = plain(str(cell))
    return f"'{text[:40]}…'" if len(text) > 40 else f"'{text}'"
