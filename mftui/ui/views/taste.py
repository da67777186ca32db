"""Your taste: how the person's ratings differ from everyone else's, overall or in one year."""

from calendar import month_abbr
from collections.abc import Sequence

from mftui.engine.settings import MODELS
from mftui.session.tags import FilmTag
from mftui.session.taste_summary import (
    Leaning,
    TasteSummary,
    crowd_error,
    own_error,
    summarise_taste,
)
from mftui.session.year_summary import YearSummary, summarise_year, years
from mftui.text import count
from mftui.ui.views.base import View
from mftui.ui.views.fetched import Fetched
from mftui.ui.widgets import glyphs
from mftui.ui.widgets.blocks import in_columns, share, stacked
from mftui.ui.widgets.detail_parts import histogram
from mftui.ui.widgets.spans import Line, Span, apart, fit, flowed, heading, joined, quiet, wrapped

IMDB = "IMDb"
_BARS = (
    "Each bar is how many stars above or below {} you rate those films, beyond your usual "
    "difference. Bars that rest on few films are shrunk toward zero."
)
FEWEST = 3  # the leave-one-out error is shown only with at least this many ratings
_USUAL = "your mean"
Blocks = list[list[Line]]


class TasteView(View):
    def set_up(self) -> None:
        self.year: int | None = None  # None for all time
        self._of_year: YearSummary | None = None
        self._summary: TasteSummary | None = None
        # Each taste's leave-one-out RMSE.
        self._errors = Fetched[dict[object, float]](self.background, "scoring")

    def hints(self) -> str:
        hints = ["left right=year"] * bool(years(self.session)) + ["down up=scroll", "next_page"]
        if not (self.year or all(map(self.session.tuning.loaded, MODELS))):
            hints.append("open=score other models")
        return ", ".join(hints)

    def command(self, name: str) -> bool:
        choices = [None, *years(self.session)]
        if name == "open" and self.session.profile.n_counted >= FEWEST:
            self.background.prepare(MODELS)
        elif name in ("left", "right"):
            at = choices.index(self.year) + (1 if name == "right" else -1)
            self.year = choices[min(max(at, 0), len(choices) - 1)]
        return name in ("open", "left", "right")

    def point(self, *at: int) -> None:
        self.year = at[0] or None
        self.update()

    def update(self) -> None:
        session = self.session
        if self.year not in years(session):
            self.year = None

        def summarise() -> tuple[YearSummary | None, TasteSummary | None]:
            year = summarise_year(session, self.year) if self.year else None
            return year, summarise_taste(session, year)

        state = session.profile.version
        self._of_year, self._summary = session.latest(("summary", self.year), state, summarise)
        self._score()
        super().update()

    def _score(self) -> None:
        """Score, in the background, each loaded model that has no error figure yet."""
        session, known = self.session, self._errors.value or {}
        tastes = [session.taste(model=m) for m in map(session.tuning.loaded, MODELS) if m]
        if session.profile.n_counted >= FEWEST:
            self._errors.ask(tastes, lambda _: {t: known.get(t) or own_error(t) for t in tastes})

    def draw(self, width: int) -> list[Line]:
        drawn, year, tall = self._summary, self._of_year, self.body.room.height >= 32
        if not (drawn or years(self.session)):
            start = f"Press {self.key('quick_round')} for a quick round."
            text = f"Your taste shows here once you have rated a few films. {start}"
            return self.notice(text, width)
        across = 1 if width < 70 else 3 if width >= 130 else 2
        cell = min(72, share(width, across, 4))
        top = _year_blocks(year, cell, tall) if year else []
        parts = [[self._years(width)], in_columns(top, across, cell, 4)]
        if drawn:
            others = IMDB if self.session.catalog.has_facts else "the crowd"
            parts.append(in_columns(self._blocks(drawn, others, cell, tall), across, cell, 4))
            parts.append(wrapped(_BARS.format(others), width, "faint"))
        return [[], *stacked(parts)]

    def _years(self, width: int) -> Line:
        """The row of years: as many as fit, around the chosen one."""
        choices, most = [None, *years(self.session)], max(1, (width - 8) // 7)
        first = max(0, choices.index(self.year) + 2 - most)
        spans = [
            [Span(f" {year or 'All time'} ", style, f"screen.point({year or 0})")]
            for year in choices[first : first + most]
            for style in ["marked" if year == self.year else "quiet"]
        ]
        return (
            joined(spans, " ") + [quiet(" …")] * (first + most < len(choices))
            if choices[1:]
            else []
        )

    def _blocks(self, drawn: TasteSummary, others: str, cell: int, tall: bool) -> Blocks:
        most = 16 if tall else 8
        own = [
            _spread(drawn, others, 6 if tall else 3),
            _disagreements(drawn, others, cell, most // 2),
        ]
        own.append([] if self.year else self._accuracy(others, cell))
        genres = _leanings("Genres", others, drawn.genres, cell, 20 if tall else 10)
        decades = _leanings("Decades", others, drawn.decades, cell, len(drawn.decades))
        tags = _leanings("Tags", _USUAL, drawn.tags, cell, most)
        directors = _leanings("Directors", others, drawn.directors, cell, most)
        actors = _leanings("Actors", others, drawn.actors, cell, most)
        return [stacked(own), tags, directors, genres, actors, decades]

    def _accuracy(self, others: str, width: int) -> list[Line]:
        session, title = self.session, [*heading("Typical error"), quiet("  in predicting you")]
        if session.profile.n_counted < FEWEST:
            return [title, *wrapped(f"Rate {FEWEST} films to see it.", width, "quiet")]
        models = filter(None, map(session.tuning.loaded, MODELS))
        known = self._errors.value or {}
        found = {model.name: known.get(session.taste(model=model)) for model in models}
        found[others] = crowd_error(session)
        errors, lines = [error for error in found.values() if error is not None], [title]
        for name, error in found.items():
            figure: Line = [quiet("…")]
            if error is not None:
                best = error == min(errors) and len(errors) > 1
                bar = glyphs.bar(error / max(0.01, *errors), min(24, width - 22))
                figure = [Span(f"{error:.2f} "), Span(bar, "good" if best else "rule")]
                figure.append(Span(" best" if best else "", "good"))
            lines.append([*fit([Span(name)], 11), *figure])
        return lines


def _year_blocks(year: YearSummary, width: int, tall: bool) -> Blocks:
    """The blocks for one year: films by month, the best films and the worst."""
    verb, figures = "logged" if year.is_logged else "rated", []
    if sum(year.by_month) > year.films:
        figures.append(count(sum(year.by_month), "viewing"))
    if year.hours:
        figures.append("over " * bool(year.untimed) + count(round(year.hours), "hour"))
    if year.is_logged:
        figures.append(f"{year.rewatches:,} rewatch{'' if year.rewatches == 1 else 'es'}")
    each = 4 if width >= 47 else 3  # cells for a month
    bars = [
        [Span("".join(f"{block * (each - 1)} " for block in line), "accent")]
        for line in glyphs.columns(year.by_month, 5 if tall else 4)
    ]
    months = "".join(f"{name if each == 4 else name[0]:>{each - 1}} " for name in month_abbr[1:])
    # A count that is wider than its bar extends into the gap on its left.
    counts = "".join(f"{n or '':>{each}}" for n in year.by_month).removeprefix(" ")
    title = heading(f"{count(year.films, 'film')} {verb} in {year.year}")
    about = flowed(([quiet(figure)] for figure in figures), width + 1, ", ", 2)
    blocks = [[title, *about, *bars, [quiet(months)], [Span(counts)]]]
    for name, films in (("The best", year.best), ("The worst", year.worst)):
        lines = [
            apart([Span(title)], [Span(f" {glyphs.stars(stars):<5}", "star")], width)
            for title, stars in films[: 8 if tall else 3]
        ]
        blocks.append(lines and [heading(name), *lines])
    return blocks


def _spread(drawn: TasteSummary, others: str, height: int) -> list[Line]:
    summary = f"{drawn.mean:.1f}★"
    if drawn.generosity is not None and abs(drawn.generosity) >= 0.05:
        side = "above" if drawn.generosity > 0 else "below"
        summary += f", {abs(drawn.generosity):.1f} {side} {others.removeprefix('the ')}"
    title = [*heading(count(sum(drawn.histogram), "rating")), quiet(f"  {summary}")]
    return [title, *histogram(drawn.histogram, height)]


def _leanings(
    title: str, others: str, leanings: Sequence[Leaning], width: int, most: int
) -> list[Line]:
    """Draw, as bars, the genres, tags and so on that the person most over- and under-rates."""
    if not leanings:
        return []
    last = most // 4 if leanings[0].person is not None else most // 2
    shown = leanings if len(leanings) <= most else [*leanings[: most - last], *leanings[-last:]]
    names, rows = min(max(18, width // 2), max(12, *(len(lean.name) + 1 for lean in shown))), []
    for lean in shown:
        click = None if lean.person is None else f"screen.show('person', {lean.person, None})"
        if others == _USUAL:
            click = f"screen.find({str(FilmTag(lean.name).query)!r})"
        rows.append((Span(lean.name, "plain", click), lean.stars))
    bars = glyphs.balance(rows, names, width - 5, least=0.25)
    counted = ([*line, quiet(f" {lean.count:>4}")] for line, lean in zip(bars, shown, strict=True))
    return [
        apart([*heading(title), quiet(f"  against {others}")], [quiet("films")], width),
        *counted,
    ]


def _disagreements(drawn: TasteSummary, others: str, width: int, most: int) -> list[Line]:
    lines, legend = [], [quiet(f"you  {others.removeprefix('the '):>6}")]
    scale = 2 if others == IMDB else 1  # IMDb's ratings are out of 10, as in the detail pane.
    for film in drawn.disagreements[:most]:
        stars = [
            Span(f" {glyphs.stars(film.mine):<5}", "star"),
            quiet(f" {film.others * scale:5.1f}"),
        ]
        lines.append(apart([Span(film.title)], stars, width))
    return lines and [apart(heading("Where you disagree"), legend, width), *lines]
