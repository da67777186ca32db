"""Tags, moods, series and one's own records, in a query and on the pane."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

import mftui
from mftui.errors import MftuiError
from mftui.film import Film
from mftui.journal.diary import Diary
from mftui.journal.lists import Lists
from mftui.search.query import Query
from mftui.search.records import Context
from mftui.session import tags
from mftui.session.finding import find, narrow, narrow_viewings
from mftui.session.session import open_session
from mftui.session.taste_summary import Leaning, summarise_taste


@pytest.fixture
def session(small_set):
    with open_session(None, str(small_set)) as opened:
        yield opened


def row_of(session, title):
    return session.catalog.movies["title"].index_of(title)


def select(session, text):
    return session.select(Query.parse(text)).check()


def titles(session, items):
    return [session.film(item).title for item in items]


def fitting(session, text):
    return sorted(titles(session, np.flatnonzero(select(session, text).mask).tolist()))


@pytest.mark.parametrize(
    ("words", "terms"),
    [
        ("something cozy", "tag:cosy"),
        ("A heist film", "tag:heist"),
        ("a time loop", 'tag:"time loop"'),
        ("scary sci-fi from the 80s", "tag:scary genre:Sci-Fi year:1980s"),
        ("funny but not too raunchy", "tag:funny -tag:raunchy"),
        ("aliens or robots year:1990s", "tag:aliens,robots year:1990s"),
        ("romantic comedies", 'tag:"romantic comedy"'),
        ("something short and funny", "runtime:<100 tag:funny"),
        ("dark knight", None),
        ("the witch", None),
        ("funny games", None),
        ("something good", None),
        ("not funny", None),
    ],
)
def test_plain_words_stand_for_terms_only_if_every_one_counts(session, words, terms):
    described = select(session, words).described
    assert (described and str(described.query)) == terms


def test_words_give_the_title_and_then_the_tags_films_for_this_person(session):
    session.train()
    seen = row_of(session, "Independence Day")
    session.profile.rate(session.film(seen), 5, seen)
    found = find(session, select(session, "aliens"))
    tagged = [row for row in found if "aliens" in session.catalog.tags.of(row)]
    assert titles(session, found[:1]) == ["Aliens"] and tagged[-1] == seen
    assert sorted(titles(session, tagged)) == fitting(session, "tag:aliens")


def test_an_obscure_namesake_follows_the_first_of_a_tags_films(session, monkeypatch):
    monkeypatch.setattr(session.crowd.search, "is_well_known", lambda row: False)
    seen = row_of(session, "Ghost")
    session.train()
    session.profile.rate(session.film(seen), 5, seen)
    assert find(session, select(session, "ghost")).index(seen) == 3


def test_like_and_a_title_lists_that_films_neighbours(session):
    session.train()
    row = row_of(session, "Toy Story")
    found = find(session, select(session, "something like toy story"))
    assert found[:4] == [row, *session.model.similar_rows(row, 3, None).tolist()]
    narrowed = find(session, select(session, "like toy story year:2000-"))
    assert narrowed and all(session.film(each).year >= 2000 for each in narrowed)


def test_a_series_is_listed_in_order_and_a_film_knows_its_place(session):
    found = find(session, select(session, "series:rings"))
    assert [session.film(row).year for row in found] == [2001, 2002, 2003]
    assert find(session, select(session, "lotr"))[:3] == found
    place = tags.series_place(session, found[1])
    assert (place.name, place.place, place.size) == ("The Lord of the Rings", 2, 3)
    assert find(session, session.select(place.query)) == found
    assert tags.series_place(session, row_of(session, "Fargo")) is None


def test_a_guess_fits_but_comes_after_the_sure_films(session):
    known, fargo = session.catalog.tags, row_of(session, "Fargo")
    one = np.zeros(1, np.int32)
    guesses = replace(known, names=("cosy",), rows=one + fargo, tags=one, strengths=one + 1.0)
    selection = session.crowd.search.select(Query.parse("tag:cosy"), Context(guesses=guesses))
    sure = known.films(["cosy"])[0].tolist()

    def fargo_first(allowed, n):
        return dict.fromkeys(sorted(np.flatnonzero(allowed), key=lambda row: row != fargo)[:n], 1)

    assert sure and list(selection.best(selection.mask, 99, fargo_first)) == [*sure, fargo]
    assert list(selection.best(selection.mask, len(sure), fargo_first)) == sure
    assert selection.arranged([fargo, *sure]) == [*sure, fargo]


def test_completion_offers_tags_with_their_counts(session):
    films = len(fitting(session, "tag:heist"))
    offers = {"tag:hei": "heist", "tag:cape": "heist", "hei": "tag:heist", "a caper": "tag:heist"}
    for typed, label in offers.items():
        first = session.complete(typed, len(typed))[0]
        assert (first.label, first.films, first.text) == (label, films, "tag:heist ")


def test_an_unknown_field_is_refused_and_a_title_with_a_colon_is_not(session):
    with pytest.raises(MftuiError, match="there is no field 'colour'"):
        select(session, "colour:blue")
    for text in ("mission:impossible", "Mission: Impossible"):
        assert titles(session, find(session, select(session, text)))[0] == "Mission: Impossible"
    assert select(session, '"colour:blue"').query.words == "colour:blue"


def test_ones_own_marks_lists_and_diary_are_terms(session):
    profile, lacking = session.profile, Film("Not In The Catalog", 2026)
    fargo, jaws, heat = (
        (session.film(r := row_of(session, t)), r) for t in ("Fargo", "Jaws", "Heat")
    )
    assert fitting(session, "is:seen") == []
    Diary(profile).log(*fargo, date(2024, 5, 1), 4, "At the Cinéma", liked=True)
    Diary(profile).log(*fargo, date(2025, 5, 1), tags=("with mum",))
    Diary(profile).log(*jaws, date(2025, 7, 4))
    Diary(profile).log(lacking, None, date(2025, 8, 1), note="cinema", new=True)
    profile.mark(heat[0], "listed", True, heat[1])
    Lists(profile).add("Best of 2025", *jaws)
    expected = {
        "is:seen": ["Fargo", "Jaws"],
        "is:seen -is:rated": ["Jaws"],
        "is:liked,watchlist": ["Fargo", "Heat"],
        "list:best of 2025": ["Jaws"],
        "watched:2024": ["Fargo"],
        "watched:2025 -note:cinema": ["Jaws"],
        "note:mum": ["Fargo"],
        "note:nema": [],
    }
    assert {text: fitting(session, text) for text in expected} == expected
    assert len(fitting(session, "-is:seen")) == len(session.catalog) - 2
    assert narrow(session, [jaws[1], lacking], select(session, "note:cinema")) == [lacking]
    kept = narrow_viewings(
        session, Diary(profile).viewings(), select(session, "fargo watched:2025")
    )
    assert [viewing.day for _, viewing in kept] == [date(2025, 5, 1)]
    with pytest.raises(MftuiError, match="there is no list 'worst'; try Best of 2025"):
        select(session, "list:worst")


def test_a_taste_leans_to_the_tags_that_it_rates_above_its_usual(session):
    for tag, stars in (("gangsters", 5), ("space", 1)):
        for row in session.catalog.tags.films([tag])[0][:4].tolist():
            session.profile.rate(session.film(row), stars, row)
    leanings = summarise_taste(session).tags
    assert Leaning("gangsters", 1, 4) in leanings[:2] and Leaning("space", -1, 4) in leanings[-2:]


def test_moods_are_guessed_for_films_with_few_tags(bundled):
    model = mftui.fit(bundled, "features", tags=False)
    guesses, genres = model.guesses, bundled.movies["genres"]
    assert {"funny"} < set(guesses.table()["tag"]) <= set(bundled.catalog.tags.moods)
    assert all(len(bundled.catalog.tags.of(row)) < 4 for row in guesses.rows)
    assert genres.gather(guesses.films(["funny"])[0]).list.contains("Comedy").mean() > 0.9
