"""A table of the crowd's ratings is read rightly, or it asks."""

import json

import polars as pl
import pytest

import mftui
from mftui.data import library
from mftui.data.sources import link_path
from mftui.errors import Ambiguous, MftuiError
from mftui.tables.answers import Answers
from tests.workbooks import workbook

CLUB = {("Lu", "Heat"): 5, ("Lu", "Jaws"): 2, ("Mo", "Jaws"): 3.5}
NUMBERED = {(1, 7): 5, (1, 8): 2, (2, 8): 3.5}


def given(data):
    return {(user, movie): stars for user, movie, stars in data.ratings.rows()}


@pytest.fixture
def load(folder_of):
    return lambda text, name="club.csv", **answers: mftui.load(
        folder_of({name: text}) / name, **answers
    )


@pytest.mark.parametrize(
    "text",
    [
        *(f"User,Heat,Jaws\nLu,5,2\nMo,{blank},3.5\n" for blank in ("", "?", "-", "N/A")),
        "Film;Lu;Mo\nHeat;5;\nJaws;2;3,5\n",
        "```csv\nFilm,Lu,Mo\nHeat,5,\nJaws,2,3.5\n```\n",
        "Movie\\User,Lu,Mo\nHeat,5,?\nJaws,2,3.5\n",
        "| Member | Heat | Jaws |\n|---|---|---|\n| Lu | 5 | 2 |\n| Mo | ? | 3.5 |\n",
        "Our club,,,,,\nDate,Film,Picked by,Lu,Mo,Average\n2024-01-05,Heat,Mo,10,-,10\n"
        "2024-02-05,Jaws,Lu,4,7,5.5\n,Average,,7,7,\n",
        "Timestamp,Your name,Rate these [Heat],Rate these [Jaws],Anything else?\n"
        "1/5/2024 9:00:00,Lu,1,1,\n1/5/2024 10:00:00,Mo,Haven't seen it,3.5,fun\n"
        "1/6/2024 9:00:00,lu,5 - Loved it,2,\n",
        "Timestamp,Name,How would you rate Heat?,How would you rate Jaws?,Minutes to get here\n"
        "1/5/2024 9:00:00,Lu,5,2,25\n1/5/2024 10:00:00,Mo,,3.5,40\n",
        *(
            f"Timestamp,Name,{heat},{jaws},How was the evening for you?\n"
            "1/5/2024 9:00:00,Lu,5,2,4\n1/5/2024 10:00:00,Mo,,3.5,1\n"
            for heat, jaws in [
                ("Rating [Heat]", "Rating [Jaws]"),
                ("Heat - your rating", "Jaws - your rating"),
                ("What is your rating of Heat?", "How many stars would you give Jaws?"),
            ]
        ),
        "Id,Start time,Completion time,Email,Name,Heat,Jaws\n"
        "1,1/5/24 9:00,1/5/24 9:01,anonymous,Lu,5,2\n2,1/5/24 9:30,1/5/24 9:31,anonymous,Mo,,3.5\n",
        "Timestamp,Name,Film,Rating,Minutes late\n1/5/2024 9:00:00,Lu,Heat,5,1\n"
        "1/6/2024 9:00:00,Lu,Jaws,2,0\n1/6/2024 9:00:00,Mo,Jaws,3.5,3\n",
        "Film,Rating (Lu),Rating (Mo)\nHeat,5,x\nJaws,2,3.5\n",
        "Film,Lu,Mo,Min,Max,Std Dev,# of ratings,Letterboxd\nHeat,5,DNF,5,5,0,1,4.3\n"
        "Jaws,2,3.5,2,3.5,1.1,2,4\nAverage per person,3.5,3.5,,,,,\nFilms seen,2,1,,,,,\n",
        "Timestamp,Name,Heat,Jaws\n1/5/2024,Lu,5,2\n1/6/2024,Mo,,3.5\nTotal,,5,5.5\n",
        "Film,Lu (out of 5),Mo (out of 10)\nHeat,5,\nJaws,2,7\n",
        "Film,Lu,Mo\nHeat,5,\nJaws,2,3.5\nAverage,3.5,3.5\nMin,2,3.5\nMax,5,3.5\n",
        "Timestamp,Name,Rate Heat out of 5,What do you think of Jaws?\n"
        "1/5/2024,Lu,5,2\n1/6/2024,Mo,,3.5\n",
        "Film,Lu,Mo,Keskiarvo\nHeat,5,,5\nJaws,2,3.5,2.75\n",
        "Film,Lu,Mo\nHeat,5,\nJaws,2,7/10\n",
        "user,movie,rating\nLu,Heat,5\nLu,Jaws,2\nMo,jaws,3.5\n",
        "user,movie,rating\nLu,Heat,5\nLu,Jaws,2\nMo,Heat,NA\nMo,Jaws,3.5\nNi,Heat,\n",
        "name,title,rating,score\nLu,Heat,R,5\nLu,Jaws,PG,2\nMo,Jaws,PG,3.5\n",
        "user,movie,rating\nLu,Heat,5\nLU,Jaws,2\nMo,Jaws,3.5\nTotal,,10.5\n",
        "user,title,type,status,score\nLu,Heat,movie,Completed,10\nLu,Jaws,movie,Completed,4\n"
        "Lu,Jaws,series,Completed,9\nMo,Heat,movie,Plan to watch,8\nMo,Jaws,movie,Completed,7\n",
        *(
            f"user,film,rating,{header}\nLu,Heat,5,{later}\nLu,Heat,1,{earlier}\n"
            f"Lu,Jaws,2,{earlier}\nMo,Jaws,3.5,{last}\n"
            for header, later, earlier, last in [
                ("Timestamp", "2024/03/01 1:30:00 PM", "2024/03/01 11:00:00 AM", ""),
                ("Date watched", "02/04/2024", "04/03/2024", "26/04/2024"),
                ("date", "1/2/2024", "3/4/2023", ""),
                ("date", "2024-03-02", "2024-03-02", "2024-03-01"),
            ]
        ),
        "user,movie,rating\nLu,Heat,20/20\nLu,Jaws,8/20\nMo,Jaws,70%\n",
    ],
)
def test_a_clubs_table(load, text):
    data = load(text)
    assert given(data) == CLUB
    assert data.movies["title"].to_list() == ["Heat", "Jaws"]


@pytest.mark.parametrize(
    "text",
    [
        "0,1,2\n1,7,5.0\n1,8,2.0\n2,8,3.5\n",
        ",0,1,2\n0,1,7,5.0\n1,1,8,2.0\n2,2,8,3.5\n",
        "1 7 5\n1 8 2\n2 8 3.5\n",
        "1 7 5.000e+00\n1 8 2.000e+00\n2 8 3.500e+00\n",
        "user_id:token\titem_id:token\trating:float\n1\t7\t5\n1\t8\t2\n2\t8\t3.5\n",
        "0,1,7,5\n1,1,8,2\n2,2,8,3.5\n",
        "Critic ID,Film ID,Score\n1,7,5\n1,8,2\n2,8,3.5\n",
        "userId,7,8\n1,5.0,2.0\n2,,3.5\n",
        "movieId,1,2\n7,5.0,\n8,2.0,3.5\n",
    ],
)
def test_a_table_of_numbers(load, text):
    assert given(load(text)) == NUMBERED


@pytest.mark.parametrize(
    ("text", "option", "answer", "ratings"),
    [
        (",Lu,Mo\nHeat,5,?\nJaws,2,3.5\n", "--shape movie-rows", {"shape": "movie-rows"}, CLUB),
        ("    Heat  Jaws\nLu  5  2\nMo  ?  3.5\n", "--shape", {"shape": "user-rows"}, CLUB),
        (
            "4,1,2\n4,5,3\n1,2,2\n",
            "--shape user-rows or --shape movie-rows or --shape list",
            {"shape": "list"},
            {(4, 1): 2, (4, 5): 3, (1, 2): 2},
        ),
        (
            "5,?\n2,3\n",
            "--shape movie-rows",
            {"shape": "movie-rows"},
            {(1, 1): 5, (1, 2): 2, (2, 2): 3},
        ),
        ("User,Heat,Jaws\nLu,5,2\nMo,0,3.5\n", "--scale 0.5..5", {"scale": (0.5, 5)}, CLUB),
        (
            "User,Heat,Jaws\nLu,5,2\nMo,0,3.5\n",
            "--scale 0..5",
            {"scale": (0, 5)},
            CLUB | {("Mo", "Heat"): 0},
        ),
        (
            "Jäsen;Elokuva;Arvosana\nLu;Heat;5\nLu;Jaws;2\nMo;Jaws;3,5\n",
            "--column user=Jäsen --column movie=Elokuva --column rating=Arvosana",
            {"columns": {"user": "Jäsen", "movie": "Elokuva", "rating": "Arvosana"}},
            CLUB,
        ),
        (
            "user,item,rating\n1,7,10\n1,8,4\n2,7,-1\n2,8,7\n3,8,-1\n",
            "1..10",
            {"scale": (1, 10)},
            NUMBERED,
        ),
        (
            "user,item,rating,date\n1,7,5,2/3/24\n1,7,1,3/2/24\n1,8,2,\n2,8,3.5,\n",
            "--dates day-first",
            {"dates": "day-first"},
            NUMBERED,
        ),
        ("user,item,rating\n1,7,20\n1,8,8\n2,8,14\n", "--scale 20", {"scale": 20}, NUMBERED),
        (
            "user,item,rating\n1,7,-2\n1,8,2\n2,8,0\n",
            "--scale=-2..2",
            {"scale": (-2, 2)},
            {(1, 7): 0.5, (1, 8): 5, (2, 8): 2.75},
        ),
    ],
)
def test_anything_else_is_asked(load, text, option, answer, ratings):
    with pytest.raises(Ambiguous, match="mftui data add") as doubt:
        load(text)
    assert option in str(doubt.value)
    assert given(load(text, **answer)) == ratings


def test_answers_are_kept_with_an_added_set_or_in_its_manifest(folder_of):
    path = folder_of({"ratings.csv": ",Lu,Mo\nHeat,6,?\nJaws,-2,2\n"})
    library.add_dataset(path, "club", answers=Answers(shape="movie-rows", scale="-2..6"))
    (path / "dataset.toml").write_text('shape = "movie-rows"\nscale = [-2, 6]')
    in_stars = {("Lu", "Heat"): 5, ("Lu", "Jaws"): 0.5, ("Mo", "Jaws"): 2.75}
    assert given(mftui.load(path)) == in_stars
    (path / "dataset.toml").unlink()
    assert given(mftui.load("club")) == in_stars


@pytest.mark.parametrize("link", [{}, {"answers": {}}])
def test_a_set_that_an_earlier_release_added_keeps_its_reading(folder_of, link):
    text = (
        "user,film,status,rating\nLu,Heat,Done,6\nLu,Jaws,Planned,3\nMo,Jaws,Done,0\nMo,Heat,,6\n"
    )
    link_path("club").parent.mkdir(parents=True)
    link |= {"path": str(folder_of({"ratings.csv": text})), "movies": None}
    link_path("club").write_text(json.dumps(link))
    assert mftui.load("club").ratings["rating"].to_list() == [3, 1.5, 0, 3]


def test_equal_ratings_are_not_added(folder_of):
    with pytest.raises(MftuiError, match="equal ratings teach nothing"):
        library.add_dataset(folder_of({"ratings.csv": "user,item,rating\n1,1,1\n1,2,1\n2,1,1\n"}))


def test_a_column_that_numbers_the_responses_is_no_film(load):
    data = load("Response ID,Heat,Jaws\n1,5,4\n2,,4\n3,3,\n")
    assert given(data) == {(1, "Heat"): 5, (1, "Jaws"): 4, (2, "Jaws"): 4, (3, "Heat"): 3}


def test_a_scale_over_every_column_holds(load):
    data = load("Film,Lu (/10),Mo (/10)\nHeat,5,\nJaws,2,3\n")
    assert given(data) == {("Lu", "Heat"): 2.5, ("Lu", "Jaws"): 1, ("Mo", "Jaws"): 1.5}


def test_a_member_may_be_called_mark_or_max_and_a_counter_is_nobody(load):
    data = load("Night,Film,Mark,Max,Lu\n1,Heat,5,4,3\n2,Jaws,2,3,1\n3,Up,4,4,5\n")
    assert set(data.ratings["user_id"]) == {"Mark", "Max", "Lu"}


def test_namesakes_in_a_form_are_told_apart_by_their_addresses(load):
    rows = "1/5/2024,Lu,a@example.org,5,2\n1/6/2024,Lu,b@example.org,1,3\n"
    assert len(load(f"Timestamp,Name,Email Address,Heat,Date Night\n{rows}").ratings) == 4


@pytest.mark.parametrize(
    ("header", "films"),
    [
        ("How to Train Your Dragon,How to Train Your Dragon 2", None),
        ("How would you rate mother!?,How would you rate Up?", ["mother!", "Up"]),
        ("Rate Dune? (1984),Rate Dune? (2021)", ["Dune (1984)", "Dune (2021)"]),
    ],
)
def test_a_forms_films_keep_their_titles(load, header, films):
    data = load(f"Timestamp,Name,{header}\n1/5/2024,Lu,5,2\n")
    assert data.ratings["movie_id"].to_list() == (films or header.split(","))


def test_initials_are_people_unless_their_values_say_otherwise(load):
    data = load("Film,RT,SD,Max,Min\nHeat,5,4,3,4\nJaws,2,3,5,1\n")
    assert data.ratings["user_id"].n_unique() == 4


def test_anonymous_responses_are_different_people(load):
    rows = "".join(f"{n},1/5/24 9:00,1/5/24 9:01,anonymous,,{n},2\n" for n in (1, 2, 3))
    data = load(f"Id,Start time,Completion time,Email,Name,Heat,Jaws\n{rows}")
    assert data.ratings["user_id"].n_unique() == 3


def test_a_form_that_names_the_film_is_a_list(load):
    text = "Timestamp,Name,Film,Story,Overall\n1/5/2024,Lu,Heat,3,5\n1/6/2024,Mo,Jaws,1,2\n"
    with pytest.raises(Ambiguous, match="--column rating=Overall"):
        load(text)
    data = load(text, columns={"rating": "Overall"})
    assert given(data) == {("Lu", "Heat"): 5, ("Mo", "Jaws"): 2}


def test_a_matrixs_people_are_named_and_any_column_can_be_left_out(folder_of):
    lines, path = [], folder_of({"ratings.csv": "Film,Lu,Mo,Snacks\nHeat,5,,1\nJaws,2,3.5,4\n"})
    library.add_dataset(path, "club", answers=Answers({"snacks": "none"}), tell=lines.append)
    assert {"People: Lu, Mo", "Not used: Snacks"} <= set(lines)
    assert given(mftui.load("club")) == CLUB


def test_blanks_are_counted(folder_of):
    lines = []
    path = folder_of({"ratings.csv": "user,movie,rating\nLu,Heat,n/a\nLu,Jaws,4\nMo,Heat,\n"})
    library.add_dataset(path, tell=lines.append)
    assert lines[0] == "ratings.csv: 1 rating, out of 5"
    assert lines[-1] == "Passed over 2 blanks, as not seen"


def test_zero_to_ten_needs_no_stating_and_imdbs_numbers_are_known(folder_of):
    files = {
        "movies.dat": "0078748::Alien (1979)::Horror\n0114369::Se7en (1995)::Crime\n",
        "ratings.dat": "1::0078748::0::1\n1::0114369::9::2\n2::0078748::1::3\n2::0114369::4::4\n",
    }
    data = mftui.load(folder_of(files))
    assert data.ratings["rating"].to_list() == [0, 4.5, 0.5, 2]
    assert data.movies["imdb_id"].to_list() == ["tt0078748", "tt0114369"]


def test_ids_that_are_codes_keep_their_case(load):
    assert len(load("user,item,rating\n1,aB3,4\n1,Ab3,2\n").movies) == 2


@pytest.mark.parametrize(
    ("users", "people"),
    [
        (["ana92", "Ana92", "bo_7"], ["ana92", "ana92", "bo_7"]),
        (["Анна", "АННА", "Борис"], ["Анна", "Анна", "Борис"]),
        (["aB3x", "Ab3x", "q7Zk"], ["aB3x", "Ab3x", "q7Zk"]),
    ],
)
def test_users_names_ignore_case_but_codes_do_not(load, users, people):
    rows = "".join(f"{user},{film},4\n" for film, user in enumerate(users))
    assert load(f"user,item,rating\n{rows}").ratings["user_id"].to_list() == people


def test_remakes_are_told_apart_by_their_years(load):
    data = load("Film,Year,Lu,Mo\nDune,1984,2,\ndune,2021,5,4\nHeat,1995,,3\n")
    assert data.movies["year"].to_list() == [1984, 2021, 1995]
    assert len(data.ratings) == 4
    assert len(load("user,film,tmdb_id,rating\nLu,Dune,841,2\nLu,Dune,438631,5\n").ratings) == 2
    rows = [f"Lu,{film},{year},3\n" for film in ("Up", "Jaws", "Heat") for year in (2020, 2022)]
    with pytest.raises(
        Ambiguous, match="with --column year=none or"
    ):  # These are when they were rated.
        load("user,film,year,rating\n" + "".join(rows))
    assert len(load("user,film,year,rating\n" + "".join(rows).replace("2020", "1960")).movies) == 6


@pytest.mark.parametrize(
    "text",
    [
        "user,film,Director,rating\nLu,Dune,David Lynch,2\nMo,Dune,Denis Villeneuve,5\n"
        "Mo,dune,david lynch,1\nLu,Heat,Michael Mann,4\nMo,Heat,,3\n",
        "Film,Director,Lu,Mo\nDune,David\xa0Lynch,2,1\nDune,Denis Villeneuve,,5\nHeat,Mann,4,3\n",
    ],
)
def test_without_years_remakes_are_told_apart_by_their_directors(load, text):
    data = load(text)
    assert data.movies["title"].to_list() == [
        "Dune [David Lynch]",
        "Dune [Denis Villeneuve]",
        "Heat",
    ]
    assert sorted(data.ratings["rating"]) == [1, 2, 3, 4, 5]
    assert data.catalog.twins.tolist() == [0, 1, 2]


@pytest.mark.parametrize("year", ["", " (1999)"])
def test_a_title_with_its_article_last_is_the_same_film(load, year):
    data = load(f'user,film,rating\nLu,"Matrix, The{year}",5\nMo,The Matrix{year},3\n')
    assert (data.movies["title"].to_list(), len(data.ratings)) == (["The Matrix"], 2)


@pytest.mark.parametrize(
    "columns",
    [
        {"user": ["Lu", "Lu", "Mo"], "item": ["Heat", "Jaws", "Jaws"], "rating": [5.0, 2, 3.5]},
        {"user": ["Lu", "Mo"], "Heat": [5.0, None], "Jaws": [2.0, 3.5]},
        {"film": ["Heat", "Jaws"], "Lu": [5, 2], "Mo": [float("nan"), 3.5]},
    ],
)
def test_a_data_frame(columns):
    assert given(mftui.load(pl.DataFrame(columns))) == CLUB


def test_a_data_frames_lists_are_joined_and_its_other_nested_columns_are_unused():
    rows = pl.DataFrame(list(CLUB), ["user", "film"], orient="row")
    rows = rows.with_columns(
        rating=pl.Series(list(CLUB.values()), dtype=pl.Float64),
        genres=pl.lit(["Crime", "Drama"]),
        note=pl.struct("user", "film"),
    )
    data = mftui.load(rows.cast({"user": pl.Categorical}))
    assert (given(data), data.movies["genres"][0].to_list()) == (CLUB, ["Crime", "Drama"])
    with pytest.raises(MftuiError, match="the column user must hold numbers or text"):
        mftui.load(rows.with_columns(user="note"))


@pytest.mark.parametrize(
    ("end", "more"), [("Mo,Cas", []), ("Mo,Casino,", ["Casino"]), ("Mo,Casino,\n", ["Casino"])]
)
def test_a_file_that_breaks_off_in_a_title_gains_no_film(load, end, more):
    data = load("user,film,rating\nLu,Heat,5\nLu,Jaws,2\nMo,Jaws,3.5\n" + end)
    assert given(data) == CLUB
    assert sorted(data.movies["title"]) == [*more, "Heat", "Jaws"]


def test_a_services_file_whose_ratings_are_left_out_is_refused(load):
    with pytest.raises(MftuiError, match="no column for the rating"):
        load("User,Const,Your Rating\nLu,tt0113277,8\n", columns={"rating": "none"})


def test_a_workbook_is_one_table_or_like_a_folder(load):
    matrix = [["Film", "Lu", "Mo"], ["Heat", 5, None], ["Jaws", 2, 3.5]]
    assert given(load(workbook(Sheet1=matrix), "club.xlsx")) == CLUB
    ratings = [["user", "movie", "rating"], *([*pair, stars] for pair, stars in NUMBERED.items())]
    movies = [["id", "title"], [7, "Heat (1995)"], [8, "Jaws (1975)"]]
    data = load(workbook(Movies=movies, Ratings=ratings), "club.xlsx")
    assert (given(data), data.movies["year"].to_list()) == (NUMBERED, [1995, 1975])


@pytest.mark.parametrize(
    ("name", "text", "flaw", "tags"),
    [
        (
            "tags.csv",
            'movieId,tag\n7,"heist\n8,shark\n',
            "line 2 was passed over",
            [[], ["sharks"]],
        ),
        ("tags.csv", "no such\ntable\n", "tags.csv was left out", [[], []]),
        ("links.csv", "\0\0", "links.csv was left out", [[], []]),
    ],
)
def test_a_flaw_in_an_optional_file_is_reported(folder_of, name, text, flaw, tags):
    folder = folder_of({"ratings.csv": "1 7 5\n1 8 2\n2 8 3.5\n", name: text})
    with pytest.warns(UserWarning, match=flaw):
        data = mftui.load(folder)
    assert (given(data), data.movies["tags"].to_list()) == (NUMBERED, tags)


@pytest.mark.parametrize("runtime", ["2h 50m", "1.70E+02"])
def test_what_a_movies_table_says_of_a_film(folder_of, runtime):
    movies = (
        "id,title,Runtime (mins),Director,Written by,Stars,Plot,Country,Original Language\n"
        f"7,Heat (1995),{runtime},Michael Mann,Michael Mann,"
        '"Al Pacino, Val Kilmer",A crew.,USA,English'
    )
    data = mftui.load(folder_of({"ratings.csv": "user,item,rating\n1,7,4\n", "movies.csv": movies}))
    facts = data.movies.select("runtime", "directors", "writers", "cast", "overview")
    mann = ["Michael Mann"]
    assert facts.row(0) == (170, mann, mann, ["Al Pacino", "Val Kilmer"], "A crew.")
    assert data.movies.select("country", "language").row(0) == (["USA"], ["English"])
