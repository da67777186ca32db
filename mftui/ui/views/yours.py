"""What the person has rated and marked."""

from collections.abc import Sequence

from mftui.session.cards import Item
from mftui.session.listing import Listing
from mftui.ui.views.base import RATING, ListView
from mftui.ui.widgets.columns import MINE, RATED_ON, Column, about, guess, rating_and_votes

_EMPTY = {
    "ratings": "No ratings yet.\nPress {quick_round} for a quick round, {search} to find a film, "
    "or {import} to import from Letterboxd, IMDb and others.",
    "watchlist": "Nothing on the watchlist.\nPress {watchlist} on any film to keep it here.",
    "seen": "Nothing is marked as seen.\nPress {seen} on a film that you saw but can't rate, "
    "and it won't be recommended.",
    "hidden": "Nothing is hidden.\nPress {hide} on a film that doesn't interest you, "
    "and it won't be recommended.",
    "list": "This list is empty.\nPress {add_to_list} on any film to put it here.",
    "unmatched": "Every film of yours is in this catalog.\n"
    "Press {add_film} to add one that no catalog has.",
}
_HINTS = {
    "ratings": "log, clear",
    "watchlist": "log, watchlist=take off, sort, steer, movie_night",
    "seen": "log, seen=not seen",
    "hidden": "hide=bring back",
    "unmatched": "match, add_film",
}


class Yours(ListView):
    takes_words = True

    def set_up(self) -> None:
        if self.page in ("ratings", "unmatched"):
            self.orders = "rated_on", "mine"
        elif self.page in ("seen", "hidden"):
            self.orders = ("predicted",)
        super().set_up()

    def hints(self) -> str:
        if not (self.list.length or self.wanted):
            return "search, next_page, import, undo"
        rest = "search, next_page, sort, add_to_list, undo, import, export, palette"
        hints = f"{RATING}, {_HINTS[self.page]}, {rest}".split(", ")
        return ", ".join(dict.fromkeys(hints))

    def columns(self) -> Sequence[Column]:
        first_order = RATED_ON if self.orders[0] == "rated_on" else guess("For you")
        return *about(self.session), MINE, first_order, rating_and_votes(self.session)[0]

    def films(self) -> list[Item]:
        return Listing(self.session).own(self.page)

    def empty(self) -> str:
        if self.wanted.words:
            whole = f"\nPress {self.key('open')} to search the whole catalog."
            nothing = f"No film on this page fits “{self.wanted.words}”."
            return nothing + whole * bool(self.screen.focused and self.tab)
        keys = {name: self.key(name) for name in self.keymap.commands}
        return _EMPTY[self.page].format_map(keys)
