"""A catalog's tags and series, from its data set, Wikidata and the model-labelled table."""

from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from mftui.data import features
from mftui.data.dataset import FACT_COLUMNS, GIVEN_TAGS, LABELS, Catalog
from mftui.data.labels import read_labels, read_vocabulary
from mftui.data.movies import STANDARD
from mftui.data.series import find_series
from mftui.data.tag_names import tag_names
from mftui.search.tags import FITS, Tags
from mftui.search.titles import fold_all

# The strength of a film's first model-labelled tag, and how much weaker each later tag is.
FIRST_LABEL, LABEL_STEP = 0.5, 0.02
# The strength of a tag from Wikidata. It is low, since Wikidata lists all that a film touches on:
# it calls Rosemary's Baby a Christmas film.
WIKIDATA = 0.38
FEWEST_FILMS = 5  # A tag on fewer films is dropped, unless it is one of the vocabulary's main tags.
MOST_PER_FILM = 20


def with_own_features(
    catalog: Catalog, given: list[pl.DataFrame], genome: Mapping[str, features.Group]
) -> Catalog:
    """Add tags, series and own features to a newly read catalog. `given` has GIVEN_TAGS tables."""
    catalog = describe(replace(catalog, given_tags=pl.concat(given)))
    tags = catalog.tags.table().select(
        "row", label="tag", weight=(2 * pl.col("strength")).clip(0, 1)
    )
    numbers = catalog.movies.drop(*STANDARD, *FACT_COLUMNS).select(pl.col(pl.Float64))
    groups = {
        "tags": features.label_features(
            tags, len(catalog), features.MOST_TAGS, features.FEWEST_TAGGED
        ),
        **genome,
        "extra": features.extra_features(numbers.get_columns(), len(catalog)),
    }
    return replace(catalog, own_features=features.gather(groups))


def describe(catalog: Catalog) -> Catalog:
    """Work out the tags, series and labels afresh, and list each film's tags in `movies`."""
    labels = read_labels(catalog.movies)
    tags = merge_tags(catalog, [catalog.given_tags, _from_wikidata(catalog), label_tags(labels)])
    lists = tags.table().group_by("row").agg(tags="tag")
    rows = pl.select(row=pl.int_range(len(catalog), dtype=pl.Int32))
    lists = rows.join(lists, "row", "left", maintain_order="left")
    movies = catalog.movies.with_columns(lists["tags"].fill_null([]).rechunk())
    series, graded = find_series(catalog, labels), labels.drop_nulls("watched").select(*LABELS)
    return replace(catalog, movies=movies, tags=tags, series=series, labels=graded.cast(LABELS))


def label_tags(labels: pl.DataFrame) -> pl.DataFrame:
    cells = labels.select("row", tag="tags").explode("tag", empty_as_null=False).drop_nulls()
    strength = FIRST_LABEL - LABEL_STEP * pl.int_range(pl.len()).over("row")
    return cells.with_columns(strength=strength.clip(FITS + 0.01)).cast(GIVEN_TAGS)


def _from_wikidata(catalog: Catalog) -> pl.DataFrame:
    """Turn Wikidata's genres and subjects into GIVEN_TAGS. The genre "art" means the art film."""
    genres = pl.col("wikidata_genres").list.eval(pl.element().str.replace("^art$", "art film"))
    cells = catalog.movies.select(spelling=pl.concat_list(genres, "subjects")).with_row_index("row")
    cells = cells.explode("spelling", empty_as_null=False).drop_nulls()
    named = cells.join(tag_names(cells["spelling"]), "spelling")
    tag = pl.col("tag").str.strip_suffix(" film")
    return named.select("row", tag, strength=WIKIDATA).unique().cast(GIVEN_TAGS)


def merge_tags(catalog: Catalog, sources: list[pl.DataFrame]) -> Tags:
    """Merge the sources as independent evidence: strength = 1 - Π (1 - a source's strength)."""
    vocabulary, strength = read_vocabulary(), pl.col("strength")
    cells = pl.concat(each.group_by("row", "tag").agg(strength.max()) for each in sources)
    cells = cells.group_by("row", "tag").agg(strength=1 - (1 - strength.cast(pl.Float64)).product())
    cells = cells.filter(strength >= FITS)
    is_main = pl.col("tag").is_in(vocabulary.filter(pl.col("broader").is_null())["tag"].implode())
    is_known = pl.col("tag").is_in(vocabulary["tag"].implode())
    # Lower the minimum for a small catalog, which has few films for any tag.
    fewest = min(FEWEST_FILMS, 1 + len(catalog) // 1000)
    cells = cells.filter(
        is_main | (pl.len().over("tag") >= fewest),
        is_known | ~pl.col("tag").is_in(_credited_names(catalog, cells).implode()),
    )
    # Sort each film's tags by strength and rarity, as tf-idf does.
    films = pl.len().over("tag")
    relevance = (strength * (1 + pl.n_unique("row") / (films + 50)).log().sqrt()).round(6)
    cells = cells.sort("row", -relevance, "tag")
    cells = cells.filter(pl.int_range(pl.len()).over("row") < MOST_PER_FILM)
    names = cells["tag"].value_counts().sort("count", "tag", descending=[True, False])["tag"]
    return Tags(
        names=tuple(names),
        rows=cells["row"].to_numpy(),
        tags=cells["tag"].cast(pl.Enum(names)).to_physical().cast(pl.Int32).to_numpy(),
        strengths=cells["strength"].cast(pl.Float32).to_numpy(),
        moods=tuple(names.filter(names.is_in(vocabulary.filter("is_mood")["tag"].implode()))),
        synonyms=_synonyms(vocabulary, names),
    )


def _credited_names(catalog: Catalog, cells: pl.DataFrame) -> pl.Series:
    """Find the tags that name a person who is credited on at least half of the tag's films."""
    credits = catalog.credits.join(cells, "row", "semi")
    name = pl.lit(fold_all(catalog.people.gather(credits["person"])))
    names = credits.select("row", name=pl.concat_list(name, name.str.extract(r"(\w+)$")))
    names = names.explode("name", empty_as_null=False).unique().with_columns(is_theirs=True)
    cells = cells.with_columns(name=fold_all(cells["tag"])).join(names, ["row", "name"], "left")
    shares = cells.group_by("tag").agg(pl.col("is_theirs").fill_null(False).mean())
    return shares.filter(pl.col("is_theirs") >= 0.5)["tag"]


def _synonyms(vocabulary: pl.DataFrame, names: pl.Series) -> dict[str, str]:
    """Map each spelling to its tag. A tag on no film gives its broader tag: golf gives sports."""
    has = pl.col("tag").is_in(names.implode())
    leads_to = pl.when(has).then("tag").otherwise(pl.coalesce("broader", "tag"))
    return dict(vocabulary.select("spelling", leads_to).rows())
