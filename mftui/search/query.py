"""The query's language: words, and terms such as `genre:thriller,horror` or `-country:us`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from dataclasses import field as dataclass_field

from mftui.search.fields import FIELDS, SPELLINGS
from mftui.text import showable

_QUOTED = r'"[^"]*"?'  # the closing quote may be still to come
# A space may follow a colon or a comma, unless another term comes next.
_GAP = r"(?:\s+(?!\s|-?[A-Za-z]+:))?"
_TERM = re.compile(rf'(-?)([A-Za-z]+):({_GAP})((?:{_QUOTED}|[^\s",]|,{_GAP})*)')
_WORD = re.compile(rf'(?:{_QUOTED}|[^\s"])+')
_LIKE_A_TERM = re.compile(r"-?[A-Za-z]+:[^\s:]")
VALUE = re.compile(rf'(?:{_QUOTED}|[^\s",])+')
# These commas are part of a number, and do not separate values.
_IN_NUMBER = {"votes": (r",(?=[0-9]{3}\b)", ""), "imdb": (r"(?<=[0-9]),(?=[0-9]\b)", ".")}


@dataclass(frozen=True)
class Term:
    field: str
    values: tuple[str, ...]  # A film needs to match only one value.
    negated: bool = False
    # True if it is still being typed.
    unfinished: bool = dataclass_field(default=False, compare=False)
    # The words right after an unquoted value, which may belong to it: with:tilda swinton.
    trailing: tuple[str, ...] = dataclass_field(default=(), compare=False)

    def __str__(self) -> str:
        return f"{'-' * self.negated}{self.field}:{','.join(map(quote, self.values))}"


@dataclass(frozen=True)
class Query:
    words: str = ""
    terms: tuple[Term, ...] = ()  # A film must match every term.
    # Words that look like terms but name no field: a title ("re:zero") or a typo ("colour:blue").
    doubtful: tuple[str, ...] = dataclass_field(default=(), compare=False)

    @classmethod
    def parse(cls, text: str, typing: bool = False) -> "Query":
        """Parse any text, without failing. If `typing`, it may end in half a field or value."""
        text = tidy(text)
        tokens = list(scan(text))
        is_open = typing and not text.endswith((" ", '"'))
        if is_open and tokens and _starts_a_field(tokens):
            tokens.pop()
        words: list[str] = []
        terms: list[Term] = []
        can_go_on = False
        for token in tokens:
            if token.re is _TERM:
                terms += _terms(token)
                can_go_on = not token[0].endswith('"')
            else:
                words += (typed := token[0].replace('"', " ").split())
                if can_go_on := can_go_on and '"' not in token[0]:
                    terms[-1] = replace(terms[-1], trailing=(*terms[-1].trailing, *typed))
        if typing and terms:
            is_last = is_open and can_go_on and tokens[-1].end() == len(text)
            terms[-1] = replace(terms[-1], unfinished=is_last or not terms[-1].values)
        others = (token[0] for token in tokens if token.re is not _TERM)
        return cls(" ".join(words), tuple(terms), tuple(filter(_LIKE_A_TERM.match, others)))

    def __str__(self) -> str:
        words = f'"{self.words}"' if Query.parse(self.words).terms else self.words
        return " ".join(filter(None, (words, *map(str, self.terms))))

    def __bool__(self) -> bool:
        return bool(self.words or self.terms)

    def __and__(self, other: "Query") -> "Query":
        terms = dict.fromkeys((*self.terms, *other.terms))
        words = f"{self.words} {other.words}".strip()
        return Query(words, tuple(terms), self.doubtful + other.doubtful)

    def values(self, field: str, negated: bool = False) -> tuple[str, ...]:
        terms = (term for term in self.terms if (term.field, term.negated) == (field, negated))
        return tuple(dict.fromkeys(value for term in terms for value in term.values))

    def setting(self, field: str, values: Iterable[str], negated: bool = False) -> "Query":
        """Replace the field's terms with this `negated` by one term of `values`, if any."""
        new = Term(field, _distinct(map(tidy, values)), negated)
        terms = [new if (t.field, t.negated) == (field, negated) else t for t in self.terms]
        kept = (term for term in dict.fromkeys((*terms, new)) if term != new or new.values)
        return replace(self, terms=tuple(kept))


def tidy(text: str) -> str:
    """Replace curly quotes and unusual spaces by plain ones."""
    return showable(re.sub(r"\s", " ", re.sub("[“”„]", '"', text)))


def scan(text: str) -> Iterator[re.Match[str]]:
    """Yield a match for each word and term. A term's groups are sign, field, gap and values."""
    at = 0
    while token := _WORD.search(text, at):
        if (term := _TERM.match(text, token.start())) and _is_term(term):
            token = term
        yield token
        at = token.end()


def quote(value: str) -> str:
    return '"' + value.replace('"', '""') + '"' if re.search(r'[\s",:]|^-\D', value) else value


def unquote(value: str) -> str:
    if not value.startswith('"'):
        return value.replace('"', "")
    return value[1:].removesuffix('"').replace('""', '"')


def _is_term(token: re.Match[str]) -> bool:
    """Tell a term from a title with a colon, such as "Re:Zero" or "Tag: The Assassination Game"."""
    _, name, gap, _ = token.groups()
    return name.lower() in SPELLINGS and (name.islower() or not gap)


def _starts_a_field(tokens: list[re.Match[str]]) -> bool:
    """Whether the last word is more likely the start of another term than a word to search for."""
    last = tokens[-1][0]
    is_likely = last.startswith("-") or any(token.re is _TERM for token in tokens)
    return is_likely and any(field.startswith(last.removeprefix("-")) for field in FIELDS)


def _terms(token: re.Match[str]) -> list[Term]:
    """Parse a token into terms. A minus negates a name, so `genre:horror,-comedy` is two terms."""
    sign, name, _, text = token.groups()
    field = SPELLINGS[name.lower()]
    if field in _IN_NUMBER:
        text = re.sub(*_IN_NUMBER[field], text)
    sides: dict[bool, list[str]] = {}
    for value in VALUE.findall(text):
        is_out = not FIELDS[field].quantity and value.startswith("-")
        sides.setdefault(bool(sign) or is_out, []).append(unquote(value[is_out:]))
    sides = sides or {bool(sign): []}
    return [Term(field, _distinct(values), negated) for negated, values in sides.items()]


def _distinct(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (" ".join(value.split()) for value in values))))
