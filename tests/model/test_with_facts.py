"""Lists, reasons and questions in a made-up world, most of whose films the crowd has not rated."""

from collections import Counter
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

import mftui
from mftui.engine import ranking
from mftui.engine.credits import ROLES, SLOTS
from mftui.model import inspection
from mftui.model.taste import rank
from tests.facts_files import THIS_YEAR
from tests.model.world import CROWD_UNTIL, FILMS, GENRES, SAGA, fan, films, fitted, listed


@pytest.fixture
def model(world, name):
    return fitted(world, name)


@pytest.fixture
def hybrid(world):
    return fitted(world, "hybrid")


def test_every_model_predicts_ranks_and_explains_films_that_nobody_has_rated(world, model):
    new = films(world, pl.col("year") > CROWD_UNTIL)
    taste = model.taste(fan(world, "Horror"))
    stars = taste.predict(new["movie_id"])["stars"]
    is_horror = new["genre"] == "Horror"
    assert stars.filter(is_horror).mean() > stars.filter(~is_horror).mean() + 0.4
    assert np.isin(rank([taste], 20)[0], new["row"]).sum() >= 3
    for_them, for_another = (
        np.isin(rank([each], 50)[0], new["row"].filter(is_horror)).sum()
        for each in (taste, model.taste(fan(world, "Comedy")))
    )
    assert for_them >= 2 * for_another
    assert taste.explain(new["movie_id"][0])["stars"].sum() == pytest.approx(stars[0], abs=1e-4)
    alike = listed(world, model.similar_rows(new["row"][0], 5))
    assert set(alike["genre"]) == {new["genre"][0]}


def test_a_famous_film_stays_near_the_top_without_the_crowds_ratings(world, model, fit):
    ratings = fan(world, "Comedy")
    top = model.taste(ratings).recommend(20).filter(pl.col("year") <= CROWD_UNTIL)["movie_id"][0]
    without = fit(world.with_ratings(world.ratings.filter(pl.col("movie_id") != top)))
    assert top in without.taste(ratings).recommend(30)["movie_id"]


@pytest.mark.parametrize("name", ["hybrid", "latent", "sgd"])
def test_the_range_is_wider_for_a_film_that_is_known_only_by_its_facts(world, model):
    middling = films(world, pl.col("imdb_rating").is_between(6, 7), pl.col("votes") > 50_000)
    told = model.taste(fan(world, "Horror")).predict(middling["movie_id"])
    widths, is_new = told["high"] - told["low"], middling["year"] > CROWD_UNTIL
    assert widths.filter(is_new).mean() > widths.filter(~is_new).mean()


@pytest.mark.parametrize("n", [0, 1])
def test_a_newcomer_is_offered_famous_films(world, model, n):
    top = listed(world, rank([model.taste(fan(world, "Comedy", n))], 10)[0])
    assert top["votes"].median() > 300_000


def test_no_film_is_listed_before_its_year(world, model):
    assert model.taste({}, today=date(1990, 6, 1)).recommend(FILMS)["year"].max() == 1990


@pytest.mark.parametrize("n", [3, 30, 300])
def test_hidden_gems_are_other_films_with_a_fifth_of_the_votes(world, hybrid, n):
    taste = hybrid.taste(fan(world, "Horror", n))
    usual, gems = (listed(world, rank([taste], 20, gems=gems)[0]) for gems in (0, 1))
    assert len(set(usual["row"]) & set(gems["row"])) <= 4
    assert gems["votes"].median() <= usual["votes"].median() / 5


@pytest.mark.parametrize(("gems", "slack"), [(-1, 0), (0, 0), (1, 0.25)])
def test_nothing_under_the_persons_mean_comes_before_better(world, model, gems, slack):
    ratings = fan(world, "Western", 90)
    taste = model.taste(ratings)
    stars = taste.stars_of(rank([taste], FILMS, gems=gems)[0])
    is_under = stars < np.mean(list(ratings.values())) - slack
    assert not is_under[:20].any() and is_under.any() and is_under[is_under.argmax() :].all()


def test_each_page_holds_its_own_films(world, model):
    taste = model.taste(fan(world, "Horror"))
    finds, new = (
        films(world, pl.col("movie_id").is_in(taste.recommend(20, page)["movie_id"].implode()))
        for page in ("finds", "new")
    )
    assert len(finds) == 20 and finds["votes"].max() < 100_000
    assert finds["year"].max() < THIS_YEAR - 1 <= new["year"].min()
    with pytest.raises(mftui.MftuiError, match="picks, finds, new"):
        taste.recommend(5, page="gems")


def test_new_films_have_five_places_in_twenty(world, hybrid):
    latest = films(world, pl.col("year") >= THIS_YEAR - 1)["row"].to_numpy()
    allowed = np.isin(np.arange(FILMS), [*latest, *films(world)["row"][-40:]])
    rows = rank([hybrid.taste({})], 20, allowed=allowed)[0]
    unruled = rank([hybrid.taste({})], 20, page=None, allowed=allowed)[0]
    assert np.isin(rows, latest).sum() == 5 < np.isin(unruled, latest).sum()


def test_hidden_gems_are_not_this_years_films(world, hybrid):
    gems = listed(world, rank([hybrid.taste(fan(world, "Comedy"))], 20, gems=1)[0])
    assert gems.filter(pl.col("year") >= THIS_YEAR - 1, pl.col("votes") > 10_000).is_empty()


def test_a_sequel_comes_after_its_unseen_original(bundled):
    taste = fitted(bundled, "hybrid").taste({1240: 5, 589: 5, 1036: 5, 3527: 5})  # action films
    alien, aliens = bundled.catalog.rows([1214, 1200])
    ruled, unruled = (rank([taste], 100, page=page)[0].tolist() for page in ("picks", None))
    assert unruled.index(aliens) < unruled.index(alien) and ruled.index(alien) < ruled.index(aliens)


def test_a_forgotten_original_is_not_put_ahead_of_a_famous_sequel(bundled):
    model, (alien, aliens) = fitted(bundled, "hybrid"), bundled.catalog.rows([1214, 1200])
    votes = model.placement.stats.log_votes.copy()
    votes[alien] = votes[aliens] - np.log(50)
    placed = replace(model.placement, stats=replace(model.placement.stats, log_votes=votes))
    taste = replace(model, placed=placed).taste({1240: 5, 589: 5, 1036: 5, 3527: 5})
    rows = rank([taste], 100)[0].tolist()
    assert alien not in rows[: rows.index(aliens) + 1]


def test_marked_films_are_not_picked_and_are_evidence(world, hybrid):
    horror = films(world, pl.col("genre") == "Horror", ~pl.col("row").is_in(SAGA))["row"][:6]

    def horror_films(**marks):
        rows = rank([hybrid.taste_of([], [], **marks)], 30)[0]
        assert not marks or not np.isin(rows, horror).any()
        return (listed(world, np.setdiff1d(rows, horror))["genre"] == "Horror").sum()

    assert horror_films(hidden=horror) + 2 <= horror_films() <= horror_films(seen=horror) - 2
    assert horror_films() + 2 <= horror_films(listed=horror)


def test_similar_films_are_of_its_kind_and_never_itself(world, hybrid):
    film = films(world, pl.col("genre") == "Western").row(0, named=True)
    similar = hybrid.similar(film["movie_id"], 5)
    assert similar.columns == ["movie_id", "title", "year"]
    assert film["movie_id"] not in similar["movie_id"]
    assert set(films(world).join(similar, "movie_id")["genre"]) == {"Western"}
    with pytest.raises(mftui.MftuiError, match="no movie"):
        hybrid.similar(-1, 5)


def test_a_director_has_three_places_unless_more_are_asked_for(world, model):
    taste = model.taste(fan(world, "Horror") | {SAGA[0] + 1: 5})

    def most(asked):
        return max(Counter(listed(world, rank([taste], 20, asked=asked)[0])["director"]).values())

    assert most(asked=False) == 3 < most(asked=True)


def test_a_series_has_three_places_without_the_facts_too(bundled):
    model = fitted(bundled, "features")
    taste = model.taste({4896: 5, 8368: 5})  # two of Harry Potter
    titles = (model.catalog.movies["title"][rank([taste], 20, asked=a)[0]] for a in (False, True))
    capped, asked = (each.str.contains("Harry Potter").sum() for each in titles)
    assert capped == 3 < asked


@pytest.mark.parametrize("name", ["hybrid", "features"])
def test_a_loved_director_is_a_reason_a_cause_and_a_weight(world, name):
    *seen, unseen = films(world, pl.col("director") == "Director 4")[:5].rows(named=True)
    others = films(world, pl.col("director") != "Director 4")["movie_id"][:40]
    loved = {film["movie_id"]: 5 for film in seen}
    taste = fitted(world, name).taste(dict.fromkeys(others, 3) | loved)
    reasons = dict(taste.explain(unseen["movie_id"]).rows())
    assert reasons["You gave 4 films by Director 4 5.0★ on average, which counts for it"] > 0.2
    assert taste.why([unseen["movie_id"]])[0].startswith("Director 4 directed it")
    assert dict(taste.weights().rows())["Director 4 (director)"] > 0.2


def test_a_writer_has_three_places():
    makers = np.zeros((len(ROLES), 30), int)
    makers[SLOTS["writer"].start, :10] = 7
    assert ranking._capped(makers, np.zeros(30, bool))[:5].tolist() == [0, 1, 2, 10, 11]


def test_the_latest_ratings_count_most_and_the_order_given_not_at_all(world, hybrid):
    horror, comedy = (films(world, pl.col("genre") == g)["movie_id"][6:86] for g in GENRES[:2])

    def top(*in_turn):
        ids, today = pl.concat(in_turn).to_list(), date.today()
        days = {movie: today - timedelta(5 * ago) for ago, movie in enumerate(reversed(ids))}
        forward, backward = (hybrid.taste(dict.fromkeys(i, 4), days) for i in (ids, ids[::-1]))
        assert forward.recommend(20).equals(backward.recommend(20))
        return (listed(world, rank([forward], 20)[0])["genre"] == "Horror").sum()

    assert top(comedy, horror) > top(horror, comedy)


@pytest.mark.parametrize("name", ["hybrid", "features"])
@pytest.mark.parametrize("column", ["country", "language"])
def test_a_taste_for_a_country_or_a_language_is_learnt(world, name, column):
    origin = pl.Series(column, [["AB"[row % 2]] for row in range(len(world.catalog))])
    catalog = replace(world.catalog, movies=world.catalog.movies.with_columns(origin))
    ids = catalog.movies["movie_id"]
    model = fitted(replace(world, catalog=catalog), name)
    taste = model.taste({ids[row]: 2 if row % 2 else 4.5 for row in range(0, FILMS, 7)})
    assert taste.stars[::2].mean() > taste.stars[1::2].mean() + 1
    assert f"films {'from' if column == 'country' else 'in'} A" in taste.reasons(2)[1].sentence


def interview(world, model, answer):
    ratings, skipped = {}, []
    for _ in range(20):
        film = films(world, pl.col("movie_id") == model.taste(ratings).question(skipped))
        if stars := answer(film["genre"].item()):
            ratings[film["movie_id"].item()] = stars
        else:
            skipped.append(film["movie_id"].item())
    return films(world, pl.col("movie_id").is_in([*ratings, *skipped]))


def test_opposite_people_get_other_questions_from_every_decade(world, hybrid):
    first, second = (
        interview(world, hybrid, dict(zip(GENRES, stars, strict=True)).get)
        for stars in ((5, 1, 3), (0.5, 4.5, 2.5))
    )
    assert len(first) == len(second) == 20 and len(set(first["row"]) & set(second["row"])) <= 10
    assert set(first["year"] // 10) >= set(range(197, 203))


def test_questions_turn_away_from_what_is_skipped(world, hybrid):
    answered, skipping = (
        (interview(world, hybrid, stars.get)["genre"] == "Horror").sum()
        for stars in (dict.fromkeys(GENRES, 3.25), dict.fromkeys(GENRES[1:], 3.25))
    )
    assert skipping < answered


def test_an_axis_is_named_by_its_genres_and_directors_and_a_fan_sits_at_their_end(world, hybrid):
    for axis in inspection.axes(hybrid, 2, 3):
        for (genres, _), side in ((axis.low_names, -1), (axis.high_names, 1)):
            assert inspection.position(hybrid.taste(fan(world, genres[0])), axis) * side > 0
        genres, directors = axis.high_names
        assert GENRES[int(directors[0].split()[1]) % 3] in genres
