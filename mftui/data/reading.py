"""Reading a data set's catalog and its ratings from its files."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain

import polars as pl

from mftui.data.catalog import make_catalog
from mftui.data.dataset import Catalog
from mftui.data.describing import with_own_features
from mftui.data.identity import sample_ratings
from mftui.data.manifest import Manifest, read_manifest
from mftui.data.movies import movies_of_ratings, read_movies, with_links
from mftui.data.ratings import Gather, RatingsTable, range_of_stars, read_stars
from mftui.data.sources import Source
from mftui.data.tag_files import read_genome, read_tags, stated_tags
from mftui.errors import Ambiguous, MftuiError
from mftui.progress import SILENT, Progress

_MOST_FLAWS = 3


def _manifest(source: Source) -> Manifest:
    """Read dataset.toml. The reading options that the user gave override those in it."""
    manifest = read_manifest(source.files().get("manifest"))
    return replace(manifest, answers=manifest.answers | source.answers)


def ratings_table(source: Source) -> RatingsTable:
    return RatingsTable(source.table or source.files()["ratings"], _manifest(source).answers)


@contextmanager
def _naming_the_command() -> Iterator[None]:
    try:
        yield
    except Ambiguous as doubt:
        doubt.command = "mftui data add"
        raise


@_naming_the_command()
def read_catalog(source: Source) -> Catalog:
    files, manifest, flaws = source.files(), _manifest(source), list[str]()

    @contextmanager
    def optional(role: str) -> Iterator[None]:
        """Skip an optional file that cannot be read, and record why."""
        try:
            yield
        except MftuiError as error:
            flaws.append(f"{files[role].name} was left out: {error}")

    ratings = ratings_table(source)
    files = {role: replace(file, encoding=ratings.answers.encoding) for role, file in files.items()}
    movies = read_movies(files["movies"]) if "movies" in files else movies_of_ratings(ratings)
    if "links" in files:
        with optional("links"):
            movies = with_links(movies, files["links"], flaws)
    blocks = (block.frame for block in ratings.blocks())
    first = next(blocks)
    stars = range_of_stars(ratings.reading.scale)
    catalog = make_catalog(source.name, movies, stars, manifest.defaults)
    given, genome = [stated_tags(movies["tags"])], {}
    if "tags" in files:
        with optional("tags"):
            given.append(read_tags(files["tags"], catalog, flaws))
    if "genome" in files and "genome tags" in files:
        with optional("genome"):
            genome["genome"], scored = read_genome(files["genome"], files["genome tags"], catalog)
            given.append(scored)
    catalog = with_own_features(catalog, given, genome)
    if len(flaws) > _MOST_FLAWS + 1:
        flaws[_MOST_FLAWS:] = [f"{len(flaws) - _MOST_FLAWS:,} more flaws were passed over"]
    sample = sample_ratings((b.drop_nulls("rating") for b in chain([first], blocks)), movies)
    return replace(catalog, location=source.location(), sample=sample, flaws=tuple(flaws))


def read_ratings(
    source: Source, catalog: Catalog, progress: Progress = SILENT, gather: Gather = list
) -> pl.DataFrame:
    """Return the columns user_id, movie_id and rating (in stars). `gather` may filter blocks."""
    return read_and_describe(source, catalog, progress, gather)[0]


@_naming_the_command()
def read_and_describe(
    source: Source, catalog: Catalog, progress: Progress = SILENT, gather: Gather = list
) -> tuple[pl.DataFrame, list[str]]:
    """Return the ratings, and notes on how they were read."""
    skip_unknown = _manifest(source).skip_unknown_movies
    ratings, lines = read_stars(ratings_table(source), catalog, skip_unknown, progress, gather)
    return ratings, [*lines, *catalog.flaws]
