"""The dialog that asks for a few favourite films, before the quick round's first question."""

from collections.abc import Callable

from mftui.session.listing import Listing
from mftui.session.session import Session
from mftui.ui.dialogs.basic import Finder
from mftui.ui.widgets.spans import Line, Span, flowed, quiet

SHOWN = 6
FAVOURITE = 5.0  # the stars that each named film gets
_NO_MATCH = "No such film in this catalog."
_PASS = "Enter, with nothing typed, goes on to the questions."


class Favourites(Finder[tuple[Session, int]]):
    """A search box that stays open. Each chosen film is rated, then passed to `on_saved`."""

    def __init__(self, session: Callable[[], Session], on_saved: Callable[[int], None]) -> None:
        text = "Name a few films that you love, old or new. Each gets five stars."
        super().__init__("Your favourites", text, self._films)
        self.keys = {"enter": "add it", "escape": "on to the questions"}
        self.box.placeholder = "Type a title"
        self._session, self._on_saved, self._named = session, on_saved, list[str]()

    def on_input_changed(self) -> None:
        if self.box.value.isspace():  # Space skips this step, as it skips a question.
            self.action_press("escape")
        self.body.empty = _NO_MATCH if self.box.value else _PASS
        super().on_input_changed()

    def press(self, key: str) -> None:
        if not self.box.value:
            self.action_press("escape")
        elif self.body.item:
            # Save through the session that found the row: in a newer one it may be another film.
            session, row = self.body.item[1]
            session.profile.rate(film := session.film(row), FAVOURITE, row)
            self._named.append(film.title)
            self.box.value = ""
            if session is self._session():
                self._on_saved(row)

    def draw_remark(self, width: int) -> list[Line]:
        *said, hints = super().draw_remark(width)
        named = flowed(([Span(title)] for title in reversed(self._named)), width - 6, ", ", 1)
        return [
            *(said or [[Span("★★★★★ ", "star"), *line] for line in named] or [[]])[:1],
            [],
            hints,
        ]

    def _films(self, text: str) -> list[tuple[Line, tuple[Session, int]]]:
        session = self._session()
        rows = session.crowd.search.find(text, SHOWN).tolist() if text.strip() else []
        return [
            ([Span(card.title), quiet(f"  {card.year or ''}  {', '.join(card.directors)}")], choice)
            for row, card in zip(rows, Listing(session).cards(rows), strict=True)
            for choice in [(session, row)]
        ]
