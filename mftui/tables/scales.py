"""What a table's ratings are out of, and whether its lowest score means "not rated"."""

import math
import re
from dataclasses import replace

import polars as pl

from mftui.errors import Ambiguous
from mftui.tables.cells import RatingScale, parse_scale, parse_score, scale_in_name
from mftui.tables.columns import map_distinct, parse_numbers
from mftui.tables.delimited import Table
from mftui.tables.reading import Reading
from mftui.tables.rows import is_marked, stated_scale

USUAL_TOPS = (5, 10, 20, 100)
# This is stricter than the pattern for a column's name, since a caption may hold a date or a count.
_IN_CAPTION = re.compile(r"(?i)(?:(?<!\d )out of |\([01] ?(?:-|–|to) ?)(?:4|5|10|20|100)\b")


def guess_scale(
    reading: Reading, rows: Table, own: RatingScale | None
) -> tuple[RatingScale, Ambiguous | None]:
    """The scale, and a question if it is only a guess. `own` is the service's usual scale."""
    cells, said = rows.frame["rating"], reading.answers.scale
    bare = parse_numbers(cells)  # Null for scores that state their own top, such as "7/10".
    tops = pl.repeat(None, len(cells), dtype=pl.Float64, eager=True)
    if bare.null_count() > cells.null_count():
        words = cells.cast(pl.String).set(bare.is_not_null(), None)
        tops = map_distinct(words, lambda cell: (parse_score(cell) or (0, None))[1], pl.Float64)
        scores = map_distinct(words, lambda cell: (parse_score(cell) or [None])[0], pl.Float64)
        bare = bare.fill_null(scores).set(tops.is_not_null(), None)
    scores, stated = bare.filter(bare != 0), own or stated_scale(reading)
    if own and not reading.service.has_any_scale and not said:
        return own, None
    # Some sites write -1 for "not rated". Assume so if no other score is negative and some exceed
    # 3.
    has_filler = scores.min() == -1 and (scores < 0).sum() == (scores == -1).sum()
    if has_filler := has_filler and bool((scores > 3).any()):
        scores = scores.filter(scores > 0)
    hinted = _hint(reading.table, tops.drop_nulls(), len(scores))
    if said:
        scale = parse_scale(said)
        scale = replace(scale, low=0) if own and own.has(0) and scale.low is None else scale
    elif evident := _settle(scores, stated, hinted, bool(own), bool((bare == 0).any())):
        scale = evident
    else:
        low, high = bare.to_frame("score").select(low=pl.min("score"), high=pl.max("score")).row(0)
        likely = hinted if hinted and hinted.has(low) and hinted.has(high) else None
        row = (bare == (low if low < 0 else high)).arg_true()[0]
        doubt = ask_scale(rows, row, bare, likely, stated)
        return parse_scale(next(iter(doubt.choices))), doubt
    if scale.low is not None or not (has_filler or (bare == 0).any()):
        return scale, None
    return _with_low(reading, scale, bare, bool(said or stated or hinted))


def ask_scale(rows: Table, row: int, scores: pl.Series, *likely: RatingScale | None) -> Ambiguous:
    """Build the question about a score that fits no known scale."""
    ends = pl.all().min().round(4).alias("low"), pl.all().max().round(4).alias("high")
    low, high = scores.to_frame().cast(pl.Float64).select(ends).row(0)
    top = 1 if high <= 1 and low < 0.5 else next((top for top in USUAL_TOPS if high <= top), high)
    fitting = RatingScale(top, 0 if low == 0 or top == 1 else None)
    if low < 0:
        fitting = RatingScale(math.ceil(max(high, -low)), -math.ceil(max(high, -low)))
    least = math.inf if low < 0 else (scores.drop_nulls().sort()[scores.count() // 2])
    usual = (RatingScale(top) for top in USUAL_TOPS if top >= least)
    scales = filter(None, [*likely[:1], fitting, *likely[1:], *usual])
    question = f"{rows.where(row)} has the rating {scores[row]:g}. What are its ratings out of?"
    return Ambiguous(rows.name, question, "scale", {str(scale): scale.words for scale in scales})


def usual_scales(scale: RatingScale) -> dict[str, str]:
    """The usual scales and this one, in order, for a person to step through."""
    scales = sorted([scale, *map(RatingScale, USUAL_TOPS)], key=lambda each: each.top)
    return {str(each): each.words for each in scales}


def _hint(table: Table, tops: pl.Series, n_bare: int) -> RatingScale | None:
    """The scale suggested by the caption, by most cells ("7/10"), or by IMDb's column names."""
    if found := _IN_CAPTION.search(table.caption):
        return scale_in_name(found[0])
    if len(tops) > n_bare and (top := tops.mode().sort()[-1]) > 0:
        return RatingScale(top)
    is_imdbs = {"your rating", "date rated"} <= {name.lower() for name in table.frame.columns}
    return RatingScale(10) if is_imdbs else None  # IMDb and TMDb write those two columns.


def _settle(
    scores: pl.Series,
    stated: RatingScale | None,
    hinted: RatingScale | None,
    is_from_service: bool,
    has_zeros: bool,
) -> RatingScale | None:
    """Return the scale, if the stated scale and the scores leave no doubt."""
    if scores.is_empty():
        return stated or hinted or RatingScale(5)
    # If all the scores are low, the member may use a smaller scale than the service's.
    if stated and is_from_service:
        return stated if (scores > stated.top / 2).any() or len(scores) == 1 else None
    if stated:
        return stated if 2 * (scores > stated.top).sum() <= len(scores) else None
    if scores.is_in([0.5, 1]).all():  # With 0s too, these may be likes or fractions.
        return None if has_zeros else hinted or RatingScale(5)
    if (scale := _filled(scores, has_zeros)) and (hinted or scale).top in (scale.top, 5):
        return scale
    fits = hinted and (scores > hinted.top / 2).any() and (scores <= hinted.top).all()
    return hinted if fits else None


def _filled(scores: pl.Series, has_zeros: bool) -> RatingScale | None:
    """Return the scale (5, 10 or 100) that the scores span, or None. Rare typos are ignored."""
    slips = max(1, len(scores) // 50) if len(scores) > 1 else 0
    for top, many_above, best_above in ((5, 0, 1), (10, 5, 6), (100, 20, 50)):
        within = scores.filter(scores.is_between(0, top))
        beyond = scores.filter(~scores.is_between(0, top))
        if len(beyond) > slips or beyond.is_between(-top if len(scores) < 50 else 0, 4 * top).any():
            continue
        # Over half of the scores must exceed `many_above`. Out of 10, over a tenth is enough if at
        # least three do, or if there are zeros.
        high = (within > many_above).sum()
        share = 0.1 if top == 10 and (high > 2 or has_zeros) else 0.5
        is_filled = high > share * len(within) and (within > best_above).any()
        if is_filled and (top == 5 or len(within) > 1):
            return RatingScale(top)
    return None


def _with_low(
    reading: Reading, scale: RatingScale, scores: pl.Series, is_stated: bool
) -> tuple[RatingScale, Ambiguous | None]:
    """Decide whether a 0 or a -1 is a rating or a blank, and set the scale's low end."""
    real, blank = replace(scale, low=0), replace(scale, low=scale.top / 10)
    if (scores == -1).any():
        lowest, ways = -1, [real if (scores == 0).any() else blank, replace(scale, low=-1)]
    elif scale.top > 10 and not reading.labels:
        return real, None
    elif is_marked(reading) or not (reading.labels or is_stated or scale.top > 5):
        return scale, None  # The 0 is a blank if the table has statuses, and otherwise an error.
    else:
        # Treat 0 as a rating in a list with at most three zeros for each low score, or in a matrix
        # whose scale goes above 5 and which has blank cells for unseen films.
        n_low = scores.is_between(0, scale.top / 5, closed="right").sum()
        has_blanks = scores.has_nulls() and scale.top > 5
        if has_blanks if reading.labels else (scores == 0).sum() <= 3 * n_low:
            return real, None
        lowest, ways = 0, [blank, real] if reading.labels else [real, blank]
    choices = {
        str(way): way.words if way.has(lowest) else f"{lowest} means not seen" for way in ways
    }
    file = reading.table.name
    question = f"{file} has ratings of {lowest}. Do they mean that a film was not seen or rated?"
    return ways[0], Ambiguous(file, question, "scale", choices)
