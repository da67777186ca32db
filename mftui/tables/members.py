"""Reading a file as a table, whether it is text, a workbook or Parquet."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from mftui.errors import MftuiError
from mftui.tables.archive import Member
from mftui.tables.delimited import FindHeader, Header, Table, column_names, read_blocks
from mftui.tables.documents import read_document
from mftui.tables.headers import named_header
from mftui.tables.roles import ColumnChoice, Role, TableColumn, listing
from mftui.tables.workbook import choose_sheet, with_tabs
from mftui.text import quoted

LARGEST_FILE = 4_000  # MB, unzipped. MovieLens 32M's ratings take 877 MB.


def read_member(member: Member, find_header: FindHeader) -> Iterator[Table]:
    """Read the table in blocks. The cells are text, except for Parquet's numbers and dates."""
    if member.is_workbook:
        name, sheet = choose_sheet(member, member.sheet)
        for block in read_blocks(io.BytesIO(with_tabs(sheet)), member.name, find_header):
            yield replace(block, unit="row", caption=f"{name} {block.caption}")
    elif member.name.lower().endswith((".parquet", ".pq")):
        try:
            frame = pl.read_parquet(member.read(LARGEST_FILE))
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            raise MftuiError(f"{member.name} is not a whole Parquet file") from error
        yield frame_table(member.name, frame)
    else:
        with member.open(LARGEST_FILE) as file:
            yield from read_document(file, member.name, find_header, member.encoding)


def frame_table(name: str, frame: pl.DataFrame) -> Table:
    given = list(map(pl.Series.alias, frame, column_names(frame.columns)))
    cells = pl.DataFrame([_as_cells(column).alias(column.name) for column in given])
    blanked = tuple(column.name for column in given if column.count() > cells[column.name].count())
    lines = pl.int_range(1, len(frame) + 1, eager=True)
    return Table(name, cells, lines, unit="row", unreadable=blanked)


def _as_cells(column: pl.Series) -> pl.Series:
    """Keep numbers and dates, and convert the rest to text. A nested value becomes a blank."""
    if column.dtype.is_numeric() or column.dtype in (pl.Date, pl.Datetime):
        return column
    if column.dtype == pl.List(pl.String):
        return column.list.join("|")
    if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary, pl.Duration):
        return pl.repeat(None, len(column), dtype=pl.String, eager=True)
    return column.cast(pl.String)


def from_pandas(frame: Any) -> pl.DataFrame:
    """Convert a DataFrame, keeping a named index. `pl.from_pandas` would need pyarrow."""
    if any(frame.index.names) or frame.index.dtype.kind == "O":
        frame = frame.reset_index(names=[name or "" for name in frame.index.names])
    columns = []
    for name, (_, cells) in zip(column_names(list(map(str, frame))), frame.items(), strict=True):
        values = cells.to_numpy()
        if values.dtype.kind not in "iuf":
            values = [
                None if gone else str(v) for v, gone in zip(values, cells.isna(), strict=True)
            ]
        columns.append(pl.Series(name, values, nan_to_null=True))
    return pl.DataFrame(columns)


@dataclass(frozen=True)
class Layout:
    """The expected columns of a data set's table other than its ratings, such as its movies."""

    needed: Sequence[Role]
    optional: Sequence[Role] = ()
    # Given a row of a table without a header, returns its columns' names. Otherwise returns None.
    name_columns: Callable[[list[str]], Sequence[str] | None] | None = None

    def read(
        self, member: Member, flaws: list[str] | None = None
    ) -> Iterator[tuple[Table, dict[str, str]]]:
        """Yield each block of rows, with a map from role to the column's name in the file.

        In a block, each column is renamed to its role, or else put in lower case.
        """
        needs = f"It needs the columns {', '.join(role.name for role in self.needed)}"

        def find_header(lines: list[str]) -> Header:
            if header := named_header(lines, self._is_header, self.name_columns):
                return header
            first = next((quoted(line) for line in lines if line.strip()), None)
            fault = (
                f"has no header with the columns needed: it starts {first}" if first else "is empty"
            )
            raise MftuiError(f"{member.name} {fault}. {needs}")

        columns: dict[str, str] = {}
        for block in read_member(member, find_header):
            if flaws is None:
                block.whole()
            else:
                flaws += [f"{where} was passed over: {problem}" for where, problem in block.flaws]
            if not columns:
                columns = ColumnChoice(block, [*self.needed, *self.optional], {}).by_name().columns
                if any(role.name not in columns for role in self.needed):
                    raise MftuiError(f"{member.name} has {listing(block.frame.columns)}. {needs}")
            roles = {name: role for role, name in columns.items()}
            kept = (c for c in block.frame if c.name in roles or c.name.lower() not in columns)
            cells = [c.alias(roles.get(c.name, c.name.lower())) for c in kept]
            yield replace(block, frame=pl.DataFrame(cells)), columns

    def blocks(self, member: Member, flaws: list[str] | None = None) -> Iterator[Table]:
        return (block for block, _ in self.read(member, flaws))

    def _is_header(self, names: list[str]) -> bool:
        return all(any(map(role.knows, map(TableColumn, names))) for role in self.needed)
