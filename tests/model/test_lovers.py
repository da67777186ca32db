"""The labels of how film lovers watch and rate films: how they spread, and what they change."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from mftui.model.model import place
from tests.model.world import films, fitted, labelled

ROW = pl.col("row")


def rows(world, model, *conditions, has_label=True):
    is_labelled = ROW.is_in(model.catalog.labels["row"].to_list())
    return films(world, is_labelled == has_label, *conditions)["row"].to_numpy()


def test_a_label_says_how_film_lovers_differ_from_the_voters(world):
    model = labelled(world)
    slow, fast = (model.placement.stats.take(rows(world, model, n == ROW % 2)) for n in (0, 1))
    more = slow.lovers_votes.mean() - fast.lovers_votes.mean()
    assert more == pytest.approx(np.log(10), rel=0.2)
    assert slow.lovers_rating.mean() - fast.lovers_rating.mean() == pytest.approx(0.5, rel=0.2)


def test_an_unlabelled_film_gets_its_directors_niche(world):
    model, is_theirs = labelled(world, 0.7), pl.col("director") == "Director 2"
    placement = model.placement
    theirs, others = (
        placement.films(rows(world, model, which, has_label=False)).table
        for which in (is_theirs, ~is_theirs)
    )
    cult = placement.names.index("cult cinema")
    assert theirs[:, cult].min() > 0.25 > others[:, cult].max()


def test_an_old_film_loses_by_having_no_label_and_a_new_one_does_not(world):
    model, is_new = labelled(world, 0.7), pl.col("year") > 2025
    famous, leaning = pl.col("votes") > 30_000, model.placement.stats.lovers_votes
    usual = leaning[rows(world, model, famous)].mean()
    old, new = (leaning[rows(world, model, famous, k, has_label=False)] for k in (~is_new, is_new))
    assert old.mean() < usual - 0.6 < new.mean()


def test_a_film_without_a_year_does_not_lose_by_having_no_label(world):
    model = labelled(world, 0.7)
    row = rows(world, model, pl.col("year") < 2020, has_label=False)[0]
    year = pl.when(pl.int_range(pl.len()) != row).then("year")
    catalog = replace(model.catalog, movies=model.catalog.movies.with_columns(year))
    dated, undated = (each.placement.stats for each in (model, place(model.factorization, catalog)))
    assert undated.lovers_votes[row] > dated.lovers_votes[row] + 0.5


def test_a_few_chance_matches_are_ignored(world):
    placement = labelled(world, 0.1).placement
    assert not placement.stats.lovers_votes.any() and "niches" not in placement.columns


def test_the_labels_follow_their_films_when_a_catalog_is_reordered(world):
    catalog = labelled(world).catalog
    moved = catalog.owning(np.array([len(catalog) - 1, len(catalog) - 7]))
    before, after = (
        each.labels.with_columns(row=each.movies["movie_id"].gather(each.labels["row"]))
        for each in (catalog, moved)
    )
    assert before.equals(after) and not moved.labels.equals(catalog.labels)
    assert moved.own.labels["row"].max() < moved.n_own


def test_offline_an_art_house_taste_gets_art_house_films_and_is_told_so(bundled):
    titles = ["Tokyo Story", "Persona", "Stalker", "In the Mood For Love", "Yi Yi"]
    ids = bundled.movies.filter(pl.col("title").is_in(titles))["movie_id"]
    taste = fitted(bundled, "hybrid").taste(dict.fromkeys(ids, 5))
    picks = taste.recommend(20)["movie_id"]
    labels = bundled.catalog.labels.filter(ROW.is_in(bundled.catalog.rows(picks).tolist()))
    assert len(ids) == 5
    assert labels["niches"].list.join(" ").str.contains("art-house").sum() >= 14
    assert any("art-house cinema, like" in why for why in taste.why(picks))
