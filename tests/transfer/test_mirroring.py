"""Staying in step with a source: its newer exports, its feed, and the way back to it."""

import csv
import io
from datetime import date, datetime, timedelta

import pytest

from mftui.errors import MftuiError
from mftui.film import Film
from mftui.journal.diary import Diary
from mftui.journal.lists import Lists
from mftui.journal.log import NO_FILM, Event, Name, Viewing
from mftui.transfer.export import export, write_export
from mftui.transfer.merging import import_parsed
from mftui.transfer.records import Origin, ParsedFile, Record
from tests.journal.profiles import NEW, entry_of, mark, marked, open_profile, rate, stars
from tests.journal.test_diary import JUNE, MAY, add, lists, log
from tests.transfer.exports import DIARY, told, uri

HEAT, SEVEN, MATRIX, DUNE = ("Heat", 1995), ("Se7en", 1995), ("The Matrix", 1999), ("Dune", 2021)
WHOLE = frozenset({"listed", "liked", "placed"})


def row(event):
    return Record("x", event.name, (event,))


def says(film, kind, value=1.0, day=MAY, *more):
    return row(Event(Name(Film(*film, address=uri(*film))), kind, value, day, *more))


def views(film, *viewing, tmdb_id=None, **more):
    return row(Event.of_viewing(Name(Film(*film, tmdb_id=tmdb_id)), Viewing(*viewing, **more)))


def take(profile, year, *records, best=None, source="letterboxd", whole=WHOLE):
    """An export that was made in that year, with a list if `best` gives its films."""
    places = [says(film, "placed", n, None, "l/1") for n, film in enumerate(best or (), 1)]
    heading = Event(NO_FILM, "list", 1.0, None, "l/1", "So far", label="Best")
    headings = () if best is None else (heading,)
    origin = Origin(source, datetime(year, 1, 1), whole)
    file = ParsedFile("a.zip", "", [*records, *places], origin=origin, lists=headings)
    return import_parsed(profile, [file], "imported a.zip")


def feed(profile, *records):
    return take(profile, 2026, *records, whole=frozenset())


def diary(profile):
    return [viewing[:4] for _, viewing in Diary(profile).viewings()]


def test_what_is_gone_from_a_newer_export_leaves_but_no_rating_or_viewing(profile):
    kept = says(DUNE, "listed")
    gone = [says(SEVEN, "listed"), says(HEAT, "liked"), says(HEAT, "rated", 4)]
    take(profile, 2022, kept, *gone, views(HEAT, MAY, 4, "note", key="e/1"), best=[HEAT, MATRIX])
    report = take(profile, 2023, kept, best=[MATRIX])
    assert (marked(profile, "listed"), marked(profile, "liked")) == ({"Dune (2021)"}, set())
    assert (stars(profile), diary(profile)) == ({6: 4}, [(MAY, 4, "note", ())])
    assert lists(profile) == {"Best": [2571]}
    assert "Se7en (1995) leaves the watchlist" in told(report)
    assert "Heat (1995) leaves the list 'Best'" in told(report)
    assert not take(profile, 2023, kept, best=[MATRIX]).changed
    profile.undo()
    assert marked(profile, "listed") == {47, "Dune (2021)"}


def test_an_older_or_partial_export_takes_nothing_away_and_brings_nothing_back(profile):
    old = says(SEVEN, "listed")
    take(profile, 2022, old, best=[HEAT, MATRIX])
    take(profile, 2024, says(DUNE, "listed"), best=[MATRIX, HEAT])
    assert "older" in told(take(profile, 2022, old, best=[HEAT, MATRIX]))
    take(profile, 2025, whole=frozenset())
    assert (marked(profile, "listed"), lists(profile)) == ({"Dune (2021)"}, {"Best": [2571, 6]})
    take(profile, 2026, old, best=[HEAT, MATRIX])
    assert (marked(profile, "listed"), lists(profile)) == ({47}, {"Best": [6, 2571]})


def test_an_old_export_that_was_zipped_again_is_known_by_its_rows(profile):
    take(profile, 2022, says(HEAT, "rated", 4, JUNE), says(DUNE, "listed"))
    take(profile, 2023, says(SEVEN, "rated", 4, MAY))
    assert marked(profile, "listed") == {"Dune (2021)"}


def test_what_the_person_or_another_source_says_stands(profile):
    rows = [says(film, "listed") for film in (HEAT, SEVEN, MATRIX)]
    mark(profile, 6, "listed")
    take(profile, 2022, *rows, best=[HEAT, SEVEN])
    take(profile, 2022, says(SEVEN, "listed", day=JUNE), source="trakt")
    add(profile, "Best", 4973)
    Lists(profile).remove("Best", entry_of(profile, 47))
    take(profile, 2023, *rows, best=[SEVEN, HEAT])
    assert lists(profile) == {"Best": [6, 4973]}
    take(profile, 2024)
    assert (marked(profile, "listed"), lists(profile)) == ({6, 47}, {"Best": [4973]})
    take(profile, 2024, source="trakt")
    Lists(profile).delete("Best")
    take(profile, 2025, best=[DUNE])
    assert (marked(profile, "listed"), lists(profile), profile.unmatched()) == ({6}, {}, [])


def test_a_row_that_is_corrected_is_corrected_here_and_can_be_again(profile, bring):
    for value in (3, 5, 3):
        report = bring(f"Title,Year,Rating,Date Watched\nHeat,1995,{value}.0/5,2024-01-05\n")
        assert stars(profile) == {6: value}
    assert "from 5 to 3" in told(report)


def test_a_viewing_is_corrected_but_never_loses_its_note_or_the_persons_changes(profile):
    take(profile, 2022, views(HEAT, MAY, 3, key="e/1"), views(HEAT, MAY, 3, "note", key="e/1"))
    take(profile, 2023, views(HEAT, JUNE, 4, tags=("tv",), key="e/1"))
    assert (diary(profile), stars(profile)) == ([(JUNE, 4, "note", ("tv",))], {6: 4})
    entry, viewing = Diary(profile).viewings()[0]
    Diary(profile).change(entry, viewing._replace(note=""))
    take(profile, 2024, views(HEAT, JUNE, 4, "another", key="e/1"))
    assert diary(profile) == [(JUNE, 4, "", ("tv",))]
    Diary(profile).remove(entry, viewing)
    take(profile, 2025, views(HEAT, JUNE, 4, "a third", key="e/1"))
    assert diary(profile) == []


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("film", "tmdb_id"), [(HEAT, 949), (DUNE, 438631)])
def test_an_entry_of_both_the_feed_and_an_export_is_one(profile, order, film, tmdb_id):
    rows = [views(film, MAY, 4, tags=("tv",), key="e/1"), says(film, "rated", 4.5)]
    acts = [
        lambda: feed(profile, views(film, MAY, 4, "note", tmdb_id=tmdb_id)),
        lambda: take(profile, 2022, *rows),
    ]
    for act in acts[::order]:
        act()
    assert (diary(profile), [*stars(profile).values()]) == ([(MAY, 4, "note", ("tv",))], [4.5])
    assert not any(act().changed for act in acts)


def test_two_entries_of_one_day_and_reviews_without_a_day_are_all_kept(profile):
    days = MAY, MAY, None, None
    report = take(
        profile, 2022, *(views(HEAT, d, None, "n", key=f"e/{n}") for n, d in enumerate(days))
    )
    assert ([v[0] for v in diary(profile)], report.taken["viewed"]) == ([*days], 4)


@pytest.mark.parametrize("to", ["csv", "json"])
def test_our_own_export_holds_it_all(journal, profile, bring, to):
    rows = [
        says(SEVEN, "liked"),
        says(DUNE, "listed"),
        views(DUNE, None, None, "review", key="e/1"),
    ]
    take(profile, 2022, *rows, best=[DUNE, HEAT])
    log(profile, 6, MAY, 4, '=1+1\n"two", \\' + "long " * 40_000, ["a, b", "c"])
    log(profile, 6, MAY, rewatch=True)
    add(profile, "=Mine", 47, 6)
    Lists(profile).create("Empty")
    (written,) = export(profile, "ratings", to)
    bring(written, f"mine.{to}", guest := open_profile(journal, profile="guest"))
    assert (set(guest.entries()), lists(guest)) == (set(profile.entries()), lists(profile))
    assert export(guest, "ratings", to) == [written]
    assert not any(bring(written, f"mine.{to}", each).changed for each in (profile, guest))
    take(guest, 2023, rows[0], best=[DUNE, HEAT])
    assert marked(guest, "listed") == set()


def test_the_way_back_has_only_what_was_done_here(journal, profile, tmp_path):
    def sent(since, profile=profile, what="ratings"):
        (path := tmp_path / "a.csv").unlink(missing_ok=True)
        write_export(profile, what, "letterboxd", path, since=since)
        rows = csv.reader(io.StringIO(path.read_text()), escapechar="\\", doublequote=False)
        return [",".join(row[2:]) for row in rows][1:]

    take(profile, 2022, says(SEVEN, "rated", 4), views(SEVEN, MAY, 4), says(DUNE, "listed"))
    log(profile, 6, MAY, 3, 'a "b"\n<c', ["x", "y"])
    rate(profile, 6, 5)
    mark(profile, 4973, "listed")
    heat = ['Heat,1995,3,2021-05-01,false,x, y,a "b"\n&lt;c', "Heat,1995,5,,,,"]
    assert (sent("last"), sent("last")) == (heat, [])
    assert sent("last", what="watchlist") == ["Amelie,2001"]
    rate(profile, 2571, 2)
    assert sent("last", open_profile(journal, NEW, name="new")) == ["The Matrix,1999,2,,,,"]
    assert (len(sent(date.today())), sent(date.today() + timedelta(1))) == (3, [])
    feed(profile, views(HEAT, MAY, 3, tmdb_id=949))
    assert (len(diary(profile)), sent(date.today())[0]) == (2, "Heat,1995,5,,,,")


def test_nothing_new_does_not_empty_a_file_that_may_be_unsent(profile, tmp_path):
    rate(profile, 6, 5)
    write_export(profile, "ratings", "letterboxd", path := tmp_path / "a.csv", since="last")
    with pytest.raises(MftuiError, match="nothing is new"):
        write_export(profile, "ratings", "letterboxd", path, overwrite=True, since="last")
    assert "Heat" in path.read_text()


def test_the_report_quotes_the_remark_of_a_film_that_leaves_a_list(profile):
    place = row(Event(Name(Film(*HEAT)), "placed", 2, None, "l/1", "The diner"))
    take(profile, 2022, place, best=[MATRIX])
    assert "'Best', with its remark: The diner" in told(take(profile, 2023, best=[MATRIX]))


def test_a_rating_is_refused_as_cleared_only_if_it_was_cleared(profile):
    """A guess that gave way to a surer film was once logged as a clearing."""
    guess = "Heat", 1996
    take(profile, 2022, says(guess, "rated", 2))
    rate(profile, 6, 5)
    assert "cleared" not in told(take(profile, 2023, says(guess, "rated", 3, JUNE)))
    assert stars(profile) == {6: 5, "Heat (1996)": 3}
    profile.rate(entry_of(profile, "Heat (1996)").film, None)
    assert "you have cleared it since" in told(take(profile, 2024, says(guess, "rated", 3, JUNE)))


def test_two_notes_of_one_day_are_two_viewings_in_a_file_without_addresses(profile):
    first, second = views(HEAT, MAY, 4, "first"), views(HEAT, MAY, 4, "second")
    take(profile, 2022, first)
    assert [take(profile, 2023, first, second, second).changed for _ in range(2)] == [True, False]
    assert sorted(viewing[2] for viewing in diary(profile)) == ["first", "second"]


def test_a_viewing_is_one_under_its_old_and_its_new_address(profile):
    take(profile, 2022, views(HEAT, MAY, 4, key="https://letterboxd.com/ana/film/heat/"))
    take(profile, 2023, *(views(HEAT, MAY, 4, key=f"https://boxd.it/{key}") for key in "ab"))
    assert len(diary(profile)) == 2


@pytest.mark.parametrize("day", [MAY, None])
def test_one_source_never_replaces_the_note_of_another(profile, day):
    take(profile, 2022, views(HEAT, day, 4, "at home"), source="simkl")
    take(profile, 2023, views(HEAT, day, 4, "elsewhere, too"), source="criticker")
    take(profile, 2024, views(HEAT, day, 4, "edited"), source="criticker")
    assert diary(profile) == [(day, 4, "at home\n\nedited", ())]


def test_ones_own_note_outlives_a_move_to_a_new_profile_and_the_next_export(
    journal, profile, bring
):
    log(profile, 6, MAY, 4, "private")
    take(profile, 2022, review := views(HEAT, MAY, 4, "public", key="https://boxd.it/e"))
    guest = open_profile(journal, profile="guest")
    bring(*export(profile, "ratings", "json"), "mine.json", guest)
    take(guest, 2023, review)
    assert diary(guest) == [(MAY, 4, "private\n\npublic", ())]


def entry(guid, day, *viewing):
    return views(HEAT, day, *viewing, key=f"letterboxd-{guid}", tmdb_id=949)


def test_the_feeds_entries_are_told_apart_and_followed_by_their_numbers(profile):
    feed(profile, entry("review-2", MAY, 5, "second"), entry("watch-1", MAY, 3))
    assert (len(diary(profile)), stars(profile)) == (2, {6: 5})
    later = entry("review-2", JUNE, 5, "second"), entry("review-77", MAY, 3, "first")
    assert [feed(profile, *later).changed for _ in range(2)] == [True, False]
    take(profile, 2025, views(HEAT, MAY, 3, "first", key="e/1"), views(HEAT, JUNE, 5, key="e/2"))
    assert diary(profile) == [(JUNE, 5, "second", ()), (MAY, 3, "first", ())]


@pytest.mark.parametrize(("day", "second_stars"), [(MAY, 5), (None, 3)])
def test_another_review_of_the_same_day_replaces_none(profile, day, second_stars):
    take(profile, 2022, views(HEAT, day, 3, "first", key="e/1"))
    feed(profile, entry("review-2", day, second_stars, "second"))
    assert {viewing[2] for viewing in diary(profile)} == {"first", "second"}


@pytest.mark.parametrize(
    ("review", "note"),
    [("public", "my own\n\npublic"), ("my  own", "my own"), ("my own, and more",) * 2],
)
def test_a_review_goes_under_ones_own_note_unless_it_is_that_note(profile, review, note):
    log(profile, 6, MAY, 4, "my own")
    feed(profile, entry("review-1", MAY, 5, review))
    assert diary(profile) == [(MAY, 4, note, ())]


def test_an_older_export_adds_only_its_ratings_and_viewings(profile):
    take(profile, 2024, says(HEAT, "rated", 4))
    take(profile, 2022, says(DUNE, "listed"), says(SEVEN, "rated", 2), best=[HEAT])
    assert (stars(profile), profile.unmatched(), lists(profile)) == ({6: 4, 47: 2}, [], {})


def test_an_exports_rating_outranks_the_stars_that_the_feed_gave_its_viewing(profile):
    feed(profile, entry("watch-1", JUNE, 3))
    rows = says(HEAT, "rated", 5, MAY), views(HEAT, JUNE, 3, key="e/1")
    assert [take(profile, 2027, *rows).changed for _ in range(2)] == [True, False]
    assert stars(profile) == {6: 5}


def exported(key, day, *viewing):
    return views(HEAT, day, *viewing, key=f"https://boxd.it/{key}")


@pytest.mark.parametrize("order", [1, -1])
def test_an_entry_that_was_deleted_and_logged_again_is_still_one(profile, order):
    take(profile, 2022, exported("a", MAY, 3, "first"))
    feed(profile, entry("review-1", MAY, 3, "first"))
    acts = [
        lambda: take(profile, 2027, exported("b", MAY, 4), exported("b", MAY, 4, "first")),
        lambda: feed(profile, entry("review-2", MAY, 4, "first")),
    ]
    for act in acts[::order]:
        act()
        assert diary(profile) == [(MAY, 4, "first", ())]
    assert not any(act().changed for act in acts)


def test_a_new_entry_is_another_viewing_unless_one_of_its_day_is_surely_gone(profile, bring):
    take(profile, 2022, exported("a", MAY, 3))
    take(profile, 2023, exported("a", MAY, 3), exported("b", MAY, 4))
    take(profile, 2024, exported("c", JUNE, 4))
    bring(f"{DIARY}{MAY},Heat,1995,https://boxd.it/d,5,,,{MAY}\n", "diary.csv")
    assert [viewing[0] for viewing in diary(profile)] == [JUNE, MAY, MAY, MAY]


def test_a_day_that_the_feed_corrected_first_is_one_entry_after_the_next_export(profile):
    take(profile, 2022, views(HEAT, MAY, 3, tags=("tv",), key="e/1"))
    feed(profile, entry("review-1", JUNE, 3, "note"))
    take(profile, 2027, views(HEAT, JUNE, 3, key="e/1"))
    assert diary(profile) == [(JUNE, 3, "note", ("tv",))]
