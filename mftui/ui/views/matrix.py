"""The Matrix page: some ratings, with the user factors P beside and the film factors Q above."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from mftui.errors import MftuiError
from mftui.session.inspection import knobs
from mftui.session.matrix_excerpt import MOST_USERS, Excerpt, excerpt_of
from mftui.ui.views.base import View
from mftui.ui.views.fetched import Fetched
from mftui.ui.widgets import glyphs
from mftui.ui.widgets.product import Summand, column_name, number, product
from mftui.ui.widgets.spans import Line, Span, apart, fit, quiet, wrapped

NAME, CELL, LONGEST_LABEL = 8, 7, 11  # the widths of a user's name, a rating and a label of P
MOST_MOVIES = 14
LAST_TITLE = 12  # the width kept for the last movie's title, which runs past its column
UNDER = 4  # lines kept under the matrix for the worked dot product
# For each adjustable setting: its label, and the prefix of the commands that change it.
_KNOBS = {"factors": ("rank", "rank"), "regularization": ("λ", "lambda")}


@dataclass(frozen=True)
class _Row:
    name: str
    p: NDArray[np.floating]
    known: NDArray[np.floating]  # the user's stars for each film shown; NaN if unrated
    remainder: NDArray[np.floating]  # the part of each prediction that p · q omits


class MatrixView(View):
    """Row 0 is the person's own. The other rows are users from the crowd."""

    def set_up(self) -> None:
        self._excerpt = Fetched[Excerpt](self.background, "matrix", "Reading the ratings")
        # Films are remembered by id, since row numbers change when the catalog does.
        self._prefer: list[int | str] | None = None
        self._film: int | str | None = None  # the film under the cursor
        self._user = self._top = 0
        # The index of the training pass shown; None for the final model.
        self._step: int | None = None

    @property
    def item(self) -> int | None:
        return int(shown.rows[self._column(shown)]) if (shown := self._excerpt.value) else None

    def hints(self) -> str:
        turning = (f"{key}_down {key}_up={word}" for word, key, _ in self._knobs())
        rating = "rate_1..rate_5=rate your row, half_up half_down=half"
        if (shown := self._excerpt.value) and len(shown.passes) > 2:
            rating = f"step_back step=passes, {rating}"
        return ", ".join([rating, *turning, "model", "next_page", "undo"])

    def note(self) -> Line:
        return [Span("4.0", "star"), quiet(" known   (3.7) filled in")]

    def forget(self) -> None:
        self.background.cancel("matrix")
        self.set_up()

    def hold(self) -> None:
        self._user, self._step = 0, None

    def command(self, name: str) -> bool:
        if not (by := {"step": 1, "step_back": -1}.get(name)):
            return False
        if not (shown := self._excerpt.value):
            self._step = 0  # Show the random start once the matrix has loaded.
            return True
        if not shown.passes:
            raise MftuiError(
                f"Passes are shown on a tiny data set: {self.key('data_sets')} has two"
            )
        if shown.model.factorization.dimensions:
            name, key = shown.model.name, self.key("model")
            raise MftuiError(f"{name} is solved in one step: press {key} for another model")
        last = len(shown.passes) - 1
        if self._step is None:  # Stepping forward from the fitted model wraps to the start.
            self._step, self._user = 0 if by > 0 else last - 1, max(self._user, 1)
        else:
            self._step = max(0, self._step + by)
        return True

    def move(self, way: str) -> None:
        if shown := self._excerpt.value:
            across = {"left": -1, "right": 1}.get(way, 0)
            down = self.body.stride(way, MOST_USERS)
            self.point(self._user + down, self._column(shown) + across)

    def point(self, *at: int) -> None:
        if shown := self._excerpt.value:
            self._user, column = at
            row = int(shown.rows[max(0, min(column, len(shown.rows) - 1))])
            self._film = self.session.catalog.movies["movie_id"][row]
            self.update()

    def update(self) -> None:
        self._fetch()
        if shown := self._excerpt.value:
            if self._step is not None and self._step >= len(shown.passes) - 1:
                self._step = None
            # While stepping through passes, skip the person's own row, which is not trained.
            first = int(self._step is not None)
            self._user = max(first, min(self._user, len(shown.user_ids)))
        super().update()

    def on_resize(self) -> None:
        self._fetch()

    def _column(self, shown: Excerpt) -> int:
        """The index of the movie under the cursor."""
        ids = self.session.catalog.movies["movie_id"][shown.rows].to_list()
        return ids.index(self._film) if self._film in ids else 0

    def _fetch(self) -> None:
        """Load the excerpt in the background: a large data set's ratings take seconds to read."""
        session, room = self.session, self.app.size
        if self._prefer is None:  # Read only once, so that a new rating does not move the columns.
            self._prefer = session.catalog.movies["movie_id"][session.profile.rated()[0]].to_list()
        across, down = (room.width * 2 // 3 - LAST_TITLE) // CELL, (room.height - 12) // 3
        if session.model:
            wanted = session.model, max(5, min(MOST_MOVIES, across, down)), self._prefer
            self._excerpt.ask(wanted, partial(excerpt_of, session, *wanted, self._film))

    def draw(self, width: int) -> list[Line]:
        if not (fitted := self._excerpt.value):
            return self.notice("The matrix shows here when the model is ready.", width)
        shown = fitted if self._step is None else fitted.after(fitted.passes[self._step])
        loss, movie = self._loss(shown, min(width, 76)), self._column(shown)
        rows, height = self._rows(shown), self.body.room.height - len(shown.rows) - UNDER - 1
        height -= len(loss)
        of_p, of_q = self._columns(fitted, width, max(2, min(height // 2, height - 4)))
        labels = [_label(shown.columns[at]) for at in of_p]
        left = NAME + sum(len(label) for label in labels)
        beside, lesson = (
            self._settings(shown, left),
            wrapped(self._lesson(shown), left - 2, "quiet"),
        )
        if is_beside := len(beside) + len(lesson) < len(shown.rows):
            beside += [[], *lesson]
        lines = [*self._titles(shown, beside, left, movie), *self._q(shown, of_q, left, movie)]
        lines.append([*fit([Span("P", "heading")], NAME), *map(quiet, labels), self._rule(shown)])
        room = max(2, height - len(of_q))
        self._top = max(0, min(max(self._top, self._user - room + 1), self._user - 1))
        for at in (0, *range(self._top + 1, min(len(rows), self._top + room))):
            style = "accent" if at == self._user else "plain"
            name = Span(rows[at].name, "heading" if at == 0 else "quiet")
            values = zip(rows[at].p[of_p].tolist(), labels, strict=True)
            p = [Span(number(value).rjust(len(label)), style) for value, label in values]
            cells = self._cells(shown, rows[at], at)
            lines.append([*fit([name], NAME), *p, Span(" │", "rule"), *cells])
        lines += [[], *self._product(shown, rows[min(self._user, len(rows) - 1)], of_p, width)]
        if loss and len(lines) + 1 < self.body.room.height:
            lines.append([])
        lines += loss
        under = [[], *wrapped(self._lesson(shown), min(width, 76), "quiet")]
        if not is_beside and len(lines) + len(under) < self.body.room.height:
            lines += under
        if len(lines) < self.body.room.height:
            lines.insert(0, [])
        return [fit(line, width) for line in lines]

    def _loss(self, shown: Excerpt, width: int) -> list[Line]:
        if not shown.passes:
            return []
        place = len(shown.passes) - 1 if self._step is None else self._step
        now, last = shown.passes[place], shown.passes[-1]
        sums = [quiet("squared error "), Span(f"{now.squared_error:.2f}", "accent")]
        if now.penalty is not None:
            sums += [quiet(" + penalty "), Span(f"{now.penalty:.2f}", "accent")]
            sums = [
                Span("Loss ", "heading"),
                Span(f"{now.loss:.2f}", "strong"),
                quiet(" = "),
                *sums,
            ]
        when = f"pass {now.number} of {last.number} " if now.number else "the random start "
        gauge = [quiet(when), *glyphs.gauge(place / (len(shown.passes) - 1), 8)]
        return [apart(sums, gauge if last.number > 1 else [], width)]

    def _lesson(self, shown: Excerpt) -> str:
        rmse = np.sqrt(np.nanmean((shown.p @ shown.q.T - shown.known) ** 2))
        learnt = "Q is given, and P is" if shown.model.factorization.dimensions else "P and Q are"
        return (
            f"Each cell is its row of P times its column of Q. {learnt} learnt from the known "
            f"ratings alone, and the products miss these by {rmse:.2f} stars "
            "(RMSE). A freer model fits them more closely, and may fill in the "
            "blanks worse. Your own row is solved again with each rating that you give."
        )

    def _rows(self, shown: Excerpt) -> list[_Row]:
        p, remainder = shown.own(self.session.taste(model=shown.model))
        if self._step is not None:
            p = p * np.nan
        mine = np.array([card.mine for card in self.cards(shown.rows.tolist())], float)
        names = (f"user {user}" if isinstance(user, int) else user for user in shown.user_ids)
        others = zip(names, shown.p, shown.known, strict=True)
        return [_Row("you", p, mine, remainder), *(_Row(*row, 0 * remainder) for row in others)]

    def _columns(self, shown: Excerpt, width: int, height: int) -> tuple[list[int], list[int]]:
        """Choose the columns of P and of Q to show: the largest factors that fit, then the bias."""
        names = shown.columns
        weight = np.abs(shown.p).sum(axis=0) * np.abs(shown.q).sum(axis=0)
        ranked = [at for at in np.argsort(-weight, kind="stable").tolist() if _is_factor(names[at])]
        biases = [[names.index(b)] if b in names else [] for b in ("user_bias", "movie_bias")]
        spare = width - NAME - 2 - CELL * (len(shown.rows) - 1) - LAST_TITLE - 6 * len(biases[0])
        fitting = np.cumsum([len(_label(names[at])) for at in ranked]) <= spare
        chosen = sorted(ranked[: max(1, min(int(fitting.sum()), height - len(biases[1])))])
        return chosen + biases[0], chosen + biases[1]

    def _knobs(self) -> list[tuple[str, str, float]]:
        return [(*_KNOBS[knob], value) for knob, value in knobs(self.session).items()]

    def _settings(self, shown: Excerpt, width: int) -> list[Line]:
        """The model's name, then its rank and λ between the keys that change them."""
        lines: list[Line] = [[Span(self.session.tuning.recipe().model, "strong")]]
        for word, command, value in self._knobs():
            less, more = (
                Span(self.key(f"{command}_{way}"), "accent", f"screen.command('{command}_{way}')")
                for way in ("down", "up")
            )
            lines.append([quiet(f"{word:5}"), less, Span(f" {value:.3g} "), more])
        if shown.model.factorization.units.bias == "mixed":
            factors = sum(map(_is_factor, shown.columns))
            note = f"The average of its passes is kept as {factors} factors."
            lines += wrapped(note, width, "quiet")
        return lines

    def _titles(self, shown: Excerpt, beside: list[Line], left: int, movie: int) -> list[Line]:
        """The movies' titles as a staircase over their columns, with `beside` on the left."""
        lines = []
        for at, card in enumerate(self.cards(shown.rows.tolist())):
            stems = Span("   │   " * at + "   ╭ ", "rule")
            style = "heading" if at == movie else "plain"
            title = Span(card.title, style, f"screen.point({self._user}, {at})")
            lines.append([*fit(beside[at] if at < len(beside) else [], left + 2), stems, title])
        return lines

    def _q(self, shown: Excerpt, columns: list[int], left: int, movie: int) -> list[Line]:
        lines = []
        for line, at in enumerate(columns):
            name = [
                Span("" if line else "Q  ", "heading"),
                quiet(_label(shown.columns[at]).strip()),
            ]
            values = [
                Span(f"{number(value):>6} ", "accent" if column == movie else "plain")
                for column, value in enumerate(shown.q[:, at].tolist())
            ]
            lines.append([*fit(name, left, right=True), Span("  "), *values])
        return lines

    def _rule(self, shown: Excerpt) -> Span:
        return Span(" ╭" + "─" * CELL * len(shown.rows), "rule")

    def _cells(self, shown: Excerpt, row: _Row, user: int) -> Line:
        scale, cells = self.session.catalog.scale, []
        filled = np.clip(shown.q @ row.p + row.remainder, scale.low, scale.high)
        for movie, (stars, guess) in enumerate(zip(row.known, filled, strict=True)):
            blank = "·" if np.isnan(guess) else f"({guess:.1f})"
            text, style = (blank, "quiet") if np.isnan(stars) else (f"{stars:.1f}", "star")
            here = user == self._user and movie == self._column(shown)
            text = f"▸{text:^5} " if here else f" {text:^5} "
            cells.append(Span(text, "marked" if here else style, f"screen.point({user}, {movie})"))
        return cells

    def _product(self, shown: Excerpt, row: _Row, in_view: list[int], width: int) -> list[Line]:
        q = shown.q[at := self._column(shown)]
        terms = [
            Summand(column_name(name), a * b, (a, b) if _is_factor(name) else None)
            for name, a, b in zip(shown.columns, row.p.tolist(), q.tolist(), strict=True)
        ]
        if abs(remainder := float(row.remainder[at])) >= 0.005:
            terms.insert(0, Summand("features", remainder, None))
        who = [Span(row.name, "strong"), quiet(" × "), Span(self.card(int(shown.rows[at])).title)]
        if not np.isnan(stars := row.known[at]):
            who += [quiet(", rated "), Span(f"{stars:.1f}", "star")]
        total, scale = sum(term.value for term in terms), self.session.catalog.scale
        if np.isnan(stars) and abs((held := np.clip(total, scale.low, scale.high)) - total) >= 0.05:
            who.append(quiet(f", held to {held:.1f} by the scale"))
        first = [column_name(shown.columns[column]) for column in in_view]
        return [who, *product(terms, first, width)]


def _is_factor(column: str) -> bool:
    return column not in ("user_bias", "movie_bias", "mean")


def _label(column: str) -> str:
    """The heading of a column of P, including the space before it."""
    text = column_name(column) if _is_factor(column) else "bias"
    return " " + fit([Span(text)], min(len(text), LONGEST_LABEL))[0].text.rjust(5)
