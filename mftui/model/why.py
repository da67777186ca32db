"""Sentences that say why a film might suit a person.

Every cause is a fact that the person can check: a film of theirs, a maker, or a count.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

import numpy as np

from mftui.engine.evidence import Evidence, Maker
from mftui.engine.solver import Floats, Indices
from mftui.model.film_kinds import FilmKinds
from mftui.model.rated_films import RatedFilm, RatedFilms, felt, titles

RUN, MOST_ALIKE = 10, 3  # In each run of 10 films, at most 3 sentences open the same way.
# A film predicted over this far below the person's mean, and below 3 stars, is advised against.
UNLIKELY = 0.5
FAVOURITE = 4  # stars
# A kind of film is named if at least FAN_FILMS, and at least FAN_SHARE, of the person's favourites
# are of that kind, and it is at least FAN_LIFT times as common there as in popular films.
FAN_FILMS, FAN_SHARE, FAN_LIFT = 3, 0.02, 2.5
ROLES = ("series", "director", "writer", "cast")  # the strongest cause first
# An actor or writer is named only if the person has rated at least two of their films, plus one
# more for every RATINGS_A_FILM ratings that the person has in all.
RATINGS_A_FILM = 200

# Each kind of cause has two templates: one with titles, and a shorter one without.
_WORDS = {
    "series": (
        "In the same series as {films}, which you {felt}",
        "More of {subject}, after {record}",
    ),
    "director": (
        "{subject} directed it, and you {felt} {films}",
        "{subject} also directed {record}",
    ),
    "writer": ("{subject} wrote it, and you {felt} {films}", "{subject} also wrote {record}"),
    "cast": ("{subject} is in it, and you {felt} {films}", "{subject} is also in {record}"),
    "loved": ("Because you {felt} {films}", "It is like a film that you {felt}"),
    "tags": ("Like {films}, which you {felt}: {subject}", "Like a film you {felt}: {subject}"),
    "niche": ("{subject}, like {films}, which you {felt}", "{subject}, like a film you {felt}"),
    "near": ("Close to {films}, which you gave {stars}", "Close to a film that you {felt}"),
    "kind": ("", "{subject}, like {number} of your favourites"),
    "disliked": ("Probably not for you: you gave {films} {stars}", "Probably not for you"),
    "imdb": ("", "{subject} has {mean:.1f} out of 10 on IMDb"),
    "loved by most": ("", "{subject}, and most people love it"),
    "mood": ("", "{subject}, and likely to get {mean:.1f}★ from you"),
    "stars": ("{subject} should get {mean:.1f}★ from you", "It should get {mean:.1f}★ from you"),
}
# These kinds of sentence always open with the same words. Others open with their subject.
_FIXED_OPENINGS = ("series", "loved", "tags", "near")


@dataclass(frozen=True)
class Why:
    kind: str  # one of _WORDS
    subject: str = ""  # a maker, a series, tags or a kind of film
    films: tuple[RatedFilm, ...] = ()
    number: int = 0  # how many of the person's films have the subject
    mean: float = 0  # their mean stars, or else the IMDb rating or predicted stars to quote

    def __str__(self) -> str:
        return next(self.wordings())

    def wordings(self) -> Iterator[str]:
        """Yield the sentence in ever shorter forms. The last names no film, so that it fits."""
        long, short = _WORDS[self.kind]
        record = f"{self.number} films that you gave {self.mean:.1f}★ on average"
        if self.number == 1:
            record = f"a film that you gave {self.mean:g}★"
        options = [(long, self.films[:n]) for n in range(len(self.films), 0, -1)]
        options += [(long, ())] * (bool(long) and "{films}" not in long)
        for words, some in [*options, (short, self.films[:1])]:
            text = words.format(
                subject=self.subject,
                number=self.number,
                mean=self.mean,
                record=record,
                films=some and titles(some),
                felt=some and felt(some),
                stars=some and f"{some[0].stars:g}★",
            )
            yield f"{text[0].upper()}{text[1:].removesuffix('.')}."

    @property
    def opening(self) -> str:
        return self.kind if self.kind in _FIXED_OPENINGS else self.subject.split(",")[0]


@dataclass(frozen=True, eq=False)
class Adviser:
    evidence: Evidence
    rated: RatedFilms
    kinds: FilmKinds
    name_of: Callable[[Maker], str]
    # Caches each row's neighbours and makers, which are needed again as the cursor moves down.
    _known: dict[int, tuple[list[RatedFilm], list[Why]]] = field(default_factory=dict)

    def why(self, rows: Sequence[int], stars: Floats) -> list[Why]:
        """Choose a sentence for each film of a page, given in order with their predicted stars.

        A film gets its strongest cause whose opening words MOST_ALIKE films of the same RUN have
        not used already.
        """
        chosen, likeness = list[Why](), self.evidence.person.likeness
        new = [row for row in rows if row not in self._known]
        for row, near in zip(new, self.rated.near(new, self.rated.liked, likeness), strict=True):
            self._known[row] = near, self._makers(row, near)
        for row, predicted in zip(rows, stars, strict=True):
            used = Counter(why.opening for why in chosen[len(chosen) // RUN * RUN :])
            if len(self.rated.history) and predicted < min(self.rated.mean - UNLIKELY, 3):
                (disliked,) = self.rated.near([row], self.rated.disliked, likeness)
                chosen.append(Why("disliked", films=tuple(disliked[:1])))
                continue
            for why in chain(self._causes(row), self._of_the_film(row, float(predicted))):
                if used[why.opening] < MOST_ALIKE:
                    break
            chosen.append(why)
        return chosen

    def _causes(self, row: int) -> Iterator[Why]:
        """Yield the causes that rest on the person's ratings, the strongest first."""
        near, makers = self._known[row]
        leading = [why for why in makers if why.films and why.kind in ("series", "director")]
        yield from leading
        if near:
            yield Why("loved", films=tuple(near[:2]))
            yield from self._shared(row, near)
            yield Why("near", films=tuple(near[:1]))
        yield from (why for why in makers if why not in leading)
        yield from self._kinds(row)

    def _shared(self, row: int, near: list[RatedFilm]) -> Iterator[Why]:
        """Yield the tags, and then the niches, that the film shares with its nearest neighbours."""
        tags = self.rated.catalog.tags
        for film in near[:3]:
            if shared := [tag for tag in tags.of(row) if tag in tags.of(film.row)]:
                yield Why("tags", ", ".join(shared[:2]), (film,))
        own, *theirs = self.kinds.niches(np.array([row, *(film.row for film in near[:3])]))
        for film, niches in zip(near, theirs, strict=False):
            yield from (Why("niche", niche, (film,)) for niche in own if niche in niches)

    def _makers(self, row: int, near: list[RatedFilm]) -> list[Why]:
        """Return a cause for each of the film's makers whose other films the person liked."""
        history, found = self.rated.history, []
        for maker in self.evidence.makers(row):
            theirs = maker.rated[history.rows[maker.rated] != row]
            is_minor = maker.role in ("writer", "cast")
            if len(theirs) < (2 + len(history) // RATINGS_A_FILM if is_minor else 1):
                continue
            if (mean := float(history.stars[theirs].mean())) >= self.rated.least_liked:
                films = tuple(film for film in near if film.row in history.rows[theirs])
                found.append(Why(maker.role, self.name_of(maker), films[:2], len(theirs), mean))
        return sorted(found, key=lambda why: (ROLES.index(why.kind), -why.number))

    def _kinds(self, row: int) -> Iterator[Why]:
        """Yield the film's tags, niches, countries and genres that many favourites have too."""
        counts, n = self._favourite_kinds, len(self._favourites)
        lifts = {
            kind: counts[kind] / n / self.kinds.usual_share(kind)
            for kind in self.kinds.counts(np.array([row]))
            if counts[kind] >= max(FAN_FILMS, FAN_SHARE * n)
        }
        for kind in sorted(lifts, key=lambda kind: -lifts[kind]):
            if lifts[kind] >= FAN_LIFT:
                yield Why("kind", kind, number=counts[kind])

    def _of_the_film(self, row: int, stars: float) -> Iterator[Why]:
        """Yield fallbacks that describe only the film. The last opens with the film's title."""
        catalog = self.rated.catalog
        movie = catalog.movies["title", "year", "directors", "imdb_rating"].row(row)
        title, year, directors, rating = movie
        if rating and year and directors:
            yield Why("imdb", f"{directors[0]}'s {year} film", mean=rating)
        if moods := [tag for tag in catalog.tags.of(row) if tag in catalog.tags.moods][:2]:
            is_loved = self.evidence.parts(row)[0].stars >= FAVOURITE
            yield Why("loved by most" if is_loved else "mood", ", ".join(moods), mean=stars)
        yield Why("stars", title or "it", mean=stars)

    @cached_property
    def _favourites(self) -> Indices:
        history, liked = self.rated.history, self.rated.liked
        return history.rows[liked[history.stars[liked] >= FAVOURITE]]

    @cached_property
    def _favourite_kinds(self) -> Counter[str]:
        return self.kinds.counts(self._favourites)
