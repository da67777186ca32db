"""Normalising the spellings of tags, and dropping the tags that describe no film."""

from functools import cache

import polars as pl

from mftui.data.labels import read_vocabulary, read_words
from mftui.search.titles import fold_all
from mftui.tables.columns import plain_cells

LONGEST_TAG = 40
_GENRES = (
    "action|adventure|animation|animated|cartoon|children|childrens|kids|family|comedy|comedies"
    "|comic|crime|documentary|drama|fantasy|film noir|noir|horror|musical|mystery|romance|sci fi"
    "|scifi|science fiction|speculative|thriller|war|western|short|adult"
)
_FORMS = "films?|movies?|fiction|cinema|genre|story|and|manga|television|adaptation"
_GENRE_WORDS = rf"\b(?:{_GENRES}|{_FORMS})\b"
_DATE_OR_CODE = r"^[\d ]*$|[a-z]\d\d"  # "01/11", "toplist07"


def tag_names(spellings: pl.Series, keep_genres: bool = False) -> pl.DataFrame:
    """Return a table with the columns spelling, tag, is_known (in the vocabulary) and is_genre.

    A spelling that describes no film, such as a person's name, gets no row. A narrow tag gets a
    second row, for its broader tag. Unknown spellings that differ only in case, punctuation, a
    plural or a bracketed suffix are one tag, named by the commonest spelling.
    """
    names = spellings.drop_nulls().rename("spelling").value_counts(name="uses")
    shown = plain_cells(names["spelling"]).str.to_lowercase().str.replace(r" \(.*\)$", "")
    names = names.with_columns(shown=shown, words=fold_all(shown.fill_null("")))
    words, vocabulary = pl.col("words"), read_vocabulary()
    # "zombie comedy" and "heist film" are vocabulary tags plus a genre or a word like "film".
    rest = _key(words.str.replace_all(_GENRE_WORDS, ""))
    tries = (_key(words), _key(words).str.strip_suffix("s"), rest)
    entry = pl.coalesce(
        key.replace_strict(_entries(), default=None, return_dtype=pl.UInt32) for key in tries
    )
    names = names.with_columns(entry=entry, is_genre=rest == "")
    known = names.join(vocabulary.drop("spelling").with_row_index("entry"), "entry")
    known = known.unpivot(["tag", "broader"], index="spelling", value_name="name").drop_nulls()
    others = names.filter(
        pl.col("entry").is_null(),
        pl.col("shown").str.len_chars().is_between(2, LONGEST_TAG),
        ~words.str.contains(_DATE_OR_CODE),
        ~words.str.contains(rf"\b(?:{'|'.join(read_words('remarks'))})\b"),
        ~words.str.contains(rf"^(?:{'|'.join(read_words('given-names'))})(?: \w+){{1,3}}$"),
        ~pl.col("is_genre") | keep_genres,
    ).sort("uses", "shown", descending=[True, False])
    commonest = pl.first("shown").over(_key(words).str.strip_suffix("s"))
    return pl.concat(
        [
            known.select("spelling", tag="name", is_known=True, is_genre=False),
            others.select("spelling", tag=commonest, is_known=False, is_genre="is_genre"),
        ]
    )


@cache
def _entries() -> dict[str, int]:
    """Map each vocabulary spelling, without spaces and with or without a final s, to its row."""
    keys = pl.select(_key(pl.lit(fold_all(read_vocabulary()["spelling"])))).to_series()
    # Exact spellings are added last, so that "cult" is not taken for the singular of "cults".
    return {key: at for each in (keys.str.strip_suffix("s"), keys) for at, key in enumerate(each)}


def _key(words: pl.Expr) -> pl.Expr:
    return words.str.replace_all(" ", "", literal=True)
