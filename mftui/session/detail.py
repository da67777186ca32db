"""All that is known of one film, for the detail pane and `mftui show`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from mftui.film import Film
from mftui.journal.lists import Lists
from mftui.journal.state import Entry
from mftui.model.star_reasons import Reason
from mftui.model.why import RUN, Why
from mftui.session.cards import Card, Item
from mftui.session.links import links_to
from mftui.session.listing import Listing
from mftui.session.overviews import Overview
from mftui.session.people import Credit, credits_of
from mftui.session.recommender import Recommender
from mftui.session.session import Session
from mftui.session.tags import FilmTag, SeriesPlace, film_tags, series_place

SIMILAR = 4


@dataclass(frozen=True)
class Detail:
    card: Card
    links: Mapping[str, str] = field(default_factory=dict)  # site -> address
    lists: Sequence[str] = ()  # the names of the person's lists that hold the film
    likely_match: Film | None = None  # for an unmatched film, the catalog's probable match
    histogram: Sequence[int] = ()
    tags: Sequence[FilmTag] = ()
    series: SeriesPlace | None = None
    credits: Sequence[Credit] = ()
    country: Sequence[str] = ()
    language: Sequence[str] = ()
    overview: Overview | None = None
    likely: tuple[float, float] | None = None
    reasons: Sequence[Reason] = ()  # the parts of the predicted stars, the baseline first
    why: Why | None = None  # None for a film that the person has seen
    # Each guest's name -> "3.7" (predicted), "gave 3.0" or "has seen it".
    guests: Mapping[str, str] = field(default_factory=dict)
    similar: Sequence[Card] = ()

    @property
    def marks(self) -> list[str]:
        entry = self.card.entry
        return [*self.card.marks, *["liked"] * bool(entry and entry.liked)]


def describe(
    session: Session, item: int | Film, reasons: int | None, page: Sequence[Item] = (), at: int = 0
) -> Detail:
    """Gather a film's details, with at most `reasons` reasons for its predicted stars.

    `page` is the list that shows the film, at index `at`. It is given so that the film's `why`
    sentence can avoid repeating the sentences of the films just above it.
    """
    overview = session.overviews.get(item) if isinstance(item, int) else None
    above = [row for row in page[at // RUN * RUN : at] if isinstance(row, int)]
    state = session.state, item, reasons, overview, above
    return session.latest(
        "detail", state, lambda: _describe(session, item, reasons, overview, above)
    )


def _describe(
    session: Session,
    item: int | Film,
    reasons: int | None,
    overview: Overview | None,
    above: Sequence[int],
) -> Detail:
    entry, links = session.entry(item), links_to(session.film(item))
    lists = Lists(session.profile).holding(entry) if entry else []
    if not isinstance(item, int):
        row = entry and session.profile.likely_match(entry)
        likely_match = session.film(row) if isinstance(row, int) else None
        return Detail(Listing(session).card(item), links, lists, likely_match)
    movie = session.catalog.movies.row(item, named=True)
    if overview and overview.url:
        links["Wikipedia"] = overview.url
    similar = session.latest(
        "similar", (session.model, item), lambda: Recommender(session).similar(item, SIMILAR)
    )
    return replace(
        prediction(session, item, reasons, above),
        links=links,
        lists=lists,
        histogram=session.crowd.histogram[item].tolist(),
        tags=film_tags(session, item),
        series=series_place(session, item),
        credits=credits_of(session, item),
        country=movie["country"],
        language=movie["language"],
        overview=overview,
        similar=Listing(session).cards(similar),
    )


def prediction(
    session: Session, row: int, reasons: int | None, above: Sequence[int] = ()
) -> Detail:
    """Return a partial Detail: the film's card, its prediction's range, and the reasons for it."""
    card = Listing(session).card(row)
    if not session.model:
        return Detail(card)
    taste, guests = session.taste(), zip(session.guests, card.predicted[1:], strict=True)
    low, high = taste.range_of(np.array([row]))
    is_seen = card.mine or (card.entry and card.entry.seen)
    return Detail(
        card,
        likely=(low.item(), high.item()),
        reasons=taste.reasons(row, reasons),
        why=None if is_seen else taste.why_of([*above, row])[-1],
        guests={guest.name: _verdict(guest.at(row), stars) for guest, stars in guests},
    )


def _verdict(entry: Entry | None, predicted: float) -> str:
    if entry and entry.stars:
        return f"gave {entry.stars:.1f}"
    return "has seen it" if entry and entry.seen else f"{predicted:.1f}"
