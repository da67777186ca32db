"""The whole catalog, and search."""

from mftui.search.selection import Selection
from mftui.session.cards import Item
from mftui.session.finding import find, rows_named, whole_catalog
from mftui.text import count
from mftui.ui.views.base import RATING, ListView
from mftui.ui.widgets.spans import Line, quiet


class Browse(ListView):
    takes_words = True

    def hints(self) -> str:
        return f"{RATING}, search, log, watchlist, sort, undo, open, people, seen, palette"

    def tally(self) -> Line:
        catalog = self.session.catalog
        if self.wanted:
            return [quiet(f"{self.list.total:,} found")]
        return [quiet(count(len(catalog), "film"))]

    def ordered(self, selection: Selection) -> list[Item]:
        has_facts, searching = self.session.catalog.has_facts, selection.has_order
        by_count, by_mean = ("votes", "imdb_rating") if has_facts else ("count", "mean")
        orders = (*[""] * searching, by_count, "title", "year", "mine", "predicted", by_mean)
        if orders != self.orders:
            self.orders, self.list.order = orders, (orders[0], True)
        if searching:
            return super().ordered(selection)
        return whole_catalog(self.session, selection, *self.list.order)

    def items(self, selection: Selection) -> list[Item]:
        return find(self.session, selection)

    def pool(self) -> list[int] | None:
        words = self.wanted.words
        return rows_named(self.session, words) if words else None

    def empty(self) -> str:
        catalog, press = self.session.catalog, self.after_typing()
        by_hand = f"{self.key('add_film')} to add the film by hand."
        if not self.session.awaits_facts:
            return f"No such title, person or mood.\n{press} {by_hand}"
        ends = f", which ends in {catalog.last_year}" if catalog.last_year else ""
        newer = f"{self.key('facts')} to bring it up to today"
        return f"No such title in this catalog{ends}.\n{press} {newer}, or {by_hand}"
