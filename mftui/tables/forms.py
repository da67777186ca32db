"""Recognising an online form's responses, and finding the film or person in a column's name."""

import os
import re
from collections import Counter

from mftui.tables import roles
from mftui.tables.cells import SCALE_IN_NAME
from mftui.tables.roles import ColumnChoice, has_words, letters

_SCORE = "(?:rating|score|stars)"
_QUESTION = re.compile(
    r"(?:how (?:much )?(?:would|do|did) you (?:rate|like|score|find|enjoy)"
    r"|what d(?:o|id) you think of|how (?:good )?was"
    rf"|how many stars \w+ you give|(?:what(?:'s| is| was) )?(?:your )?{_SCORE} (?:of|for)"
    r"|(?:please )?rate):? (?:the (?:film|movie) )?(.+?)(?: out of \d+)?(?:\?.*)?"
    rf"|(.+?)(?:['’]s| ?[-–:]) (?:your )?{_SCORE}|(.+) rating|{_SCORE}s?\.(.+)",
    re.IGNORECASE,
)
_IN_BRACKETS = re.compile(r"(.*?) ?(?:\[(.+)\]|\(([^()]*[^\W\d_][^()]*)\))")
_SCALE = re.compile(rf" ?\((?:{SCALE_IN_NAME.pattern})\)$", re.IGNORECASE)
_ASKS = re.compile(r"(how|what|would|did|do|are|were) .*\byour?\b.*\?", re.IGNORECASE)
_NO_TITLE = re.compile(r"(the|this|our|your|us|it|today|tonight)\b[^A-Z]*")
_YEAR_LAST = re.compile(r"\?( \(\d{4}\))")


def is_stamped(choice: ColumnChoice) -> bool:
    """Whether the first columns are Google's "Timestamp", or Microsoft's "Id" and "Start time"."""
    names = list(map(letters, choice.table.frame.columns[:2]))
    return names[:1] == ["timestamp"] or names == ["id", "starttime"]


def names_the_film(choice: ColumnChoice) -> bool:
    """Whether a column names each response's film, so that a row is one rating."""
    return bool({"movie", "title"} & choice.given.keys()) or any(
        column.is_called(f"(which|what)?(film|movie) {roles.TITLE}")
        and has_words(column)
        and 3 * choice.table.frame[column.name].null_count() <= len(choice.table.frame)
        for column in choice.all.values()
    )


def is_form(choice: ColumnChoice) -> bool:
    """Whether the table is a form's responses, with a column for each film."""
    return is_stamped(choice) and not names_the_film(choice)


def subjects(names: list[str], of_form: bool) -> dict[str, str]:
    """Map each column to its film or person. A form's other questions are left out.

    "Rate these [Heat]" and "How did you like Heat?" give Heat, and "Rating (Lu)" gives Lu.
    """
    bare = {name: _SCALE.sub("", name[:300]) for name in names}
    split = {name: _IN_BRACKETS.fullmatch(text) for name, text in bare.items()}
    stems = Counter(parts[1] for parts in split.values() if parts)
    found = {}
    for name, parts in split.items():
        if parts and ((of_form and parts[2]) or (stems[parts[1]] > 1 and _is_asking(parts[1]))):
            found[name] = parts[2] or parts[3]
        elif asked := _QUESTION.fullmatch(bare[name]):
            subject = next(filter(None, asked.groups())).strip(" \"'“”")
            if not _NO_TITLE.fullmatch(subject) or name.islower():
                found[name] = subject + "".join(_YEAR_LAST.findall(name)[:1])
    if not found and of_form:
        return _without_shared_start(bare)
    others = (name for name in names if name in found or not (of_form and _ASKS.match(name)))
    return {name: found.get(name) or bare[name] for name in others}


def _is_asking(words: str) -> bool:
    """Whether a prefix of column names asks for a rating, and is not just part of a title."""
    return bool(re.search(r"(?i)\b(rate|rating|how(?! to)|score|stars)\b", words))


def _without_shared_start(questions: dict[str, str]) -> dict[str, str]:
    start = os.path.commonprefix(list(questions.values())).rpartition(" ")[0]  # noqa: RUF071
    if len(questions) < 2 or not _is_asking(start):
        return questions
    start = re.sub(r" (The|An?)$", "", start)
    return {
        name: re.sub(r"\?.*$", "", text.removeprefix(start)).strip(" :-\"'“”") or text
        for name, text in questions.items()
    }
