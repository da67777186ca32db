"""Excel workbooks. A sheet becomes delimited text, so that every table is then read alike."""

import io
import re
import zipfile
from html import unescape

import polars as pl

from mftui.errors import Ambiguous, MftuiError
from mftui.tables.archive import Member, reading
from mftui.tables.roles import listing
from mftui.text import plain

# The limit on a workbook's unzipped size. With its shared strings expanded, twice this is allowed.
MOST_MEGABYTES = 80
# The limit for all sheets together, each counted from A1 to its last row and column in use.
MOST_CELLS = 2_000_000
MOST_SHEETS = 100

_FILLED_CELL = r"<(?:\w+:)?c(?:\s[^>]*[^/>]|\s?)>"


def sheet_names(member: Member) -> list[str]:
    with member.open(MOST_MEGABYTES) as file, reading(member.path), zipfile.ZipFile(file) as book:
        parts = [part for part in book.infolist() if part.filename == "xl/workbook.xml"]
        xml = book.read(parts[0]) if parts and parts[0].file_size < 1_000_000 else b""
    names = re.findall(r'<sheet(?: [^<>]*)? name="([^"]+)', xml.decode(errors="replace"))
    return list(map(unescape, names))


def read_sheets(member: Member) -> dict[str, pl.DataFrame]:
    """The sheets that are not empty, by name."""
    raw = member.read(MOST_MEGABYTES)
    with reading(member.path):
        _check_size(member.name, raw)
    try:
        sheets = pl.read_excel(
            raw,
            sheet_id=0,
            has_header=False,
            infer_schema_length=0,
            drop_empty_rows=False,
            raise_if_empty=False,
            read_options={"skip_rows": 0},
        )
    except (Exception, pl.exceptions.PanicException) as error:  # fastexcel raises many types.
        raise MftuiError(f"{member.name} is not a whole Excel workbook") from error
    used = {plain(name): sheet for name, sheet in sheets.items() if sheet.width}
    if not used:
        raise MftuiError(f"{member.name} is empty")
    return used


def choose_sheet(member: Member, wanted: str | None) -> tuple[str, pl.DataFrame]:
    """Return the `wanted` sheet and its name or, if None is wanted, the only sheet with data."""
    used = read_sheets(member)
    names = [name for name in used if wanted is None or name.lower() == plain(wanted).lower()]
    if not names:
        raise MftuiError(f"{member.name} has no such sheet in use, only {listing(list(used))}")
    if len(names) > 1:
        names.sort(key=lambda name: -len(used[name]))
        question = f"{member.name} has {len(names)} sheets. Which is to be read?"
        raise Ambiguous(member.name, question, "sheet", {name: name for name in names})
    return names[0], used[names[0]]


def with_tabs(sheet: pl.DataFrame) -> bytes:
    cells = pl.all().cast(pl.String).str.replace_all(r"\s", " ").str.strip_suffix(" 00:00:00")
    return sheet.select(cells).write_csv(separator="\t", include_header=False).encode()


def _check_size(name: str, raw: bytes) -> None:
    """Refuse a workbook that would unpack to more cells, or more text, than memory holds."""
    too_large = MftuiError(
        f"{name} is too large: a workbook's limits are {MOST_MEGABYTES} MB unzipped, "
        f"{MOST_SHEETS} sheets and {MOST_CELLS:,} cells. Save the sheet as CSV"
    )
    if raw.count(b"PK\x01\x02") > 50 * MOST_SHEETS:
        raise too_large
    with zipfile.ZipFile(io.BytesIO(raw)) as book:
        parts = [part for part in book.infolist() if not part.filename.startswith("xl/media/")]
        if sum(part.file_size for part in parts) > MOST_MEGABYTES * 1_000_000:
            raise too_large
        if any(part.flag_bits & 1 for part in parts):
            raise MftuiError(f"{name} has a password: save it without one")
        contents = [book.read(part) for part in parts]
    sheets = [xml for xml in contents if re.search(rb"sheetData>", xml)]
    if len(sheets) > MOST_SHEETS or sum(xml.count(b"c>") for xml in sheets) > MOST_CELLS:
        raise too_large
    texts = pl.Series(sheets, dtype=pl.Binary).cast(pl.String, strict=False).drop_nulls()
    if sum(map(_area, texts)) > MOST_CELLS:
        raise too_large
    strings = max(contents, key=lambda xml: xml.count(b"si>"), default=b"")
    if strings.count(b"si>") > 2 * MOST_CELLS:
        raise too_large
    lengths = pl.Series(map(len, re.split(rb"</(?:\w+:)?si>", strings)))
    shared = texts.str.extract_all(r"t=.s.[^>]*>\s*<[\w:]*v>\d+").explode(empty_as_null=False)
    uses = shared.str.extract(r"(\d+)$").cast(pl.Int64, strict=False).clip(0, len(lengths) - 1)
    if lengths.gather(uses.drop_nulls()).sum() > 2 * MOST_MEGABYTES * 1_000_000:
        raise too_large


def _area(xml: str) -> int:
    """The number of cells in the rectangle that the reader fills for a sheet."""
    text = pl.Series([xml])
    cells = text.str.extract_all(_FILLED_CELL).explode(empty_as_null=False)
    if cells.is_empty():
        return 0
    rows = cells.str.extract(r"\sr=.[A-Za-z]+(\d+)").cast(pl.Float64)
    columns = cells.str.extract(r"\sr=.([A-Za-z]+)").drop_nulls().unique()
    height, width = _largest(rows), max(map(_column_number, columns), default=0)
    if rows.has_nulls():  # Cells without a reference follow one another.
        lines = text.str.split("row>").explode(empty_as_null=False)
        numbers = lines.str.extract(r"row [^>]*r=.(\d+)").cast(pl.Float64)
        height = max(height, _largest(numbers)) + len(lines)
        width += _largest(lines.str.count_matches(r"<(?:\w+:)?c[\s/>]"))
    return height * width


def _largest(numbers: pl.Series) -> int:
    return int(numbers.fill_null(0).clip(0, 1e9).to_numpy().max(initial=0))


def _column_number(name: str) -> int:
    """A is 1, and AA is 27."""
    return sum(26**at * (ord(letter) - 64) for at, letter in enumerate(name[:8].upper()[::-1]))
