"""Splitting years and aliases off titles, and normalising titles for comparison."""

import re
import string
import unicodedata
from datetime import date

import polars as pl

from mftui.tables.cells import YEAR
from mftui.text import plain, showable

LONGEST_TITLE = 500  # characters; the longest in MovieLens has 191

# "(1995)", "[1995]" or "(2006–2007)", and perhaps a note after it
_BRACKETED_YEAR = re.compile(
    rf"[(\[（] ?({YEAR})(?: ?[-–—] ?(?:[0-9]{{4}})?)? ?[)\]）]+"
    r"(?: \((?:V|TV)\)|(?:,| [-–—]) [a-z][^()]*)?$"
)
_BARE_YEARS = (
    re.compile(rf"(?P<title>.+?)(?<! of)(?<! in)(?: ?[,;] ?| [-–—] | )(?P<year>{YEAR})"),
    re.compile(rf"[(\[]?(?P<year>{YEAR})(?:[)\]]| [-–—]) (?P<title>.+)"),
    re.compile(rf"(?P<title>\S+)\.(?P<year>{YEAR})(?:\.\S+)?"),  # a video file's name
)
# A number more than this many years ahead, as in "Blade Runner 2049", is not a year.
_ANNOUNCED = 5
_ENTITY = re.compile(r"&#?\w{1,8};")
_ALSO_KNOWN_AS = re.compile(r"^a\.?k\.?a\.?:? ", re.IGNORECASE)
_LAST_ARTICLE = re.compile(
    r"(.+), (The|An?|L[aeo]|L[aeo]s|L'|El|Il|Gli|De[rnt]|Die|Das|Un[ae]?|Eine?|Het|I|[OA]s?)",
    re.IGNORECASE,
)
FIRST_ARTICLE = re.compile(r"^(?:the|an?|l[aeo]s?|el|il|der|die|das) ")
_ALTERNATIVE = re.compile(r"[:,;]? or,? $", re.IGNORECASE)
# Bracketed notes in MovieLens titles that are not alternative titles.
_NOT_A_NAME = re.compile(r"\d{4}|tv|v")

# Replaced before NFKD, which leaves ø unchanged, and would turn 8½ into 81⁄2.
_SPELLED_OUT = str.maketrans(
    {"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i"}
    | {"½": " 1/2", "⅓": " 1/3", "¼": " 1/4", "²": " 2", "³": " 3", "×": "x", "&": " and "}
    | dict.fromkeys("'`´‘’ʼʻ™®", "")
)
_NUMERALS = {
    word: str(number)
    for words in (
        "i ii iii iv v vi vii viii ix x xi xii xiii",
        "one two three four five six seven eight nine ten eleven twelve thirteen",
    )
    for number, word in enumerate(words.split(), 1)
}
_ORDINALS = {"first": "1st", "second": "2nd", "third": "3rd", "twentieth": "20th"} | {
    word: f"{number}th"
    for number, word in enumerate(("fourth", "fifth", "sixth", "seventh", "eighth", "ninth"), 4)
}
SAME_WORDS = _NUMERALS | _ORDINALS | {"volume": "vol", "versus": "vs", "avenue": "ave"}
SAME_WORDS |= {"doctor": "dr", "mister": "mr", "monsieur": "mr", "saint": "st"}
OPTIONAL_WORDS = {"the", "and", "plus", "part", "pt", "3d"}


def split_year(raw: str) -> tuple[str, int | None]:
    """Clean a title, and split off the year in brackets at its end."""
    title = raw[:LONGEST_TITLE].strip()
    if "&" in title:
        import html  # Its table of entities is slow to load, and seldom needed.

        title = _ENTITY.sub(lambda entity: html.unescape(entity[0]), title)
    if not title.isprintable() or "  " in title:
        title = plain(title)
    if dated := _BRACKETED_YEAR.search(title, 1):
        return title[: dated.start()].rstrip(), int(dated[1])
    return title, None


def split_bare_year(title: str) -> tuple[str, int] | None:
    """Split "Heat 1995" or "1996 - Fargo". Only a catalog can tell them from "Death Race 2000"."""
    for dated in filter(None, (form.fullmatch(title[:LONGEST_TITLE]) for form in _BARE_YEARS)):
        if int(dated["year"]) <= date.today().year + _ANNOUNCED:
            return dated["title"], int(dated["year"])
    return None


def split_title(raw: str) -> tuple[str, int | None, list[str]]:
    """ "Postman, The (Postino, Il) (1994)" gives "The Postman", 1994 and ["Il Postino"]."""
    title, year = split_year(raw)
    aliases: list[str] = []
    while title.endswith(")") and (start := _last_bracket(title)):
        if _ALTERNATIVE.search(title, 0, start):  # "Birdman: Or (The Unexpected Virtue…)"
            aliases.insert(0, _ALTERNATIVE.sub("", title[:start]))
            break
        title, alias = title[:start].rstrip(), title[start + 1 : -1].strip()
        if alias and not _NOT_A_NAME.fullmatch(alias.lower()):
            aliases.insert(0, article_first(_ALSO_KNOWN_AS.sub("", alias)))
    return article_first(title), year, aliases


def _last_bracket(title: str) -> int | None:
    """Find where the final brackets open. None if they are part of a word, as in "Spy(ies)"."""
    depth = 0
    for at in range(len(title) - 1, 0, -1):
        depth += (title[at] == ")") - (title[at] == "(")
        if depth == 0:
            return at if title[at - 1] in " )" else None
    return None


def article_first(title: str) -> str:
    if ", " in title[-6:] and (moved := _LAST_ARTICLE.fullmatch(title)):
        rest, article = moved.groups()
        if not re.match(f"{article}[ ,]", rest, re.IGNORECASE):  # as in "Die, Mommie, Die"
            return article + rest if article.endswith("'") else f"{article} {rest}"
    return title


class _FoldedLetters(dict[int, str]):
    """A table for `str.translate` that computes each character's mapping on first use."""

    def __missing__(self, code: int) -> str:
        parts = unicodedata.normalize("NFKD", chr(code).casefold().translate(_SPELLED_OUT))
        self[code] = "".join(
            letter if letter.isalnum() else " "
            for letter in parts.casefold().translate(_SPELLED_OUT)
            if not unicodedata.combining(letter)
        )
        return self[code]


_FOLDED = _FoldedLetters()


def fold(title: str) -> str:
    """The title's words, without case, accents or punctuation."""
    # Keep the punctuation of a title that has nothing else, such as "$".
    return " ".join(title.translate(_FOLDED).split()) or "".join(showable(title).split())


def fold_all(titles: pl.Series) -> pl.Series:
    """Apply `fold` to a whole column, calling Python only once for each distinct character."""
    rare = titles.str.replace_all("[a-zA-Z0-9 ]+", "").unique().drop_nulls().str.join("").item()
    letters = list({*rare, *string.ascii_uppercase})
    words = titles.str.replace_many(letters, [_FOLDED[ord(letter)] for letter in letters])
    words = words.str.replace_all("  +", " ").str.strip_chars(" ")
    wordless = (words == "").arg_true()
    return words.scatter(wordless, pl.Series(map(fold, titles.gather(wordless)), dtype=pl.String))


def without_article(folded: str) -> str:
    return FIRST_ARTICLE.sub("", folded)


def loosen(folded: str) -> str:
    """Drop a folded title's articles and spaces, and respell numbers: "rocky ii" → "rocky2"."""
    words = without_article(folded).split()
    return "".join([SAME_WORDS.get(w, w) for w in words if w not in OPTIONAL_WORDS] or words)


def loosen_all(folded: pl.Series) -> pl.Series:
    """Apply `loosen` to a whole column. Each word is padded with spaces, to be replaced whole."""
    words = " " + folded.str.replace(FIRST_ARTICLE.pattern, "").str.replace_all(" ", "  ") + " "
    changes = SAME_WORDS | dict.fromkeys(OPTIONAL_WORDS, "")
    keys = words.str.replace_many([f" {word} " for word in changes], list(changes.values()))
    return keys.zip_with(keys != "", words).str.replace_all(" ", "", literal=True)
