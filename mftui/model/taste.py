"""One person against one model: predictions, recommendations, reasons and questions."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from mftui.arrays import Mask, Rows
from mftui.data.dataset import Catalog, MovieId
from mftui.engine import quick_round, ranking
from mftui.engine.films import Films
from mftui.engine.ranking import PAGES, Page
from mftui.engine.solver import Floats, Indices, one_blas_thread
from mftui.engine.viewer import Viewer
from mftui.errors import MftuiError
from mftui.model.factorization import Factorization
from mftui.model.film_kinds import FilmKinds

if TYPE_CHECKING:
    from mftui.model.explaining import Explanations
    from mftui.model.star_reasons import Reason
    from mftui.model.why import Why

ROWS_AT_ONCE = 4000


class Taste:
    """One person's taste, made by `Model.taste`. Nothing is computed until it is read."""

    def __init__(
        self, crowd: Factorization, kinds: FilmKinds, person: Viewer, as_given: Indices
    ) -> None:
        self.crowd, self._kinds, self.person, self._as_given = crowd, kinds, person, as_given
        self.catalog, self.placement = kinds.catalog, kinds.placement
        self.rows, self.given = person.history.rows[as_given], person.history.stars[as_given]

    def predict(self, movie_ids: Iterable[MovieId]) -> pl.DataFrame:
        """Return a table with the columns movie_id, stars, low and high (the 80% range)."""
        return self.table(rows_of(self.catalog, movie_ids)).drop("title", "year")

    def recommend(self, n: int = 10, page: Page = "picks") -> pl.DataFrame:
        """Return the best unrated movies first, with `predict`'s columns plus title and year."""
        return self.table(rank([self], n, page=page)[0])

    def explain(self, movie_id: MovieId) -> pl.DataFrame:
        """Return a table with the columns reason and stars: the baseline, then reasons by size.

        The stars sum to the unclipped prediction.
        """
        reasons = self.reasons(int(rows_of(self.catalog, [movie_id])[0]))
        return pl.DataFrame(
            {"reason": [r.sentence for r in reasons], "stars": [r.stars for r in reasons]}
        )

    def why(self, movie_ids: Iterable[MovieId]) -> list[str]:
        """Return a sentence for each movie, saying why it might suit the person."""
        return list(map(str, self.why_of(rows_of(self.catalog, movie_ids).tolist())))

    def question(self, skipped: Iterable[MovieId] = ()) -> MovieId | None:
        """The movie that the quick round would ask about next; None if none is left."""
        row = self.next_question(rows_of(self.catalog, skipped))
        return None if row is None else self.catalog.movies["movie_id"][row]

    def weights(self) -> pl.DataFrame:
        """Return a table with the columns feature and weight. It covers factors and makers too."""
        factors, others, makers = self.explanations.evidence.weights()
        names, values = self.crowd.weights(factors)
        rows = [*zip(names, values.tolist(), strict=True), *others.items()]
        name_of = self.explanations.name_of
        rows += [(f"{name_of(maker)} ({maker.role})", maker.weight) for maker in makers]
        return pl.DataFrame(rows, {"feature": pl.String, "weight": pl.Float64}, orient="row")

    @cached_property
    def explanations(self) -> "Explanations":
        from mftui.model.explaining import Explanations  # A launch's first list needs none.

        return Explanations(self.crowd, self._kinds, self.person)

    @cached_property
    def stars(self) -> Floats:
        """Every film's predicted stars."""
        return self.stars_of(np.arange(len(self.catalog)))

    def stars_of(self, rows: ArrayLike) -> Floats:
        return np.concatenate([self.person.stars.expected(f) for f in self._pieces(rows)])

    def range_of(self, rows: ArrayLike) -> tuple[Floats, Floats]:
        """The low and the high end of each film's 80% range."""
        low, high = np.hstack([self.person.stars.likely(films) for films in self._pieces(rows)])
        return low, high

    def table(self, rows: Indices) -> pl.DataFrame:
        low, high = self.range_of(rows)
        predictions = {"stars": self.stars_of(rows), "low": low, "high": high}
        return self.catalog.movies[["movie_id", "title", "year"]][rows].hstack(
            [pl.Series(name, values, pl.Float64) for name, values in predictions.items()]
        )

    @cached_property
    def unrated(self) -> Mask:
        """True for each film that the person has not rated under any of its ids."""
        return self.catalog.other_than(self.rows)

    @cached_property
    def listable(self) -> Mask:
        """True for each film that may be recommended: a feature film that has come out."""
        return self.catalog.listable & (self.placement.stats.year <= self.person.history.now)

    def reasons(self, row: int, limit: int | None = None) -> list["Reason"]:
        """Split a film's stars into the baseline, the `limit` largest reasons, and a remainder."""
        return self.explanations.explainer.reasons(row, limit)

    def why_of(self, rows: Sequence[int]) -> list["Why"]:
        """Return a reason for each film of a page, in the page's order."""
        with one_blas_thread():
            return self.explanations.adviser.why(rows, self.stars_of(rows))

    def left_out(self) -> Floats:
        """Each rated film's stars, as the person's other ratings predict them."""
        with one_blas_thread():
            return self.person.stars.left_out()[self._as_given]

    def next_question(self, skipped: Iterable[int] = ()) -> int | None:
        """The row to ask about next, given the rows skipped as unseen; None if none is left."""
        unseen = np.fromiter(skipped, np.intp)
        allowed = self.unrated & self.catalog.other_than(unseen) & self.listable
        if not allowed.any():
            return None
        asked = self.person.likeness, self.person.history, unseen
        with one_blas_thread():
            if quick_round.is_following(self.person.history, len(unseen)):
                return quick_round.follow(
                    *asked, *rank([self], quick_round.FOLLOWED, allowed=allowed)
                )
            return quick_round.explore(*asked, allowed)

    def _pieces(self, rows: ArrayLike) -> Iterable[Films]:
        rows, now = np.asarray(rows, np.intp), self.person.history.now
        for start in range(0, len(rows) or 1, ROWS_AT_ONCE):
            yield self.placement.films(rows[start : start + ROWS_AT_ONCE], now)


def rows_of(catalog: Catalog, movie_ids: Iterable[MovieId]) -> Indices:
    if isinstance(movie_ids, str) or not isinstance(movie_ids, Iterable):
        raise MftuiError(f"Expected a list of movie ids, not {movie_ids!r}")
    ids = list(movie_ids)
    rows = catalog.rows(ids)
    if (rows < 0).any():
        raise MftuiError(f"There is no movie {ids[rows.argmin()]!r} in {catalog.name}")
    return rows


def check_count(n: object) -> None:
    if not isinstance(n, Integral) or int(n) < 0:
        raise MftuiError(f"The number of movies must be a whole number from 0 up, not {n!r}")


def rank(
    tastes: Sequence[Taste],
    n: int,
    *,
    page: Page | None = "picks",
    allowed: Mask | None = None,
    gems: float = 0,
    variety: float = 0,
    asked: bool = False,
    rated: bool = False,
) -> tuple[Rows, Floats]:
    """Return the best n allowed rows for one or more people, and each one's match from 0 to 1.

    With no `page`, the allowed films are sorted without any page's rules. Unless
    `allowed` says otherwise, adult films and the first person's marked ones are left out.
    `gems` runs from -1, crowd-pleasers, to 1, hidden gems; `variety` from 0 to 1. `asked` lifts
    the limits on type, year and films per maker. Films that any of the people has rated are left
    out, unless `rated` is set.
    """
    check_count(n)
    if page is not None and page not in PAGES:
        raise MftuiError(f"The page must be one of {', '.join(PAGES)}, not {page!r}")
    catalog, listable = tastes[0].catalog, tastes[0].listable
    unrated = np.logical_and.reduce([taste.unrated for taste in tastes])
    history = tastes[0].person.history
    if allowed is None:
        allowed = ~catalog.adult & catalog.other_than(history.marks.rows)
    on_page = ranking.on_page(tastes[0].placement, page, history.now)
    allowed = allowed & on_page & (listable | asked) & (unrated | rated)
    party, dials = [taste.person for taste in tastes], ranking.Dials(page, gems, variety, not asked)
    # Use one thread: the products are small, and threads would only wait for each other.
    with one_blas_thread():
        rows, match = ranking.rank(
            party, allowed, listable & unrated & on_page, catalog.twins, n, dials
        )
    return rows.astype(np.intp), match
