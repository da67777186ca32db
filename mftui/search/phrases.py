"""Parsing plain words into query terms: "something cosy", "a korean revenge thriller"."""

import re
from collections.abc import Iterator
from datetime import date

from mftui.search.query import Term
from mftui.search.terms import Terms
from mftui.search.titles import fold

MOST_WORDS = 12
_LONGEST_PHRASE = 5  # words
_FILLERS = re.compile(
    "an?|the|some|something|any|anything|films?|movies?|flicks?|one|story|stories|about|with|of|in"
    "|on|for|from|set|and|or|but|that|is|thats|i|me|want|like|to|watch|show|tonight|good|great|best"
    "|really|very|bit|too|please"
)
_NEGATIONS = ("no", "not", "without", "nothing")
_NEW_FOR = 3  # years
_ERAS = {"new": "{}-", "recent": "{}-", "old": "-1979", "classic": "-1979"}
_LENGTHS = {"short": "<100", "long": ">140"}  # minutes
_DECADE = re.compile(r"(19|20)?(\d)0s")


def described(terms: Terms, words: str) -> tuple[Term, ...]:
    """Turn words into terms. Return () if a word is unknown, or if no word is a tag or a genre."""
    left = fold(words).split()
    # A leading "the" marks a title ("the witch"), except in "the best heist films".
    if len(left) > MOST_WORDS or (left[:1] == ["the"] and "best" not in left):
        return ()
    found: list[Term] = []
    negated = either = False
    while left:
        size, field, value = next(_readings(terms, left), (1, "", ""))
        if field and either and found and found[-1].field == field:
            found[-1] = Term(field, (*found[-1].values, value), found[-1].negated)
        elif field:
            found.append(Term(field, (value,), negated))
        elif left[0] not in _NEGATIONS and not _FILLERS.fullmatch(left[0]):
            return ()
        negated = not field and (negated or left[0] in _NEGATIONS)
        either = not field and (either or left[0] == "or")
        left = left[size:]
    says_kind = any(term.field in ("tag", "genre") and not term.negated for term in found)
    return tuple(dict.fromkeys(found)) if says_kind else ()


def _readings(terms: Terms, words: list[str]) -> Iterator[tuple[int, str, str]]:
    """Yield (word count, field, value) for each term the first words could mean, longest first."""
    for size in range(min(len(words), _LONGEST_PHRASE), 0, -1):
        phrase = " ".join(words[:size])
        if all(map(_FILLERS.fullmatch, words[:size])):
            continue
        if decade := _DECADE.fullmatch(phrase):
            century = decade[1] or ("20" if decade[2] < "3" else "19")
            yield size, "year", f"{century}{decade[2]}0s"
        if phrase in _ERAS:
            yield size, "year", _ERAS[phrase].format(date.today().year - _NEW_FOR)
        if phrase in _LENGTHS:
            yield size, "runtime", _LENGTHS[phrase]
        meanings = ((f, terms.vocabulary(f).meant(phrase)) for f in _fields(terms, phrase))
        # Put a value that no film has last. If it is used, the empty result can suggest a download.
        known = sorted(((f, m) for f, m in meanings if m), key=lambda each: not each[1][1])
        yield from ((size, field, shown) for field, (shown, _) in known)


def _fields(terms: Terms, phrase: str) -> tuple[str, ...]:
    """Choose the fields in which to look a phrase up.

    One of mftui's bundled tags is preferred to a genre or a country: "romantic" is a mood, and
    "japan" a setting.
    """
    if len(phrase) <= 3:  # Skip countries, whose codes would match words such as "in".
        return "genre", "tag"
    tag = terms.vocabulary("tag").meant(phrase)
    if tag and tag[0] in terms.known_tags:
        return ("tag",)
    return "genre", "country", "language", "tag"
