"""The forms of a title that matching looks up, and the rules for a loose match by title."""

import re
import string
from collections.abc import Iterator

from mftui.film import Film
from mftui.search.keys import SUBTITLE, Found, Known, TitleKeys, key_of
from mftui.search.titles import fold, loosen, split_title, split_year, without_article

_INSTALMENT = re.compile(r"\b(episode|part|chapter|vol|volume|season)\b|\d", re.IGNORECASE)
ALIKE = 90  # A loose match needs this similarity, out of 100: about one letter in ten may differ.
_SLOW_RELEASES = 1990  # Before this year, a film could take years to reach other countries.
_OTHER_NAME = 0.2  # The weight of an alias, or a title with another article. A title's is 1.


class Wanted:
    """The film to be matched, with its title in the forms that are looked up."""

    def __init__(self, film: Film) -> None:
        self.film = film
        self.title, year, aliases = split_title(film.title)
        self.year = film.year or year
        self.name = fold(self.title)
        self.key = loosen(self.name)
        # Brackets can hold another title, or a part of this one: "I Am Curious (Yellow)".
        self.whole = key_of(split_year(film.title)[0]) if aliases else self.key
        self.aliases = list(map(key_of, aliases))
        self.parts = parts if len(parts := SUBTITLE.split(self.title)) > 1 else []
        # Try each number before a subtitle, since people write "Star Trek: ..." for "Star Trek II".
        series = [key_of(first).rstrip(string.digits) for first in self.parts[:1]]
        self.series = [key + number for key in series for number in ("", *"23456789")]

    def all_keys(self) -> list[str]:
        parts = map(key_of, self.parts)
        return [self.key, f"{self.key}1", self.whole, *self.aliases, *parts, *self.series]

    def has_article_of(self, known: Known) -> bool:
        """False if both titles are one word, and differ: "Ruins" is not "The Ruins"."""
        names = self.name, known.name
        return known.name == self.name or any(" " in without_article(name) for name in names)

    def is_within(self, year: int | None, most: int) -> bool:
        return year is not None and self.year is not None and abs(year - self.year) <= most

    def named(self, found: Found) -> list[Known]:
        return whole_titles(found[self.whole]) or whole_titles(found[self.key])

    def first_parts(self, found: Found) -> list[Known]:
        """Find titles that add "Part One" to this one: people say Dune for "Dune: Part One"."""
        return [known for known in whole_titles(found[f"{self.key}1"]) if " part " in known.name]

    def weights(self, names: list[Known]) -> dict[int, float]:
        weights = dict.fromkeys((known.row for known in names), _OTHER_NAME)
        return weights | {k.row: 1.0 for k in names if k.name == self.name and not k.is_alias}

    def loosely(self, year: int, found: Found, keys: TitleKeys) -> Iterator[list[Known]]:
        """Yield the names that each looser rule finds, the surest rule first."""
        named = self.named(found)
        yield [known for known in named if known.year == year]
        yield [known for known in sole(named) if known.year is None]
        yield [k for alias in self.aliases for k in whole_titles(found[alias]) if k.year == year]
        yield from map(sole, self._by_part(found))
        yield sole(keys.alike(self.key, year, ALIKE))
        if year < _SLOW_RELEASES and " " in without_article(self.name):
            yield [known for known in sole(named) if self.is_within(known.year, 3)]

    def _by_part(self, found: Found) -> Iterator[list[Known]]:
        """Yield names that differ from the title by a subtitle, or by a series' name in front."""

        def of_its_year(key: str, is_part: bool) -> list[Known]:
            return [k for k in found[key] if k.year == self.year and k.is_part == is_part]

        names = of_its_year(self.key, True)
        names = names or [known for known in self.first_parts(found) if known.year == self.year]
        if parts := self.parts:
            first, last = key_of(parts[0]), key_of(parts[-1])
            # "Star Wars: The Last Jedi" is also known with "Episode VIII" in its middle.
            series = {k.row for key in (first, *self.series) for k in of_its_year(key, True)}
            yield [known for known in of_its_year(last, True) if known.row in series]
            if len(parts) == 2:
                # Do not match an instalment to its whole serial, or take "Part 1" for a title.
                names += [] if _INSTALMENT.search(parts[1]) else of_its_year(first, False)
                names += [] if last.isdigit() else of_its_year(last, False)
        yield names


def whole_titles(names: list[Known]) -> list[Known]:
    return [known for known in names if not known.is_part]


def sole(names: list[Known]) -> list[Known]:
    """Return the names if all belong to one movie, and otherwise none."""
    return names if len({known.row for known in names}) == 1 else []
