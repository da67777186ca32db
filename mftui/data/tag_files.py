"""Reading a data set's tags: from its tags file, its tag genome and its movies table."""

import numpy as np
import polars as pl

from mftui.data.dataset import GIVEN_TAGS, Catalog
from mftui.data.features import Group, genome_features
from mftui.data.labels import read_labels
from mftui.data.movies import ID_SIGNS
from mftui.data.tag_names import tag_names
from mftui.errors import MftuiError
from mftui.tables.archive import Member
from mftui.tables.columns import parse_numbers, plain_cells, whole_numbers
from mftui.tables.delimited import join_tables
from mftui.tables.members import Layout
from mftui.tables.roles import Role, Sign

# The strength of a tag that is listed without users. A film's only vote gets the same.
STATED = 0.5
FAINT = 0.1  # A tag no stronger than this is dropped: it adds little even beside other sources.
# A tag outside the vocabulary is dropped as a private note unless users agree on it. At least
# FEWEST_SECONDED films must have it from two users or more, and at least LEAST_AGREEMENT of its
# votes must repeat another user's vote on the same film.
FEWEST_SECONDED, LEAST_AGREEMENT = 2, 0.2
MOST_GENOME_CELLS = 150_000_000  # movies × tags; ml-latest has 98 million


def _name_columns(cells: list[str]) -> list[str] | None:
    """Name the columns of MovieLens 10M's tags.dat, which has no header."""
    return ["user", "movie", "tag", "time"] if len(cells) == 4 and cells[1].isdigit() else None


_MOVIE_ID, _TAG_ID = Role("movie_id", ID_SIGNS), Role("tag_id", [Sign("tagid")])
_TAG, _USER = Role("tag", [Sign("tag keyword")]), Role("user", [Sign("userid user")])
_TAGS = Layout([_MOVIE_ID, _TAG], [_USER], _name_columns)
_GENOME_TAGS = Layout([_TAG_ID, _TAG])
_GENOME = Layout([_MOVIE_ID, _TAG_ID, Role("relevance", [Sign("relevance score")])])


def stated_tags(lists: pl.Series) -> pl.DataFrame:
    """Convert each movie's list of tags to the GIVEN_TAGS schema."""
    cells = lists.to_frame("spelling").with_row_index("row")
    return _stated(cells.explode("spelling", empty_as_null=False))


def _stated(cells: pl.DataFrame) -> pl.DataFrame:
    named = cells.join(tag_names(cells["spelling"]), "spelling")
    return named.select("row", "tag", strength=STATED).unique().cast(GIVEN_TAGS)


def read_tags(member: Member, catalog: Catalog, flaws: list[str]) -> pl.DataFrame:
    """Read a tags file as GIVEN_TAGS. With no column of users, its rows are keywords, not votes."""
    parts = [pl.DataFrame(schema={"row": pl.Int32, "spelling": pl.String, "user": pl.UInt64})]
    for block in _TAGS.blocks(member, flaws):
        frame = block.frame
        user = pl.col("user").cast(pl.String).hash() if "user" in frame else pl.lit(None, pl.UInt64)
        rows = pl.Series(catalog.rows(frame["movie_id"]))
        parts.append(frame.select(row=rows, spelling=pl.col("tag").cast(pl.String), user=user))
    votes = pl.concat(parts).filter(pl.col("row") >= 0).drop_nulls("spelling")
    if not votes["user"].count():
        return _stated(votes)
    return count_votes(votes, read_labels(catalog.movies).drop_nulls("tags")["row"])


def count_votes(votes: pl.DataFrame, labelled: pl.Series) -> pl.DataFrame:
    """Count users' tag votes (row, spelling, user) into GIVEN_TAGS, dropping private notes.

    A tag's strength is its votes / (the votes of the film's commonest tag + 1). `labelled` has the
    rows with model-labelled tags. Their divisor is at least 3, so one stray vote is weaker than
    those.
    """
    named = votes.join(tag_names(votes["spelling"], keep_genres=True), "spelling")
    counted = named.group_by("row", "tag", "is_known", "is_genre").agg(n=pl.n_unique("user"))
    n = pl.col("n")
    is_agreed = ((n > 1).sum() >= FEWEST_SECONDED) & ((n - 1).sum() >= LEAST_AGREEMENT * n.sum())
    highest = pl.max_horizontal(n.max().over("row"), 2 * pl.col("row").is_in(labelled.implode()))
    return (
        counted.with_columns(strength=n / (highest + 1))
        .filter(pl.col("is_known") | is_agreed.over("tag"), ~pl.col("is_genre"))
        .filter(pl.col("strength") > FAINT)
        .select(*GIVEN_TAGS)
        .cast(GIVEN_TAGS)
    )


def read_genome(scores: Member, names: Member, catalog: Catalog) -> tuple[Group, pl.DataFrame]:
    """Read the tag genome, and return its features and its GIVEN_TAGS."""
    tags = join_tables(_GENOME_TAGS.blocks(names)).frame.drop_nulls(["tag_id", "tag"])
    tags = tags.with_columns(tag_id=whole_numbers(tags["tag_id"]))
    tags = tags.drop_nulls("tag_id").unique("tag_id", maintain_order=True)
    if len(catalog) * len(tags) > MOST_GENOME_CELLS:
        raise MftuiError(f"{names.name}: movies × tags is over {MOST_GENOME_CELLS:,}")
    # This is cheap, since few movies are scored and zeros take no memory until they are written.
    relevance = np.zeros((len(catalog), len(tags)), np.float32)
    scored = np.zeros(len(catalog), bool)
    for block in _GENOME.blocks(scores):
        values = parse_numbers(block.frame["relevance"])
        is_outside = ~values.is_between(0, 1).fill_null(False)
        block.refuse(is_outside, values, "the relevance must be a number from 0 to 1")
        rows = catalog.rows(block.frame["movie_id"])
        columns = (
            whole_numbers(block.frame["tag_id"])
            .replace_strict(tags["tag_id"], range(len(tags)), default=-1, return_dtype=pl.Int32)
            .to_numpy()
        )
        known = (rows >= 0) & (columns >= 0)
        relevance[rows[known], columns[known]] = values.to_numpy()[known]
        scored[rows[known]] = True
    if not scored.any():
        raise MftuiError(f"{scores.name} scores none of the movies")
    labels, relevance = plain_cells(tags["tag"].cast(pl.String)), relevance[scored]
    chosen, centred = genome_features(labels.to_list(), relevance)
    features = np.zeros((len(catalog), len(chosen)), np.float32)
    features[scored] = centred
    # Some tags, such as "mentor", score highly for every film, so only the excess over the tag's
    # mean counts.
    usual = relevance.mean(axis=0)
    excess = (relevance - usual) / np.maximum(1 - usual, 1e-6)
    films, columns = np.nonzero(excess > FAINT**0.5)
    cells = pl.DataFrame(
        {
            "row": np.flatnonzero(scored)[films],
            "spelling": labels.gather(columns),
            "strength": excess[films, columns] ** 2,
        }
    )
    given = cells.join(tag_names(labels), "spelling").select(*GIVEN_TAGS).cast(GIVEN_TAGS)
    return (chosen, features), given
