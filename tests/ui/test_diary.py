"""Logging, the Diary, lists, the watchlist, Your taste and following."""

import re
import threading
from datetime import date, timedelta

import pytest

from mftui.engine.settings import MODELS
from mftui.journal.diary import Diary
from mftui.journal.lists import Lists
from mftui.session import following
from mftui.session.session import open_session
from tests.feeds import feed
from tests.web import Reply, serve


@pytest.fixture
def session(small_set):
    with open_session(None, str(small_set)) as session:
        yield session


def film(session, title):
    (row,) = session.crowd.matcher.lookup(title)
    return session.film(row), row


def logged(session):
    session.refresh()
    return [
        (entry.film.title, *viewing[:4]) for entry, viewing in Diary(session.profile).viewings()
    ]


def listed(session):
    session.refresh()
    return {
        each.name: [e.film.title for e in each.entries] for each in Lists(session.profile).all()
    }


async def test_one_burst_logs_a_film(launch, session, saved):
    async with launch() as person:
        await person.type("/fargo\nE4+*[/] quite 2 good")
        await person.type("\n")
        assert "logged Fargo" in person.text
        await person.type("/alien\n3/heat\nE")
        await person.press("up", *"nonsense", "enter")
        assert "'nonsense' is not a day" in person.text
        await person.press("ctrl+u", *"yesterday", "up", "a", "ctrl+j", "b", "up", "up")
        await person.type("cinema, 35mm\n")
    assert logged(session) == [
        ("Fargo", date.today(), 4.5, "[/] quite 2 good", ()),
        ("Heat", date.today() - timedelta(1), None, "a\nb", ("cinema", "35mm")),
    ]
    assert saved() == {"Fargo": 4.5, "Alien": 3}
    assert session.profile.at(film(session, "Fargo")[1]).liked


async def test_one_esc_does_not_lose_a_note(launch, session):
    async with launch() as person:
        await person.press("E", *"long", "escape")
        assert "throw the note away" in person.text
        await person.press("escape")
        assert "Rewatch" not in person.text and logged(session) == []


async def test_a_note_never_goes_to_another_profile(launch, session):
    session.open_profile("guest").set_setting("any", 1)
    async with launch(profile="guest") as person:
        await person.type("Eprivate")
        session.journal.delete_profile("guest")
        person.app.main.read_journal()
        await person.press("enter")
        assert "has been deleted" in person.text and "private" in person.text
    assert logged(session) == []


async def test_the_diary_changes_removes_and_undoes(launch, session):
    for title, day in [("Heat", "2024-01-05"), ("Fargo", "2024-01-09"), ("Heat", "2025-03-01")]:
        Diary(session.profile).log(*film(session, title), date.fromisoformat(day), 3, "[b]x[/]")
    before = logged(session)
    async with launch() as person:
        await person.type("y]]]")
        assert all(word in person.lines[2] for word in ("Ratings", "Unmatched", "3 logged"))
        assert person.text.count("Jan 2024") == 1 and "[b]x[/]" in person.cursor_line
        await person.press("G")
        assert "Watched  2024-01-05" in person.text  # The pane leads with the cursor's viewing.
        await person.press("g", "right", "enter", "5", "up", *"2023-06-01", "enter")
        assert re.search("Jun 2023.*Fargo.*★★★★★", person.cursor_line)
        await person.type("gX")
        assert [each[:3] for each in logged(session)] == [
            ("Heat", date(2024, 1, 5), 3),
            ("Fargo", date(2023, 6, 1), 5),
        ]
        await person.type("uu/watched:2024 heat\n")
        assert logged(session) == before
        assert "1 logged" in person.text and "Jan 2024" in person.cursor_line


async def test_a_list_is_made_ordered_renamed_and_deleted(launch, session):
    async with launch() as person:
        await person.type("/fargo\nKBest\n/heat\nK\n/alien\nK\ny]]]]\n")
        assert person.titles == ["Fargo", "Heat", "Alien"]
        assert re.search("Yours +Match", person.text)
        await person.type("}}")
        assert listed(session) == {"Best": ["Heat", "Alien", "Fargo"]}
        assert "Fargo" in person.cursor_line
        await person.type("/year:1990-\n")
        assert person.titles == ["Heat", "Fargo"]
        await person.type("XNMine\n")
        assert listed(session) == {"Mine": ["Alien", "Fargo"]}
        await person.press("escape", "g", "4", "j", "5")
        assert "★★★★★" in person.cursor_line and "Match" not in person.text
        await person.press("escape", "X", "y")
        assert listed(session) == {} and "No lists yet" in person.text
        await person.type("u")
        assert "Mine" in person.cursor_line


async def test_the_watchlist_sorts_by_every_column_and_leads_with_what_all_listed(launch, session):
    for title in ("Fargo", "Heat", "Alien", "Waterworld"):
        name, row = film(session, title)
        session.profile.mark(name, "listed", True, row)
    session.open_profile("ana").mark(name, "listed", True, row)
    async with launch(size=(170, 42)) as person:
        await person.type("y]]")
        assert person.titles[-1] == "Waterworld" and str(date.today()) in person.cursor_line
        labels, sorted_by = ["Match", "Added", "Title", "Year", "About", "For you", "Crowd"], []
        for _ in labels:
            sorted_by.append(re.search(r"[▾▴]\w+( you)?|\w+( you)?[▾▴]", person.lines[3])[0])
            await person.type("s")
        assert [label.strip("▾▴") for label in sorted_by] == labels
        await person.press("d", "right", "right", "escape")
        assert all(re.search("[━╸]", line) for line in person.lines[4:8])
        await person.press("n", "enter", "escape")
        assert re.search("Waterworld +both listed", person.cursor_line)
        assert "Movie night with ana" in person.text


async def test_your_taste_scores_other_models_when_asked(launch):
    async with launch(size=(80, 40)) as person:
        await person.type("/alien\n5/aliens\n5/blade runner\n5/pretty woman\n1/ghost\n1y]")
        await person.idle()
        assert "latent" not in person.text and "enter score other models" in person.text
        await person.press("enter")
        await person.see(lambda: all(re.search(rf"{m} +\d\.\d\d", person.text) for m in MODELS))
        assert re.search(r"Sci-Fi.*\+\d", person.text) and re.search(r"Romance.*−\d", person.text)
        await person.press("right")
        assert f"5 films rated in {date.today().year}" in person.text and "The worst" in person.text


async def test_export_for_letterboxd_since_last_time(launch, session, tmp_path):
    Diary(session.profile).log(*film(session, "Heat"), date(2024, 1, 5), 3, "Loud")
    async with launch() as person:
        for name in "ab":
            await person.type(f"e\njj\nj\n{tmp_path}/{name}.csv\n")
    assert "2024-01-05" in (tmp_path / "a.csv").read_text()
    assert "Heat" not in (tmp_path / "b.csv").read_text()


@pytest.fixture
def site(monkeypatch):
    with serve() as site:
        monkeypatch.setattr(following, "SITE", site.url)
        site.files["ana/rss/"] = feed(("Heat", 1995, date(2024, 3, 1), 4.0))
        yield site


async def test_the_feed_is_read_at_launch_at_most_hourly(launch, session, site, monkeypatch):
    following.Following(session.profile).start("ana")
    answering = threading.Event()
    site.faults["ana/rss/"] = [lambda reply: answering.wait(15) and reply, lambda _: Reply(403)]
    async with launch(wait=False) as person:
        await person.type("/fargo\n5")
        assert "Saved" in person.text and logged(session) == []
        answering.set()
        await person.see("From Letterboxd: 1 viewing.")
    async with launch():
        assert site.statuses("ana/rss/") == [200]
    monkeypatch.setattr(following, "SECONDS_BETWEEN", 0)
    async with launch() as person:
        await person.see("was not read: the site answered 403")


async def test_following_starts_and_stops_in_the_app(launch, session, site):
    async with launch() as person:
        assert site.requests == []
        await person.type("Yana\n")
        await person.see("From Letterboxd: 1 viewing.")
        await person.type("y]]]XY\n")  # What was removed here does not come back.
        await person.see("Nothing is new")
        await person.type("Yj\n")
    assert following.Following(session.profile).user is None and logged(session) == []
