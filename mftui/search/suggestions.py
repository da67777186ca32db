"""Suggesting movies for an unmatched film. A suggestion applies only once a person accepts it."""

import string
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mftui.film import Film
from mftui.search.keys import LEAST_ALIKE, Known, TitleKeys
from mftui.search.titles import (
    FIRST_ARTICLE,
    OPTIONAL_WORDS,
    fold,
    loosen,
    split_title,
    without_article,
)

# A suggested title must be at least this similar, out of 100. A long one needs only LEAST_ALIKE.
_RESEMBLES = 85
_YEARS_APART = 3  # The most years by which two films of the same title may differ.
_FAMOUS = 0.95  # A film is famous above this quantile of popularity.
_MOST_WORDS = 12
_ALL_COMPARED = 15_000  # Above this many names, compare only those sharing a prefix or year.


def likely(
    keys: TitleKeys, popularity: NDArray[np.float64], films: Sequence[Film]
) -> list[int | None]:
    """For each film, its probable row or None.

    That row has the same title a few years off, or a title that contains, is part of or closely
    resembles the film's.
    """
    wanted = [(fold(split_title(film.title)[0]), film) for film in films]
    named = [name for name, film in wanted if name and (film.year or _is_bare(film))]
    found = keys.look_up(loosen(end) for name in named for end in (name, *_ends(name)))
    keys.compare((loosen(name), film.year) for name, film in wanted if film.year)
    longer = _holding(keys, {name for name in map(without_article, named) if " " in name})
    is_famous = popularity > np.quantile(popularity, _FAMOUS)

    def best(name: str, film: Film) -> int | None:
        if not (name and (year := film.year)):
            # With no year to confirm it, a short title can only be a famous film's.
            whole = (*found[loosen(name)], *longer[without_article(name)]) if _is_bare(film) else ()
            return max(
                (k.row for k in whole if is_famous[k.row]), key=popularity.__getitem__, default=None
            )

        def within(names: list[Known], years: int) -> list[Known]:
            return [known for known in names if known.year and abs(known.year - year) <= years]

        key, bare = loosen(name), without_article(name)
        same = [known for known in found[key] if " " in bare or known.name == name]
        shorter = [
            known for end in _ends(name) for known in found[loosen(end)] if not known.is_part
        ]
        nested = [k for k in (*longer[bare], *shorter) if _sequel(k.key) == _sequel(key)]
        names = (
            within(
                [known for known in same if not known.is_part], _YEARS_APART if " " in bare else 1
            )
            or within(same, 1 if " " in bare else 0)
            or within(nested, 1 if bare.count(" ") > 1 else 0)
            or keys.alike(key, year, _RESEMBLES if len(key) < 20 else LEAST_ALIKE)
        )
        rows = [
            k.row for k in names if not (film.imdb_id and k.imdb_id not in (None, film.imdb_id))
        ]
        return max(rows, key=popularity.__getitem__, default=None)

    return [best(name, film) for name, film in wanted]


def _is_bare(film: Film) -> bool:
    return not (film.year or film.imdb_id or film.tmdb_id)


def _sequel(key: str) -> str:
    """The number that a key ends with, or "" if that is 1 or there is none."""
    number = key[len(key.rstrip(string.digits)) :]
    return "" if number == "1" else number


def _ends(name: str) -> list[str]:
    """List a name's shorter beginnings and endings that have at least two significant words."""
    words = without_article(name).split()[:_MOST_WORDS]
    ends = (end for n in range(2, len(words)) for end in (words[:n], words[-n:]))
    telling = {word for word in words if len(word) > 2} - OPTIONAL_WORDS
    return [" ".join(end) for end in ends if len(telling.intersection(end)) > 1]


def _holding(keys: TitleKeys, texts: set[str]) -> defaultdict[str, list[Known]]:
    """For each text, the longer names that start or end with it."""
    found = defaultdict(list)
    if texts:
        names = keys.table.filter(~pl.col("is_part"), pl.col("name").str.contains_any(list(texts)))
        held = names["name"].str.extract_many(list(texts), overlapping=True).to_list()
        for known, inside in zip(keys.known(names), held, strict=True):
            bare = without_article(known.name)
            for text in inside:
                if bare.startswith(f"{text} ") or bare.endswith(f" {text}"):
                    found[text].append(known)
    return found


def suggest(keys: TitleKeys, popularity: NDArray[np.float64], film: Film, limit: int) -> list[int]:
    """Rank movies by the similarity of their names, the nearness of their years and popularity."""
    from rapidfuzz import fuzz, process

    wanted = without_article(fold(film.title))
    if not (words := wanted.split()[:_MOST_WORDS]):
        return []
    stems = [word[:4] for word in words if len(word) > 2 and word not in OPTIONAL_WORDS] or words
    is_close = pl.col("name").str.contains_any(stems) | (pl.col("year") == (film.year or 0))
    names = keys.table.filter(~pl.col("is_part"))
    names = names.filter(is_close) if len(names) > _ALL_COMPARED else names
    spellings = names["name"].str.replace(FIRST_ARTICLE.pattern, "").to_list()
    rows = names["row"].to_numpy()
    shared, alike = (
        process.cdist([wanted], spellings, scorer=scorer)[0]
        for scorer in (fuzz.token_set_ratio, fuzz.ratio)
    )
    apart = np.nan_to_num(abs(names["year"].to_numpy() - (film.year or np.nan)), nan=3).clip(0, 5)
    scores = shared + alike - 6 * apart + 2 * np.log(popularity[rows])
    best = np.argsort(-scores, kind="stable")
    return list(dict.fromkeys(rows[best[shared[best] >= 65]].tolist()))[:limit]
