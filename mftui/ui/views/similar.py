"""One movie, and those most like it."""

from mftui.search.selection import Selection
from mftui.session.cards import Item
from mftui.ui.views.base import RATING, ListView
from mftui.ui.widgets.spans import Line, Span, quiet

LENGTH = 50


class Similar(ListView):
    subject: int
    orders = ("", "predicted", "title", "year")

    def empty(self) -> str:
        return f"Press {self.key('back')} to go back."

    def hints(self) -> str:
        return f"{RATING}, back, open, people, watchlist, sort, undo"

    def lead(self) -> Line:
        return [quiet("  More like "), Span(str(self.session.film(self.subject)), "strong")]

    def items(self, selection: Selection) -> list[Item]:
        similar = self.recommender.similar(self.subject, LENGTH, selection)
        return [*[self.subject] * (not selection.query), *similar]

    def pool(self) -> None:
        return None
