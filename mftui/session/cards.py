"""The data that one line of a list shows about a film."""

from collections.abc import Sequence
from dataclasses import dataclass

from mftui.film import Film
from mftui.journal.log import Viewing
from mftui.journal.state import Entry
from mftui.search.people import Person

# What a list's line is about: a catalog row, a film that the catalog lacks, or a film-maker.
Item = int | Film | Person


@dataclass(frozen=True)
class Card:
    item: Item
    title: str
    year: int | None = None
    entry: Entry | None = None
    note: str = ""  # a remark after the title, such as "unmatched" or "short"
    genres: Sequence[str] = ()
    about: Sequence[str] = ()  # the film's top tags, or else its genres, the rarest first
    directors: Sequence[str] = ()
    runtime: int | None = None
    imdb_rating: float | None = None
    votes: int | None = None
    count: int = 0  # the number of the crowd's ratings
    mean: float | None = None
    predicted: Sequence[float] = ()  # predicted stars: the person's, then each guest's
    viewing: Viewing | None = None  # the viewing that this line shows, on the Diary page

    @property
    def mine(self) -> float | None:
        return self.entry.stars if self.entry else None

    @property
    def row(self) -> int | None:
        return self.item if isinstance(self.item, int) else None

    @property
    def marks(self) -> list[str]:
        if not (entry := self.entry):
            return []
        seen = entry.seen and not entry.stars
        words = {"hidden": entry.hidden, "listed": entry.listed, "seen": seen}
        return [word for word, applies in words.items() if applies]
