"""What an import keeps, skips and refuses, whoever wrote the file."""

import pytest

from mftui.errors import MftuiError
from mftui.transfer import files
from mftui.transfer.importing import import_files
from tests.journal.profiles import (
    entry_of,
    mark,
    marked,
    open_profile,
    rate,
    row_of,
    stars,
)
from tests.transfer.exports import LETTERBOXD_EXPORT, UNRATED, letterboxd, zipped


def test_bad_rows_are_named_and_the_rest_is_imported(profile, bring):
    rows = [
        ("Heat", 1995, 660),
        ("", "", 3),
        ("Home", "soon", 3),
        ("Seven", 1995, ""),
        ("Amelie", 2001, 2),
    ]
    report = bring(letterboxd(*rows))
    assert stars(profile) == {4973: 2}
    assert report.details()[-4:] == [
        "  export.csv, line 2: Heat (1995): '660' is not a rating out of 5",
        "  export.csv, line 3: a film needs a title or an id",
        "  export.csv, line 4: 'soon' is not a year",
        "  export.csv, line 5: Seven (1995): no rating",
    ]


def test_a_newer_rating_is_never_replaced_by_an_older_one(profile, bring):
    for day, value, result in [
        ("2022-01-01", 3, 3),
        ("2021-01-01", 1, 3),
        ("2024-01-01", 3, 3),
        ("2023-01-01", 1, 3),
        ("", 1, 3),
        ("2024-01-02", 5, 5),
    ]:
        bring(letterboxd(("Heat", 1995, value), day=day))
        assert stars(profile) == {6: result}


def test_the_same_file_again_changes_nothing_that_was_done_since(profile, bring):
    export = LETTERBOXD_EXPORT | {"ratings.csv": letterboxd(("Heat", 1995, 4), ("Hitze", 1977, 2))}
    bring(zipped(export), "all.zip")
    profile.rematch(entry_of(profile, "Hitze (1977)"), row_of(profile, 8507))
    rate(profile, 6, None)
    rate(profile, 47, 1)
    mark(profile, 2571, "listed", False)
    mark(profile, 6, "seen")
    before = set(profile.entries())
    assert not bring(zipped(export), "all.zip").changed
    assert set(profile.entries()) == before
    assert stars(profile) == {8507: 2, 47: 1}


def test_a_later_rating_takes_a_film_off_the_watchlist(profile, bring):
    bring(f"{UNRATED}2020-01-01,Heat,1995,u\n2025-01-01,Seven,1995,u\n", "watchlist.csv")
    bring(letterboxd(("Heat", 1995, 4), ("Seven", 1995, 4)))
    assert marked(profile, "listed") == {47}


def test_a_dry_run_reports_the_same_and_changes_nothing(journal, bring):
    guest = open_profile(journal, profile="guest")
    before = journal.paths.journal.read_bytes()
    dry = bring(zipped(LETTERBOXD_EXPORT), "all.zip", to=guest, dry_run=True)
    assert (journal.paths.journal.read_bytes(), guest.entries(), dry.changed) == (before, [], False)
    assert dry.rows() == bring(zipped(LETTERBOXD_EXPORT), "all.zip", to=guest).rows()


def test_one_bad_file_stops_the_whole_import(profile, tmp_path):
    (tmp_path / "good.csv").write_text(letterboxd(("Heat", 1995, 4)))
    with pytest.raises(MftuiError, match=r"missing\.csv does not exist"):
        import_files(profile, [tmp_path / "good.csv", tmp_path / "missing.csv"])
    assert profile.entries() == []


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "colour,size\nred,4\n", "--column title=colour"),
        ("a.csv", "userId,movieId,rating\n1,6,4\n2,6,3\n", "mftui data add"),
        ("a.csv", "movie_id,title,year,stars,low,high\n6,Heat,1995,4,3,5\n", "no column of rat"),
        ("a.json", '[{"title": "Heat",\n', "line 2: not valid JSON"),
        ("a.json", '{"title": "Heat"}', "JSON array"),
        ("a.json", "[" * 40 + "]" * 40, "32 levels"),
        ("a.json", "[" * 100_000, "32 levels"),
        ("a.zip", "PK", "damaged zip"),
        ("a.zip", zipped({"notes.txt": "x"}), "holds no export"),
        ("a.zip", zipped({"ratings.csv": " " * 1_000_001}), "the limit is 1 MB"),
        ("a.csv", "title,rating\n" + "Heat,4\n" * 11, "too many rows"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_what_is_no_export_is_refused_with_the_cause(bring, monkeypatch, name, content, cause):
    monkeypatch.setattr(files, "MOST_MEGABYTES", 1)
    monkeypatch.setattr(files, "MOST_ROWS", 10)
    with pytest.raises(MftuiError, match=cause):
        bring(content, name)


def test_nothing_in_a_zip_is_written(bring, tmp_path):
    bring(zipped({"ratings.csv": letterboxd(("Heat", 1995, 4)), "../out.csv": "x"}), "a.zip")
    assert not list(tmp_path.parent.glob("out.csv")) + list(tmp_path.rglob("out.csv"))


def test_the_summary_says_how_many_skipped_rows_only_repeat_others(bring):
    rows = "title,year,rating\nHeat,1995,4\nHeat,1995,4\n"
    assert bring(rows).counts().endswith("1 skipped as repeats of other rows.")
    counts = bring(rows.replace("Heat,1995", "Jaws,1975") + "Alien,1979,great\n").counts()
    assert counts.endswith("2 skipped, 1 of them as repeats of other rows.")
