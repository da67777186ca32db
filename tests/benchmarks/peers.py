"""mftui beside Surprise, cmfrec, myFM and implicit, on the same splits in the same run.

    uv run --group peers python -m tests.benchmarks.peers FOLDER [--skip myfm] [--only hybrid]

Prints two Markdown tables. Accuracy is on a random tenth of the ratings. Lists are for people who
were left out of training (30% of the users, 500 at most), after ten of their ratings and after four
fifths. A fit of mftui is timed until it has given its first list, and a peer's without the time
that it takes to put the ratings in its own form. All get their rows in order of user, as in the
files: shuffled rows make Surprise three times slower. A time is the least of three fits, or that
of one if it takes over half a minute.
"""

import argparse
import sys
import time
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

import mftui
from mftui.data.dataset import PAIR
from mftui.data.sources import find_source
from mftui.evaluation import metrics, splits
from tests.benchmarks import libraries

OURS = {
    "hybrid, quick": ("hybrid", {"effort": "quick"}),
    "hybrid, normal": ("hybrid", {}),
    "hybrid, thorough": ("hybrid", {"effort": "thorough"}),
    "latent, normal": ("latent", {}),
    "sgd": ("sgd", {}),
    "features": ("features", {}),
}
ONCE_PAST = 30  # seconds
HISTORIES = {"after 10": 10, "after most": None}


class Clock:
    seconds = float("inf")  # the least so far

    def __enter__(self):
        self.start = time.perf_counter()

    def __exit__(self, *_):
        self.seconds = min(self.seconds, time.perf_counter() - self.start)


def our_predictor(model, settings, data, clock):
    with clock:
        fitted = mftui.fit(data.with_ratings(data.ratings), model, **settings)
        fitted.taste({}).recommend(10)
    return fitted.predict


def our_recommenders(model, settings, data):
    fitted = mftui.fit(data, model, **settings)
    yield lambda shown: fitted.taste(shown).recommend(10)["movie_id"].to_list()


def most_popular(data):
    counts = data.ratings["movie_id"].value_counts().sort("count", "movie_id", descending=True)
    ranked = counts["movie_id"].to_list()
    yield lambda shown: splits.first_unrated(ranked, shown)


# Each takes a data set and a clock to fit under, and gives a function from pairs to stars.
PREDICTORS = {
    "Surprise SVD": libraries.surprise_svd,
    "cmfrec, fast": libraries.cmfrec_fast,
    "cmfrec, implicit features": libraries.cmfrec_implicit_features,
    "myFM": libraries.myfm_ordered_probit,
} | {name: partial(our_predictor, *recipe) for name, recipe in OURS.items()}

# Each takes a data set, and yields for each of its settings a function from stars to a top ten.
RECOMMENDERS = {
    "most popular": most_popular,
    "implicit ALS, best of 6": libraries.implicit_als,
} | {name: partial(our_recommenders, *r) for name, r in OURS.items() if "thorough" not in name}


def with_days(data, name):
    """myFM uses each rating's day, from the last field of a MovieLens file."""
    folder = find_source(name).path
    files = [
        path for file in ("ratings.csv", "ratings.dat", "u.data") for path in folder.glob(file)
    ]
    if not files:
        return replace(data, ratings=data.ratings.with_columns(day=0))
    fields = pl.Series(files[0].read_text().splitlines()).str.extract_all(r"[\d.]+")
    user, movie, seconds = (
        fields.list.get(at, null_on_oob=True).cast(pl.Int64) for at in (0, 1, 3)
    )
    days = pl.DataFrame({"user_id": user, "movie_id": movie, "day": seconds // 86_400})
    ratings = data.ratings.join(days.unique(PAIR), PAIR, how="left").fill_null(0)
    return replace(data, ratings=ratings)


def accuracy(fit, data, seed, runs):
    training, held = splits.hold_out_ratings(data.ratings, 0.1, seed)
    clock = Clock()
    for _ in range(runs):
        predict = fit(replace(data, ratings=training), clock)
        if clock.seconds > ONCE_PAST:
            break
    scale = data.catalog.scale
    errors = np.clip(predict(held), scale.low, scale.high) - held["rating"].to_numpy()
    return metrics.rmse(errors), metrics.mae(errors), clock.seconds


def score_lists(tops, hidden):
    """NDCG, the share of the listed and rated films that got three stars or fewer, and films."""
    rated = [
        own[film] for top, own in zip(tops, hidden, strict=True) for film in top if film in own
    ]
    duds = sum(stars <= 3 for stars in rated) / max(len(rated), 1)
    return metrics.ndcg(tops, hidden), duds, len({film for top in tops for film in top})


def lists(fit, data, seed):
    """settings × histories × (NDCG, duds, films)"""
    training, histories = splits.hold_out_people(data.ratings, 0.3, 500, seed)
    scores = []
    for recommend in fit(data.with_ratings(training)):
        scores.append([])
        for shown in HISTORIES.values():
            people = [splits.newcomer(history, shown) for history in histories]
            tops = [recommend(person.shown) for person in people]
            scores[-1].append(score_lists(tops, [person.hidden for person in people]))
    return scores


def print_accuracy(rows, data, seeds, runs):
    print("| | RMSE | MAE | seconds to fit |\n|---|---|---|---|")
    for name, fit in rows.items():
        rmse, mae, seconds = np.mean([accuracy(fit, data, seed, runs) for seed in seeds], axis=0)
        print(f"| {name} | {rmse:.4f} | {mae:.4f} | {seconds:.3g} |", flush=True)


def print_lists(rows, data, seeds):
    print(f"| | {' | '.join(f'{name}: NDCG@10 | duds | films' for name in HISTORIES)} |")
    print("|---" * 7 + "|")
    for name, fit in rows.items():
        means = np.mean([lists(fit, data, seed) for seed in seeds], axis=0)
        # A peer gets its best setting for each length of history, chosen with hindsight.
        best = [max(settings, key=lambda score: score[0]) for settings in means.swapaxes(0, 1)]
        cells = (f"{ndcg:.3f} | {duds:.1%} | {films:.0f}" for ndcg, duds, films in best)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", help='a data set\'s folder, or "bundled"')
    parser.add_argument("--table", choices=["accuracy", "lists"], help="only this table")
    parser.add_argument("--only", nargs="+", default=[""], metavar="WORD", help="rows to run")
    parser.add_argument("--skip", nargs="+", default=[], metavar="WORD", help="rows to leave out")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0], help="splits to average")
    parser.add_argument("--runs", type=int, default=3, help="fits to take the least time of")
    options = parser.parse_args()

    def named(row, words):
        return any(word.lower() in row.lower() for word in words)

    def chosen(rows):
        return {
            row: fit
            for row, fit in rows.items()
            if named(row, options.only) and not named(row, options.skip)
        }

    data = mftui.load(options.data)
    print(f"{data.catalog.name}: {len(data.ratings):,} ratings", file=sys.stderr)
    if options.table != "lists":
        print_accuracy(
            chosen(PREDICTORS), with_days(data, options.data), options.seeds, options.runs
        )
        print()
    if options.table != "accuracy":
        print_lists(chosen(RECOMMENDERS), data, options.seeds)


if __name__ == "__main__":
    main()
