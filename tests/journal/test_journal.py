import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

from mftui.errors import MftuiError
from mftui.journal import backups, database, migration, restoring
from mftui.journal import journal as journal_module
from mftui.journal.journal import Journal
from mftui.journal.schema import FORMAT
from mftui.journal.summary import count_ratings
from mftui.paths import find_paths
from tests.journal.profiles import days, marked, open_profile, rate, stars

FORMATS = Path(__file__).parent / "formats"


def test_profiles_are_created_renamed_and_deleted(journal):
    rate(open_profile(journal, profile=journal.create_profile(" Kids ")), 6, 4)
    with pytest.raises(MftuiError, match="already"):
        journal.create_profile("KIDS")
    assert journal.rename_profile("kids", "guest") == "guest"
    assert stars(open_profile(journal, profile="Guest")) == {6: 4}
    journal.delete_profile("guest")
    assert b"Heat" not in journal.paths.journal.read_bytes()
    assert stars(open_profile(journal, profile="guest")) == {}
    journal.delete_profile("default")
    assert journal.profiles() == ["default"]


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("../../outside", "../../outside"),
        ("x'); DROP TABLE steps; --", "x'); DROP TABLE steps; --"),
        ("\x1b[31m[b]red\x07\x00", "[b]red"),
        ("two\nlines\udcff", "two lines"),
    ],
)
def test_a_hostile_name_is_only_a_name(journal, tmp_path, typed, kept):
    rate(open_profile(journal, profile=typed), 6, 4)
    assert journal.profiles() == ["default", kept]
    assert stars(open_profile(journal, profile=typed)) == {6: 4}
    assert [path.name for path in tmp_path.rglob("*")] == ["home", "journal.sqlite"]


@pytest.mark.parametrize("name", ["", " \x1b[0m ", "x" * 41])
def test_a_name_must_be_showable(journal, name):
    with pytest.raises(MftuiError, match="name"):
        journal.create_profile(name)


def test_preferences_are_kept(journal):
    journal.set_preference("runs", [{"rmse": 0.9}])
    with Journal(journal.paths) as again:
        assert (again.preference("runs"), again.preference("other", 7)) == ([{"rmse": 0.9}], 7)


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_every_released_format_opens_whole(home, version):
    home.mkdir()
    shutil.copy(FORMATS / f"{version}.sqlite", find_paths().journal)
    with Journal(find_paths()) as journal:
        assert (journal.profiles(), journal.preference("theme")) == (["default", "kids"], "light")
        profile = open_profile(journal)
        assert stars(profile) == {6: 4, 47: 0.5, 64997: 2, "Parasite (2019)": 5, "Home (2016)": 3}
        assert (days(profile)[6], days(profile)[47]) == ("2020-01-02", None)
        kinds = ("seen", "listed", "hidden")
        assert [marked(profile, kind) for kind in kinds] == [{4973}, {2571}, {8507}]
        assert stars(open_profile(journal, profile="kids")) == {130520: 5}
        assert profile.undo().description == "hid Suspiria (1977)"


def rated_journal():
    with Journal(find_paths()) as journal:
        rate(open_profile(journal), 6, 4)
    return journal.paths


def execute(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA ignore_check_constraints = ON")
        db.execute(statement)


@pytest.mark.parametrize(
    "harm",
    [
        lambda raw: b"",
        lambda raw: raw[:1],
        lambda raw: raw[: len(raw) // 2],
        lambda raw: b"not a database" * 100,
        lambda raw: raw[:4096] + b"\xff" * (len(raw) - 4096),
        lambda raw: raw[:-4096] + bytes(4096),
        lambda raw: raw[:60] + bytes(12) + raw[72:],
    ],
    ids=["emptied", "one byte", "halved", "text", "pages", "last page", "another program's"],
)
def test_a_damaged_journal_is_left_alone_and_its_backup_restores(home, harm):
    paths = rated_journal()
    damaged = harm(paths.journal.read_bytes())
    paths.journal.write_bytes(damaged)
    with pytest.raises(MftuiError, match=r"damaged.*mftui restore"):
        Journal(paths)
    assert paths.journal.read_bytes() == damaged
    assert restoring.restore(paths, restoring.choose_backup(paths)).read_bytes() == damaged
    with Journal(paths) as journal:
        assert stars(open_profile(journal)) == {6: 4}


def test_a_garbled_event_is_damage_too(home):
    paths = rated_journal()
    execute(paths.journal, "UPDATE events SET day = 'never'")
    with pytest.raises(MftuiError, match="damaged"):
        Journal(paths)
    restoring.restore(paths, restoring.choose_backup(paths))
    with Journal(paths) as journal:
        assert stars(open_profile(journal)) == {6: 4}


def test_a_newer_journal_is_not_written_even_by_an_app_that_is_open(journal, profile):
    execute(journal.paths.journal, f"PRAGMA user_version = {FORMAT + 1}")
    newer = journal.paths.journal.read_bytes()
    for act in (lambda: rate(profile, 6, 4), lambda: Journal(journal.paths)):
        with pytest.raises(MftuiError, match=r"newer version.*upgrade"):
            act()
    assert journal.paths.journal.read_bytes() == newer


def format_of(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


def old_journal(home):
    home.mkdir()
    shutil.copy(FORMATS / "1.sqlite", find_paths().journal)
    return find_paths()


def test_an_old_journal_is_backed_up_and_migrated_and_old_backups_restore(home):
    paths = old_journal(home)
    for value in (1, 2):
        with Journal(paths) as journal:
            rate(open_profile(journal), 6, value)
    (before,) = paths.backups.glob("*-before-upgrade.sqlite")
    assert (format_of(before), format_of(paths.journal)) == (1, FORMAT)
    assert (count_ratings(before), backups.list_backups(paths)[-1]) == (
        {"default": 5, "kids": 1},
        before,
    )
    restoring.restore(paths, restoring.choose_backup(paths, before))
    with Journal(paths) as journal:
        assert stars(open_profile(journal))[6] == 4


@pytest.mark.parametrize("fault", ["migration", "backup"])
def test_an_upgrade_that_fails_changes_nothing(home, monkeypatch, fault):
    paths = old_journal(home)
    old = paths.journal.read_bytes()
    if fault == "backup":
        paths.backups.touch()
    else:
        monkeypatch.setattr(migration, "_move_data_sets", lambda db: db.execute("DROP TABLE none"))
    with pytest.raises(MftuiError):
        Journal(paths)
    assert paths.journal.read_bytes() == old


def test_an_open_app_follows_a_profile_that_is_deleted_and_restored(journal):
    guest = open_profile(journal, profile="guest")
    for movie_id in (6, 47, 2571):
        rate(guest, movie_id, 4)
    with Journal(journal.paths) as other:
        other.delete_profile("guest")
    restoring.undelete(journal.paths, *restoring.last_deleted(journal.paths))
    guest.undo()
    guest.undo()
    rate(guest, 4973, 2)
    with Journal(journal.paths) as again:
        assert stars(guest) == stars(open_profile(again, profile="guest")) == {6: 4, 4973: 2}


def test_no_row_can_be_written_that_refers_to_nothing(journal, profile):
    rate(profile, 6, 4)
    with pytest.raises(MftuiError, match="not saved"), journal.writing() as db:
        profile.rows.append(db, "undid: nothing", undoes=99)
    Journal(journal.paths).close()


def test_a_full_database_says_not_saved_and_recovers(journal, profile, bring):
    rate(profile, 6, 4)
    with journal.reading() as db:
        db.execute("PRAGMA max_page_count = 1")
    table = "title,year,rating\n" + "".join(f"Unknown {n},2020,3\n" for n in range(300))
    with pytest.raises(MftuiError, match="not saved: the disk is full"):
        bring(table)
    assert stars(profile) == stars(open_profile(journal)) == {6: 4}
    with journal.reading() as db:
        db.execute("PRAGMA max_page_count = 100000")
    assert bring(table).unmatched == 300


@pytest.mark.skipif(os.name != "posix", reason="an open file cannot be moved")
def test_an_open_app_does_not_write_to_a_journal_that_was_set_aside(home):
    paths = rated_journal()
    with Journal(paths) as journal:
        profile = open_profile(journal)
        restoring.restore(paths, restoring.choose_backup(paths))
        with pytest.raises(MftuiError, match=r"not saved.*start mftui again"):
            rate(profile, 47, 3)


@pytest.mark.skipif(os.name != "posix", reason="permission bits")
def test_only_the_owner_can_read_the_journal_its_side_file_and_its_backups(home):
    umask = os.umask(0)
    try:
        paths = rated_journal()
        paths.journal.chmod(0o644)  # As after copying it from elsewhere.
        with Journal(paths) as journal, journal.writing():
            journal.create_profile("guest")
            modes = {path.name: path.stat().st_mode & 0o077 for path in [home, *home.rglob("*")]}
    finally:
        os.umask(umask)
    assert "journal.sqlite-journal" in modes
    assert any(name.startswith("journal-2") for name in modes)
    assert set(modes.values()) == {0}


def test_a_long_sitting_is_backed_up_as_it_goes(journal, profile, monkeypatch):
    monkeypatch.setattr(journal_module, "BACKUP_INTERVAL", -1)
    rate(profile, 6, 4)
    journal._backing_up.join()
    assert b"Heat" in restoring.choose_backup(journal.paths).read_bytes()


def test_backups_are_rotated_but_old_days_and_deletions_stay(home):
    paths = rated_journal()
    (first,) = backups.list_backups(paths)
    for day in range(1, 21):
        shutil.copy(first, paths.backups / f"journal-2001-01-{day:02}T120000.000000Z.sqlite")
    with Journal(paths) as journal:
        journal.delete_profile("default")
    for n in range(1, 9):
        with Journal(paths) as journal:
            rate(open_profile(journal), 47, n / 2)
    names = [backup.name for backup in backups.list_backups(paths)]
    assert len(names) <= backups.KEEP_LATEST + backups.KEEP_DAYS + 1
    assert sum("2001-01-" in name for name in names) == backups.KEEP_DAYS - 1
    assert sum("before-delete" in name for name in names) == 1


def test_restoring_passes_over_a_damaged_backup(home):
    paths = rated_journal()
    (sound,) = backups.list_backups(paths)
    (paths.backups / "journal-2999-01-01T000000.000000Z.sqlite").write_text("cut")
    assert restoring.choose_backup(paths) == sound


def test_commits_reach_the_platter(journal):
    with journal.reading() as db:
        pragmas = [db.execute(f"PRAGMA {p}").fetchone()[0] for p in ("fullfsync", "synchronous")]
    assert pragmas == [1, 3]


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (r"\\host\share\my films\j.sqlite", "file:////host/share/my%20films/j.sqlite"),
        (r"C:\a#b\j.sqlite", "file:///C:/a%23b/j.sqlite"),
    ],
)
def test_a_windows_share_is_given_to_sqlite_without_a_host(path, uri):
    assert database.file_uri(PureWindowsPath(path)) == uri


def test_a_journal_that_a_killed_process_left_is_backed_up_at_the_next_launch(home):
    paths = rated_journal()
    shutil.rmtree(paths.backups)
    Journal(paths).close()
    assert b"Heat" in restoring.choose_backup(paths).read_bytes()
