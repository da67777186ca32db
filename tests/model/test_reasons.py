"""The reasons for a film's stars, and the sentence that says why it is on a page."""

from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

from mftui.engine.likeness import NEIGHBOUR
from mftui.model.rated_films import RatedFilm
from mftui.model.star_reasons import LEAST, Explainer, Reason
from mftui.model.why import Why

STAR_WARS, EMPIRE, FARGO, TITANIC = 260, 1196, 608, 1721


@pytest.fixture(scope="module")
def tastes(bundled, hybrid):
    """Real people's, from one rating to all of theirs."""
    people = bundled.ratings.sort("user_id", "movie_id").partition_by("user_id")
    return [
        hybrid.taste(dict(person["movie_id", "rating"].head(n).rows()))
        for person, n in zip(people[3:], (1, 5, 20, 20, 60, 300, 300), strict=False)
    ]


def page(taste, name="picks"):
    return taste.catalog.rows(taste.recommend(20, name)["movie_id"]).tolist()


def test_a_sentence_leads_with_a_loved_neighbour_and_never_a_disliked_one(hybrid):
    (loved,) = hybrid.taste({STAR_WARS: 5, FARGO: 5, TITANIC: 5}).why([EMPIRE])
    assert "A New Hope" in loved and "loved" in loved and "Fargo" not in loved
    (hated,) = hybrid.taste({STAR_WARS: 0.5, FARGO: 5, TITANIC: 4}).why([EMPIRE])
    assert "loved" not in hated and "liked" not in hated


def test_a_film_that_is_named_is_a_true_neighbour_with_the_stars_that_it_was_given(tastes):
    named = 0
    for taste in tastes:
        given, rows = dict(zip(taste.rows, taste.given, strict=True)), page(taste)
        for row, why in zip(rows, taste.why_of(rows), strict=True):
            for film in [*why.films, *(f for reason in taste.reasons(row) for f in reason.films)]:
                named += 1
                pair = np.array([row, film.row])
                assert (
                    np.fliplr(taste.person.likeness.between(pair, pair)).diagonal().max()
                    >= NEIGHBOUR
                )
                assert film.stars == given[film.row]
    assert named > 10


@pytest.mark.parametrize("name", ["picks", "finds", "new"])
def test_no_opening_serves_over_a_third_of_a_page(tastes, name):
    for taste in tastes:
        openings = Counter(tuple(str(why).split()[:3]) for why in taste.why_of(page(taste, name)))
        assert max(openings.values()) <= 20 / 3


def test_small_parts_are_folded_into_one_and_the_sum_holds(tastes):
    for taste in tastes:
        for row in page(taste)[:5]:
            whole, short = taste.reasons(row), taste.reasons(row, 1)
            assert all(abs(reason.stars) >= LEAST or reason.kind == "rest" for reason in whole)
            assert len(short) <= 3 and "rest" not in [reason.kind for reason in whole[:-1]]
            for reasons in (whole, short):
                total = min(sum(reason.stars for reason in reasons), 5)
                assert total == pytest.approx(taste.stars_of([row])[0], abs=1e-4)


def test_a_shorter_wording_drops_whole_titles():
    films = RatedFilm(0, "Yi Yi", 5), RatedFilm(1, "Tokyo Story", 4)
    assert list(Why("loved", films=films).wordings()) == [
        "Because you liked Yi Yi and Tokyo Story.",
        "Because you loved Yi Yi.",
        "It is like a film that you loved.",
    ]


@pytest.mark.parametrize(
    ("stars", "given", "words", "ending"),
    [
        (0.1, 5, "Ozu: 5.0★ for 1 film", "counts for it"),
        (-0.1, 2, "Ozu: 2.0★ for 1 film", "counts against it"),
        (-0.1, 4, "Ozu: 4.0★, less than expected", "is less than expected"),
        (0.1, 3, "Ozu: 3.0★, more than expected", "is more than expected"),
    ],
)
def test_a_makers_part_says_so_when_it_goes_against_the_stars_given(stars, given, words, ending):
    reason = Reason("director", stars, "Ozu", (given,))
    assert next(reason.wordings()) == words and reason.sentence.endswith(ending)


def test_a_loved_maker_is_never_named_as_costing_stars(monkeypatch):
    parts = [Reason("baseline", 4), Reason("director", -0.04, "Ozu", (5,)), Reason("level", 0.03)]
    monkeypatch.setattr(Explainer, "_of_part", lambda self, row, part: part)
    explainer = Explainer(SimpleNamespace(parts=lambda row: parts), None, str, True)
    assert explainer.reasons(0, None) == [parts[0], parts[2], Reason("rest", -0.04)]
