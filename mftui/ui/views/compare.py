"""Two models' picks, side by side."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from textual.app import ComposeResult

from mftui.engine.settings import MODELS
from mftui.session.cards import Card, Item
from mftui.ui.views.base import RATING, ListView
from mftui.ui.widgets.columns import TITLE, YEAR, Column, verdict
from mftui.ui.widgets.movie_list import MovieList
from mftui.ui.widgets.row_list import RowList
from mftui.ui.widgets.spans import Line, Span, quiet

LENGTH = 30  # films on each side


class Compare(ListView):
    """Holds two lists. `self.list` is the one that has the cursor."""

    takes_query = False

    def set_up(self) -> None:
        super().set_up()
        self.lists = [self.list, MovieList(self.cards)]
        self.lists[1].active = False
        self._tops: Sequence[dict[Item, float]] = [{}, {}]
        self._turns = 0

    @property
    def names(self) -> tuple[str, str]:
        chosen = self.session.tuning.recipe().model
        others = [name for name in reversed(MODELS) if name != chosen]
        return chosen, others[self._turns % len(others)]

    def compose(self) -> ComposeResult:
        yield from self.lists

    def hints(self) -> str:
        return f"model=left model, sort=right model, left right=side, {RATING}, next_page"

    def note(self) -> Line:
        left, right = self._tops
        both = len(left.keys() & right.keys())
        return [quiet(f"= marks the {both} in both")] if left and right else []

    def enter(self) -> None:
        self.background.prepare(self.names[1:])

    def sort(self, by: str | None = None, reverse: bool = False) -> None:
        self._turns += -1 if reverse else 1
        self.lists[1].rewind()
        self.background.cancel("comparing")
        self.enter()

    def update(self) -> None:
        self._tops = [self._top(name) for name in self.names]
        for side, (movies, name) in enumerate(zip(self.lists, self.names, strict=True)):
            movies.columns = (
                Column("", 3, partial(self._place, side), right=True),
                replace(TITLE, label=name, sort=None),
                replace(YEAR, sort=None),
                Column("", 5, partial(self._stars, side), right=True),
            )
            movies.empty = (
                "No film is left."
                if self.session.tuning.loaded(name)
                else f"Waiting for {name} to train."
            )
            movies.show(list(self._tops[side]))

    def _top(self, name: str) -> dict[Item, float]:
        """A model's best films, and the stars that it predicts for them."""
        if not (model := self.session.tuning.loaded(name)):
            return {}
        rows = list(self.recommender.page("picks", LENGTH, model))
        stars = self.session.taste(model=model).stars_of(np.array(rows, np.intp))
        return dict(zip(rows, stars.tolist(), strict=True))

    def move(self, way: str) -> None:
        if way in ("left", "right"):
            self.activate(self.lists[way == "right"])
        else:
            self.list.move(way)

    def rewind(self) -> None:
        for movies in self.lists:
            movies.rewind()

    leave = rewind

    def activate(self, chosen: RowList[Any]) -> None:
        if chosen is not self.list:
            self.list.pinned, self.list = None, self.lists[chosen is self.lists[1]]
        super().activate(chosen)

    def _place(self, side: int, card: Card) -> Line:
        if card.item not in self._tops[side]:
            return [Span("✓ " * bool(card.entry), "good")]
        both = Span("=" if card.item in self._tops[1 - side] else " ", "good")
        return [quiet(str(list(self._tops[side]).index(card.item) + 1)), both]

    def _stars(self, side: int, card: Card) -> Line:
        stars = self._tops[side].get(card.item)
        return verdict(card) if stars is None else [Span(f"{stars:.1f}")]
