"""The values that a field has in one catalog, and which of them a typed name means."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import polars as pl

from mftui.search.titles import fold, fold_all

_HINTS = 3
# A hint needs at least this Jaro-Winkler similarity, as "documental" has to "documentary".
_NEAR = 0.88

Meaning = tuple[str, list[str]]  # a name as it is shown, and the values that it stands for


class Vocabulary:
    def __init__(
        self, field: str, counts: Mapping[str, int], aliases: Mapping[str, str] = {}
    ) -> None:
        """`counts` gives each value's number of films, the likeliest value first.

        `aliases` maps other names to values. More names come from synonyms.txt.
        """
        self.counts = counts
        self._places = {value: at for at, value in enumerate(counts)}
        folded = fold_all(pl.Series(list(counts), dtype=pl.String))
        self._words = {value: f" {words} " for value, words in zip(counts, folded, strict=True)}
        by_key = defaultdict(list)
        for value, words in self._words.items():
            by_key[words.replace(" ", "")].append(value)
        for alias, name in aliases.items():
            by_key[_key(alias)] = list(dict.fromkeys(by_key[_key(name)] + by_key[_key(alias)]))
        self._names = {key: (values[0], values) for key, values in by_key.items() if values}
        for line in _synonyms(field):
            names, _, narrower = line.partition(" > ")
            same = list(map(_key, names.split(", ")))
            meant = [v for key in (*same, *map(_key, narrower.split(", "))) for v in by_key[key]]
            spelt = (value for key in same for value in by_key[key] if len(value) > 3)
            self._names |= dict.fromkeys(same, (next(spelt, names.split(", ")[0]), meant))

    def meant(self, name: str) -> Meaning | None:
        """Look a name up, singular or plural. A known name that no film has gives no values."""
        key = _key(name)
        others = (key.removesuffix("s"), f"{key}s", key.replace("ies", "y")) if len(key) > 3 else ()
        return next(filter(None, map(self._names.get, (key, *others))), None)

    def holding(self, name: str) -> Meaning | None:
        """Find the likeliest value that contains these words, as "James Bond" contains "bond"."""
        words = f" {fold(name)} "
        return next(((value, [value]) for value, own in self._words.items() if words in own), None)

    def starting(self, text: str) -> list[str]:
        """List the names that start with this text, and then the values with a word that does."""
        key, word = _key(text), f" {fold(text)}"
        found = [name for other, name in self._names.items() if other.startswith(key) and name[1]]
        # Put values that match by their own name before values that match by a synonym.
        found.sort(
            key=lambda name: (
                not self._words[name[1][0]].startswith(word),
                min(map(self._places.__getitem__, name[1])),
            )
        )
        inside = (value for value, own in self._words.items() if len(key) > 2 and word in own)
        return list(dict.fromkeys([*(shown for shown, _ in found), *inside]))

    def near(self, name: str) -> list[str]:
        """Suggest the known names of which `name` may be a typo, a prefix or one word."""
        from rapidfuzz import process
        from rapidfuzz.distance import JaroWinkler

        keys = [key for key, (_, values) in self._names.items() if values]
        alike = process.extract(_key(name), keys, scorer=JaroWinkler.similarity, score_cutoff=_NEAR)
        shown = [self._names[key][0] for key, _, _ in alike]
        return list(dict.fromkeys(shown + self.starting(name) * (len(_key(name)) > 2)))[:_HINTS]


def count_values(column: pl.Series) -> dict[str, int]:
    """Count the films of each value, the commonest first."""
    values = column.explode(empty_as_null=False) if column.dtype == pl.List else column
    counted = values.drop_nulls().cast(pl.String).rename("value").value_counts()
    return dict(counted.sort("count", "value", descending=[True, False]).rows())


def _synonyms(field: str) -> list[str]:
    text = Path(__file__).with_name("synonyms.txt").read_text("utf-8")
    return text.partition(f"\n[{field}]\n")[2].partition("\n[")[0].strip().splitlines()


def _key(name: str) -> str:
    return fold(name).replace(" ", "")
