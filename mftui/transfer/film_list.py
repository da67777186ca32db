"""Finding the films that a file names, such as a festival's programme. Nothing is saved."""

from dataclasses import dataclass
from pathlib import Path

from mftui.errors import MftuiError
from mftui.film import Film
from mftui.journal.log import Name
from mftui.journal.profile import Profile
from mftui.tables.answers import Answers
from mftui.tables.archive import typed_path
from mftui.tables.rows import NOT_A_FILM
from mftui.tables.workbook import read_sheets
from mftui.transfer.files import choose_members, read_table
from mftui.transfer.importing import read
from mftui.transfer.reading import RowReader
from mftui.transfer.records import Record


@dataclass(frozen=True)
class FoundFilms:
    rows: list[int]  # The catalog's rows, in the file's order, each once.
    missing: list[Film]


def _is_film(record: Record) -> bool:
    """Whether the row names a film, even if it was skipped for another reason."""
    is_doubted = record.doubt and not (record.name and record.name.film.year)
    return not (record.skip == NOT_A_FILM or record.is_television or is_doubted)


def find_films(profile: Profile, path: Path) -> FoundFilms:
    names, n_rows = list[Name](), 0
    (members,) = choose_members([typed_path(path)])[0].values()
    for member in members:
        for sheet in read_sheets(member) if member.is_workbook else [None]:
            table = read_table(member.with_answers(sheet, "cp1252"), n_rows)
            n_rows += len(table.frame)
            if len(table.frame):
                reading = read(profile, table, Answers(never_ask=True))
                records = RowReader(reading, profile.catalog, profile.matcher).read().records
                names += [r.name for r in records if r.name and _is_film(r)]
    if not (names := list(dict.fromkeys(names))):
        raise MftuiError(f"{path.name} names no films")
    rows = [match.row for match in profile.matches(names)]
    # Match a title without a year to the best-known film so called. A guess is safe: nothing is
    # saved.
    bare = {
        at: name.film.title for at, name in enumerate(names) if name == Name(Film(name.film.title))
    }
    for at, row in zip(bare, profile.matcher.best_known(list(bare.values())), strict=True):
        rows[at] = rows[at] if row is None else row
    shown = (
        name.shown if name.film.year else profile.matcher.parse(str(name.shown))
        for name, row in zip(names, rows, strict=True)
        if row is None
    )
    return FoundFilms(
        list(dict.fromkeys(row for row in rows if row is not None)), list(dict.fromkeys(shown))
    )
