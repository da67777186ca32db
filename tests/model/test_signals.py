"""A planted case for each signal of appeal, each term of the stars and each term of likeness."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from mftui.engine.films import History
from mftui.engine.likeness import NEIGHBOUR
from mftui.engine.signals import SIGNALS, appeal
from mftui.engine.viewer import Pairing
from tests.model.world import SAGA, fan, films, fitted, labelled

GENRE, YEAR, VOTES = pl.col("genre"), pl.col("year"), pl.col("votes")
HORROR, COMEDY, OF_SAGA = GENRE == "Horror", GENRE == "Comedy", pl.col("row").is_in(SAGA)
DIRECTED, WRITTEN = pl.col("director") == "Director 4", pl.col("writers").list.contains("Writer 7")
ACTED = pl.col("cast").list.contains("Actor 7")


@pytest.fixture
def hybrid(world):
    return fitted(world, "hybrid")


def diary(model, ratings, **marks):
    """A taste whose ratings were given in this order, one a week until today."""
    today = date.today().toordinal()
    rows, days = model.catalog.rows(list(ratings)), today - 7 * np.arange(len(ratings))[::-1]
    return model.taste_of(rows, list(ratings.values()), days, **marks)


def rating(world, *groups):
    """Each group is a condition, how many of its films were rated, and their stars."""
    return {m: stars for which, n, stars in groups for m in films(world, which)["movie_id"][:n]}


def changed(film, **changes):
    """The same film, with some of its statistics, columns or its age raised."""
    stats = {
        name: vars(film.stats)[name] + by
        for name, by in changes.items()
        if name in vars(film.stats)
    }
    return replace(film, stats=replace(film.stats, **stats), age=film.age + changes.get("age", 0))


def share_of(signal, model, make_taste, shown):
    """What one signal adds to some films' appeal, on the page where it counts for more."""
    tables = model.hyperparameters
    alone = replace(
        model,
        placed=model.placement,
        hyperparameters=tables | {"log appeal": {signal: tables["log appeal"][signal]}},
    )
    person = make_taste(alone).person
    return np.array([appeal(Pairing(person, shown), finds).mean() for finds in (0, 1)])


# How a film is changed for the better.
OF_THE_FILM = {
    "votes": {"log_votes": 1},
    "landmark": {"log_votes": 1},
    "reach": {"reach": 1},
    "film lovers": {"lovers_votes": 1},
    "esteem": {"lovers_rating": 0.5},
    "new": {"age": -20},
    "recent": {"age": -20},
}
# What a person has rated; the films that should gain by it; and those that should not.
USUAL = (GENRE == "Western", 20, 3.5)
LOVES_HORROR = [(COMEDY, 15, 2), (HORROR & ~OF_SAGA, 15, 5)]
OF_THE_PERSON = {
    "habit": ([(HORROR, 30, 4)], HORROR, COMEDY),
    "lately": ([(COMEDY, 80, 4), (HORROR, 80, 4)], HORROR, COMEDY),
    "devotion": ([(HORROR, 10, 5)], HORROR, COMEDY),
    "era": ([(YEAR.is_between(1990, 1992), 30, 4)], YEAR == 1991, YEAR == 1984),
    "no outsider": ([(COMEDY, 10, 5)], GENRE == "Western", HORROR),
    "director": ([USUAL, (DIRECTED, 8, 3.5)], DIRECTED, COMEDY & ~DIRECTED),
    "writer": ([USUAL, (WRITTEN, 8, 3.5)], WRITTEN, COMEDY & ~WRITTEN),
    "cast": ([USUAL, (ACTED, 5, 3.5)], ACTED, COMEDY & ~ACTED),
    "series": ([USUAL, (OF_SAGA, 4, 3.5)], OF_SAGA, HORROR & ~OF_SAGA),
    "affection": ([USUAL, (DIRECTED, 3, 5)], DIRECTED, COMEDY & ~DIRECTED),
    **dict.fromkeys(("ease", "sharp ease"), ([(HORROR, 20, 4)], HORROR, COMEDY)),
    **dict.fromkeys(
        ("neighbours", "close neighbour", "above usual", "four stars", "stars"),
        (LOVES_HORROR, HORROR, COMEDY),
    ),
}


def test_every_signal_has_a_planted_case():
    planted = {*OF_THE_FILM, *OF_THE_PERSON, "niche", "not hidden", "their reach"}
    assert planted == {signal.name for signal in SIGNALS}


def gain(signal, model, make_taste, better, worse):
    gains = share_of(signal, model, make_taste, better) - share_of(signal, model, make_taste, worse)
    return gains.max() if gains.min() >= 0 else gains.min()


def some_film(world, model):
    row = films(world, YEAR.is_between(2004, 2006))["row"].to_numpy()[:1]
    return model.placement.films(row, 2026.0)


@pytest.mark.parametrize("signal", OF_THE_FILM)
def test_a_film_gains_by(world, hybrid, signal):
    film, ratings = some_film(world, hybrid), fan(world, "Horror")
    better = changed(film, **OF_THE_FILM[signal])
    assert gain(signal, hybrid, lambda model: diary(model, ratings), better, film) > 0.01


@pytest.mark.parametrize("signal", OF_THE_PERSON)
def test_a_person_is_offered_more_by(world, hybrid, signal):
    groups, *sides = OF_THE_PERSON[signal]
    ratings = rating(world, *groups)
    unrated = ~pl.col("movie_id").is_in(list(ratings))
    better, worse = (
        hybrid.placement.films(films(world, unrated, s)["row"].to_numpy()[:40]) for s in sides
    )
    assert gain(signal, hybrid, lambda model: diary(model, ratings), better, worse) > 0.001


def test_a_person_is_offered_more_of_their_niche(world):
    model, rows = labelled(world, name="features"), films(world)["row"].to_numpy()
    slow, fast = (rows[rows % 2 == n] for n in (0, 1))
    better, worse = (model.placement.films(each[10:50]) for each in (slow, fast))
    watching = lambda model: model.taste_of(slow[:10], [4] * 10)  # noqa: E731
    assert gain("niche", model, watching, better, worse) > 0.1


@pytest.mark.parametrize("name", ["hybrid", "features"])
def test_a_fan_of_horror_is_no_outsider_to_it(world, name):
    model, signal = fitted(world, name), next(s for s in SIGNALS if s.name == "no outsider")
    shown = model.placement.films(films(world, HORROR)["row"].to_numpy()[20:40])
    fan, other = (
        signal.compute(Pairing(model.taste(rating(world, (kind, 10, 5))).person, shown))
        for kind in (HORROR, COMEDY)
    )
    assert fan.min() > -0.01 and other.max() < -0.4


def test_a_film_loses_by_being_like_hidden_ones(world, hybrid):
    horror, comedy = (films(world, kind)["row"].to_numpy() for kind in (HORROR, COMEDY))
    better, worse = (hybrid.placement.films(rows[6:40]) for rows in (comedy, horror))
    hiding = lambda model: model.taste_of([], [], hidden=horror[:6])  # noqa: E731
    assert gain("not hidden", hybrid, hiding, better, worse) > 0.3


def test_a_remote_film_gains_for_one_who_watches_remote_films(world, hybrid):
    placement = hybrid.placement
    reach = np.where(np.arange(len(placement)) % 3 == 0, -2, 0).astype(np.float32)
    model = replace(hybrid, placed=replace(placement, stats=replace(placement.stats, reach=reach)))
    remote, near = (model.placement.films(np.array([row])) for row in (300, 301))
    watching = lambda model: model.taste_of(range(0, 60, 3), [4] * 20)  # noqa: E731
    assert gain("their reach", model, watching, remote, near) > 0.01


@pytest.mark.parametrize("stat", ["rating", "lovers_rating", "residual"])
def test_the_stars_rise_with(world, hybrid, stat):
    film, stars = some_film(world, hybrid), hybrid.taste({}).person.stars
    film = replace(film, stats=replace(film.stats, counts=film.stats.counts + 100))
    assert stars.mean(changed(film, **{stat: 1})) > stars.mean(film) + 0.01


def test_a_person_who_has_grown_harsh_is_taken_as_they_are_now(world, hybrid):
    ids, asked = films(world)["movie_id"].shuffle(0)[:200], films(world)["row"][-100:]
    harsh, kind = (
        diary(hybrid, dict(zip(ids, np.repeat(stars, 100), strict=True))).stars_of(asked).mean()
        for stars in ([4, 2.5], [2.5, 4])
    )
    assert harsh < kind - 0.6


def test_ratings_from_memory_are_discounted(world, hybrid):
    ids, today = films(world)["movie_id"].shuffle(0)[:60], date.today()

    def stars(days_ago):
        days = {m: today - timedelta(int(ago)) for m, ago in zip(ids, days_ago, strict=True)}
        return hybrid.taste(dict.fromkeys(ids, 3.5), days).stars.mean()

    assert stars([*[6] * 54, *range(6)]) < stars(np.arange(60) % 7) - 0.03


def test_a_known_director_adds_a_little(world, hybrid):
    stars = hybrid.taste(rating(world, (DIRECTED, 8, 3.5))).person.stars
    theirs = hybrid.placement.films(films(world, DIRECTED)["row"].to_numpy()[8:])
    assert (stars.model.weights("stars")["familiarity"] * stars.familiarity(theirs) > 0.02).all()


def test_ten_favourites_are_not_taken_for_how_a_person_rates(world, hybrid):
    good = films(world, pl.col("imdb_rating") > 6.5)["movie_id"].shuffle(0)
    named, always = (hybrid.taste(dict.fromkeys(good[:n], 5)) for n in (10, 400))
    assert named.stars.mean() < hybrid.taste({}).stars.mean() + 0.6 < always.stars.mean()
    assert named.person.stars.usual < 4 < 4.8 < always.person.stars.usual


@pytest.mark.parametrize(
    ("stars", "low", "high"),
    [
        ([5] * 10, 9, 10),
        ([5, 4, 3, 3.5, 4] * 4, 0, 0.5),
        ([5] * 8 + [3, 4, 2, 3.5], 3, 8),
        ([], 0, 0),
    ],
)
def test_how_many_ratings_are_taken_for_named_favourites(stars, low, high):
    history = History(np.arange(len(stars)), np.array(stars), np.zeros(len(stars)), 2026)
    assert low <= history.favourites.sum() <= high


@pytest.mark.parametrize(
    "stat", ["log_votes", "rating", "makers_rating", "lovers_rating", "reach", "year"]
)
def test_films_are_less_alike_for_differing_in(world, hybrid, stat):
    film, likeness = some_film(world, hybrid), hybrid.likeness
    step = 15 if stat == "year" else 1
    points = [likeness.points(changed(film, **{stat: by})) for by in (0, step, -step)]
    same, more, less = (points[0].scores(other).item() for other in points)
    assert same > (more + less) / 2 + 0.02


@pytest.mark.parametrize("group", ["design", "audience", "niches", "genres"])
def test_films_are_less_alike_for_another(world, group):
    hybrid, parity = labelled(world), pl.col("row") % 2
    rows = np.array(
        [films(world, kind, parity == n)["row"][0] for n, kind in enumerate((HORROR, COMEDY))]
    )
    both, columns = hybrid.placement.films(rows[[0, 0]]), hybrid.placement.columns[group]
    both.table[1, columns] = hybrid.placement.films(rows).table[1, columns]
    same, other = hybrid.likeness.points(both).scores(hybrid.likeness.points(both))[0]
    assert same > other + 0.1


def test_a_true_neighbour_is_of_the_same_kind(bundled):
    alien, *others = bundled.catalog.rows([1214, 1200, 2288, 1, 1721])
    alike = fitted(bundled, "hybrid").likeness.between(np.array([alien]), np.array(others))[0]
    assert (alike >= NEIGHBOUR).tolist() == [True, True, False, False]  # Aliens and The Thing
