"""Scores, scales, years and whole numbers, as people write them in a cell."""

import math
import re
import unicodedata
from dataclasses import dataclass

from mftui.errors import MftuiError
from mftui.text import plain

YEAR = r"(?:18|19|20)[0-9]{2}"  # the one pattern for a film's year, in Python and in polars
YEARS = range(1800, 2200)
_BLANKS = {"na", "n/a", "#n/a", "nan", "null", "none", "\\n", "unknown", "tba", "tbd"}
_GRADES = ("F", "D-", "D", "D+", "C-", "C", "C+", "B-", "B", "B+", "A-", "A")
_UNSEEN = re.compile(
    r"[._·]+$|(i )?(not|never|have ?n|has ?n|did ?n|do ?n).*\b(seen?|saw|watch|rate|know|attend)"
    r"|dnf$|did ?n.* finish|abstain|un(seen|watched|rated)|no (rating|opinion|answer)|absent|skip",
    re.IGNORECASE,
)
_LABELLED = re.compile(r"(\d+(?:[.,]5)?) ?[-–—=:(] ?\D")  # "5 - Loved it"

_NUMBER = r"[+-]?(?:\d{1,9}(?:[.,]\d{0,20})?|[.,]\d{1,20})(?:e[+-]0\d)?"
_SCORE = re.compile(rf"({_NUMBER})? ?(½)? ?(?:(?:/|out of|of) ?({_NUMBER})|(%))? ?(stars?|★)?")
# Matches a whole number, also as a spreadsheet writes it: "1995.0" or "1,995".
_WHOLE = re.compile(r"(\d{1,3}(?:[,.' ]\d{3}){1,3}|\d{1,12})(?:[.,]0{1,2})?")
_END = r"[+-]?\d{1,9}(?:\.\d{1,9})?"
_SPAN = re.compile(rf"(?:({_END}) ?(?:\.\.|-|–|to|:) ?)?({_END})")
# Finds the scale in a column's name: "Rating (1-10)", "Score /20", "Stars out of 4", "Rating10" or
# "Score %".
SCALE_IN_NAME = re.compile(
    r"(?:(?<![\d.])([01](?:\.5)?) ?(?:-|–|to|\.\.) ?|(?:/|out.?of|\bof|\bmax)[ _]?)([1-9]\d{0,2})\b"
    r"|(?<=rating|.score)[ _(]*(5|10|20|100)\)?$|(%|percent)",
    re.IGNORECASE,
)
_SIGNED_SCALE = re.compile(r"(?<!\w)[-−]([1-9]\d?) ?(?:to|\.\.) ?\+?([1-9]\d?)\b")


@dataclass(frozen=True)
class RatingScale:
    """The range of a table's scores, before they are converted to stars."""

    top: float
    low: float | None = None  # None if the low end was not stated

    def __str__(self) -> str:
        """The text that `parse_scale` reads."""
        return f"{self.top:g}" if self.low is None else f"{self.low:g}..{self.top:g}"

    @property
    def words(self) -> str:
        return f"out of {self.top:g}" if self.low is None else f"from {self.low:g} to {self.top:g}"

    def has(self, score: float) -> bool:
        if self.low is None:  # With a top of 10 or less, a 0 more often means "not rated".
            return 0 < score <= self.top or (score == 0 and self.top > 10)
        return self.low <= score <= self.top

    @property
    def line(self) -> tuple[float, float]:
        """The slope and intercept that convert a score to stars, with the top score at 5.

        Zero maps to 0, unless the scale has negative scores: then its lowest maps to half a star.
        """
        if self.low is None or self.low >= 0:
            return 5 / self.top, 0.0
        slope = 4.5 / (self.top - self.low)
        return slope, 0.5 - slope * self.low

    def stars(self, score: float) -> float:
        slope, intercept = self.line
        return score * slope + intercept


def parse_scale(text: str) -> RatingScale:
    """Parse a scale's top or both of its ends: "20", "0-10" or "-1..1"."""
    if found := _SPAN.fullmatch(text.strip().replace("−", "-")):
        scale = RatingScale(float(found[2]), float(found[1]) if found[1] else None)
        if scale.top > (scale.low or 0):
            return scale
    raise MftuiError(f"'{plain(text)}' is not a scale: give its top, as in 20, or both ends: 0..10")


def scale_in_name(name: str) -> RatingScale | None:
    if signed := _SIGNED_SCALE.search(name):
        return RatingScale(float(signed[2]), -float(signed[1]))
    if not (found := SCALE_IN_NAME.search(name)):
        return None
    low, top, suffix, _ = found.groups()
    # Ignore a low end of 1, since a column headed "1-5" often has half stars too.
    return RatingScale(float(top or suffix or 100), 0.0 if low == "0" else None)


def is_blank(cell: str) -> bool:
    return cell.lower() in _BLANKS or not cell.strip("-–—:?")


def parse_score(text: str, of_drawn: float = 5) -> tuple[float, float | None] | None:
    """Parse "3,5", "7/10", "80%" or "★★★½" into a score and, if it is stated, its scale's top.

    A row of up to five star symbols has the top `of_drawn`, unless ☆s pad it to more than five.
    """
    halves = re.split(
        r"½|^1/2$|(?<=\d) 1[/⁄]2|(?<=[★*]) ?1/2", plain(text).lower().replace("−", "-")
    )
    text = "½".join(unicodedata.normalize("NFKC", part) for part in halves)
    if drawn := re.fullmatch(r"([★⭐*]{1,10})(½?)(☆{0,9})", text.replace("\ufe0f", "")):
        score, places = len(drawn[1]) + 0.5 * len(drawn[2]), len(drawn[0])
        return score, places if drawn[3] and places > 5 else of_drawn if score <= 5 else None
    found = _SCORE.fullmatch(text)
    if not found or not (found[1] or found[2]):
        return None
    number, half, top, percent, _ = found.groups()
    score = _decimal(number or "0") + (0.5 if half else 0)
    return score, _decimal(top) if top else 100 if percent else None


def read_score(cell: str, top: float | None = None, of_drawn: float = 5) -> float | None:
    """Read a cell's score. Return None for a blank or "not seen", and NaN if it is unreadable.

    A score that states its scale is converted to `top`: "7/10" gives 3.5 if `top` is 5.
    """
    text = labelled[1] if (labelled := _LABELLED.match(cell)) else cell
    if found := parse_score(text, of_drawn) or (top and parse_grade(text)):
        return found[0] * top / found[1] if top and found[1] else found[0]
    return None if is_blank(cell) or _UNSEEN.match(cell) else math.nan


def parse_grade(text: str) -> tuple[float, float] | None:
    """A letter grade's score and the top of its scale, in even steps from F up to A."""
    grade = text.upper().replace("−", "-").replace("A+", "A")
    return (_GRADES.index(grade) + 1, len(_GRADES)) if grade in _GRADES else None


def parse_whole(text: str) -> int | None:
    found = _WHOLE.fullmatch(text)
    return int(re.sub(r"\D", "", found[1])) if found else None


def parse_year(text: str) -> int | None:
    """The year in a number, a span of years or a date. None for anything else."""
    year = parse_whole(text)
    if year is None and (found := re.search(rf"(?<!\d){YEAR}(?!\d)", text)):
        year = int(found[0])
    return year if year in YEARS else None


def _decimal(text: str) -> float:
    return float(text.replace(",", "."))
