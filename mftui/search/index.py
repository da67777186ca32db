"""An inverted index of names, which forgives typos and a half-typed last word."""

import string
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mftui.arrays import Rows
from mftui.search.titles import FIRST_ARTICLE, OPTIONAL_WORDS, SAME_WORDS, without_article

MOST_WORDS = 12
# Points for a typed word that is a whole word of a name, begins one, lies inside the name, or is a
# typo of one. A name gets the mean over the typed words.
WHOLE, BEGUN, INSIDE, MISTYPED = 100, 85, 60, 45
STARTS = 20  # A bonus for a name that starts with the text.
ENTIRE = 150  # The points of a name that equals the text.

Points = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class WordIndex:
    order: NDArray[np.uint32]  # for each name in the index, its position in the input
    joined: pl.Series  # the names without a leading article or spaces, sorted: "faceoff"
    vocabulary: pl.Series  # the distinct words, sorted
    letters: NDArray[np.uint32]  # for each word, a bit mask of the letters a to z that it has
    starts: NDArray[np.uint32]  # word w is in the names postings[starts[w] : starts[w + 1]]
    postings: NDArray[np.uint32]

    @classmethod
    def of(cls, folded: pl.Series) -> "WordIndex":
        joined = pl.col("name").str.replace(FIRST_ARTICLE.pattern, "").str.replace_all(" ", "")
        names = pl.DataFrame({"name": folded.fill_null("")}).with_row_index("order")
        names = names.with_columns(joined=joined).sort("joined")
        words = names.select(word=pl.col("name").str.split(" ")).with_row_index("posting")
        words = words.explode("word", empty_as_null=False)
        # "Twelve Monkeys" is listed under "12" too.
        same = words.filter(pl.col("word").is_in(list(SAME_WORDS)))
        words = pl.concat([words, same.with_columns(pl.col("word").replace(SAME_WORDS))])
        words = words.sort("word")
        runs = words["word"].rle().struct.unnest()
        bits = (
            pl.col("value").str.contains(letter, literal=True).cast(pl.UInt32) * (1 << at)
            for at, letter in enumerate(string.ascii_lowercase)
        )
        return cls(
            order=names["order"].to_numpy(),
            joined=names["joined"].rechunk(),
            vocabulary=runs["value"].rechunk(),
            letters=runs.select(pl.sum_horizontal(bits).cast(pl.UInt32)).to_series().to_numpy(),
            starts=np.append(np.uint32(0), runs["len"].cum_sum().to_numpy()),
            postings=words["posting"].to_numpy(),
        )

    def find(
        self, folded: str, typos: bool, inside: bool = False, years: NDArray[np.int32] | None = None
    ) -> tuple[Rows, Points]:
        """Find the names that have every word of the text, or start with it (ignoring spaces).

        Returns their places in the index and their points. With `inside`, the text may lie anywhere
        in a name. A word may also be the name's year; `years` is in the index's order.
        """
        bare = without_article(folded)
        words = bare.split()[:MOST_WORDS]
        needed = [word for word in words if word not in OPTIONAL_WORDS] or words
        fits = np.stack([self._fit(word, word == words[-1], typos, years) for word in needed])
        points = np.zeros(len(self.order), np.uint8)
        joined = bare.replace(" ", "")
        if inside and len(joined) >= 4:
            points[self._holding(joined)] = INSIDE
        found = np.flatnonzero(fits.min(axis=0) > 0)
        points[found] = fits[:, found].mean(axis=0)
        first, after_same, end = _run(self.joined, joined)
        points[first:end] = np.maximum(points[first:end], BEGUN) + STARTS
        # Do not count "the m" as the whole title M: it is the start of a longer title.
        if bare == folded or len(bare) > 1:
            points[first:after_same] = ENTIRE
        found = np.flatnonzero(points > 0)
        return found, points[found]

    def _holding(self, text: str) -> Rows:
        """Find the names that contain the text. Searching them as one string is much faster."""
        (lines, ends), wanted = self._lines, text.encode()
        after = np.cumsum(
            [len(piece) + len(wanted) for piece in lines.split(wanted)[:-1]], dtype=int
        )
        return np.searchsorted(ends, after)

    @cached_property
    def _lines(self) -> tuple[bytes, NDArray[np.int64]]:
        ends = (self.joined.str.len_bytes().cast(pl.Int64) + 1).cum_sum().to_numpy()
        return self.joined.str.join("\n").cast(pl.Binary).item(), ends

    def _fit(
        self, word: str, is_last: bool, typos: bool, years: NDArray[np.int32] | None
    ) -> Points:
        """For each name, score how well its best word matches `word`."""
        fit = np.zeros(len(self.order), np.uint8)

        def mark(first: int, end: int, points: int) -> None:
            fit[self.postings[self.starts[first] : self.starts[end]]] = points

        if typos and len(word) >= 4 and not word.isdigit():
            for at in self._mistyped(word, is_last):
                mark(at, at + 1, MISTYPED)
        if is_last or len(word) >= 3:
            first, _, end = _run(self.vocabulary, word)
            mark(first, end, BEGUN)
        if years is not None and len(word) == 4 and word.isascii() and word.isdigit():
            fit[years == int(word)] = INSIDE
        for same in {word, SAME_WORDS.get(word, word)}:
            first, end, _ = _run(self.vocabulary, same)
            mark(first, end, WHOLE)
        return fit

    def _mistyped(self, word: str, is_last: bool) -> list[int]:
        """Find the words within an edit or two of this word.

        An edit adds at most one letter, so words that lack more of the typed letters are skipped.
        """
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        edits = 1 if len(word) < 8 else 2
        typed = sum(1 << at for at, letter in enumerate(string.ascii_lowercase) if letter in word)
        close = np.flatnonzero(np.bitwise_count(np.uint32(typed) & ~self.letters) <= edits)
        spellings = [words := self.vocabulary.gather(close)]
        if is_last and len(word) >= 5:
            spellings.append(words.str.head(len(word) + edits // 2))
        distances = [
            process.cdist([word], each.to_list(), scorer=OSA.distance, score_cutoff=edits)[0]
            for each in spellings
        ]
        return list(close[np.min(distances, axis=0) <= edits].tolist())


def _run(ordered: pl.Series, text: str) -> list[int]:
    """Return a, b, c such that ordered[a:b] equals the text and ordered[a:c] starts with it."""
    return [bisect_left(ordered, text + after) for after in ("", "\0", "\U0010ffff")]
