from datetime import date

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mftui.errors import MftuiError
from mftui.film import Film
from mftui.journal.journal import Journal
from mftui.journal.profile import Profile
from mftui.search import catalog
from mftui.search.match import Matcher
from tests.journal.profiles import (
    NEW,
    OLD,
    days,
    entry_of,
    mark,
    marked,
    open_profile,
    rate,
    row_of,
    stars,
)

PARASITE = Film("Parasite", 2019)


def test_a_rating_is_there_for_the_next_launch(journal, profile):
    assert rate(profile, 6, 4.5) == "rated Heat (1995) 4.5"
    with Journal(journal.paths) as again:
        later = open_profile(again)
        assert stars(later) == {6: 4.5}
        assert days(later) == {6: str(date.today())}
        assert [list(array) for array in later.rated()] == [[row_of(later, 6)], [4.5]]


@pytest.mark.parametrize("bad", [0, 5.5, -1, 3.3, float("nan"), float("inf")])
def test_bad_stars_change_nothing(profile, bad):
    with pytest.raises(MftuiError, match="steps of a half"):
        rate(profile, 6, bad)
    assert profile.entries() == []


def test_undo_walks_back_through_changes_and_clearings(profile):
    for value in (3, 4, None):
        rate(profile, 6, value)
    undone = profile.undo()
    assert (undone.description, undone.row) == ("cleared the rating of Heat (1995)", 0)
    assert stars(profile) == {6: 4}
    profile.undo()
    assert stars(profile) == {6: 3}
    profile.undo()
    assert profile.entries() == []
    assert profile.undo() is None


def test_saying_what_is_so_already_makes_no_step(profile):
    rate(profile, 6, 4)
    assert (rate(profile, 6, 4), rate(profile, 47, None), mark(profile, 6, "seen", False)) == (
        None,
    ) * 3
    profile.undo()
    assert profile.entries() == []


def test_rating_takes_a_film_off_the_watchlist_in_one_step(profile):
    mark(profile, 6, "listed")
    rate(profile, 6, 4)
    assert list(profile.marked("listed")) == []
    profile.undo()
    assert (stars(profile), list(profile.marked("listed"))) == ({}, [row_of(profile, 6)])


def test_a_film_picked_among_twins_stays_that_film_without_links(journal):
    rate(open_profile(journal, links=False), 64997, 2)
    assert stars(open_profile(journal, links=False)) == {64997: 2}


def test_ratings_follow_their_owner_between_catalogs(journal, profile):
    rate(profile, 2571, 5)
    profile.rate(PARASITE, 4.5)
    assert stars(profile) == {2571: 5, "Parasite (2019)": 4.5}
    assert stars(open_profile(journal, NEW, name="new")) == {2571: 5, 202439: 4.5}
    assert stars(open_profile(journal, NEW, name="new", links=False)) == {2571: 5, 202439: 4.5}


def test_another_data_sets_ids_are_not_taken_for_these(journal, profile):
    rate(profile, 6, 5)
    rate(profile, 47, 1)
    own = ((6, "Alien (1979)", "", ""), (47, "Brazil (1985)", "", ""), (1, "Heat (1995)", "", ""))
    assert stars(open_profile(journal, own, name="old", links=False)) == {1: 5, "Seven (1995)": 1}


def test_a_rating_in_a_data_set_without_titles_stays_with_that_data_set(journal, profile):
    rate(open_profile(journal, name="bare", titles=False), 6, 3)
    assert stars(open_profile(journal, OLD + NEW[:3], name="bare", titles=False)) == {6: 3}
    other = open_profile(journal, NEW, name="other", titles=False)
    assert stars(other) == stars(open_profile(journal)) == {"Movie 6 of bare": 3}
    other.rate(other.entries()[0].film, 2)
    assert stars(open_profile(journal, name="bare", titles=False)) == {6: 2}


def test_a_cleared_rating_does_not_come_back_under_another_name(journal, profile):
    profile.rate(Film("Se7en", 1995), 4)
    rate(profile, 47, None)
    assert open_profile(journal, NEW[:3], name="few").entries() == []


def test_two_names_of_an_unmatched_film_are_one_entry(profile):
    profile.rate(PARASITE, 3)
    profile.rate(Film("PARASITE", 2019, "tt6751668"), 4)
    profile.rate(Film("Parasite", 2019, "tt9999999"), 1)
    assert sorted(entry.stars for entry in profile.entries()) == [1, 4]


def test_a_match_by_hand_carries_everything_and_can_be_undone(journal, profile, bring):
    bring("title,year,rating,date\nHitze,1995,4,2020-01-02\n")
    profile.mark(Film("Hitze", 1995), "listed", True)
    profile.rematch(entry_of(profile, "Hitze (1995)"), row_of(profile, 6))
    for each in (profile, open_profile(journal, NEW, name="new")):
        assert (days(each), marked(each, "listed")) == ({6: "2020-01-02"}, {6})
    assert profile.undo().film == Film("Hitze", 1995)
    assert stars(profile) == {"Hitze (1995)": 4}


def test_a_match_by_hand_does_not_replace_a_newer_rating(profile, bring):
    bring("title,year,rating,date\nHitze,1995,4,2020-01-02\n")
    rate(profile, 6, 2)
    profile.rematch(entry_of(profile, "Hitze (1995)"), row_of(profile, 6))
    assert stars(profile) == {6: 2}


def test_a_film_that_was_matched_away_can_be_rated_itself(profile):
    rate(profile, 34048, 2)
    profile.rematch(entry_of(profile, 34048), row_of(profile, 64997))
    rate(profile, 34048, 4)
    assert stars(profile) == {34048: 4, 64997: 2}


def test_a_wrong_match_can_be_taken_apart_until_a_catalog_has_the_film(journal, profile):
    profile.rate(Film("Home", 2016), 4)
    profile.rematch(entry_of(profile, 130520), None)
    assert stars(profile) == {"Home (2016)": 4}
    assert stars(open_profile(journal, NEW, name="new")) == {170000: 4}


def test_a_profile_is_created_by_its_first_write(journal):
    guest = open_profile(journal, profile="guest")
    assert (guest.undo(), guest.refresh(), journal.profiles()) == (None, False, ["default"])
    rate(guest, 6, 4)
    assert journal.profiles() == ["default", "guest"]
    assert open_profile(journal).entries() == []


def test_a_profile_picks_up_what_others_do(journal, profile):
    with Journal(journal.paths) as other:
        rate(open_profile(other), 6, 4)
        version = profile.version
        assert (profile.refresh(), profile.refresh()) == (True, False)
        assert (stars(profile), profile.version > version) == ({6: 4}, True)
        other.rename_profile("default", "kids")
        rate(profile, 47, 3)
        assert (profile.name, other.profiles()) == ("kids", ["kids"])
        other.delete_profile("kids")
    for act in (profile.refresh, lambda: rate(profile, 6, 1)):
        with pytest.raises(MftuiError, match="deleted"):
            act()


def test_a_launch_does_not_seek_many_unmatched_films_again(profile, bring, tmp_path, monkeypatch):
    rows = ["War of the Worlds,2005", "Ex Machina,2014", "Amelie,", "Matrix Reloaded,1999"]
    rows += [f"Unknown {n},2020" for n in range(100)]
    bring("title,year,rating\n" + "".join(f"{row},4\n" for row in rows))
    monkeypatch.setattr(catalog, "_WORTH_CACHING", 0)
    expected = set(profile.entries()), list(profile.likely())
    for _ in range(2):
        matcher = Matcher(profile.catalog, np.ones(len(OLD), int), tmp_path / "cache" / "old")
        later = Profile(profile.journal, "default", profile.catalog, matcher)
        assert (set(later.entries()), list(later.likely())) == expected
        monkeypatch.setattr(Matcher, "_with_years", None)


IDS = st.sampled_from([movie[0] for movie in OLD[:3]])
ACTS = st.one_of(
    st.tuples(st.just("rate"), IDS, st.sampled_from([None, 1.0, 3.5])),
    st.tuples(st.just("mark"), IDS, st.sampled_from(["seen", "listed", "hidden"]), st.booleans()),
    st.tuples(st.just("name"), st.sampled_from(["Se7en", "Heat", "Unheard of"]), st.just(2.0)),
    st.tuples(st.just("match"), st.none() | IDS),
    st.tuples(st.just("undo")),
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(st.lists(ACTS, min_size=4, max_size=14))
def test_a_profile_always_equals_its_log_and_undo_is_exact(journal, acts):
    name = journal.create_profile(f"profile {len(journal.profiles())}")
    profile, earlier = open_profile(journal, profile=name), []
    for act, *details in acts:
        before, done = set(profile.entries()), None
        if act == "undo":
            assert (profile.undo() is None) == (not earlier)
            assert set(profile.entries()) == (earlier.pop() if earlier else set())
        elif act == "name":
            done = profile.rate(Film(details[0], 1995), details[1])
        elif act == "match" and before:
            done = profile.rematch(profile.entries()[0], details[0] and row_of(profile, details[0]))
        elif act != "match":
            done = {"rate": rate, "mark": mark}[act](profile, *details)
        if done:
            earlier.append(before)
    assert set(open_profile(journal, profile=name).entries()) == set(profile.entries())
