"""What an import did with each row."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from mftui.data.dataset import Catalog
from mftui.journal.log import Event, Kind
from mftui.tables.roles import listing
from mftui.tables.rows import NOT_A_FILM
from mftui.tables.writing import Row
from mftui.text import count
from mftui.transfer.records import ParsedFile, Record

ALREADY_THERE = "already in the profile"
ALSO_RATED = "watched, and rated as well"
REPEATED = "another row has the same film"
OUT_OF_DATE = "you have deleted its list, or imported a newer export"
ROW_COLUMNS = ("where", "title", "year", "stars", "marks", "date", "result", "movie_id", "reason")

# These reasons are harmless and can cover most of a file, so their rows are only counted.
_ONLY_COUNTED = (
    *(ALREADY_THERE, ALSO_RATED, REPEATED, OUT_OF_DATE, NOT_A_FILM),
    *("played for under", "part of a later row's viewing", "its status is 'follow'"),
)
_NOUNS: dict[Kind, str] = {
    "rated": "rating",
    "seen": "watched film",
    "listed": "watchlist film",
    "hidden": "hidden film",
    "liked": "like",
    "viewed": "viewing",
    "list": "list",
    "placed": "list place",
}


@dataclass(frozen=True)
class Outcome:
    record: Record
    events: Sequence[Event] = ()  # All the row's events, whether they were imported or not.
    row: int | None = None
    others: tuple[int, ...] = ()
    taken: tuple[Kind, ...] = ()
    had: float | None = None  # The stars that the profile had before.
    skipped: str = ""

    @property
    def result(self) -> str:
        return "skipped" if self.skipped else "unmatched" if self.row is None else "matched"

    @property
    def stars(self) -> float | None:
        return next((e.value for e in reversed(self.events) if e.kind == "rated"), None)

    def __str__(self) -> str:
        name = self.record.name
        return f"{self.record.where}: {name.shown}" if name else self.record.where


@dataclass(frozen=True)
class ImportReport:
    catalog: Catalog
    files: Sequence[ParsedFile]
    ignored: Sequence[str]  # Files that were not read.
    outcomes: Sequence[Outcome]  # One per row.
    taken: Counter[Kind]  # The number of new or changed entries of each kind.
    gone: Sequence[str]  # A line on each mark or list entry removed because its source dropped it.
    notes: Sequence[str]
    dry_run: bool
    changed: bool

    @property
    def matched(self) -> int:
        return len(self._with("matched"))

    @property
    def unmatched(self) -> int:
        return len(self._with("unmatched"))

    @property
    def skipped(self) -> int:
        return len(self._with("skipped"))

    def counts(self) -> str:
        """Summarise what was (or would be) imported, and count the rows by outcome."""
        new = [count(self.taken[kind], noun) for kind, noun in _NOUNS.items() if self.taken[kind]]
        taken = f"{'Would take' if self.dry_run else 'Took'} {', '.join(new) or 'nothing new'}"
        if self.gone:
            verb = "take" if self.dry_run else "took"
            taken += f", and {verb} off {len(self.gone):,} that the source no longer has"
        repeats = sum(row.skipped in (ALSO_RATED, REPEATED) for row in self._with("skipped"))
        why = "" if repeats == self.skipped else f", {repeats:,} of them"
        return (
            f"{taken}. {count(len(self.outcomes), 'row')}: {self.matched:,} matched, "
            f"{self.unmatched:,} kept unmatched, {self.skipped:,} skipped"
            f"{f'{why} as repeats of other rows' if repeats else ''}."
        )

    def summary(self) -> str:
        if self.dry_run:
            return f"{self.counts()} Dry run: nothing was changed."
        return self.counts() if self.changed else f"{self.counts()} Nothing was changed."

    def why_unmatched(self) -> str:
        last = None if self.catalog.has_facts else self.catalog.last_year
        if last:
            return f"This catalog ends in {last}. Unmatched films count once it has them."
        return "Unmatched films count once the catalog has them."

    def details(self, most: int | None = None) -> list[str]:
        """The report's lines. With `most`, each section is cut to that many and says its total."""
        lines = []
        # List only the files that have notes, since a whole export has many.
        is_many = most and len(self.files) > 3
        files = [file for file in self.files if file.notes or file.columns or not is_many]
        files = files[: most and max(most, 3)]
        for parsed in files:
            lines += _describe(parsed, most and min(most, 2))
        if rest := [file.file for file in self.files if all(file is not f for f in files)]:
            lines.append(f"{'Also read' if lines else 'Read'}: {listing(rest, 3)}")
        if self.ignored:
            lines.append(f"Not read: {listing(self.ignored, 3 if most else 8)}")
        lines += self.notes
        for heading, items in self._sections.items():
            if items and most is not None and len(items) > most:
                lines.append(f"{heading} (the first {most} of {len(items):,}):")
            elif items:
                lines += ["", f"{heading}:"] if most is None else [f"{heading}:"]
            lines += [f"  {item}" for item in items[:most]]
        return lines

    def brief(self, height: int, width: int) -> tuple[list[str], bool]:
        """The details that fit a screen, and whether any were left out."""
        whole = self.details()
        if sum(len(line) // width + 1 for line in whole) <= height:
            return whole, False
        for most in range(8, 0, -1):
            lines = self.details(most)
            if sum(len(line) // width + 1 for line in lines) <= height:
                return lines, lines != list(filter(None, whole))
        lines = lines[:height]
        if lines and lines[-1].endswith(":"):  # Drop a heading with nothing under it.
            lines.pop()
        return [line if len(line) < width else f"{line[: width - 2]}…" for line in lines], True

    def how_read(self) -> list[str]:
        return [line for parsed in self.files for line in _describe(parsed, 2)]

    def rows(self) -> list[Row]:
        rows = []
        ids = self.catalog.movies["movie_id"]
        for outcome in self.outcomes:
            record = outcome.record
            film = record.name and record.name.shown
            values = (
                record.where,
                film and (film.title or str(film)),
                film and film.year,
                outcome.stars,
                " ".join(e.kind for e in outcome.events if e.kind != "rated") or None,
                outcome.events[0].day if outcome.events else None,
                outcome.result,
                None if outcome.row is None else ids[outcome.row],
                outcome.skipped or None,
            )
            rows.append(dict(zip(ROW_COLUMNS, values, strict=True)))
        return rows

    def _with(self, result: str) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.result == result]

    @cached_property
    def _sections(self) -> dict[str, list[str]]:
        by_reason = defaultdict(list)
        for outcome in self._with("skipped"):
            by_reason[outcome.skipped].append(outcome)
        counted, named = [], []
        for reason, outcomes in by_reason.items():
            if reason.startswith(_ONLY_COUNTED) and len(outcomes) > 1:
                counted.append(f"{count(len(outcomes), 'row')}: {reason}")
            else:
                named += [f"{outcome}: {reason}" for outcome in outcomes]
        return {
            "No longer in the source, so taken off": list(self.gone),
            "Kept unmatched": [str(outcome) for outcome in self._with("unmatched")],
            "Matched to one of several films, which can be changed": [
                f"{o} is {self._naming(o.row)}, not {' or '.join(map(self._naming, o.others))}"
                for o in self._with("matched")
                if o.others and o.row is not None
            ],
            "Ratings that change": [
                f"{o} from {o.had:g} to {o.stars:g}"
                for o in self.outcomes
                if "rated" in o.taken and o.had not in (None, o.stars)
            ],
            "Skipped": [*counted, *named],
        }

    def _naming(self, row: int) -> str:
        film = self.catalog.film(row)
        key = film.imdb_id or f"id:{self.catalog.movies['movie_id'][row]}"
        return f"{film} {key}"


def _describe(parsed: ParsedFile, most_notes: int | None) -> list[str]:
    notes = parsed.notes
    if most_notes is not None and len(notes) > most_notes + 1:
        notes = [*notes[:most_notes], f"… and {len(notes) - most_notes:,} more"]
    return [f"{parsed.file}: {parsed.how}", *(f"  {line}" for line in (*parsed.columns, *notes))]
