"""Common sense in the lists, steering, questions and the lab."""

import numpy as np
import polars as pl
import pytest

import mftui
from mftui.evaluation import splits, validation
from mftui.model.taste import rank
from tests.model.made_up import data_of

STAR_WARS = {260, 1196, 1210}
ADVENTURE = dict.fromkeys([1198, 1270, 1240], 5)  # Raiders, Back to the Future, The Terminator
HORROR = dict.fromkeys([1258, 1982, 1997, 1347, 1407], 5)
FAMILY = dict.fromkeys([1, 364, 588, 595, 34], 5)


def top(model, ratings):
    return set(model.taste(ratings).recommend(10)["movie_id"])


def ids(model, rows):
    return set(model.catalog.movies["movie_id"][rows])


@pytest.mark.parametrize("third", STAR_WARS)
def test_hating_two_star_wars_films_keeps_the_third_out(model, third):
    hated = dict.fromkeys(STAR_WARS - {third}, 0.5)
    assert third in top(model, dict.fromkeys(hated, 5))
    assert third not in top(model, hated) | top(model, hated | ADVENTURE)


def test_a_horror_fan_and_a_family_fan_get_their_own_lists(model):
    family = top(model, FAMILY)
    assert len(family & top(model, HORROR)) <= 2


@pytest.mark.parametrize("name", ["hybrid", "features"], indirect=True)
def test_a_model_that_knows_genres_follows_a_fan(model):
    family = top(model, FAMILY)
    genres = model.catalog.movies.filter(pl.col("movie_id").is_in(family))["genres"]
    assert genres.list.contains("Children").sum() >= 6


@pytest.mark.parametrize("ratings", [{}, {1: 5}, {1: 0.5}, HORROR])
def test_a_film_that_one_or_two_have_rated_is_not_at_the_top(model, ratings):
    assert model.factorization.counts[model.catalog.rows(list(top(model, ratings)))].min() > 2


def test_two_fives_rank_below_five_hundred_that_average_4_4(fit, tmp_path):
    matrix = np.random.default_rng(0).integers(1, 6, (500, 8)).astype(float)
    matrix[:, 0], matrix[:, 1] = [5, 5, *[np.nan] * 498], [5, 4, 4, 5, 4] * 100
    data = data_of(matrix, tmp_path, list("ABCDEFGH"))
    listed = fit(data).taste({}).recommend(8)["movie_id"].to_list()
    assert listed.index(1) < listed.index(0)


def test_the_dial_runs_from_crowd_pleasers_to_well_liked_gems(hybrid):
    taste = hybrid.taste(ADVENTURE)
    lists = [rank([taste], 10, gems=gems)[0] for gems in (-1, 0, 1)]
    pleasers, usual, gems = (np.median(hybrid.factorization.counts[rows]) for rows in lists)
    assert pleasers > usual > 3 * gems
    assert taste.stars[lists[2]].mean() > 3.8


def test_variety_thins_out_a_franchise(hybrid):
    taste = hybrid.taste({4896: 5, 8368: 5})  # two of Harry Potter

    def potters(variety):
        titles = hybrid.catalog.movies["title"][rank([taste], 10, variety=variety, asked=True)[0]]
        return titles.str.contains("Harry Potter").sum()

    assert potters(0) >= 3 and potters(1) <= 1


def test_movie_night_avoids_what_one_of_them_would_dislike(hybrid):
    fan, timid = hybrid.taste(HORROR), hybrid.taste(FAMILY | {1258: 0.5, 1982: 0.5, 1219: 0.5})
    alone, together = (rank(tastes, 10)[0] for tastes in ([fan], [fan, timid]))
    assert timid.stars[alone].min() < 2.75 < timid.stars[together].min()
    assert not ids(hybrid, together) & {*HORROR, *FAMILY}


def test_questions_follow_the_answers_and_never_repeat(hybrid):
    assert hybrid.taste(HORROR).next_question() != hybrid.taste(FAMILY).next_question()
    skipped = []
    for _ in range(20):
        skipped.append(hybrid.taste(FAMILY).next_question(skipped))
    watched = hybrid.catalog.labels.filter(pl.col("row").is_in(skipped))["watched"]
    assert len(ids(hybrid, skipped) - set(FAMILY)) == len(watched) == 20
    assert watched.min() >= 25 and watched.median() >= 1000  # thousands of film lovers


def test_a_film_that_was_not_seen_is_not_followed_by_its_sequel(hybrid):
    fan, skipped = hybrid.taste(ADVENTURE), []
    for _ in range(30):
        skipped.append(fan.next_question(skipped))
    series = [each for each in hybrid.catalog.series.ids[skipped] if each >= 0]
    assert len(series) == len(set(series)) >= 3


def test_a_sequel_is_among_the_most_similar(model):
    for film, sequel in ((1, 3114), (1214, 1200), (858, 1221)):
        assert sequel in ids(model, model.similar_rows(model.catalog.rows([film])[0], 3))


def test_evaluate_puts_the_model_ahead_of_the_baselines(small):
    runs = validation.evaluate(small, {"hybrid": {"effort": "quick"}}, lambda _: None)
    mean, biases, popular, hybrid = runs
    assert hybrid.rmse < biases.rmse < mean.rmse and hybrid.ndcg > popular.ndcg
    assert 0.74 < hybrid.coverage < 0.86


def test_nothing_that_is_tested_on_is_trained_on(small):
    training, held = splits.hold_out_ratings(small.ratings, 0.1, 0)
    assert len(held) > 100 and held.join(training, ["user_id", "movie_id"]).is_empty()
    training, people = splits.hold_out_people(small.ratings, 0.3, 500, 0)
    assert training["user_id"].n_unique() + len(people) == small.ratings["user_id"].n_unique()
    assert len(training) + sum(map(len, people)) == len(small.ratings)


def test_a_teaching_set_is_too_small_to_validate_on():
    with pytest.raises(mftui.MftuiError, match="too small"):
        validation.split(mftui.load("tiny-blanks"))
