"""Importing files: all are read first, and then merged into the profile in one step."""

import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from mftui.data.dataset import Catalog
from mftui.errors import Ambiguous, MftuiError
from mftui.film import Film
from mftui.journal.log import Kind
from mftui.journal.profile import Profile
from mftui.tables.answers import Answers, check_answers
from mftui.tables.archive import Member
from mftui.tables.columns import as_text
from mftui.tables.delimited import Table
from mftui.tables.documents import read_document
from mftui.tables.guess import find_header, guess
from mftui.tables.reading import Preview, Reading, Result
from mftui.tables.roles import find_given, listing
from mftui.tables.rows import by_role
from mftui.tables.services import PLAIN, holds_by_name
from mftui.tables.vocabulary import ROLES
from mftui.text import plain, quoted
from mftui.transfer.files import MOST_MEGABYTES, choose_members, read_table
from mftui.transfer.merging import check_type, import_parsed
from mftui.transfer.own_export import read_own
from mftui.transfer.reading import RowReader
from mftui.transfer.records import Origin, ParsedFile, Record
from mftui.transfer.report import ImportReport

PREVIEWED_ROWS = 16
_SHOWN_AS = {"listed": "watchlist", "viewed": "diary"}
# Maps what a file holds to the kinds of event that its export must list completely, so that a
# missing entry was removed. A file of likes also vouches for named lists ("placed"), because
# Letterboxd leaves out `lists/` once the last list is deleted.
_WHOLE: dict[str | None, tuple[Kind, ...]] = {
    "watchlist": ("listed",),
    "liked": ("liked", "placed"),
    "list": ("placed",),
}


def import_files(
    profile: Profile,
    paths: Sequence[Path],
    dry_run: bool = False,
    answers: Mapping[str, Answers] | None = None,
    **options: Any,
) -> ImportReport:
    """Import the files, or raise Ambiguous if the user must say how to read one of them.

    `options` are fields of `Answers`, and hold for every file. `answers` are keyed by file name.
    """
    chosen, ignored = choose_members(list(map(Path, paths)))
    for_all, answers = check_answers(**options), answers or {}
    files, tables = [], dict[Member, Table]()
    for member in (member for members in chosen.values() for member in members):
        said = for_all | answers.get(member.name, Answers())
        raw = b"" if member.is_workbook else member.read(MOST_MEGABYTES)
        if own := read_own(raw, member.name, said.dates):
            files.append(own)
        else:
            rows = sum(len(table.frame) for table in tables.values())
            tables[member] = read_table(member.with_answers(said.sheet, said.encoding), rows)
    # Apply `--column` only to the files that have those columns, unless no file has them.
    fitting = [member for member, table in tables.items() if _has_columns(table, for_all)]
    for path, members in chosen.items():
        readings = []
        for member in filter(tables.__contains__, members):
            said = for_all if member in fitting or not fitting else replace(for_all, columns={})
            readings.append(
                read(profile, tables[member], said | answers.get(member.name, Answers()))
            )
        readings = _with_person(readings)
        for reading in readings:
            reading.check()
        for reading, origin in zip(readings, _origins(path, members, readings), strict=True):
            parsed = RowReader(reading, profile.catalog, profile.matcher).read()
            files.append(replace(parsed, origin=origin))
    names = [plain(path.absolute().name) for path in chosen]
    description = f"imported {names[0] if len(names) == 1 else f'{len(names)} files'}"
    return import_parsed(profile, files, description, dry_run, ignored)


def read_feed(raw: bytes, catalog: Catalog, name: str = "the feed") -> ParsedFile:
    if b"<rss" not in raw[:10_000]:
        raise MftuiError(f"{name} is not a feed")
    (table,) = read_document(
        io.BytesIO(raw), name, partial(find_header, file=name, needs_people=False)
    )
    reading = guess(table, Answers(never_ask=True), needs_people=False)
    if reading.service is PLAIN:  # The feed has no diary entries.
        return ParsedFile(name, "a feed without entries", [])
    return replace(
        RowReader(reading, catalog).read(), origin=Origin("letterboxd", datetime.now(UTC))
    )


def read(profile: Profile, table: Table, said: Answers) -> Reading:
    def judge(titles: Sequence[str]) -> int:
        return sum(m.row is not None for m in profile.matcher.match(list(map(Film, titles))))

    return guess(table, said, needs_people=False, judge=judge)


def _has_columns(table: Table, said: Answers) -> bool:
    with suppress(MftuiError):
        return find_given(table, ROLES, said.columns) is not None
    return False


def _with_person(readings: list[Reading]) -> list[Reading]:
    """Choose whose rows to import. The choice is among the people of all the export's files."""
    users = [as_text(by_role(r, r.table).frame, "user").drop_nulls() for r in readings]
    written = [plain(name) for cells in users for name in cells.unique(maintain_order=True)]
    spellings = {name.lower(): name for name in reversed(written)}
    names = list(dict.fromkeys(spellings[name.lower()] for name in written))
    wanted = next((r.answers.person for r in readings if r.answers.person), "")
    person = spellings.get(plain(wanted).lower())
    settled = [replace(r, answers=r.answers.setting("person", None)) for r in readings]
    for at, reading in ((at, r) for at, r in enumerate(settled) if len(users[at])):
        file, choices = reading.table.name, {name: name for name in names}
        if wanted and not person:
            raise MftuiError(f"{file} has nobody called {quoted(wanted)}: {listing(names)}")
        question = (
            f"{file} has the ratings of {len(names):,} people; `mftui data add` takes them all, as "
            "a data set. Whose are yours?"
        )
        doubt = None if person else Ambiguous(file, question, "person", choices)
        if len(names) > 1:
            settled[at] = reading.with_option("person", person or names[0], choices, doubt)
    return settled


def _origins(path: Path, members: list[Member], readings: list[Reading]) -> Iterator[Origin]:
    """Yield each file's origin. Only a service's whole zip or folder can cause removals."""
    made, entry = None, members[0].entry if members else None
    dated = re.search(r"(20\d\d)-(\d\d)-(\d\d)(?:-(\d\d)-(\d\d))?", path.absolute().name)
    with suppress(ValueError):
        if parts := dated.groups("0") if dated else entry.date_time[:5] if entry else ():
            made = datetime.strptime(" ".join(map(str, parts)), "%Y %m %d %H %M")
    is_whole = (entry or path.is_dir()) and not any(r.table.flaws for r in readings)
    first = next((r.service for r in readings if r.service is not PLAIN), PLAIN)
    for reading in readings:
        service = reading.service if reading.table.frame.width else first  # `[]` has no header.
        holds = "watchlist" if "status" in reading.columns else reading.answers.holds
        whole = _WHOLE.get(holds or holds_by_name(reading.table.name), ())
        source = service.name.lower() if service is not PLAIN and service.is_source else ""
        yield (
            Origin(source, made, frozenset(whole)) if is_whole and service.files else Origin(source)
        )


def previewer(
    profile: Profile, path: Path, file: str, said: Answers
) -> Callable[[Answers], Preview]:
    """Read one of an import's files. Return a function that previews options on its first rows."""
    members = choose_members([path])[0][path]
    others = []  # The export's other files, which may name more people to choose from.
    for member in (each.with_answers(said.sheet, said.encoding) for each in members):
        if member.name == file:
            table = read_table(member)
        else:
            with suppress(MftuiError):
                others.append(read(profile, read_table(member), Answers()))

    def preview(said: Answers) -> Preview:
        reading = _with_person([read(profile, table, said), *others])[0]
        records = (
            RowReader(reading, profile.catalog, profile.matcher, PREVIEWED_ROWS).read().records
        )
        profile.matches([record.name for record in records if record.name])
        return Preview(reading, [_result(record, profile) for record in records])

    return preview


def _result(record: Record, profile: Profile) -> Result:
    record = check_type(profile, record)
    if record.skip or not record.name:
        return Result(str(record.name.shown) if record.name else "", remark=record.skip)
    row = profile.matches([record.name])[0].row
    stars = (event.value if event.kind == "rated" else event.stars for event in record.events)
    words = [
        _SHOWN_AS.get(e.kind, e.kind) for e in record.events if e.kind not in ("rated", "placed")
    ]
    words += ["unmatched"] * (row is None)
    film = record.name.shown if row is None else profile.catalog.film(row)
    return Result(str(film), next(filter(None, stars), None), ", ".join(words))
