"""Atomic writing of files, and the cache of values that can be rebuilt.

Values are stored in a zip, because a zip keeps a checksum of each member. They are dataclasses of
arrays, frames and JSON values. Nothing is pickled.
"""

import hashlib
import io
import json
import logging
import os
import re
import shutil
import tempfile
import time
import zipfile
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from mftui.errors import MftuiError

T = TypeVar("T")
_log = logging.getLogger(__name__)

CACHE_BYTES = 3 * 10**9
ALWAYS_KEPT = 6  # Pruning always spares this many of the most recently used files.
ABANDONED_SECONDS = 3600
RESUMABLE_SECONDS = 7 * 86400  # how long an interrupted download is kept
# At launch, `read_ahead` starts reading one cached file of each of these kinds.
_READ_AHEAD = ("*.catalog", "*.placement", "*.model")
# The pending result of reading each zip member ahead, keyed by the member's name and checksum.
_read_ahead: dict[tuple[str, int], Future[Any]] = {}


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path, which replaces `path` if the block raises no error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=path.parent) as folder:
        scratch = Path(folder) / path.name
        yield scratch
        scratch.replace(path)


def save(path: Path, **values: object) -> None:
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, value in values.items():
            _write(archive, name, value)


def _write(archive: zipfile.ZipFile, name: str, value: object) -> None:
    # Imported here, since this module is loaded before the first frame is drawn.
    import numpy as np
    import polars as pl

    if is_dataclass(value):
        for field in fields(value):
            _write(archive, f"{name}/{field.name}", getattr(value, field.name))
    elif isinstance(value, np.ndarray | np.generic):
        with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
            np.lib.format.write_array(member, np.asarray(value), allow_pickle=False)
    elif isinstance(value, pl.DataFrame | pl.Series):
        # A compressed frame is quicker to read, since polars copies an uncompressed one anyway.
        content = pl.DataFrame(value).write_ipc(None, compression="zstd")
        archive.writestr(f"{name}.arrow", content.getvalue())
    else:
        archive.writestr(f"{name}.json", json.dumps(value))


class Stored:
    """A saved file. It stays open, so its parts can be read later even if the cache is cleared."""

    def __init__(self, path: Path, in_cache: bool = True, remedy: str = "") -> None:
        self._path, self._remedy = path, remedy
        with self._reading():
            self._archive = zipfile.ZipFile(path)
        if in_cache:  # Touch the file, since `prune` deletes the least recently used.
            with suppress(OSError):
                os.utime(path)

    def get(self, name: str, kind: type[T]) -> T:
        with self._reading():
            value: T = self._read(name, kind)
        return value

    def verify(self) -> None:
        """Check every member of the zip against its checksum."""
        with self._reading():
            if damaged := self._archive.testzip():
                raise zipfile.BadZipFile(damaged)

    def _read(self, name: str, kind: Any) -> Any:
        import polars as pl

        archive, members = self._archive, self._archive.NameToInfo
        if member := members.get(f"{name}.npy") or members.get(f"{name}.arrow"):
            ahead = _read_ahead.pop((member.filename, member.CRC), None)
            value = ahead.result() if ahead else _decode(member.filename, archive.read(member))
            return value.to_series() if pl.Series in (kind, *get_args(kind)) else value
        if f"{name}.json" in members:
            value = json.loads(archive.read(f"{name}.json"))
            return tuple(value) if get_origin(kind) is tuple else value
        made: Any = next(filter(is_dataclass, (kind, *get_args(kind))))
        hints = get_type_hints(made)
        return made(*(self._read(f"{name}/{f.name}", hints[f.name]) for f in fields(made)))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # damage can surface as nearly any error of zipfile's
            raise MftuiError(f"{self._path} is damaged or cannot be read{self._remedy}") from error


def _decode(name: str, content: bytes) -> Any:
    """Decode a member. An array is a read-only view of `content`, as copying would hold the GIL."""
    if name.endswith(".arrow"):
        import polars as pl

        return pl.read_ipc(content)
    import numpy as np

    np.lib.format.read_magic(file := io.BytesIO(content))
    shape, is_fortran, dtype = np.lib.format.read_array_header_1_0(file)
    array = np.frombuffer(content, dtype, offset=file.tell())
    return array.reshape(shape, order="F" if is_fortran else "C") if shape else array.item()


def read_ahead(folder: Path) -> None:
    """Start reading the last launch's large files in a thread, while modules import."""
    pool, contents = ThreadPoolExecutor(1), {}
    for pattern in _READ_AHEAD:
        with suppress(OSError, ValueError, zipfile.BadZipFile):  # `fetch` will report damage.
            # Prefer a file built with the facts (it has "+" in its name), then the last used.
            last = max(folder.glob(pattern), key=lambda p: ("+" in p.name, p.stat().st_mtime))
            archive = zipfile.ZipFile(last)
            for member in archive.infolist():
                # Skip the JSON members, and a model's user data, which a launch does not need.
                if not re.match(r"users/|.*\.json", member.filename):
                    contents[member.filename, member.CRC] = pool.submit(archive.read, member)
    # Decoding comes after all the reading, since it must wait for NumPy and polars.
    for key, read in contents.items():
        _read_ahead[key] = pool.submit(lambda k, r: _decode(k[0], r.result()), key, read)
    pool.shutdown(wait=False)


def drop_read_ahead() -> None:
    """Free whatever was read ahead and not used."""
    _read_ahead.clear()


def cache_key(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def fetch(path: Path, name: str, kind: type[T]) -> T | None:
    """Return a value from the cache, or None if it is missing or damaged."""
    try:
        return Stored(path).get(name, kind) if path.exists() else None
    except MftuiError as error:
        _log.warning("%s (%r)", error, error.__cause__)
        return None


def keep(path: Path, **values: object) -> None:
    """Save values to the cache. A failure is only logged, since they can be rebuilt."""
    try:
        save(path, **values)
        prune(path.parent)
    except OSError as error:
        _log.warning("%s was not cached: %s", path.name, error)


def prune(folder: Path, limit: int = CACHE_BYTES) -> None:
    """Delete abandoned files, and the least recently used ones past the size limit."""
    sweep(folder)
    sweep(folder / "downloads", "*", RESUMABLE_SECONDS)
    found = [(path.stat(), path) for path in folder.iterdir() if path.is_file()]
    total = 0
    for age, (stat, path) in enumerate(sorted(found, key=lambda each: -each[0].st_mtime)):
        total += stat.st_size
        if total > limit and age >= ALWAYS_KEPT:
            path.unlink()


def sweep(folder: Path, pattern: str = ".partial-*", seconds: float = ABANDONED_SECONDS) -> None:
    """Delete the files matching `pattern` that nothing has touched for `seconds`."""
    for path in folder.glob(pattern):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime >= seconds and path.suffix != ".lock":
                (shutil.rmtree if path.is_dir() else os.unlink)(path)
