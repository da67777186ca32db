"""Tab completion of a query's fields and their values."""

import re
from dataclasses import dataclass

from mftui.search.fields import FIELDS, SPELLINGS
from mftui.search.query import VALUE, quote, scan, tidy, unquote
from mftui.search.records import Context
from mftui.search.terms import Terms
from mftui.search.titles import fold


@dataclass(frozen=True)
class Completion:
    label: str  # "genre:", or a value
    text: str  # The whole query, after this completion is accepted.
    cursor: int
    note: str = ""  # A field's hint.
    films: int | None = None  # How many films have the value.


def complete(
    terms: Terms, text: str, cursor: int, limit: int, context: Context
) -> list[Completion]:
    before, after = tidy(text[:cursor]), tidy(text[cursor:])
    tokens = list(scan(before))
    last_term = next((token for token in reversed(tokens) if token.groups()), None)
    if last_term and (values := _values(terms, last_term, after, limit, context)):
        return values
    if tokens and tokens[-1].groups() and tokens[-1].end() == len(before):
        return []
    word = before.rpartition(" ")[2].removeprefix("-")
    start, rest = before[: len(before) - len(word)], re.sub(r"^[a-z]*:?", "", after)
    fields = [
        Completion(f"{name}:", f"{start}{name}:{rest}", len(start) + len(name) + 1, field.note)
        for name, field in FIELDS.items()
        # Offer a field that the catalog has no data for only once its name is partly typed.
        if name.startswith(word) and (word or not terms.lacks(name))
    ]
    # The query's only plain word, if it has three letters or more, may be the start of a tag.
    is_lone = len(word) >= 3 and all(token.groups() for token in tokens[:-1]) and not after
    tags = terms.starting("tag", word, limit, context) if is_lone else {}
    heads = {f"{start}tag:{quote(tag)} ": (f"tag:{quote(tag)}", n) for tag, n in tags.items()}
    tagged = [Completion(label, head, len(head), films=n) for head, (label, n) in heads.items()]
    return [*fields, *tagged][:limit]


def _values(
    terms: Terms, token: re.Match[str], after: str, limit: int, context: Context
) -> list[Completion]:
    """Complete the term's last value, which may run on over unquoted words: `with:tilda sw`."""
    before, values = token.string, list(VALUE.finditer(token.string, token.start(4), token.end()))
    is_begun = bool(values) and values[-1].end() == token.end()
    start = values.pop().start() if is_begun else token.end()
    typed = before[start:]
    is_quoted = typed.count('"') % 2
    if not is_quoted and typed.endswith((" ", '"')):
        return []
    rest = re.sub(r'^[^":]*"|^[^\s,]*' if is_quoted else r"^[^\s,]*", "", after)
    taken = {fold(unquote(value[0])) for value in values}
    found = terms.starting(SPELLINGS[token[2].lower()], unquote(typed), limit + len(taken), context)
    gap = "" if rest.startswith(",") else " "
    heads = {n: f"{before[:start]}{quote(n)}{gap}" for n in found if fold(n) not in taken}
    return [
        Completion(name, head + rest.lstrip(), len(head), films=found[name])
        for name, head in heads.items()
    ][:limit]
