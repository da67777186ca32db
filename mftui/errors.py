"""The failures that a user can cause, and can put right."""

from collections.abc import Mapping
from itertools import islice

_NAMED_CHOICES = 4


class MftuiError(Exception):
    """An expected failure. Its message is one line that names the cause."""


class Ambiguous(MftuiError):
    """A file can be read in more than one way. `option`, set to one of `choices`, settles it.

    `choices` maps each possible value of the option to its description, the likeliest first.
    """

    def __init__(self, file: str, question: str, option: str, choices: Mapping[str, str]) -> None:
        super().__init__(question)
        self.file, self.question, self.option, self.choices = file, question, option, choices
        self.command = ""  # The command that takes `option`, if another command is running.

    def __str__(self) -> str:
        command = f" (options of `{self.command}`)" if self.command else ""
        return f"{self.question} {self.advice()}{command}"

    def advice(self) -> str:
        ways = (spell_option(self.option, value) for value in islice(self.choices, _NAMED_CHOICES))
        return f"Say which with {' or '.join(ways)}"


def spell_option(option: str, value: str) -> str:
    return f"--{option}{'=' if value.startswith('-') else ' '}{as_argument(value)}"


def as_argument(text: str) -> str:
    """Quote text for a shell, so that a name from a file cannot run as a command when pasted."""
    if text and all(letter.isalnum() or letter in "._-" for letter in text):
        return text
    if set(text) & set('"$`\\!'):
        return "'{}'".format(text.replace("'", "'\\''"))
    return f'"{text}"'
