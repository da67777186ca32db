"""Each service's export, and the faults that importers are known for."""

import io
import json
import zipfile

import pytest

from mftui.errors import Ambiguous, MftuiError
from mftui.transfer.importing import import_files
from tests.journal.profiles import (
    NEW,
    days,
    entry_of,
    marked,
    open_profile,
    stars,
)
from tests.transfer.exports import (
    IMDB,
    LETTERBOXD_EXPORT,
    UNRATED,
    letterboxd,
    told,
    trakt,
    zipped,
)


@pytest.mark.parametrize(
    ("row", "result"),
    [
        (("Heat", 1995, 0.5), {6: 0.5}),
        (("Heat", "1995.0", 4), {6: 4}),
        (("Ex Machina", 2014, 4), {115713: 4}),
        (("Suspiria", 2018, 4), {"Suspiria (2018)": 4}),
        (("Columbus", 2017, 4), {"Columbus (2017)": 4}),
        (("Se7en", 1995, 4), {47: 4}),
        (("Seven", 1995, 4), {47: 4}),
        (("The Naked Gun 2½: The\xa0Smell of Fear", 1991, 3), {3869: 3}),
        (("1917", 2019, 3), {"1917 (2019)": 3}),
    ],
)
def test_letterboxd_titles(profile, bring, row, result):
    bring(letterboxd(row))
    assert stars(profile) == result


def test_a_row_with_no_year_is_kept_and_named(profile, bring):
    report = bring(letterboxd(("Suspiria", "", 3), ("Heat", 1995, 4)))
    assert stars(profile) == {"Suspiria": 3, 6: 4}
    assert "Kept unmatched:\n  export.csv, line 2: Suspiria" in told(report)


def test_unmatched_ratings_count_once_a_catalog_has_the_film(journal, bring):
    bring(letterboxd(("Suspiria", 2018, 4), ("Home", 2016, 2), ("Home", 2015, 5)))
    assert stars(open_profile(journal)) == {"Suspiria (2018)": 4, "Home (2016)": 2, 130520: 5}
    assert stars(open_profile(journal, NEW, name="new")) == {193954: 4, 170000: 2, 130520: 5}


def test_a_film_with_two_ids_is_rated_once_and_the_choice_can_be_changed(profile, bring):
    export = letterboxd(("War of the Worlds", 2005, 3))
    assert "tt0407304, not War of the Worlds (2005) tt0449040" in told(bring(export))
    assert stars(profile) == {34048: 3}
    profile.rematch(entry_of(profile, 34048), *entry_of(profile, 34048).others)
    assert not bring(export).changed
    assert stars(profile) == {64997: 3}


@pytest.mark.parametrize("order", [1, -1])
def test_an_id_from_another_service_shows_which_twin_to_offer(profile, bring, order):
    by_id = f"{IMDB}tt0449040,4,2020-01-01,War of the Worlds,,Movie,3,2005\n"
    for export in [letterboxd(("War of the Worlds", 2005, 3)), by_id][::order]:
        bring(export)
    (unsure,) = profile.unmatched()
    assert stars(profile) == {64997: 2, "War of the Worlds (2005)": 3}
    profile.rematch(unsure, profile.likely_match(unsure))
    assert stars(profile) == {64997: 3}


@pytest.mark.parametrize("form", ["zip", "wrapped zip", "folder"])
def test_letterboxds_whole_export_is_one_step(profile, bring, tmp_path, form):
    if form == "folder":
        zipfile.ZipFile(io.BytesIO(zipped(LETTERBOXD_EXPORT))).extractall(tmp_path / "all")
        report = import_files(profile, [tmp_path / "all"])
    else:
        top = "letterboxd-2026/" if form == "wrapped zip" else ""
        report = bring(zipped({top + k: v for k, v in LETTERBOXD_EXPORT.items()}), "all.zip")
    assert stars(profile) == {6: 4, 47: 5}
    assert marked(profile, "seen") == {6, 47, 130520, 4973}
    assert marked(profile, "liked") == {8507}
    assert marked(profile, "listed") == {2571, "Parasite (2019)"}
    assert report.summary().startswith("Took 2 ratings, 1 watched film, 2 watchlist films, 1 like")
    assert "11 rows" in report.summary()
    assert profile.undo().film is None
    assert profile.entries() == []


def test_letterboxds_account_details_are_never_read(bring):
    with pytest.raises(MftuiError, match="never read"):
        bring(LETTERBOXD_EXPORT["profile.csv"], "profile.csv")


def test_a_file_without_ratings_is_told_by_its_name_or_asked_about(profile, bring):
    films = f"{UNRATED}2020-01-01,Heat,1995,u\n"
    with pytest.raises(Ambiguous, match="--holds watched or --holds watchlist"):
        bring(films, "films.csv")
    bring(films, "watched (1).csv")
    assert (marked(profile, "seen"), marked(profile, "listed")) == ({6}, set())
    a_list = (
        'Letterboxd list export v7\nDate,Name,Tags,URL,Description\n2020-01-01,Mine,,u,"one\ntwo"\n'
        "\nPosition,Name,Year,URL,Description\n1,Se7en,1995,u,\n"
    )
    bring(a_list, "mine.csv", holds="watchlist")
    assert marked(profile, "listed") == {47}


@pytest.mark.parametrize("kind", ["Film", "movie", "Feature Film", "Фильм"])
def test_imdb_is_matched_by_id_and_is_out_of_ten(profile, bring, kind):
    bring(f"{IMDB}tt0133093,5,2020-01-01,Die Matrix auf Deutsch,,{kind},8.7,1999\n")
    assert stars(profile) == {2571: 2.5}


@pytest.mark.parametrize(
    "export",
    [
        '"position","const","created","Title","Title type","You rated","IMDb Rating","Year"\n'
        '"1","tt0211915","Fri Nov  2 00:00:00 2012","Amélie","Feature Film","9","8.3","2001"\n',
        "Const,Your Rating,Date Added,Title,Title Type\ntt0211915,9,2012-11-02,Amélie,movie\n",
        f"{IMDB}tt0211915,9,2012-11-02,Amélie,,movie,8.3,2001\n".encode("cp1252"),
    ],
)
def test_every_generation_of_imdb(profile, bring, export):
    bring(export)
    assert (stars(profile), days(profile)) == ({4973: 4.5}, {4973: "2012-11-02"})
    assert (profile.entries()[0].film.title, marked(profile, "listed")) == ("Amélie", set())


@pytest.mark.parametrize("links", [True, False])
@pytest.mark.parametrize("kind", ["TV Episode", "tvEpisode", "Episodio TV", "Épisode télévisé"])
def test_an_episode_is_not_the_film_of_its_name(journal, bring, kind, links):
    profile = open_profile(journal, links=links)
    report = bring(f"{IMDB}tt0500000,9,2020-01-01,Heat,,{kind},8,1995\n", to=profile)
    assert (profile.entries(), report.skipped) == ([], 1)


def test_an_unknown_title_type_is_still_matched_by_id_alone(profile, bring):
    bring(f"{IMDB}tt0500000,9,2020-01-01,Heat,,エピソード,8,1995\n")
    assert stars(profile) == {"Heat (1995)": 4.5}


def test_a_series_that_the_catalog_has_is_rated(profile, bring):
    bring(f"{IMDB}tt0185906,10,2020-01-01,Band of Brothers,,TV Mini Series,9,2001\n")
    assert stars(profile) == {150001: 5}


def test_an_imdb_list_is_a_watchlist_and_the_crowds_rating_is_not_ours(profile, bring):
    bring(
        "Position,Const,Created,Title,Title Type,IMDb Rating,Year,Your Rating,Date Rated\n"
        "1,tt0113277,2020-01-01,Heat,Movie,8.3,1995,,\n"
        "2,tt0133093,2020-01-01,The Matrix,Movie,8.7,1999,6,2021-01-01\n"
    )
    assert (stars(profile), marked(profile, "listed")) == ({2571: 3}, {6})


def test_trakt(profile, bring):
    when = "2024-05-05T23:30:00.000Z"
    files = {
        "ratings-movies-1.json": [trakt("Heat", 1995, tmdb=949, rating=5, rated_at=when)],
        "ratings-movies-2.json": [trakt("x", None, imdb="tt0133093", rating=10, rated_at=when)],
        "ratings-shows.json": [trakt("Show", 1995, "show", tmdb=807, rating=2, rated_at=when)],
        "watched-movies.json": [trakt("Amélie", 2001, tmdb=194, plays=1, last_watched_at=when)],
        "lists-watchlist.json": [
            trakt("Show", 1995, "show", tmdb=807, listed_at=when),
            trakt("Home", 2015, tmdb=228161, listed_at=when),
        ],
        "user-profile.json": {"name": "secret"},
    }
    bring(zipped(files), "trakt.zip")
    assert (stars(profile), days(profile)[6]) == ({6: 2.5, 2571: 5}, "2024-05-05")
    assert (marked(profile, "seen"), marked(profile, "listed")) == ({4973}, {130520})
    assert not bring(json.dumps(files["ratings-shows.json"]), "ratings-shows.json").changed


def test_movielens_ratings_and_wishlist(profile, bring):
    bring("movie_id,imdb_id,tmdb_id,rating,average_rating,title\n6,0113277,949,1.0,4.1,Heat (1995)")
    bring("movie_id,imdb_id,tmdb_id,average_rating,title\n202439,6751668,,4.1,Parasite (2019)\n")
    assert (stars(profile), days(profile)) == ({6: 1}, {6: None})
    assert entry_of(profile, "Parasite (2019)").listed


@pytest.mark.parametrize(("score", "result"), [(0, 0.5), (5, 0.5), (60, 3), (85, 4.5), (100, 5)])
def test_criticker(profile, bring, score, result):
    bring(
        "Score, Film Name, Year, Date Rated, Mini Review, URL, IMDB ID\n"
        f'{score},Heat,1995,"Jun 21 2014, 21:41","Long,\nloud",https://x/,tt0113277\n'
    )
    assert (stars(profile), days(profile)) == ({6: result}, {6: "2014-06-21"})


@pytest.mark.parametrize(
    "table",
    [
        "title,year,rating\nThe Matrix,1999,3.5\n",
        "Title,Stars\nThe Matrix (1999),★★★½\n",
        "title,rating\nThe Matrix,7/10\n",
        'film,my rating\n"Matrix, The (1999)",70%\n',
        "imdb_id,rating\n133093,3.5\n",
        "id,rating\ntt0133093,3.5\n",
        "tmdbId,rating\n603,3.5\n",
        "movieId,rating\n2571,3.5\n",
        "id,title,year,rating\n6,The Matrix,1999,3.5\n",
        "url,rating\nhttps://www.imdb.com/title/tt0133093/,3.5\n",
        "imdbID,Rating10\ntt0133093,7\n",
        "My films\n\nTITLE;YEAR;RATING\r\n;;\r\nthe matrix ; 1999;3,5\r\n",
        "title\tyear\trating\nThe Matrix\t1999\t3.5\n".encode("utf-16"),
        '[{"title": "The Matrix", "year": 1999, "rating": 3.5}]',
    ],
)
def test_a_plain_table(profile, bring, table):
    bring(table)
    assert stars(profile) == {2571: 3.5}


def test_a_plain_tables_scale_is_not_set_by_one_slip(profile, bring):
    table = "title,year,rating\nHeat,1995,4\nSeven,1995,{}\nHome,2015,{}\n".format
    with pytest.raises(Ambiguous, match=r"line 4 has the rating 7.*--scale 10"):
        bring(table(3, 7))
    bring(table(3, 7), scale=10)
    assert stars(profile) == {6: 2, 47: 1.5, 130520: 3.5}
    assert "line 4: Home (2015): '45' is not a rating out of 5" in told(bring(table(3, 45)))
    assert stars(profile) == {6: 4, 47: 3, 130520: 3.5}
    assert "out of 10" in told(bring(table(8, 9)))
    assert stars(profile) == {6: 2, 47: 4, 130520: 4.5}
