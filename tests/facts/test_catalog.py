"""One catalog from a data set and the facts."""

import os
import shutil

import numpy as np
import polars as pl
import pytest

import mftui
from mftui.data.facts.installing import read_folder
from mftui.data.facts.joining import join_facts
from mftui.data.sources import find_source
from mftui.session import thinning
from mftui.session.crowd import open_crowd
from tests.facts_files import BUNDLED, LATER, MADE_UP, Title, write_facts


@pytest.fixture(scope="module")
def imdb(tmp_path_factory):
    return write_facts(tmp_path_factory.mktemp("imdb"))


@pytest.fixture(scope="module")
def catalog(bundled, imdb):
    return join_facts(bundled.catalog, read_folder(imdb))


def row(catalog, title):
    return catalog.movies["title"].index_of(title)


def film(catalog, title):
    return catalog.movies.row(row(catalog, title), named=True)


def test_the_data_set_s_films_come_first_and_the_rest_are_added(catalog, bundled):
    assert catalog.own.movies["movie_id"].equals(bundled.movies["movie_id"])
    known = catalog.movies.drop_nulls("votes")["imdb_id"]
    assert sorted(known) == sorted(title.imdb_id for title in [*BUNDLED, *LATER, *MADE_UP])
    assert film(catalog, "Past Lives")["movie_id"] == 10_013_238_346
    ids = [10_013_238_346, 1, 10**10, None, 10**13]
    assert catalog.rows(ids).tolist() == [row(catalog, "Past Lives"), 0, -1, -1, -1]
    assert (catalog.rows(catalog.movies["movie_id"]) == np.arange(len(catalog))).all()


def test_without_facts_the_movies_have_no_columns_for_them(bundled):
    assert not {"runtime", "directors", "votes"} & set(bundled.movies.columns)
    assert bundled.catalog.own is bundled.catalog and bundled.catalog.listable.all()


def test_a_film_has_its_facts(catalog):
    heat = film(catalog, "Heat")
    assert [heat[column] for column in ("type", "runtime", "imdb_rating", "directors", "cast")] == [
        *("feature", 170, 8.3),
        *(["Michael Mann"], ["Al Pacino", "Robert De Niro"]),
    ]
    assert film(catalog, "The Matrix")["writers"] == ["Lilly Wachowski", "Lana Wachowski"]
    assert "Star Wars" in film(catalog, "Star Wars: Episode IV - A New Hope")["aliases"]
    assert film(catalog, '"Unclosed Quote')["runtime"] is None


def test_there_is_one_list_of_genres(catalog):
    genres = set(catalog.movies["genres"].explode(empty_as_null=False))
    assert {"Children", "Biography"} <= genres and not {"Family", "IMAX", "Short"} & genres
    assert film(catalog, "Schindler's List")["genres"] == ["Drama", "War", "Biography", "History"]


def test_lists_may_hold_only_feature_films(catalog):
    assert set(catalog.movies.filter(~catalog.listable)["title"]) == {
        *("The Wrong Trousers", "Known Short", "Chernobyl", "Adult Film")
    }


def test_namesakes_are_different_people(catalog):
    credits = catalog.credits.with_columns(name=catalog.people.gather(catalog.credits["person"]))
    assert credits.filter(name="Director A")["person"].n_unique() == 2
    assert credits.filter(name="Denis Villeneuve")["person"].n_unique() == 1
    assert catalog.own.credits.equals(catalog.credits.filter(pl.col("row") < catalog.n_own))


def test_the_leading_cast_is_five_different_people(club, tmp_path):
    title = Title("tt0000001", "Crowded", 2000, cast=",".join(f"Actor {x}" for x in "AABCDEFGHIJK"))
    data = mftui.load(club(["1,Crowded,1"]), facts=write_facts(tmp_path / "imdb", [title]))
    assert data.movies["cast"].to_list() == [[f"Actor {x}" for x in "ABCDE"]]


def test_features_cover_every_film(catalog):
    whole, own = catalog.features, catalog.own.features
    assert set(whole.groups) == {"genres", "year", "facts"} < set(own.groups)
    values = dict(zip(whole.names, whole.values[row(catalog, "Past Lives")], strict=True))
    assert {name: pytest.approx(value, abs=0.01) for name, value in values.items() if value} == {
        "Drama": 1,
        "Romance": 1,
        "around 2020": 0.7,
        "around 2028": 0.3,
        "IMDb rating": 0.65,
        "votes": 0.59,
        "runtime": 0.07,
    }


def test_twins_are_one_film_under_two_ids(club, imdb):
    movies = ["1,Hamlet (2000),0171359", "2,Hamlet (2000),0243951", "3,hamlet (2000),"]
    movies += ["4,Hamlet Again (2001),0243951", "5,Past Lives (2023),0000005"]
    assert mftui.load(club(movies)).catalog.twins.tolist() == [0, 1, 0, 1, 4]
    merged = mftui.load(club(movies), facts=imdb).catalog  # IMDb has dropped the fifth's id.
    assert merged.twins[merged.rows([10_013_238_346])].tolist() == [4]


@pytest.mark.parametrize(
    ("movies", "ids"),
    [
        (['1,"Matrix, The (1999)"', "2,Heat (1972)", "3,Fargo (1997)"], [133093, None, 116282]),
        (["1,Ghost Child (Sen to Chihiro no kamikakushi) (2001)"], [245429]),
        (["a,Heat", "b,Gisaengchung", "c,Our Holiday"], [113277, 6751668, None]),
    ],
)
def test_films_without_links_are_tied_by_title_and_year(club, imdb, movies, ids):
    catalog = mftui.load(club(movies, "movieId,title"), facts=imdb).catalog
    assert catalog.own.movies["imdb_id"].to_list() == [n and f"tt{n:07}" for n in ids]
    assert catalog.movies["imdb_id"].drop_nulls().is_unique().all()
    assert film(catalog, "Past Lives")["movie_id"] == (
        "tt13238346" if movies[0].startswith("a") else 10_013_238_346
    )


def test_a_data_set_of_other_things_stays_as_it_is(club, imdb):
    for source in ("tiny-romance", "tiny-blanks", club(["1,Heat", "2,Cold", "3,Damp"], "id,title")):
        data = mftui.load(source, facts=imdb)
        assert not data.catalog.has_facts and data.movies.equals(mftui.load(source).movies)


def test_bare_imdb_ids_gain_their_titles(tmp_path, imdb):
    (path := tmp_path / "ratings.csv").write_text("user,item,rating\n1,tt0113277,4\n")
    assert mftui.load(path, facts=imdb).movies.select("title", "year").row(0) == ("Heat", 1995)


def test_a_table_s_own_columns_are_used_like_the_facts(club, imdb):
    movies = ["1,Heat,0113277,,,US", "2,Home Video,,Michael Mann|Director Z,12,France"]
    folder = club(movies, "id,title,imdbId,directors,runtime,country")
    alone = mftui.load(folder).catalog
    assert alone.people.to_list() == ["Michael Mann", "Director Z"]
    assert {"runtime", "from France"} <= set(alone.features.names)
    joined = mftui.load(folder, facts=imdb).catalog.own
    assert joined.movies.select("directors", "runtime").rows() == [
        (["Michael Mann"], 170),
        (["Michael Mann", "Director Z"], 12),
    ]
    assert joined.credits.filter(role="director", order=0)["person"].n_unique() == 1


def test_an_added_film_that_the_crowd_rates_becomes_its_own(club, imdb):
    data = mftui.load(club(["6,Heat,0113277"]), facts=imdb)
    ratings = pl.DataFrame({"user_id": [1, 1], "movie_id": [6, 10_013_238_346], "rating": [3, 4]})
    catalog = data.with_ratings(ratings).catalog
    own, directed = catalog.own, catalog.own.credits.filter(role="director")
    assert own.movies["title"].to_list() == ["Heat", "Past Lives"] and len(own.features.values) == 2
    assert own.people.gather(directed["person"]).to_list() == ["Michael Mann", "Celine Song"]
    assert (catalog.twins == np.arange(len(data.catalog))).all()


@pytest.mark.parametrize(
    ("facts", "cause"), [(True, "mftui setup"), ("nowhere", "folder"), (3, "3")]
)
def test_facts_that_are_not_there_are_refused(facts, cause):
    with pytest.raises(mftui.MftuiError, match=cause):
        mftui.load("tiny-blanks", facts=facts)


def test_files_of_the_same_content_have_not_changed(club, tmp_path, monkeypatch):
    folder = club(["6,Heat,0113277"])
    first = open_crowd(find_source(folder), tmp_path / "cache")
    monkeypatch.setattr(thinning, "read_ratings", None)
    os.link(folder / "ratings.csv", tmp_path / "link")
    for same in (folder, shutil.copytree(folder, tmp_path / "copy")):
        again = open_crowd(find_source(same), tmp_path / "cache")
        assert (again.digest, again.catalog.name) == (first.digest, same.name)


def test_files_that_change_while_they_are_read_leave_no_wrong_cache(club, tmp_path):
    source = find_source(club(["6,Heat,0113277"]))
    path, read = source.path / "ratings.csv", thinning.read_ratings
    before = path.read_text()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            thinning, "read_ratings", lambda *a: path.write_text(f"{before}\n3,6,1") and read(*a)
        )
        torn = open_crowd(source, tmp_path / "cache")
    path.write_text(before)
    again = open_crowd(source, tmp_path / "cache")
    assert (torn.size, again.size) == (3, 2) and torn.digest != again.digest


def test_ratings_that_changed_since_opening_are_not_taken_for_the_old(club, tmp_path):
    source = find_source(club(["6,Heat,0113277"]))
    open_crowd(source, tmp_path / "cache")
    cached = open_crowd(source, tmp_path / "cache")
    (source.path / "ratings.csv").write_text("userId,movieId,rating\n1,6,1\n")
    with pytest.raises(mftui.MftuiError, match="changed"):
        cached.dataset()


def test_a_film_goes_by_the_name_that_people_know(club, tmp_path):
    titles = [
        Title("tt0114369", "Seven", 1995, original="Se7en", directors="David Fincher"),
        Title("tt0364569", "Oldboy", 2003, original="Oldeuboi"),
    ]
    own = club(["47,Seven (a.k.a. Se7en) (1995),0114369", "27773,Old Boy (2003),0364569"])
    movies = mftui.load(own, facts=write_facts(tmp_path / "imdb", titles)).movies
    assert movies.select("title", "aliases").rows() == [
        ("Se7en", ["Seven"]),
        ("Oldboy", ["Old Boy", "Oldeuboi"]),
    ]


def test_a_drama_about_a_family_is_not_for_children(club, tmp_path):
    titles = [
        Title("tt0000001", "A", 2020, genres="Drama,Family", directors="Director A"),
        Title("tt0000002", "B", 2020, genres="Animation,Drama,Family"),
    ]
    data = mftui.load(club(["1,A (2020),0000001"]), facts=write_facts(tmp_path / "imdb", titles))
    assert data.movies["genres"].to_list() == [["Drama"], ["Animation", "Drama", "Children"]]
