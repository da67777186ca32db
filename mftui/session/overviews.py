"""Film summaries, from the data set or from Wikipedia, stored for use offline."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from urllib.parse import quote

from mftui.data.dataset import Catalog
from mftui.errors import MftuiError
from mftui.paths import find_paths
from mftui.progress import SILENT, Progress
from mftui.storage import replacing
from mftui.text import plain

PRIVACY = (
    "mftui can show the opening of each film's Wikipedia article. Fetching it tells Wikipedia "
    "and Wikidata which films are on your screen; your ratings are never sent."
)
LICENCE = "Wikipedia, CC BY-SA 4.0"
ASK_AGAIN_DAYS = 30  # after which a film that had no article is looked up again


@dataclass(frozen=True)
class Overview:
    text: str
    url: str = ""  # `url` and `licence` are empty for a data set's own text.
    licence: str = ""


class Overviews:
    """The films' overviews. Each article's opening is a file, named by the film's IMDb id."""

    def __init__(self, catalog: Catalog) -> None:
        self._movies = catalog.movies
        self._folder = find_paths().facts / "wikipedia"

    def get(self, row: int) -> Overview | None:
        """Return a film's overview if it is stored. This never uses the network."""
        from mftui.data.facts.premise import premise

        if own := self._movies["overview"][row]:
            return Overview(plain(own))
        article, opening, _ = self._kept(self._movies["imdb_id"][row])
        if not opening:
            return None
        page = quote(article.replace(" ", "_"), safe="(),:")
        return Overview(premise(opening), f"https://en.wikipedia.org/wiki/{page}", LICENCE)

    def lacking(self, rows: Iterable[int]) -> list[int]:
        """Return the rows that have no overview, and that `fetch` would look up."""
        ids, own = self._movies["imdb_id"], self._movies["overview"]
        kept = {row: self._kept(ids[row]) for row in map(int, rows) if ids[row] and not own[row]}
        long_ago = date.today().toordinal() - ASK_AGAIN_DAYS
        return [row for row, (_, opening, day) in kept.items() if not opening and day <= long_ago]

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

    def _kept(self, imdb_id: str | None) -> tuple[str, str, int]:
        """A film's article, its opening and the day of the look-up. Damage counts as absence."""
        with suppress(OSError, ValueError):
            article, opening, day = json.loads((self._folder / f"{imdb_id}.json").read_bytes())
            return article, opening, day
        return "", "", 0

    def _keep(self, openings: Mapping[str, tuple[str, str]]) -> None:
        try:
            for imdb_id, texts in openings.items():
                with replacing(self._folder / f"{imdb_id}.json") as scratch:
                    scratch.write_text(json.dumps([*texts, date.today().toordinal()]))
        except OSError as error:
            raise MftuiError(f"What came from Wikipedia could not be kept: {error}") from error
