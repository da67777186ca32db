"""The terms that sum to a film's predicted stars, and the wording of each."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from mftui.engine.evidence import Evidence, Maker, Part
from mftui.model.rated_films import LOVED, RatedFilm, RatedFilms, felt, listed, titles
from mftui.text import count

LEAST = 0.03  # Parts smaller than this many stars are merged into one remainder.
NEGLIGIBLE = 0.005  # A remainder smaller than this would print as 0, so it joins the baseline.
GOOD = 3.5  # Ratings from here up read as praise, so a reader expects them to add stars.
NAMED = 3  # the most rated films that one reason names
# Each kind of part has two phrases: for when it adds stars, and for when it subtracts them.
_WORDS = {
    "baseline": ("what most people give it",) * 2,
    "estimate": ("what people give films like it",) * 2,
    "constant": ("the start for any film",) * 2,
    # "level" depends on the film's votes and mean, so one person can get both phrases.
    "level": ("you rate such films higher", "you rate such films lower"),
    "factors": ("people with your taste like it more", "people with your taste like it less"),
    "kind": ("you like {}", "you are less keen on {}"),
    "lack": ("it is unlike the {} that you mark down", "it is unlike the {} that you like"),
    "rest": ("smaller things",) * 2,
}
_LABELS = {"level": "your rating habits", "factors": "your taste", "rest": "the rest"}
_FILMS_WITH = {
    "genres": "{} films",
    "year": "films from {}",
    "origin": "films {}",
    "tags": "films tagged “{}”",
    "niches": "{}",
}
_FILMS_OF_ITS = {
    "runtime": "films of its length",
    "tags": "films on its subjects",
    "niches": "films of its kind",
}
_FILMS_OF_MORE = {
    "IMDb rating": "acclaimed films",
    "votes": "famous films",
    "runtime": "long films",
}
LINKS = {"director": "by", "writer": "written by", "cast": "with", "series": "in the series"}


@dataclass(frozen=True)
class Reason:
    kind: str  # one of _WORDS, or a maker's role
    stars: float
    subject: str = ""  # a maker's name, or a kind of film
    given: tuple[float, ...] = ()  # the person's stars for that maker's films
    films: tuple[RatedFilm, ...] = ()  # similar films: liked if `stars` > 0, else disliked

    def wordings(self) -> Iterator[str]:
        """Yield ever shorter phrases for this reason, so that the detail pane can fit one."""
        for n in range(min(len(self.films), 2), 0, -1):
            yield f"you {felt(self.films[:n])} {titles(self.films[:n])}"
        if self._surprise:
            yield f"{self.subject}: {self._mean:.1f}★, {self._surprise}"
            yield f"{self.subject}: {self._surprise}"
            yield self.subject
        elif self.given:
            yield f"{self.subject}: {self._mean:.1f}★ for {count(len(self.given), 'film')}"
            yield f"{self.subject}: {self._mean:.1f}★"
            yield self.subject
        else:
            yield _WORDS[self.kind][self.stars < 0].format(self.subject)
            yield from filter(None, [self.subject])

    @property
    def label(self) -> str:
        """The reason in a word or two."""
        return self.subject or _LABELS.get(self.kind, "from most people")

    @property
    def sentence(self) -> str:
        if self.given:
            films = f"{count(len(self.given), 'film')} {LINKS[self.kind]} {self.subject}"
            average = " on average" * (len(self.given) > 1)
            lean = "counts for it" if self.stars > 0 else "counts against it"
            lean = f"is {self._surprise}" if self._surprise else lean
            return f"You gave {films} {self._mean:.1f}★{average}, which {lean}"
        text = _WORDS[self.kind][self.stars < 0].format(self.subject)
        if self.films:
            text += f": you gave {listed(f'{film.title} {film.stars:g}★' for film in self.films)}"
        return text[0].upper() + text[1:]

    @property
    def is_puzzling(self) -> bool:
        """Whether a maker whom the person loves subtracts stars, as the model expected more yet."""
        return bool(self.given) and self.stars < 0 and self._mean >= LOVED

    @property
    def _surprise(self) -> str:
        """Why a maker's good ratings subtract stars, or poor ratings add stars; otherwise ""."""
        if not self.given or (self.stars > 0) == (self._mean >= GOOD):
            return ""
        return "more than expected" if self.stars > 0 else "less than expected"

    @property
    def _mean(self) -> float:
        return sum(self.given) / len(self.given)


@dataclass(frozen=True, eq=False)
class Explainer:
    evidence: Evidence
    rated: RatedFilms
    name_of: Callable[[Maker], str]
    has_biases: bool

    def reasons(self, row: int, limit: int | None) -> list[Reason]:
        """Split a film's stars into the baseline, the `limit` largest reasons, and a remainder.

        The reasons' stars sum to the unclipped prediction.
        """
        merged: dict[tuple[str, str], Reason] = {}
        for part in self.evidence.parts(row):
            reason = self._of_part(row, part)
            # Merge a maker's parts, so that a writer-director is listed once.
            key = "person" if reason.given else reason.kind, reason.subject
            first = merged.get(key, replace(reason, stars=0))
            merged[key] = replace(first, stars=first.stars + reason.stars)
        baseline, *others = merged.values()
        others.sort(key=lambda reason: -abs(reason.stars))
        large = [reason for reason in others if abs(reason.stars) >= LEAST]
        shown = [reason for reason in large if not reason.is_puzzling][:limit]
        rest = sum(reason.stars for reason in others if reason not in shown)
        shown = [self._with_films(row, r) if r.kind == "factors" else r for r in shown]
        if abs(rest) < NEGLIGIBLE:
            return [replace(baseline, stars=baseline.stars + rest), *shown]
        return [baseline, *shown, Reason("rest", rest)]

    def _of_part(self, row: int, part: Part) -> Reason:
        if part.maker:
            given = tuple(self.rated.history.stars[part.maker.rated].tolist())
            return Reason(part.maker.role, part.stars, self.name_of(part.maker), given)
        if part.kind == "baseline":
            is_known = self.rated.placement.stats.counts[row] or self.rated.catalog.has_facts
            kind = "constant" if not self.has_biases else "baseline" if is_known else "estimate"
            return Reason(kind, part.stars)
        if part.kind in ("level", "factors"):
            return Reason(part.kind, part.stars)
        kind = "lack" if part.weight * part.stars < 0 else "kind"
        return Reason(kind, part.stars, self._films_of_kind(row, part))

    def _films_of_kind(self, row: int, part: Part) -> str:
        catalog, labels = self.rated.catalog, part.labels[:2]
        if part.kind == "feature":
            features = catalog.own.features
            group = dict(zip(features.names, features.groups, strict=True)).get(labels[0], "")
            wording = _FILMS_WITH.get(group, "films with more “{}”")
            return _FILMS_OF_MORE.get(labels[0]) or wording.format(labels[0])
        if part.kind == "era" and (year := catalog.movies["year"][row]):
            return f"films of the {year // 10 * 10}s"
        if labels and part.kind in _FILMS_WITH:
            words = listed(labels).lower() if part.kind == "genres" else labels[0]
            return _FILMS_WITH[part.kind].format(words)
        return _FILMS_OF_ITS.get(part.kind, f"films of its {part.kind}")

    def _with_films(self, row: int, reason: Reason) -> Reason:
        among = self.rated.liked if reason.stars > 0 else self.rated.disliked
        return replace(
            reason,
            films=tuple(self.rated.near([row], among, self.evidence.person.likeness)[0][:NAMED]),
        )
