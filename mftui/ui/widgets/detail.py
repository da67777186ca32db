"""The detail pane: beside the list where there is room, and under it where there is not."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain

from mftui.film import Film
from mftui.search.people import Person
from mftui.session.detail import Detail, describe
from mftui.session.listing import Listing
from mftui.session.people import filmography
from mftui.text import count
from mftui.ui.keys import keymap_of
from mftui.ui.widgets import detail_parts as parts
from mftui.ui.widgets import glyphs
from mftui.ui.widgets.blocks import share, stacked
from mftui.ui.widgets.chrome import key_hint
from mftui.ui.widgets.line_view import LineView
from mftui.ui.widgets.movie_list import MovieList
from mftui.ui.widgets.spans import (
    Line,
    Span,
    apart,
    fit,
    flowed,
    heading,
    joined,
    quiet,
    width_of,
    wrapped,
)
from mftui.ui.workers import Workers

EDGE = "│  "  # between the list and a pane beside it
SITES = ("IMDb", "Letterboxd", "TMDb", "JustWatch")


class DetailLayout:
    """Draws, for `pane`, the item under the cursor of the list that `body` returns."""

    def __init__(self, background: Workers, pane: LineView, body: Callable[[], LineView]) -> None:
        self._background, self._pane, self._body = background, pane, body
        self._keymap = keymap_of(pane)

    def draw(self, width: int) -> list[Line]:
        height, is_wide = self._pane.room.height, self._pane.screen.has_class("-wide")
        lines = self._content(width - len(EDGE) * is_wide, height, is_wide)[:height]
        if is_wide:
            return [[Span(EDGE, "rule"), *line] for line in lines + [[]] * (height - len(lines))]
        return lines

    def _content(self, width: int, height: int, is_wide: bool) -> list[Line]:
        body = self._body()
        if isinstance(body, MovieList) and isinstance(body.item, int | Film):
            session, reasons = self._background.session, 2 if is_wide and height < 30 else 5
            detail = describe(session, body.item, reasons, body.items, body.cursor)
            # Use the list's own card, since on the Diary page it holds the viewing.
            detail = replace(detail, card=body.card(body.cursor))
            return (self._beside if is_wide else self._below)(detail, width, height)
        item = body.item if isinstance(body, MovieList) else None
        lines = self._person(item, width - 4 * (not is_wide)) if isinstance(item, Person) else []
        return lines if is_wide else [[Span("─" * width, "rule")], *_indented(lines)]

    def _below(self, detail: Detail, width: int, height: int) -> list[Line]:
        """Lay out the pane under the list: what the film is, why it may suit, then its ratings."""
        inner, offer = width - 3, self._offer(detail, "synopsis")
        links = joined(filter(None, [offer, parts.links(detail, SITES[:3])]))
        links = links and [Span(" "), *links, Span(" ─", "rule")]
        name = [Span("─ ", "rule"), *parts.name(detail), Span(" ")]
        name = fit(name, min(width_of(name), width - width_of(links)))
        top = [*name, Span("─" * (width - width_of(name + links)), "rule"), *links]
        yours = parts.yours(detail, inner, 1) + parts.viewings(detail, inner, 2)
        if detail.card.row is None:
            return [top, *_indented(yours + self._unmatched(detail, inner))]
        stars = [parts.prediction(detail), parts.guests(detail) or parts.rating(detail)]
        blocks = [
            (0, [parts.outline(detail, inner)]),
            (0, flowed(parts.topics(detail).values(), inner, " · ", 1)),
            (0, self._overview(detail, inner, 2)),
            (0, (self._doubt(detail, inner) or parts.why(detail, inner, 1)) + yours),
            (0, parts.labelled(For_you=joined(filter(None, stars), "   "))),
            (1, parts.field("", parts.largest_reasons(detail, inner - parts.LABEL))),
        ]
        lines = _within(height - 2, blocks, lambda kept: [*filter(None, chain(*kept))])
        cell = share(inner - parts.LABEL, 2, 2)
        similar = [fit(line, cell) for line in parts.similar(detail, self._keymap, cell)]
        lines += parts.field(
            "Similar",
            [joined(similar[:2], "  "), joined(similar[2:], "  ")][: (len(similar) + 1) // 2],
        )
        return [top, *_indented([fit(line, inner) for line in lines])]

    def _beside(self, detail: Detail, width: int, height: int) -> list[Line]:
        card, roomy = detail.card, height >= 30
        about = [parts.name(detail)]
        if width_of(about[0]) > width:
            about = wrapped(f"{card.title} ({card.year or 'no year'})", width, "strong")[:2]
        yours, links = parts.yours(detail, width, 1 + 2 * roomy), [parts.links(detail, SITES)]
        watched = parts.viewings(detail, width, 9 if roomy else 3)
        if card.row is None:
            return stacked([about, yours, watched, self._unmatched(detail, width), links])
        about += wrapped(parts.kind(detail, brief=not roomy), width, "quiet")[: 1 + roomy]
        about += flowed(parts.topics(detail).values(), width, " · ", 1 + 2 * roomy)
        credits = []
        for word, role in {"Director": "director", "Writer": "writer", "Cast": "cast"}.items():
            names = flowed(parts.people(detail, role), width - parts.LABEL, ", ", 1 + roomy)
            credits += parts.field(word, names)
        stars = parts.labelled(For_you=parts.prediction(detail), Guests=parts.guests(detail))
        reasons = parts.reasons(detail, width)
        similar = [
            apart(line, [parts.stars(other)], width)
            for line, other in zip(
                parts.similar(detail, self._keymap, width - 5), detail.similar, strict=True
            )
        ]
        offer = self._offer(detail, "gets a synopsis from Wikipedia")
        blocks = [
            (0, about + credits * (not roomy)),
            (0, self._doubt(detail, width) or parts.why(detail, width, 3 if roomy else 2)),
            (3, self._overview(detail, width, 6 if roomy else 3) or [offer] * bool(offer)),
            (0, credits * roomy),
            (0, stars + yours + parts.ratings(detail)),
            (0, watched),
            (2, [heading("How your stars add up"), *reasons] if len(reasons) > 1 else []),
            (4, similar and [heading("More like this"), *similar]),
            (1, links),
        ]
        return [fit(line, width) for line in _within(height, blocks, stacked)]

    def _overview(self, detail: Detail, width: int, most: int) -> list[Line]:
        trouble = self._background.wikipedia and self._background.overview_trouble
        return parts.overview(detail, width, most) or ([[quiet(trouble)]] if trouble else [])

    def _offer(self, detail: Detail, words: str) -> Line:
        """Return the hint for turning on Wikipedia, unless the person has already answered."""
        if self._background.wikipedia is not None or detail.overview or "IMDb" not in detail.links:
            return []
        return key_hint(self._keymap.label("wikipedia"), words, "screen.flow('wikipedia')")

    def _person(self, person: Person, width: int) -> list[Line]:
        session = self._background.session
        theirs = filmography(session, person.index)
        about = f"  {Listing(session).card(person).note}, {count(len(theirs.rows), 'film')}"
        said = [key_hint(self._keymap.label("open"), "opens their films")]
        if theirs.mine:
            said.append([quiet(f"you gave {theirs.rated} of them {theirs.mine:.1f}★")])
        lines = [[Span(person.name, "strong"), quiet(about)], *flowed(said, width, " · ", 2)]
        for card in Listing(session).cards(theirs.rows[:12]):
            stars = Span(f" {glyphs.stars(card.mine) if card.mine else '':5}", "star")
            title = [Span(f"  {card.title}"), quiet(f" {card.year or ''}")]
            lines.append(apart(title, [stars], min(width, 60)))
        return [fit(line, width) for line in lines]

    def _doubt(self, detail: Detail, width: int) -> list[Line]:
        """Explain the list's note "one of several"."""
        if not (detail.card.entry and detail.card.entry.others):
            return []
        text = f"Several films fit your title. Press {self._keymap.label('match')} to say which."
        return wrapped(text, width, "accent")

    def _unmatched(self, detail: Detail, width: int) -> list[Line]:
        match, facts = self._keymap.label("match"), self._keymap.label("facts")
        if detail.likely_match:
            text = f"This is probably {detail.likely_match}. Press {match} to say whether it is."
            return wrapped(text, width, "accent")
        text = "This catalog has no such film."
        if detail.card.entry:
            text += (
                f" It is kept, and counts as soon as a catalog has it; {match} matches it by hand."
            )
        if self._background.session.awaits_facts:
            text += f" Press {facts} to bring the catalog up to today."
        return wrapped(text, width, "quiet")


def _indented(lines: list[Line]) -> list[Line]:
    return [[Span("  "), *line] for line in lines]


def _within(
    height: int,
    blocks: Sequence[tuple[int, list[Line]]],
    lay_out: Callable[[Iterable[list[Line]]], list[Line]],
) -> list[Line]:
    """Lay out (priority, lines) blocks, dropping priority 1, then 2 and so on until they fit.

    Blocks of priority 0 are never dropped.
    """
    for turn in sorted({turn for turn, _ in blocks}):
        lines = lay_out(block for own, block in blocks if not 0 < own <= turn)
        if len(lines) <= height:
            break
    return lines
