import pytest

from mftui.film import Film
from mftui.session.session import open_session
from mftui.session.taste_summary import Leaning, crowd_error, summarise_taste


def test_a_worked_example(tmp_path):
    (tmp_path / "movies.csv").write_text(
        "movieId,title,genres,director\n1,One (1981),Horror,Ida Lupino\n"
        "2,Two (1985),Horror,Ida Lupino\n3,Three (1975),Drama,Agnès Varda\n"
    )
    (tmp_path / "ratings.csv").write_text("userId,movieId,rating\n1,1,3\n1,2,3\n1,3,4\n")
    with open_session(None, str(tmp_path)) as session:
        assert summarise_taste(session) is None
        for row, stars in enumerate([5, 4, 1]):
            session.profile.rate(session.catalog.film(row), stars, row)
        drawn = summarise_taste(session)
        assert crowd_error(session) == pytest.approx((14 / 3) ** 0.5)
    # The gaps are +2, +1 and -3, and three imagined ratings damp each group.
    assert drawn.histogram == [0, 1, 0, 0, 0, 0, 0, 1, 0, 1] and drawn.generosity == 0
    assert [(g.name, g.stars) for g in drawn.genres] == [("Horror", 3 / 5), ("Drama", -3 / 4)]
    assert [decade.name for decade in drawn.decades] == ["1970s", "1980s"]
    assert drawn.directors == [Leaning("Ida Lupino", 3 / 5, 2, 0)]
    assert [film.title for film in drawn.disagreements] == ["Three", "One", "Two"]


def test_ratings_of_films_that_the_catalog_lacks_are_only_counted(small_set):
    with open_session(None, str(small_set)) as session:
        session.profile.rate(Film("Not In The Catalog", 2026), 4, new=True)
        drawn = summarise_taste(session)
    assert (drawn.mean, drawn.generosity) == (4, None)
    assert drawn.genres == drawn.decades == drawn.directors == drawn.disagreements == []


def test_every_genre_is_kept(tmp_path):
    films = "".join(f"{n},Film {n} (1981),Genre {n}\n" for n in range(45))
    (tmp_path / "movies.csv").write_text("movieId,title,genres\n" + films)
    ratings = "".join(f"1,{n},{1 + n % 5}\n" for n in range(45))
    (tmp_path / "ratings.csv").write_text("userId,movieId,rating\n" + ratings)
    with open_session(None, str(tmp_path)) as session:
        for row in range(45):
            session.profile.rate(session.catalog.film(row), 4, row)
        assert len(summarise_taste(session).genres) == 45
