"""A film as the outside world names it, whichever catalog is loaded."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Film:
    title: str
    year: int | None = None
    imdb_id: str | None = None  # "tt0133093"
    tmdb_id: int | None = None
    movielens_id: int | None = None

    def __str__(self) -> str:
        name = self.title or self.imdb_id or f"film {self.tmdb_id or self.movielens_id}"
        return f"{name} ({self.year})" if self.year else name
