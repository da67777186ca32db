"""Other spellings of lists, dates and JSON. Movie 6 is Heat, 47 Seven and 2571 The Matrix."""

import json

import pytest

import mftui
from mftui.errors import Ambiguous
from tests.transfer.exports import holdings, trakt, zipped

HEAT, SEVEN = {"title": "Heat", "year": 1995}, {"title": "Seven", "year": 1995}
SEEN_AND_LISTED = {6: "seen", 47: "listed"}


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("2024-03-01 1pm", "2024-03-01 11am"),
        ("2024/03/01 下午 1:05:00", "2024/03/01 上午 11:00:00"),
        ("2024-03-01T10:00:00-08:00", "2024-03-01T12:00:00Z"),
        ("mardi 2 avril 2024", "3 mars 2024"),
        ("1. Dezember 2023", "1. März 2023"),
        ("2 de agosto de 2024", "9 de enero de 2024"),
    ],
)
def test_the_later_rating_holds(profile, bring, later, earlier):
    rows = f"Heat,5,{later}\nSeven,3,2025-01-01\nHeat,1,{earlier}\n"
    bring(f"Title,Rating,Date\n{rows}")
    assert holdings(profile) == {6: 5, 47: 3}


@pytest.mark.parametrize(
    ("text", "held"),
    [
        ("Watched:\n- Heat\n\n**Want to see**\n- Seven\n", SEEN_AND_LISTED),
        ("Seen\nHeat\n\nTo watch\nSeven\n", SEEN_AND_LISTED),
        ("- [x] Heat ✅ 2024-03-01\n- [] Seven\n", SEEN_AND_LISTED),
        ("** DONE Heat\n** TODO Seven\n", SEEN_AND_LISTED),
        ("| Film | Seen |\n|---|:-:|\n| Heat | [x] |\n| Seven | [ ] |\n", {6: "seen"}),
        ("Title,Seen it?\nHeat,Yes\nSeven,Not yet\nHome,not yet\n", {6: "seen"}),
        ("Heat (1995) 4.5/5\nSeven - 3 stars\nThe Matrix ****\n", {6: 4.5, 47: 3, 2571: 4}),
        ("1. Heat - 9/10 - loud\n2. Seven: 7/10, wet\n", {6: 4.5, 47: 3.5}),
        (
            "Profile Name,Start Time,Duration,Title\nA,2024-01-02 20:00,0:00:09,Seven\n"
            "A,2024-01-01 20:00,2:50:00,Heat\n",
            {6: "seen"},
        ),
        ("Heat - 9\nSeven - 7\n", {6: 4.5, 47: 3.5}),
        ("★★★★½ Heat\n★★★ Seven\n", {6: 4.5, 47: 3}),
        ("Title,Rating\nHome - 2,1\n1995 - Heat,4\n", {"Home - 2": 1, 6: 4}),
        ("Film,Rating\nSeven（1995）,3\nThe.Matrix.1999.1080p,2\n", {47: 3, 2571: 2}),
        (
            "Title,Original Title,Year,Rating\nSieben,Seven,1995,3\nHeat,Hitze,1995,4\n",
            {47: 3, 6: 4},
        ),
        (
            json.dumps({"data": {"movies": [HEAT | {"rating": 4}], "watchlist": [SEVEN]}}),
            {6: 4, 47: "listed"},
        ),
        (
            f"{json.dumps(HEAT | {'rating': 4})}\n{json.dumps(SEVEN | {'rating': 3})}\n",
            {6: 4, 47: 3},
        ),
        (json.dumps([{"content": HEAT | {"type": "movie"}, "rating": 4}]), {6: 4}),
    ],
)
def test_it_comes_in_with_no_options(profile, bring, text, held):
    bring(text, "mine.txt")
    assert holdings(profile) == held


@pytest.mark.parametrize(
    ("title", "encoding"), [("Książę", "cp1250"), ("Kış Uykusu", "cp1254"), ("Léon", "mac-roman")]
)
def test_garbled_letters_are_asked_about(bring, title, encoding):
    with pytest.raises(Ambiguous) as doubt:
        bring(f"title,rating\n{title},4\n".encode(encoding))
    assert title.split()[0] in doubt.value.choices[encoding]


def test_a_film_called_backlog_is_no_heading(profile, bring):
    bring("Heat\nBacklog\nSeven\n", "watched.txt")
    assert holdings(profile) == {6: "seen", 47: "seen", "Backlog": "seen"}


def test_years_that_tell_remakes_apart_are_not_offered_as_dates(bring):
    with pytest.raises(Ambiguous, match="--column year=Made"):
        bring("Film,Rating,Made\nDune,4,2021\nHeat,3,1995\nDune,2,1984\n")


def test_trakts_own_lists_are_lists_and_each_play_is_a_viewing(profile, bring):
    plays = [
        trakt("Heat", 1995, id=n, action="watch", watched_at=f"2024-01-01T1{n}:00:00.000Z")
        for n in (1, 8)
    ]
    placed = trakt("Se7en", 1995, rank=3, notes="rain", listed_at="2024-01-01T00:00:00.000Z")
    files = {"lists-list-42-dark-nights.json": [placed], "watched-history.json": plays}
    the_list, history = bring(zipped(files), "trakt.zip").files
    assert holdings(profile) == {6: "seen"}
    assert [heading.label for heading in the_list.lists] == ["Dark nights"]
    assert [(e.kind, e.value, e.note) for e in the_list.records[0].events] == [
        ("placed", 3, "rain")
    ]
    assert [record.viewings[0].item for record in history.records] == ["1", "8"]


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "club.txt").write_text(text, encoding="utf-8")
        return set(mftui.load(tmp_path / "club.txt").ratings.rows())

    return load


@pytest.mark.parametrize(
    "text",
    [
        "user,movie,rating\nAna Li,Dr. No,5\nBo,ＤＲ　ＮＯ,4\nana  li,Heat,3\n",
        "user,movie,rating,seen\nAna Li,Dr. No,5,y\nBo,Dr No,4,y\nAna Li,Heat,3,y\nBo,Heat,2,n\n",
        "Film,Ana Li,Bo\nDr. No,5,4\nHeat,3,\nØ,4,4\n",
        '{"ratings": {"Ana Li": {"Dr. No": 5, "Heat": 3}, "Bo": {"Dr. No": 4}}}',
        '[{"title": "Dr. No", "ratings": {"Ana Li": 5, "Bo": 4}},'
        ' {"title": "Heat", "ratings": {"Ana Li": 3}}]',
        '[{"name": "Ana Li", "ratings": [{"title": "Dr. No", "rating": 5},'
        ' {"title": "Heat", "rating": 3}]},'
        ' {"name": "Bo", "ratings": [{"title": "Dr. No", "rating": 4}]}]',
    ],
)
def test_one_club_in_many_forms(load, text):
    assert load(text) == {("Ana Li", "Dr. No", 5), ("Bo", "Dr. No", 4), ("Ana Li", "Heat", 3)}


def test_a_data_set_keeps_different_films_apart(load):
    assert len(load("user,movie,rating\nAna,Mother,5\nAna,Mother!,2\n")) == 2
    assert ("Bo", "Dune (1984)", 3) in load("Film,Year,Ana,Bo\nDune,1984,2,3\nDune,2021,5,4\n")


def test_unused_unix_times_are_asked_about_if_they_are_out_of_order(load):
    text = (
        "user,movie,rating,ts\nAna,Heat,5,170000050{}\nAna,Heat,1,1700000501\nBo,Up,3,1700000509\n"
    )
    assert ("Ana", "Heat", 1) in load(text.format(0))
    with pytest.raises(Ambiguous, match="--column date=ts"):
        load(text.format(2))
