"""Converting whole columns of ids and text."""

from collections.abc import Callable

import polars as pl

from mftui.text import plain


def is_plain_type(dtype: pl.DataType) -> bool:
    return dtype.is_numeric() or dtype in (pl.String, pl.Categorical, pl.Enum, pl.Null)


def map_distinct(
    cells: pl.Series, read: Callable[[str], object], dtype: type[pl.DataType]
) -> pl.Series:
    """Apply `read` to a column, calling it only once for each distinct cell."""
    cells = cells.cast(pl.String)
    distinct = cells.drop_nulls().unique(maintain_order=True)
    values = pl.Series(list(map(read, distinct)), dtype=dtype)
    return cells.replace_strict(distinct, values, default=None, return_dtype=dtype)


def as_ids(cells: pl.Series) -> pl.Series:
    """Convert ids to Int64 if all are whole numbers without leading zeros, or else to text."""
    if cells.dtype.is_integer() and whole_numbers(cells).null_count() == cells.null_count():
        return cells.cast(pl.Int64)
    text = (cells.fill_nan(None) if cells.dtype.is_float() else cells).cast(pl.String)
    numbers = whole_numbers(text)
    if numbers.null_count() > text.null_count():
        return text
    is_padded = text.str.starts_with("0")
    return text if is_padded.any() and (is_padded & (numbers != 0)).any() else numbers


def whole_numbers(cells: pl.Series) -> pl.Series:
    """Parse whole numbers as Int64, including a spreadsheet's "12.0". Other cells are null."""
    if cells.dtype.is_integer():
        return cells.cast(pl.Int64, strict=False)
    text = cells.cast(pl.String)
    numbers = text.cast(pl.Int64, strict=False)
    if numbers.null_count() == text.null_count():
        return numbers
    return text.str.replace(r"[.,]0{1,2}$", "").cast(pl.Int64, strict=False)


def ids_like(cells: pl.Series, dtype: pl.DataType) -> pl.Series:
    """Convert ids to another table's type. An id that does not fit the type becomes null."""
    return whole_numbers(cells) if dtype.is_integer() else as_ids(cells).cast(pl.String)


def as_text(frame: pl.DataFrame, name: str) -> pl.Series:
    """A column as text. It is all null if the frame has no such column."""
    if name not in frame:
        return pl.repeat(None, len(frame), dtype=pl.String, eager=True)
    return frame[name].cast(pl.String)


def plain_cells(cells: pl.Series) -> pl.Series:
    """Apply `plain` to a column. Only cells with unusual characters go through Python."""
    unusual = cells.filter(cells.str.contains(r"[^ -~]|  ")).unique()
    if len(unusual):
        cells = cells.replace(unusual, pl.Series([plain(cell) for cell in unusual]))
    return cells.str.strip_chars()


def parse_numbers(cells: pl.Series) -> pl.Series:
    """Parse floats, written with a decimal point or comma. Other cells become null."""
    numbers = cells.cast(pl.Float64, strict=False)
    if cells.dtype == pl.String and numbers.null_count() > cells.null_count():
        cells = cells.str.strip_chars().str.replace_many([",", "−"], [".", "-"])
        numbers = cells.cast(pl.Float64, strict=False)
    finite = numbers.is_finite()
    return numbers if finite.all() else numbers.set(~finite.fill_null(False), None)
