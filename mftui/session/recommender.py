"""Ranking films: the For you tab's pages, any given set of films, and similar films."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from mftui.arrays import Mask
from mftui.engine.ranking import Page, on_page
from mftui.model.model import Model
from mftui.model.taste import rank
from mftui.search.query import Query
from mftui.search.selection import Ranking, Selection
from mftui.session.session import Session
from mftui.session.steering import Steering

LENGTH = 200  # the films on one page of the For you tab


@dataclass(frozen=True)
class Recommender:
    """Ranks films for a session. It is stateless."""

    session: Session

    def page(self, name: Page, n: int = LENGTH, model: Model | None = None) -> Ranking:
        """Rank a page of the For you tab, with the steering, by `model` or the session's model."""
        session = self.session
        return session.latest(
            ("page", name, model and model.name),
            (session.state, session.steering, n, model),
            lambda: self._rank(
                self.candidates(name) & self._asked_for(True), n, session.steering, name, model
            ),
        )

    def steered(self, rows: Sequence[int]) -> Ranking:
        """Rank `rows` with the steering's query and dials, keeping only the `unseen` films."""
        allowed = self.unseen() & self._asked_for(False) & self.session.mask_of(rows)
        return self._rank(allowed, len(rows), self.session.steering)

    def matches(self, rows: Sequence[int]) -> Ranking:
        """Rank all of `rows`, seen or not. The steering's dials apply, but not its query."""
        return self._all_of(rows, replace(self.session.steering, query=Query()))

    def ranked(self, rows: Sequence[int]) -> list[int]:
        """Sort all of `rows` by match, seen or not, ignoring the steering."""
        return list(self._all_of(rows, Steering()))

    def unseen(self) -> Mask:
        """True for each film that neither the person nor any guest has rated, seen or hidden.

        Probable matches of their unmatched films count as seen.
        """
        gone = [
            rows
            for each in self.session.party
            for rows in (each.rated()[0], each.marked("seen"), each.marked("hidden"), each.likely())
        ]
        return self.session.catalog.other_than(np.concatenate(gone))

    def candidates(self, page: Page) -> Mask:
        """True for each film that a page may recommend, before the query narrows them."""
        session, unseen = self.session, self.unseen()
        # The Picks and Finds pages omit the watchlist, whose films the person already knows of.
        if page != "new" and not session.select(session.steering.query).asks_for_own:
            unseen &= session.catalog.other_than(session.profile.marked("listed"))
        if not session.model:
            return unseen & (page == "picks")
        taste = session.taste()
        return unseen & on_page(taste.placement, page, taste.person.history.now)

    def similar(self, row: int, n: int, selection: Selection | None = None) -> list[int]:
        session = self.session
        if not session.model:
            return []
        allowed = session.allowed(selection) if selection and selection.query else None
        return list(session.model.similar_rows(row, n, allowed).tolist())

    def predictions(self, items: Sequence[int]) -> pl.DataFrame:
        """Return the columns of `Taste.recommend`, and on a movie night each guest's stars."""
        session, rows = self.session, np.array(items, np.intp)
        guests = (
            pl.Series(f"stars_{guest.name}", session.taste(guest).stars_of(rows), pl.Float64)
            for guest in session.guests
        )
        return session.taste().table(rows).with_columns(guests)

    def question(self) -> int | None:
        """Choose the quick round's next film, excluding marked and skipped films."""
        session, profile = self.session, self.session.profile
        marked = [profile.marked(mark) for mark in ("seen", "listed", "hidden")]
        passed = np.concatenate([profile.likely(), *marked, profile.not_seen()])
        return session.taste().next_question(passed) if session.model else None

    def _asked_for(self, listable: bool) -> Mask:
        session = self.session
        return session.allowed(session.select(session.steering.query), listable)

    def _all_of(self, rows: Sequence[int], steering: Steering) -> Ranking:
        """Rank every row. Ranking drops a film's duplicate rows, so add them with a match of 0."""
        best = self._rank(self.session.mask_of(rows), len(rows), steering)
        return best | {row: 0 for row in rows if row not in best}

    def _rank(
        self,
        allowed: Mask,
        n: int,
        steering: Steering,
        page: Page | None = None,
        model: Model | None = None,
    ) -> Ranking:
        session = self.session
        if not (model or session.model):  # Until there is a model, list the most rated films.
            rows = np.flatnonzero(allowed)
            most_rated = rows[np.argsort(-session.crowd.counts[rows], kind="stable")[:n]]
            return dict.fromkeys(most_rated.tolist(), 0)
        selection = session.select(steering.query)
        is_named = page is None or _names_films(selection)

        def ranked(allowed: Mask, n: int) -> Ranking:
            rows, match = rank(
                [session.taste(each, model) for each in session.party],
                n,
                page=page,
                allowed=allowed,
                gems=steering.gems,
                variety=steering.variety,
                asked=is_named,
                rated=page is None,
            )
            return dict(zip(rows.tolist(), match.tolist(), strict=True))

        return selection.best(allowed, n, ranked)


def _names_films(selection: Selection) -> bool:
    """Whether a query asks for particular films, so that one film-maker may fill the list."""
    by_title = bool(selection.query.words) and not selection.described
    by_maker = selection.asks_for_people or selection.asks_for_series
    return by_title or by_maker or selection.asks_for_types or selection.asks_for_own
