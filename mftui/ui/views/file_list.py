"""The films of a file, such as a festival's programme, ranked for the person."""

from dataclasses import dataclass

from mftui.film import Film
from mftui.session.cards import Item
from mftui.session.listing import Listing
from mftui.ui.views.base import RATING, ListView
from mftui.ui.widgets.spans import Line, Span, quiet


@dataclass(frozen=True)
class FilmsOfFile:
    name: str
    rows: tuple[int, ...]
    missing: tuple[Film, ...]


class FileList(ListView):
    """Lists unseen films by match, then seen films, then titles that were not found."""

    subject: FilmsOfFile
    orders = ("", "predicted", "title", "year")

    def hints(self) -> str:
        return f"watchlist, {RATING}, back, open, people, search=narrow, sort, undo"

    def lead(self) -> Line:
        file = self.subject
        missing = f"; {len(file.missing):,} not found, at the end" * bool(file.missing)
        guests = ", ".join(guest.name for guest in self.session.guests)
        order = f"for a night with {guests}, seen ones last" if guests else "in order of match"
        return [Span(f"  {file.name}", "strong"), quiet(f"  {order}{missing}")]

    def films(self) -> list[Item]:
        file = self.subject
        items: list[Item] = [*file.rows, *file.missing]
        return Listing(self.session).by_match(items, self.recommender.ranked(file.rows))

    def empty(self) -> str:
        return "That file names no films."
