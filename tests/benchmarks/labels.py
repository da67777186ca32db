"""How well the labels of film lovers' watching and stars agree with a real crowd of them.

python -m tests.benchmarks.labels LARGE_CROWD IMDB_FOLDER
"""

import sys

import polars as pl

import mftui


def main():
    data = mftui.load(sys.argv[1], facts=sys.argv[2])
    crowd = data.ratings.group_by("movie_id").agg(count=pl.len(), mean=pl.mean("rating"))
    films = data.movies.with_row_index("row").join(crowd, "movie_id").drop_nulls("votes")
    labelled = films.cast({"row": pl.Int32}).join(data.catalog.labels, "row")
    print(f"{len(labelled):,} of the crowd's {len(films):,} films have labels")
    count = pl.col("count").log()
    print(
        labelled.select(
            pl.corr(count, pl.col("watched").log()).alias("count, label"),
            pl.corr(count, pl.col("votes").log()).alias("count, IMDb"),
            pl.corr("mean", "stars").alias("mean, label"),
            pl.corr("mean", "imdb_rating").alias("mean, IMDb"),
        )
    )


if __name__ == "__main__":
    main()
