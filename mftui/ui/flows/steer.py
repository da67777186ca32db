"""The Steer dialog: filters and dials that update the film list as they change."""

from dataclasses import replace
from functools import partial
from typing import Any

from mftui.errors import MftuiError
from mftui.search.query import Query
from mftui.session.detail import describe
from mftui.session.tags import moods
from mftui.ui.dialogs.basic import Menu, Options
from mftui.ui.frame import Frame
from mftui.ui.widgets.detail_parts import topics
from mftui.ui.widgets.form import Field
from mftui.ui.widgets.grid import Grid
from mftui.ui.widgets.spans import Line, Span, apart

GEMS = {
    "crowd-pleasers": -1.0,
    "well known": -0.5,
    "balanced": 0.0,
    "less known": 0.5,
    "hidden gems": 1.0,
}
VARIETY = {"none": 0.0, "a little": 0.25, "some": 0.5, "much": 0.75, "most": 1.0}
ANY = "any"
WAYS = ANY, "include", "exclude"
MOST_GENRES = 30
_NAMES = "With commas between; -name leaves one out."
_TYPED = {
    "year": ("Years", "Such as 1990-2005, 2000- or 1970s."),
    "runtime": ("Minutes", "Such as <100 or 90-120."),
    "imdb": ("IMDb", "IMDb's rating, such as 7.5- for that or more."),
    "country": ("Country", _NAMES),
    "language": ("Language", _NAMES),
    "tag": ("Tags", _NAMES),
}


async def steer(frame: Frame) -> None:
    if not (frame.view.wanted or frame.view.takes_dials):
        await frame.action_show("for_you")
    view = frame.view
    genres, offered = frame.session.genres(MOST_GENRES), moods(frame.session)

    def dial(name: str, label: str, help: str, stops: dict[str, float]) -> Field:
        now = getattr(frame.session.steering, name)
        word = min(stops, key=lambda word: abs(stops[word] - now))

        def turn(word: str) -> None:
            changes: dict[str, Any] = {name: stops[word]}
            frame.session.steer(replace(frame.session.steering, **changes))
            frame.start_list_over()

        return Field(label, word, help, turn, [*stops], bool(now), is_dial=True)

    def write(field: str, wanted: list[str], unwanted: list[str]) -> None:
        query = view.wanted.setting(field, wanted).setting(field, unwanted, negated=True)
        view.wanted = frame.session.select(query).check().query
        frame.start_list_over()

    def set_typed(field: str, text: str) -> None:
        values = [] if text == ANY else [value.strip() for value in text.split(",")]
        takes_names = _TYPED[field][1] == _NAMES  # In a range, a leading "-" means "up to".
        out = [value for value in values if value.startswith("-") and takes_names]
        write(field, [value for value in values if value not in out], [value[1:] for value in out])

    def set_switch(field: str, name: str, choice: str) -> None:
        chosen = _chosen(view.wanted, field) | {name: choice}
        wanted, unwanted = ([n for n in chosen if chosen[n] == way] for way in WAYS[1:])
        write(field, wanted, unwanted)

    def switch(field: str, kind: str, name: str) -> Field:
        now, apply = _chosen(view.wanted, field).get(name, ANY), partial(set_switch, field, name)
        help = f"Enter once for this {kind}, twice to rule it out."
        return Field(name, now, help, apply, WAYS, group=kind.capitalize())

    def typed(field: str, label: str, help: str) -> Field:
        query = view.wanted
        now = ", ".join([*query.values(field), *(f"-{v}" for v in query.values(field, True))])
        return Field(
            label, now or ANY, help, partial(set_typed, field), changed=bool(now), group="Limit"
        )

    def fields() -> list[Field]:
        dials = [
            dial("gems", "Fame", "From crowd-pleasers to hidden gems.", GEMS),
            dial("variety", "Variety", "Keeps one series or kind from filling the list.", VARIETY),
        ]
        return [
            *dials * frame.view.takes_dials,
            *(switch("tag", "mood", name) for name in offered),
            *(typed(field, *words) for field, words in _TYPED.items()),
            *(switch("genre", "genre", name) for name in genres),
        ]

    await frame.ask(Steer("Steer", Grid(fields)))


async def follow_tag(frame: Frame) -> None:
    """Offer the film's tags and series in a menu, and browse the films that share the choice."""
    row = frame.view.item
    if not (isinstance(row, int) and (found := topics(describe(frame.session, row, 0)))):
        raise MftuiError("That film has no tags, and is in no series")
    choices = [([line[0]._replace(click=None)], str(query)) for query, line in found.items()]
    menu = Menu("Films with the same tag or series", choices, {"enter": "show them"})
    _, query = await frame.ask(menu)
    await frame.run_action(f"screen.find({query!r})")


class Steer(Options):
    """The steering form. It is docked over the detail pane, to leave the list in view."""

    def draw_remark(self, width: int) -> list[Line]:
        *said, hints = super().draw_remark(width)
        return [apart(said[0], [Span("  "), *hints], width)]


def _chosen(query: Query, field: str) -> dict[str, str]:
    included, excluded = query.values(field), query.values(field, negated=True)
    return dict.fromkeys(included, "include") | dict.fromkeys(excluded, "exclude")
