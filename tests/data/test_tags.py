"""A catalog's tags and series, from each of their sources."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import mftui
from mftui.data import labels
from mftui.data.describing import describe
from mftui.data.tag_names import tag_names

RATINGS = "userId,movieId,rating\n1,1,4\n1,2,3\n2,1,5\n"


@pytest.fixture
def catalog_of(folder_of):
    """Build a catalog from titles, and votes: (movie from 1, tag, how many people gave it)."""

    def catalog_of(titles, votes=(), **files):
        movies = "".join(f'{n},"{title}"\n' for n, title in enumerate(titles, 1))
        tags = "".join(f"{user},{n},{tag}\n" for n, tag, people in votes for user in range(people))
        files |= {"movies.csv": f"movieId,title\n{movies}", "ratings.csv": RATINGS}
        files |= {"tags.csv": f"userId,movieId,tag\n{tags}"} if votes else {}
        return mftui.load(folder_of(files)).catalog

    return catalog_of


def with_facts(catalog, **columns):
    cells = (pl.Series(name, v, dtype=catalog.movies[name].dtype) for name, v in columns.items())
    return describe(replace(catalog, movies=catalog.movies.with_columns(cells)))


def series_of(catalog):
    series, titles = catalog.series, catalog.movies["title"]
    return {name: titles.gather(series.films(at)).to_list() for at, name in enumerate(series.names)}


@pytest.mark.parametrize(
    ("spellings", "names"),
    [
        (["Cozy", "COSY", "comfort film"], {"cosy"}),
        (["Time-Travel", "time travel", "timetravel"], {"time travel"}),
        (["zombie", "Zombies", "zombie comedy", "zombie film"], {"zombies"}),
        (["orphan", "orphan", "Orphans", "orphan (teenage)"], {"orphan"}),
        (["cult film", "cults"], {"cult", "cults"}),
        (["mob"], {"mafia", "gangsters"}),
        (["Sci-Fi", "comedy drama", "horror film", "film noir"], set()),
        (["toplist07", "01/11", "in netflix queue", "to see", "overrated", "great acting"], set()),
        (["Tom Hanks", "samuel l. jackson", "robert de niro", "x" * 41, "", "?"], set()),
    ],
)
def test_spellings_fold_to_one_name_or_to_none(spellings, names):
    assert set(tag_names(pl.Series(spellings))["tag"]) == names


def test_a_tag_that_nobody_seconds_is_a_private_note(catalog_of):
    shelf = [(n, "ei muista", 1) for n in range(1, 6)]
    catalog = catalog_of("ABCDE", [*shelf, (1, "orphan", 2), (2, "orphan", 2), (3, "heist", 1)])
    assert catalog.movies["tags"].to_list() == [["orphan"], ["orphan"], ["heist"], [], []]


def test_a_stray_vote_counts_only_where_little_else_was_said(catalog_of):
    votes = [(1, "sci-fi", 6), (1, "dystopia", 5), (1, "time loop", 2), (2, "time loop", 1)]
    tags = catalog_of("AB", votes).tags
    assert tags.table().rows() == [(0, "dystopia", pytest.approx(5 / 7)), (1, "time loop", 0.5)]


def test_one_person_has_one_vote_however_they_spell_it(catalog_of):
    tags = catalog_of("AB", [(1, "cozy", 1), (1, "Cosy", 1), (1, "comfort", 1)]).tags
    assert tags.table().rows() == [(0, "cosy", 0.5)]


def test_the_genome_gives_what_stands_out_for_a_film(catalog_of):
    scores = {1: (0.95, 0.9), 2: (0.1, 0.9), 3: (0.1, 0.88), 4: (0.3, 0.92)}
    lines = (f"{n},{tag},{r}\n" for n, both in scores.items() for tag, r in enumerate(both, 1))
    files = {
        "genome-tags.csv": "tagId,tag\n1,caper\n2,mentor\n",
        "genome-scores.csv": "movieId,tagId,relevance\n" + "".join(lines),
    }
    assert catalog_of("ABCD", **files).movies["tags"].to_list() == [["heist"], [], [], []]


def test_wikidata_adds_tags_and_strengthens_the_crowds(catalog_of):
    catalog = with_facts(
        catalog_of("AB", [(1, "heist", 1)]),
        wikidata_genres=[["heist film", "crime film"], ["art film", "giallo film"]],
        subjects=[[], ["Time travel"]],
    )
    assert catalog.tags.films(["heist"])[1].tolist() == [pytest.approx(1 - 0.5 * 0.62)]
    assert sorted(catalog.tags.of(1)) == ["arthouse", "giallo", "time travel"]


def test_a_makers_surname_is_no_tag(folder_of):
    movies = "movieId,title,director,tags\n1,A,Agnès Varda,varda|gleaning\n2,B,Agnès Varda,varda\n"
    data = mftui.load(folder_of({"movies.csv": movies, "ratings.csv": RATINGS}))
    assert data.movies["tags"].to_list() == [["gleaning"], []]


def test_a_label_finds_its_film_by_title_and_year_and_people_outweigh_it(catalog_of):
    titles = ["Groundhog Day (1993)", "Groundhog Day (2011)", "Knives Out (2019)"]
    tags = catalog_of(titles, [(1, "small town", 3), (3, "sad", 1)]).tags
    assert tags.of(0)[0] == "small town" and "time loop" in tags.of(0)
    assert tags.of(1) == [] and "whodunit" in tags.of(2) and "sad" not in tags.of(2)


def test_one_vote_counts_for_a_film_whose_label_has_no_tags(catalog_of):
    catalog = catalog_of(["Mr. Wrong (1996)", "Zorg (1950)", "Ab (1990)"], [(1, "sad", 1)])
    assert len(catalog.labels) == 1 and catalog.tags.of(0) == ["sad"]


def test_the_shipped_tables_agree_with_each_other(bundled):
    vocabulary = labels.read_vocabulary()
    assert not vocabulary["spelling"].is_duplicated().any()
    used = labels.read_labels(bundled.catalog.movies)["tags"].drop_nulls()
    used = used.explode(empty_as_null=False)
    assert bundled.catalog.labels["stars"].is_between(0.5, 5).all()
    assert len(bundled.catalog.labels) > 9000 and bundled.catalog.labels["watched"].min() > 0
    assert len(used) > 8000 and set(used) <= set(vocabulary["tag"])
    assert not {"getdvd", "toplist07", "tivo", "ei muista"} & set(bundled.catalog.tags.names)


def test_titles_make_a_series_in_order_of_release(catalog_of):
    titles = ["Zorg II (1984)", "Zorg (1950)", "Zorg (1980)", "Zorg 3: Again (1990)", "Ab (1990)"]
    titles += ["Ab: The Story (2001)", "The Cat and the Hat (1990)", "The Cat and the Dog (1999)"]
    catalog = catalog_of(titles)
    assert series_of(catalog) == {"Zorg": ["Zorg", "Zorg II", "Zorg 3: Again"]}
    assert catalog.series.places.tolist() == [2, 0, 1, 3, 0, 0, 0, 0]


def test_with_credits_a_sequel_must_share_a_maker(folder_of):
    movies = "movieId,title,director\n1,Zorg (1980),Ann Ash\n2,Zorg 2 (1984),Ann Ash\n"
    movies += "3,Zorg 3 (1990),Bo Beech\n"
    movies += "4,Big Zed (1990),Cy Fir\n5,Big Zed Returns (1992),Cy Fir\n"
    catalog = mftui.load(folder_of({"movies.csv": movies, "ratings.csv": RATINGS})).catalog
    expected = {"Zorg": ["Zorg", "Zorg 2"], "Big Zed": ["Big Zed", "Big Zed Returns"]}
    assert series_of(catalog) == expected


def test_wikidatas_series_joins_the_labels_under_their_name(catalog_of):
    titles = ["Next Bond (2030)", "Goldfinger (1964)", "Dr. No (1962)", "R (1994)", "W (1994)"]
    stated = ["EON James Bond series"] * 2 + [None] + ["Colours (film series)"] * 2
    catalog = with_facts(catalog_of(titles), series=stated, series_order=[None] * 3 + [3, 2])
    expected = {"James Bond": ["Dr. No", "Goldfinger", "Next Bond"], "Colours": ["W", "R"]}
    assert series_of(catalog) == expected


def test_a_much_older_namesake_is_not_a_series_original(bundled):
    series = series_of(bundled.catalog)
    assert series["Mission: Impossible"][0] == "Mission: Impossible"
    assert series["The Lord of the Rings"][0].endswith("The Fellowship of the Ring")
    assert series["Hot Shots!"][0] == "Hot Shots!"  # Only its sequel is labelled.


def test_tags_follow_their_films_into_another_order(bundled):
    tags, order = bundled.catalog.tags, np.array([5, 9000, 0, 31])
    moved = tags.take(order)
    assert [moved.of(row) for row in range(4)] == [tags.of(row) for row in order]
    matrix = tags.matrix(order, 1000)
    assert [{tags.names[at] for at in np.flatnonzero(row)} for row in matrix] == [
        set(tags.of(row)) for row in order
    ]
