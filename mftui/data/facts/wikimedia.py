"""Querying Wikidata and Wikipedia, within each host's rate limit and requested pauses."""

import json
import logging
import math
import os
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeVar
from urllib.parse import urlsplit

from mftui import net
from mftui.paths import find_paths
from mftui.progress import Progress

T = TypeVar("T")
_log = logging.getLogger(__name__)

MINUTE = 60
LAST_CHOICE_SECONDS = 600  # A failed URL is tried last for this long.


def contact() -> str:
    """Return the user's MFTUI_CONTACT, cleaned for the User-Agent header, or "" if unset."""
    return re.sub(r"[^!-~]|[()]", "", os.environ.get("MFTUI_CONTACT", ""))


def ask(
    urls: Sequence[str],
    form: Mapping[str, str],
    read: Callable[[Any], T],
    progress: Progress,
    requests_a_minute: int,
    timeout: float = 0,
) -> T:
    """Post a form within the rate limit, and `read` the JSON from the first of `urls` to answer."""

    def ask_at(url: str) -> T:
        host = urlsplit(url).netloc
        while pause := _take_turn(host, requests_a_minute):
            net.wait(pause, progress)
        try:
            return read(json.loads(net.fetch(url, form, contact(), timeout)))
        except (ValueError, RecursionError) as error:  # The JSON may have been cut short.
            raise net.Transient("its answer could not be read") from error
        except (LookupError, TypeError, AttributeError) as error:
            raise net.NetError("its answer could not be read") from error
        except net.Transient as error:
            with _pace() as pace:
                pace["paused until"][host] = time.time() + error.pause
            raise

    def attempt() -> T:
        failures: dict[str, net.NetError] = {}
        for url in sorted(urls, key=_failed_lately):
            try:
                return ask_at(url)
            except net.NetError as error:
                _log.info("%s failed: %s", url, error)
                failures[url] = error
                with _pace() as pace:
                    pace["failed at"][url] = time.time()
        # Raise the failure with the shortest pause, so that `retrying` waits the least.
        raise min(failures.values(), key=lambda error: getattr(error, "pause", math.inf))

    # Give up if the site asks for a pause of over a minute: other downloads may be waiting, and the
    # app resumes this one later.
    return net.retrying(attempt, progress, longest_pause=MINUTE)


def _failed_lately(url: str) -> bool:
    with _pace() as pace:
        return bool(time.time() - pace["failed at"].get(url, 0) < LAST_CHOICE_SECONDS)


def _take_turn(host: str, limit: int) -> float:
    """Record a request and return 0, or return the seconds to wait before one is allowed."""
    with _pace() as pace:
        now = time.time()
        if (pause := pace["paused until"].get(host, 0) - now) > 0:
            raise net.Transient("the site has asked for a pause", pause)
        sent = [moment for moment in pace["sent at"].get(host, ()) if now - MINUTE < moment <= now]
        if len(sent) >= limit:
            return float(sent[-limit] + MINUTE - now)
        pace["sent at"][host] = [*sent, now]
        return 0


@contextmanager
def _pace() -> Iterator[dict[str, Any]]:
    """Yield the record of requests and pauses, and save it. All processes share its file."""
    path = find_paths().downloads / "wikimedia.json"
    pace: dict[str, Any] = {"sent at": {}, "paused until": {}, "failed at": {}}
    with net.alone("wikimedia"):
        with suppress(OSError, ValueError):
            pace |= json.loads(path.read_bytes())
        yield pace
        try:
            path.write_text(json.dumps(pace))
        except OSError as error:
            raise net.NetError(f"{path} cannot be written") from error
