"""Adding a film that the catalog lacks, matching one by hand, and ranking a file's films."""

from mftui.errors import MftuiError
from mftui.film import Film
from mftui.journal.values import HALF_STARS, check_film
from mftui.session.finding import rows_named, suggestions
from mftui.session.listing import Listing
from mftui.text import count
from mftui.transfer.film_list import find_films
from mftui.ui.dialogs.basic import Finder, Menu, Prompt
from mftui.ui.dialogs.picker import Picker
from mftui.ui.dialogs.waiting import wait_for
from mftui.ui.frame import Frame
from mftui.ui.views.file_list import FilmsOfFile
from mftui.ui.widgets import glyphs
from mftui.ui.widgets.spans import Line, Span, quiet

SUGGESTIONS = 12


async def add(frame: Frame) -> None:
    def accept(text: str) -> Film:
        return check_film(frame.session.crowd.matcher.parse(text))

    ask = frame.ask
    text = "Its title and year, such as: Past Lives (2023)"
    # On an unmatched film, start from its full title, so that it is not added twice. Typing
    # replaces that title, but adds to a search's words, which often lack only the year.
    typed = str(item) if isinstance(item := frame.view.item, Film) else frame.view.wanted.words
    film = await ask(Prompt("Add a film", text, accept, typed, fresh=isinstance(item, Film)))
    choices: list[tuple[Line, float | None]] = [
        ([Span(f"{glyphs.stars(stars):6}", "star"), quiet(f"{stars:g}")], stars)
        for stars in HALF_STARS[::-1]
    ]
    choices.append(([Span("Not seen: on the watchlist")], None))
    keys = {"enter": "save"} | dict.fromkeys("12345", "")
    key, chosen = await ask(Menu(str(film), choices, keys, 2))
    session, stars = frame.session, chosen if key == "enter" else float(key)
    if (row := session.profile.exact_row(film)) is None:
        session.profile.add(film, stars)
    elif stars is None:
        session.profile.mark(film := session.film(row), "listed", True, row)
    else:
        session.profile.rate(film := session.film(row), stars, row)
    frame.changed()
    frame.say(f"Saved {film}; it is in Yours")


async def match(frame: Frame) -> None:
    session, item = frame.session, frame.view.item
    if item is None or not (entry := session.entry(item)):
        raise MftuiError("Matching is for a film of yours: pick one in Yours first")

    def find(text: str) -> list[tuple[Line, int | None]]:
        found = (
            rows_named(session, text) if text.strip() else suggestions(session, entry, SUGGESTIONS)
        )
        choices: list[tuple[Line, int | None]] = []
        for card in Listing(session).cards(found):
            known_by = ", ".join(card.directors) or count(card.count, "rating") * bool(card.count)
            facts = f" ({card.year or 'no year'})  {known_by}"
            now = Span("  the match now" if card.row == entry.row else "", "good")
            line = [Span(card.title), quiet(facts), now, quiet(f"  {', '.join(card.genres)}")]
            choices.append((line, card.row))
        if entry.row is not None or session.profile.likely_match(entry) is not None:
            choices.append(([Span("None of these: keep it unmatched")], None))
        return choices

    text = f"Which film is {entry.film}? Pick a suggestion, or type to search."
    chosen = await frame.ask(Finder("Match", text, find))
    # Drop the answer if the catalog has been replaced meanwhile, since its rows differ.
    if frame.session is session:
        did = session.profile.rematch(entry, chosen)
        frame.start_list_over()
        frame.say(f"Saved: {did}" if did else "That is its match already")


async def rank_file(frame: Frame) -> None:
    text = (
        "A Letterboxd or IMDb list, any table of films, or a title on each line. Nothing is saved."
    )
    path, _ = await frame.ask(Picker("Rank a file's films", text))
    session = frame.session
    found = await wait_for(
        frame.app, f"Reading {path.name}", lambda _: find_films(session.profile, path)
    )
    films = FilmsOfFile(path.name, tuple(found.rows), tuple(found.missing))
    if frame.session is session:  # Otherwise the catalog has changed, so the rows are stale.
        await frame.action_show("file", films)
