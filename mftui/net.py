"""All use of the network: retries, resumable downloads, and locks."""

import json
import logging
import math
import re
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from email.utils import parsedate_to_datetime
from importlib import metadata
from pathlib import Path
from typing import TypeVar

import filelock
import requests
import urllib3

from mftui.errors import MftuiError
from mftui.paths import find_paths
from mftui.progress import Progress

T = TypeVar("T")
_log = logging.getLogger(__name__)
Version = Mapping[str, str]  # a file's ETag and Last-Modified

TIMEOUT = 20  # A request fails after this many seconds without receiving a byte.
PAUSES = (1, 2, 4)  # seconds before each new try
LONGEST_PAUSE = 300  # seconds; if a site asks for a longer pause, the download fails
LARGEST_ANSWER = 20 * 10**6  # bytes; `fetch` fails if the response is larger
_CHUNK = 1 << 16
_SPARE = 20 * 10**6  # bytes of disk space that must still be free after a download
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


class NetError(MftuiError):
    """A failed request. The message is only the cause, for the caller to put in a sentence."""


class Transient(NetError):
    """A failure worth retrying. `pause` is the wait that the site requested."""

    def __init__(self, cause: str, pause: float = 0) -> None:
        super().__init__(cause)
        self.pause = pause


@dataclass(frozen=True)
class Download:
    path: Path
    version: Version

    @property
    def written(self) -> float:
        """The file's Last-Modified, or else now, in seconds since 1970."""
        return min(_http_time(self.version.get("Last-Modified", "")) or math.inf, time.time())


def download(
    url: str,
    use: Callable[[Download], T],
    progress: Progress,
    unless: Version | None = None,
    bytes_after: int = 0,
) -> T | None:
    """Download a file, pass it to `use`, and delete it. Return None if its version is `unless`.

    An interrupted download is kept, to resume from. `use` raises MftuiError if the file is bad.
    `bytes_after` is the size of the downloads that follow, for the estimate of the time left.
    """
    part = _Part(url, progress, unless or {}, bytes_after)
    with alone(part.name):
        try:
            for is_last_try in (False, True):
                found = retrying(part.fetch, progress, lambda: part.size)
                try:
                    used = use(found) if found else None
                    break
                except MftuiError:
                    part.discard()
                    # Download again only if the file was resumed: its pieces may not match.
                    if is_last_try or not part.was_resumed:
                        raise
            part.discard()
            return used
        finally:
            if not part.size:
                part.discard()


class _Part:
    """A partial download, with a JSON file beside it that records which version it is."""

    def __init__(self, url: str, progress: Progress, unless: Version, bytes_after: int) -> None:
        self.url, self.progress, self.unless, self.bytes_after = url, progress, unless, bytes_after
        self.name = url.rpartition("/")[2]
        self.path = find_paths().downloads / self.name
        self.note = self.path.with_name(f"{self.name}.json")
        self.was_resumed = False

    @property
    def version(self) -> Version:
        with suppress(OSError, ValueError):
            return dict(json.loads(self.note.read_bytes()))
        return {}

    @property
    def size(self) -> int:
        """The number of bytes downloaded so far, or 0 if the download cannot be resumed."""
        return self.path.stat().st_size if _validator(self.version) and self.path.exists() else 0

    def discard(self) -> None:
        self.note.unlink(missing_ok=True)
        self.path.unlink(missing_ok=True)

    def fetch(self) -> Download | None:
        # Ask again for the last byte, since a server refuses a range that starts at the end.
        start = max(self.size - 1, 0)
        headers = {"Accept-Encoding": "identity"}
        headers |= {_CONDITIONS[header]: value for header, value in self.unless.items()}
        if start:
            headers |= {"Range": f"bytes={start}-", "If-Range": _validator(self.version)}
        with _request(self.url, headers, also=(304, 416)) as reply:
            if reply.status_code == 304 and self.unless:
                return None
            if "html" in reply.headers.get("Content-Type", ""):
                raise NetError("the site sent a web page in its place")
            version = {name: reply.headers[name] for name in _CONDITIONS if name in reply.headers}
            if reply.status_code == 200:
                start = 0
                self.discard()
                self.note.write_text(json.dumps(version))
            elif version != self.version or not _is_range_from(reply, start):
                self.discard()
                raise Transient("the file changed while it was being fetched")
            self.was_resumed = start > 0
            self._receive(reply, start)
        return Download(self.path, version)

    def _receive(self, reply: requests.Response, start: int) -> None:
        coming, began = reply.raw.length_remaining, time.monotonic()
        check_space(self.path.parent, coming or 0)
        with self.path.open("ab") as file:
            file.truncate(start)
            done = 0
            for chunk in reply.raw.stream(_CHUNK, decode_content=False):
                done += file.write(chunk)
                label, share = self.progress.label or f"Downloading {self.name}", 0.0
                if coming:
                    share, taken = (start + done) / (start + coming), time.monotonic() - began
                    if taken > 1:
                        label += f", {time_left(taken * (coming - done + self.bytes_after) / done)}"
                replace(self.progress, label=label).report(share)


def _validator(version: Version) -> str:
    """Return the value for If-Range: the ETag or, if that is weak, Last-Modified."""
    tag = version.get("ETag", "W/")
    return version.get("Last-Modified", "") if tag.startswith("W/") else tag


def _is_range_from(reply: requests.Response, start: int) -> bool:
    span = re.fullmatch(r"bytes (\d+)-(\d+)/(\d+)", reply.headers.get("Content-Range", ""))
    return span is not None and int(span[1]) == start and int(span[2]) + 1 == int(span[3])


def time_left(seconds: float) -> str:
    return f"{math.ceil(seconds)} s left" if seconds < 90 else f"{seconds / 60:.0f} min left"


def fetch(
    url: str, form: Mapping[str, str] | None = None, contact: str = "", timeout: float = 0
) -> bytes:
    """Get a small document, with no retry. A `form` is posted, so no text goes into the URL."""
    headers = {"Accept": "application/sparql-results+json, application/json"} if form else {}
    with _request(url, headers, form=form, contact=contact, timeout=timeout) as reply:
        content: bytes = reply.raw.read(LARGEST_ANSWER + 1, decode_content=True)
    if len(content) > LARGEST_ANSWER:
        raise NetError(f"its answer is over {LARGEST_ANSWER // 10**6} MB")
    return content


@contextmanager
def _request(
    url: str,
    headers: Mapping[str, str],
    also: tuple[int, ...] = (),
    form: Mapping[str, str] | None = None,
    contact: str = "",
    timeout: float = 0,
) -> Iterator[requests.Response]:
    """Yield a successful reply, or one whose status is in `also`. Any failure raises NetError."""
    about = "; ".join(filter(None, ("a personal movie recommender", contact)))
    headers = {"User-Agent": f"mftui/{metadata.version('mftui')} ({about})", **headers}
    method = "POST" if form else "GET"
    try:
        with requests.request(
            method, url, headers=headers, data=form, stream=True, timeout=timeout or TIMEOUT
        ) as reply:
            status = reply.status_code
            if status == 429:
                raise Transient("the site asks for fewer requests (429)", _retry_after(reply, 60))
            if status >= 500:
                raise Transient(f"the site is in trouble ({status})", _retry_after(reply, 0))
            if status >= 300 and status not in also:
                raise NetError(f"the site answered {status}")
            yield reply
    except requests.exceptions.SSLError as error:
        raise NetError("the site's certificate could not be verified") from error
    except (requests.Timeout, urllib3.exceptions.TimeoutError) as error:
        raise Transient("the site did not answer in time") from error
    except requests.RequestException as error:
        raise Transient("the site could not be reached") from error
    except urllib3.exceptions.HTTPError as error:
        raise Transient("the connection was cut") from error
    except OSError as error:
        raise NetError(f"it could not be saved ({error.strerror or error})") from error


def _retry_after(reply: requests.Response, default: float) -> float:
    value = reply.headers.get("Retry-After", "")
    if value.isdecimal():
        return float(value)
    return max(moment - time.time(), 0) if (moment := _http_time(value)) else default


def _http_time(text: str) -> float | None:
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(text).timestamp()
    return None


def retrying(
    attempt: Callable[[], T],
    progress: Progress,
    reached: Callable[[], int] = lambda: 0,
    longest_pause: float = LONGEST_PAUSE,
) -> T:
    """Call `attempt`, and retry it after each of PAUSES while it raises Transient.

    The retries start over whenever `reached()`, such as the bytes downloaded, has grown. If the
    site asks for a wait of over `longest_pause` seconds, the error is raised at once.
    """
    pauses, furthest = iter(PAUSES), reached()
    while True:
        progress.check()
        try:
            return attempt()
        except Transient as error:
            if reached() > furthest:
                pauses, furthest = iter(PAUSES), reached()
            if (pause := next(pauses, None)) is None or error.pause > longest_pause:
                raise
            _log.info("Trying again: %s (%r)", error, error.__cause__)
            wait(max(pause, error.pause), progress)


def wait(seconds: float, progress: Progress) -> None:
    """Sleep, checking for cancellation every tenth of a second."""
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        progress.check()
        time.sleep(min(left, 0.1))


def check_space(folder: Path, size: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if (free := shutil.disk_usage(folder).free) < size + _SPARE:
        needed = f"{(size + _SPARE) / 1e6:,.0f} MB"
        raise NetError(f"it needs {needed} in {folder}, and {free / 1e6:,.0f} MB are free")


@contextmanager
def alone(name: str) -> Iterator[None]:
    """Hold a lock against other threads and processes. The system frees it if the process dies."""
    folder = find_paths().downloads
    with ExitStack() as held:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            held.enter_context(filelock.FileLock(folder / f"{name}.lock", timeout=1))
        except filelock.Timeout:
            raise MftuiError(f"mftui is already at work on {name}: wait for that") from None
        except OSError as error:
            raise MftuiError(f"{folder} cannot be written: {error.strerror}") from error
        yield
