"""IMDb's data files, read in blocks and cut down to what a catalog needs."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date
from gzip import BadGzipFile
from io import BufferedIOBase
from pathlib import Path

import polars as pl

from mftui.data.catalog import MOST_CREDITED, ROLE
from mftui.errors import MftuiError
from mftui.progress import Progress
from mftui.search.titles import LONGEST_TITLE
from mftui.tables.archive import reading
from mftui.tables.columns import plain_cells
from mftui.text import quoted

try:  # isal inflates three times as fast, but has no wheel for Windows on ARM.
    from isal.igzip import GzipFile
    from isal.isal_zlib import error as InflateError
except ImportError:
    from gzip import GzipFile  # type: ignore[assignment]
    from zlib import error as InflateError  # type: ignore[assignment]

BLOCK = 8 << 20  # bytes of text
FEWEST_VOTES = 100  # A film with fewer votes is left out, unless it is recent and has a rating.
FEWEST_VOTES_OTHERWISE = 500  # A short, special or mini-series with fewer votes is left out.
RECENT_YEARS = 2

TYPES = {
    "movie": "feature",
    "tvMovie": "tv-movie",
    "video": "video",
    "short": "short",
    "tvShort": "short",
    "tvSpecial": "special",
    "tvMiniSeries": "mini-series",
}
_FILMS = ["feature", "tv-movie", "video"]
_NUMBERS: dict[str, pl.DataType] = {
    "averageRating": pl.Float64(),
    **dict.fromkeys(("numVotes", "startYear", "runtimeMinutes", "ordering"), pl.Int32()),
}
Frames = Mapping[str, pl.DataFrame]  # what was kept of each file, by the file's name


@dataclass(frozen=True)
class ImdbFile:
    name: str
    megabytes: int  # the size of the download
    columns: tuple[str, ...]  # the columns to read; the first is the id of a title or a person
    wanted: Callable[[Frames, int], pl.Series | None]  # the ids to keep, given earlier files
    select: Callable[[pl.LazyFrame], pl.LazyFrame]
    also: Callable[[], pl.Expr] = lambda: pl.lit(False)  # selects rows to keep even if not `wanted`


def number(text: str | pl.Expr) -> pl.Expr:
    """Parse the number of an IMDb id: 133093 for "tt0133093"."""
    cells = pl.col(text) if isinstance(text, str) else text
    return cells.str.slice(2).cast(pl.Int32, strict=False)


def _ratings(rows: pl.LazyFrame) -> pl.LazyFrame:
    rows = rows.select("id", imdb_rating="averageRating", votes="numVotes")
    return rows.filter(pl.col("imdb_rating").is_between(1, 10), pl.col("votes") > 0)


def _basics(rows: pl.LazyFrame) -> pl.LazyFrame:
    title, original = pl.col("primaryTitle"), pl.col("originalTitle")
    return rows.filter(pl.col("titleType").is_in(list(TYPES)), title.is_not_null()).select(
        "id",
        "genres",
        type=pl.col("titleType").replace(TYPES),
        title=title.str.head(LONGEST_TITLE),
        original=pl.when(original != title).then(original.str.head(LONGEST_TITLE)),
        adult=pl.col("isAdult").eq_missing("1"),
        year="startYear",
        runtime="runtimeMinutes",
    )


def _is_new_film() -> pl.Expr:
    types = [name for name, kind in TYPES.items() if kind in _FILMS]
    is_recent = pl.col("startYear").cast(pl.Int32, strict=False) >= date.today().year - RECENT_YEARS
    return is_recent & pl.col("titleType").is_in(types)


def _crew(rows: pl.LazyFrame) -> pl.LazyFrame:
    return rows.select(
        "id", pl.col("directors", "writers").str.split(",").list.eval(number(pl.element()))
    )


def _principals(rows: pl.LazyFrame) -> pl.LazyFrame:
    acting = rows.filter(pl.col("category").is_in(["actor", "actress", "self"]))
    return acting.select("id", person=number("nconst"), place="ordering")


def _names(rows: pl.LazyFrame) -> pl.LazyFrame:
    return rows.select("id", name=pl.col("primaryName").str.head(LONGEST_TITLE)).drop_nulls()


def kept_titles(frames: Frames, year: int) -> pl.DataFrame:
    """Return the titles with enough votes for the catalog, with their ratings, sorted by id."""
    votes, is_film = pl.col("votes"), pl.col("type").is_in(_FILMS)
    is_recent = pl.col("year") >= year - RECENT_YEARS
    titles = frames[BASICS.name].join(frames[RATINGS.name], "id")
    is_kept = (votes >= FEWEST_VOTES_OTHERWISE) | is_film & ((votes >= FEWEST_VOTES) | is_recent)
    return titles.filter(is_kept).unique("id").sort("id")


def credits(frames: Frames) -> pl.DataFrame:
    """Return each title's top-billed people, in the columns id, person, role and order."""
    parts = [
        pl.DataFrame(schema={"id": pl.Int32, "person": pl.Int32, "role": ROLE, "order": pl.Int8})
    ]
    if (crew := frames.get(CREW.name)) is not None:
        for role in ("director", "writer"):
            listed = crew.select("id", person=f"{role}s").explode("person", empty_as_null=False)
            parts.append(_leading(listed, role))
    if (cast := frames.get(PRINCIPALS.name)) is not None:
        parts.append(_leading(cast.sort(_pair("id", "place")).drop("place"), "cast"))
    return pl.concat(parts)


def _leading(listed: pl.DataFrame, role: str) -> pl.DataFrame:
    """Keep each title's first few people, in order. An actor with two parts counts once."""
    rows = listed.drop_nulls().filter(_pair("id", "person").is_first_distinct())
    place, is_first = pl.int_range(pl.len()), pl.col("id").ne_missing(pl.col("id").shift())
    rows = rows.with_columns(role=pl.lit(role, ROLE), order=place - (place * is_first).cum_max())
    return rows.filter(pl.col("order") < MOST_CREDITED).cast({"order": pl.Int8})


def _pair(first: str, second: str) -> pl.Expr:
    """Pack two columns into one number, which takes far less memory to sort or to hash."""
    return pl.col(first).cast(pl.Int64) * 2**32 + pl.col(second)


def _kept_ids(frames: Frames, year: int) -> pl.Series:
    return kept_titles(frames, year)["id"]


RATINGS = ImdbFile(
    "title.ratings", 9, ("tconst", "averageRating", "numVotes"), lambda *_: None, _ratings
)
BASICS = ImdbFile(
    "title.basics",
    229,
    (
        *("tconst", "titleType", "primaryTitle", "originalTitle"),
        *("isAdult", "startYear", "runtimeMinutes", "genres"),
    ),
    lambda frames, _: frames[RATINGS.name].filter(pl.col("votes") >= FEWEST_VOTES)["id"],
    _basics,
    also=_is_new_film,
)
CREW = ImdbFile("title.crew", 84, ("tconst", "directors", "writers"), _kept_ids, _crew)
PRINCIPALS = ImdbFile(
    "title.principals", 789, ("tconst", "ordering", "nconst", "category"), _kept_ids, _principals
)
NAMES = ImdbFile(
    "name.basics",
    312,
    ("nconst", "primaryName"),
    lambda frames, _: credits(frames)["person"].unique(),
    _names,
)
# The files are read in this order, since earlier files decide which rows of later ones are kept.
FILES = (RATINGS, BASICS, CREW, PRINCIPALS, NAMES)


def read_file(
    file: ImdbFile, path: Path, wanted: pl.Series | None, progress: Progress
) -> pl.DataFrame:
    progress = progress.stage(0, 1, f"Reading {file.name}")
    with reading(path), path.open("rb") as raw:
        try:
            size = max(path.stat().st_size, 1)
            is_packed = raw.peek(2).startswith(b"\x1f\x8b")
            text = GzipFile(fileobj=raw) if is_packed else raw  # type: ignore[no-untyped-call]
            header = text.readline(1000).decode("utf-8-sig", "ignore").rstrip("\r\n").split("\t")
            _check_header(file, path, header)
            parts = []
            for block in _blocks(text, path, header):
                parts.append(_read_block(file, block, wanted))
                progress.report(raw.tell() / size)
        except (EOFError, BadGzipFile, InflateError) as error:  # type: ignore[misc]
            raise MftuiError(f"{path.name} is cut short or damaged") from error
        except pl.exceptions.PolarsError as error:
            raise MftuiError(f"{path.name} is damaged: it is not rows of UTF-8 text") from error
    if not parts:
        raise MftuiError(f"{path.name} holds nothing but its header")
    rows = pl.concat(parts, rechunk=True)
    return rows.with_columns(plain_cells(cells) for cells in rows if cells.dtype == pl.String)


def _check_header(file: ImdbFile, path: Path, header: list[str]) -> None:
    if header[0].lstrip().startswith("<"):
        raise MftuiError(f"{path.name} is a web page, not one of IMDb's files")
    for column in file.columns:
        if column not in header:
            raise MftuiError(f"{path.name} lacks the column {column}")


def _blocks(text: BufferedIOBase, path: Path, header: list[str]) -> Iterator[bytes]:
    """Yield blocks of whole lines, each with the header. The next is inflated in another thread."""

    def read() -> bytes:
        block = text.read(BLOCK)
        rest = text.readline(BLOCK)
        if len(rest) == BLOCK:
            raise MftuiError(f"{path.name} is damaged: it has a line of over {BLOCK >> 20} MB")
        return block and b"".join(("\t".join(header).encode(), b"\n", block, rest))

    with ThreadPoolExecutor(1) as pool:
        ahead = pool.submit(read)
        while block := ahead.result():
            ahead = pool.submit(read)
            yield block


def _read_block(file: ImdbFile, block: bytes, wanted: pl.Series | None) -> pl.DataFrame:
    rows = pl.scan_csv(
        block,
        infer_schema=False,
        separator="\t",
        quote_char=None,  # a title can start with a quote and never close it
        null_values="\\N",
        truncate_ragged_lines=True,
    )
    frame = rows.select(*file.columns[1:], id=number(file.columns[0])).drop_nulls("id").collect()
    if wanted is not None and len(frame):
        # Narrow the wanted ids to this block's range first, so that `is_in` hashes few of them.
        near = wanted.filter(wanted.is_between(frame["id"].min(), frame["id"].max()))
        frame = frame.filter(pl.col("id").is_in(near.implode()) | file.also())
    frame = frame.with_columns(_numbers(file, cells) for cells in frame if cells.name in _NUMBERS)
    # Copy the strings through IPC. Otherwise they would keep the whole block in memory.
    return pl.read_ipc(file.select(frame.lazy()).collect().write_ipc(None).getvalue())


def _numbers(file: ImdbFile, cells: pl.Series) -> pl.Series:
    """Parse a column. Many unreadable cells are a sign that another program rewrote the file."""
    numbers = cells.cast(_NUMBERS[cells.name], strict=False)
    unread = cells.filter(numbers.is_null()).drop_nulls()
    if len(unread) > max(cells.count() // 20, 2):
        example = quoted(unread[0])
        raise MftuiError(f"{file.name} is not as IMDb wrote it: {cells.name} holds {example}")
    return numbers


def find_files(folder: Path) -> dict[ImdbFile, Path]:
    """Find IMDb's files in a folder.

    Ratings and basics are required. Crew and names are required if any file about people is there.
    """
    try:
        paths = {path.name.lower(): path for path in folder.iterdir()}
    except OSError as error:
        raise MftuiError(f"{folder} cannot be read as a folder: {error.strerror}") from error
    found = {}
    for file in FILES:
        spellings = [paths.get(file.name + suffix) for suffix in (".tsv", ".tsv.gz")]
        if present := [path for path in spellings if path and path.is_file()]:
            found[file] = max(present, key=lambda path: path.stat().st_mtime)
    has_people = found.keys() & {CREW, PRINCIPALS, NAMES}
    for file in (RATINGS, BASICS, *((CREW, NAMES) if has_people else ())):
        if file not in found:
            raise MftuiError(f"{folder} has no {file.name}.tsv.gz or {file.name}.tsv")
    return found
