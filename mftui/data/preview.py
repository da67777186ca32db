"""Previewing import options on a data set's first rows, before it is added."""

from collections.abc import Callable

from mftui.data.ratings import as_ratings, ends
from mftui.data.reading import ratings_table
from mftui.data.sources import Source
from mftui.tables.answers import Answers
from mftui.tables.guess import guess
from mftui.tables.reading import Preview, Result
from mftui.text import plain

_CELLS = 20_000  # The preview guesses the scale from about this many of the table's first cells.
_ROWS = 30


def previewer(source: Source) -> Callable[[Answers], Preview]:
    ratings = ratings_table(source)
    table = next(ratings.written())
    table = table.head(max(_ROWS, _CELLS // table.frame.width))

    def preview(said: Answers) -> Preview:
        reading = guess(table, ratings.answers | said, needs_people=True)
        frame, scale, results = as_ratings(reading, table).frame, reading.scale, []
        for row in frame.filter("is_film").drop_nulls("rating").head(_ROWS).to_dicts():
            pair = plain(f"{row['user_id']} · {row.get('title') or row['movie_id']}")
            if ends(scale)[0] <= row["rating"] <= scale.top:
                results.append(Result(pair, scale.stars(row["rating"])))
            else:
                results.append(Result(pair, remark=f"{row['rating']:g} is off the scale"))
        return Preview(reading, results)

    return preview
