"""The openings of articles in the English Wikipedia."""

from collections.abc import Sequence
from typing import Any

from mftui.data.facts import wikimedia
from mftui.progress import Progress
from mftui.text import plain

API = "https://en.wikipedia.org/w/api.php"
REQUESTS, REQUESTS_WITH_CONTACT = 10, 200  # the limits a minute, without and with MFTUI_CONTACT
AT_ONCE = 20  # the most articles that the API returns for one request
LONGEST_OPENING = 4000  # characters
_FORM = {
    "action": "query",
    "format": "json",
    "formatversion": "2",
    "prop": "extracts",
    "exintro": "1",
    "explaintext": "1",
    "exlimit": "max",
    "redirects": "1",
}


def fetch_openings(articles: Sequence[str], progress: Progress) -> dict[str, str]:
    """Fetch each article's text before its first heading, a paragraph to a line, or "" if none."""

    def read(answer: Any) -> dict[str, str]:
        query, openings = answer["query"], {}
        spelt = {step["from"]: step["to"] for step in query.get("normalized", ())}
        # Ignore a redirect to a section: that article's opening is about something else.
        moved = {s["from"]: "tofragment" not in s and s["to"] for s in query.get("redirects", ())}
        texts = {page["title"]: page.get("extract") for page in query.get("pages", ())}
        for article in articles:
            title = spelt.get(article, article)
            text = texts.get(moved.get(title, title))
            # If the answer is incomplete ("continue"), a missing text may still exist, so do not
            # record it as empty.
            if text is not None or "continue" not in answer:
                paragraphs = map(plain, (text or "")[:LONGEST_OPENING].split("\n"))
                openings[article] = "\n".join(filter(None, paragraphs))
        return openings

    titles = "|".join(article for article in articles if "|" not in article)
    limit = REQUESTS_WITH_CONTACT if wikimedia.contact() else REQUESTS
    return wikimedia.ask([API], _FORM | {"titles": titles}, read, progress, limit)
