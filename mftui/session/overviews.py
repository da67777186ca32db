"""Film summaries, from the data set or from Wikipedia, stored for use offline."""

import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import date
from urllib.parse import quote

from mftui.data.dataset import Catalog
from mftui.errors import MftuiError
from mftui.paths import find_paths
from mftui.progress import SILENT, Progress
from mftui.text import plain

PRIVACY = (
    "mftui can show the opening of each film's Wikipedia article. Fetching it tells Wikipedia "
    "and Wikidata which films are on your screen; your ratings are never sent."
)
LICENCE = "Wikipedia, CC BY-SA 4.0"
ASK_AGAIN_DAYS = 30  # a film that had no article is looked up again after this many days
_TABLE = "CREATE TABLE IF NOT EXISTS openings (imdb_id TEXT PRIMARY KEY, article, opening, day)"


@dataclass(frozen=True)
class Overview:
    text: str
    url: str = ""  # `url` and `licence` are empty for a data set's own text.
    licence: str = ""


class Overviews:
    """The films' overviews. No connection stays open, so any thread may use this."""

    def __init__(self, catalog: Catalog) -> None:
        self._movies = catalog.movies
        self._path = find_paths().facts / "wikipedia.sqlite"

    def get(self, row: int) -> Overview | None:
        """Return a film's overview if it is stored. This never uses the network."""
        from mftui.data.facts.premise import premise

        if own := self._movies["overview"][row]:
            return Overview(plain(own))
        imdb_id = self._movies["imdb_id"][row]
        article, opening, _ = self._kept([imdb_id]).get(imdb_id, ("", "", 0))
        if not opening:
            return None
        page = quote(article.replace(" ", "_"), safe="(),:")
        return Overview(premise(opening), f"https://en.wikipedia.org/wiki/{page}", LICENCE)

    def lacking(self, rows: Iterable[int]) -> list[int]:
        """Return the rows that have no overview, and that `fetch` would look up."""
        ids, own = self._movies["imdb_id"], self._movies["overview"]
        wanted = {row: ids[row] for row in map(int, rows) if ids[row] and not own[row]}
        long_ago = date.today().toordinal() - ASK_AGAIN_DAYS
        kept = self._kept(list(wanted.values()))
        settled = {key for key, (_, opening, day) in kept.items() if opening or day > long_ago}
        return [row for row, imdb_id in wanted.items() if imdb_id not in settled]

    def fetch(self, rows: Iterable[int], progress: Progress = SILENT) -> None:
        """Fetch the overviews of a page of films. This blocks, and may wait for the rate limit."""
        # Import these here, since `requests` takes a tenth of a second to import.
        from mftui import net
        from mftui.data.facts import wikidata, wikipedia

        def fetch_articles(articles: Mapping[str, str]) -> None:
            self._keep({key: ("", "") for key, article in articles.items() if not article})
            titles = list(dict.fromkeys(filter(None, articles.values())))
            for start in range(0, len(titles), wikipedia.AT_ONCE):
                came = wikipedia.fetch_openings(titles[start : start + wikipedia.AT_ONCE], progress)
                self._keep({key: (a, came[a]) for key, a in articles.items() if a in came})

        films = self._movies[self.lacking(rows)].select("imdb_id", "article").rows()
        try:
            # Fetch the known articles first, so that a failure of Wikidata does not hold them up.
            fetch_articles({key: article for key, article in films if article})
            if unknown := [int(key[2:]) for key, article in films if not article]:
                found = wikidata.ask_about(unknown, progress).rows.select("id", "article")
                fetch_articles({f"tt{number:07}": article for number, article in found.rows()})
        except net.NetError as error:
            raise MftuiError(f"Nothing came from Wikipedia: {error}") from error

    def _kept(self, ids: list[str]) -> dict[str, tuple[str, str, int]]:
        if ids and self._path.exists():
            select = f"SELECT * FROM openings WHERE imdb_id IN ({','.join('?' * len(ids))})"
            with suppress(sqlite3.Error), closing(sqlite3.connect(self._path, 0.02)) as database:
                return {row[0]: row[1:] for row in database.execute(select, ids)}
        return {}

    def _keep(self, openings: Mapping[str, tuple[str, str]]) -> None:
        if not (rows := [(k, *texts, date.today().toordinal()) for k, texts in openings.items()]):
            return
        try:
            self._drop_if_damaged()
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path)) as database, database:
                database.execute(_TABLE)
                database.executemany("INSERT OR REPLACE INTO openings VALUES (?, ?, ?, ?)", rows)
        except (sqlite3.Error, OSError) as error:
            raise MftuiError(f"What came from Wikipedia could not be kept: {error}") from error

    def _drop_if_damaged(self) -> None:
        """Delete the database if it is damaged. All that it held can be fetched again."""
        try:
            with closing(sqlite3.connect(self._path)) as database:
                is_sound = database.execute("PRAGMA quick_check").fetchone() == ("ok",)
        except sqlite3.DatabaseError as error:
            # An OperationalError means that the database is busy or does not exist yet.
            is_sound = isinstance(error, sqlite3.OperationalError)
        if not is_sound:
            self._path.unlink()
