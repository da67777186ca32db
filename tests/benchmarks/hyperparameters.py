"""Fit mftui/engine/weights.json to real people's ratings.

    python -m tests.benchmarks.hyperparameters DIARIES.csv --facts IMDB_FOLDER --panel FOLDER
        --neighbours KEY.parquet [--crowd FOLDER]... [--plain FOLDER]... [--folds 3]

    DIARIES      person, imdb_id, stars and day
    --panel      a large data set of film lovers. Some stand for newcomers; the rest are a crowd
    --neighbours imdb_id, and a list of the ids of its nearest films in that data set
    --crowd      another crowd to fit for, and its own users, with the facts
    --plain      a data set whose own users are fitted for, without facts. So is the bundled one

With --folds nothing is written: stars and appeal are fitted without some diaries, and scored on
those. Each part's method is in its module of tests/benchmarks/fitting.
"""

import argparse
import json
from dataclasses import replace
from importlib.resources import files

import numpy as np
import polars as pl

import mftui
from mftui.engine.settings import MODELS
from mftui.engine.solver import one_blas_thread
from mftui.evaluation.splits import hold_out_people
from mftui.model.taste import rank
from tests.benchmarks import people
from tests.benchmarks.fitting import appeal, likeness, stars
from tests.benchmarks.fitting.coefficients import tastes

PANEL_PEOPLE, PLAIN_PEOPLE = 150, 300  # for each split, and from each plain data set
DECIMALS = 3


def scores(cases, tables):
    """On the top fifty. The baselines are the most voted films, and a line through the rating."""
    for case, taste in zip(cases, tastes(cases, tables), strict=True):
        truth, told = case.hidden["stars"], taste.table(case.hidden["row"].to_numpy())
        picks, finds = (rank([taste], people.TOP, page=page)[0] for page in ("picks", "finds"))
        met = case.hidden.filter(pl.col("row").is_in(picks[:20]))["stars"]
        yield {
            "split": case.split,
            "net": people.net(picks, case),
            "most voted": people.net(people.most_voted(taste), case),
            "ndcg": people.ndcg(picks, people.liked(case.hidden)),
            "duds": (met < case.mean).sum(),
            "met": len(met),
            "finds": people.ndcg(finds, people.little_known(taste, people.liked(case.hidden))),
            "rmse": ((told["stars"] - truth) ** 2).mean() ** 0.5,
            "line": line_error(case, taste),
            "coverage": truth.is_between(told["low"], told["high"]).mean(),
        }


def line_error(case, taste):
    """The RMSE of a damped line through the person's stars against the films' mean rating."""
    rating = taste.placement.stats.rating
    shown, hidden = (np.vander(rating[p["row"]], 2) for p in (case.shown, case.hidden))
    damping = np.diag([10, 1])
    wanted = shown.T @ case.shown["stars"].to_numpy() + damping @ [0.5, 3.4]
    line = np.clip(hidden @ np.linalg.solve(shown.T @ shown + damping, wanted), 0.5, 5)
    return np.sqrt(np.mean((line - case.hidden["stars"].to_numpy()) ** 2))


def summary(rows):
    means = pl.DataFrame(rows).fill_nan(None).group_by("split", maintain_order=True).mean()
    return means.with_columns(pl.col("duds") / pl.col("met")).drop("met")


def as_json(tables):
    """One line for each weight."""

    def line(name, row):
        rounded = {condition: round(value, DECIMALS) for condition, value in row.items()}
        return f"    {json.dumps(name, ensure_ascii=False)}: {json.dumps(rounded)}"

    parts = (
        f'  "{part}": {{\n' + ",\n".join(line(*each) for each in table.items()) + "\n  }"
        for part, table in tables.items()
    )
    return "{\n" + ",\n".join(parts) + "\n}\n"


def crowds(options):
    """The data sets that newcomers are judged against, and the panel's people."""
    whole = mftui.load(options.panel, facts=options.facts)
    panel = people.choose_panel(whole, PANEL_PEOPLE)
    others = whole.ratings.filter(~pl.col("user_id").is_in(panel["person"].unique().implode()))
    small = [mftui.load(each, facts=options.facts) for each in (None, *options.crowd)]
    return [mftui.load(), *small, whole.with_ratings(others)], panel


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("diaries")
    for name in ("--facts", "--panel", "--neighbours"):
        parser.add_argument(name, required=True)
    for name in ("--crowd", "--plain"):
        parser.add_argument(name, action="append", default=[])
    parser.add_argument("--folds", type=int, default=0)
    options = parser.parse_args()
    data_sets, panel = crowds(options)
    models = [people.placed(data) for data in data_sets]

    def cases_of(model):
        diaries = people.read_people(options.diaries, model.catalog)
        return [*people.diary_cases(model, diaries), *people.panel_cases(model, panel)]

    def own_users(folder, name, facts=None):
        data = mftui.load(folder, facts=facts)
        training, histories = hold_out_people(data.ratings, 0.3, PLAIN_PEOPLE, seed=11)
        model = people.placed(data.with_ratings(training), name)
        return list(people.crowd_cases(model, histories))

    key, held_out = likeness.split_key(pl.read_parquet(options.neighbours))
    tables = {"likeness": likeness.fit_likeness(models[:-1], key)}
    for model in models[:-1]:
        agreement = likeness.agreement(replace(model, hyperparameters=tables), held_out)
        print(f"{model.catalog.name}, facts {model.catalog.has_facts}: similar {agreement:.3f}")
    cases = [case for model in models for case in cases_of(model)]
    cases += [case for folder in (None, *options.plain) for case in own_users(folder, "hybrid")]
    cases += [
        case for folder in options.crowd for case in own_users(folder, "hybrid", options.facts)
    ]

    def fit_people(cases):
        found = stars.fit_stars(cases[::2], tables)
        return found | {"log appeal": appeal.fit_appeal(list(appeal.choices(cases, found)))}

    if options.folds:
        results = {model: [] for model in models}
        for fold in range(options.folds):
            held = {
                c.diary for c in cases if c.diary is not None and c.diary % options.folds == fold
            }
            found = fit_people([case for case in cases if case.diary not in held])
            for model in models:
                results[model] += scores(
                    [c for c in cases if c.model is model and c.diary in held], found
                )
        for model, rows in results.items():
            print(f"{model.catalog.name}, facts {model.catalog.has_facts}:", summary(rows))
        return
    tables = fit_people(cases)
    for name in ("latent", "features"):
        others = (people.placed(data, name) for data in data_sets[:2])
        cases = [c for model in others for c in cases_of(model)[::3]] + own_users(None, name)
        (lacking,) = {"crowd", "content"} - MODELS[name].evidence
        found = list(appeal.choices(cases, tables))
        tables["log appeal"] = appeal.fit_without(found, tables["log appeal"], f"no {lacking}")
    del tables["log appeal"][appeal.UNRELEASED]
    (files("mftui.engine") / "weights.json").write_text(as_json(tables), encoding="utf-8")


if __name__ == "__main__":
    with one_blas_thread(), pl.Config(tbl_cols=-1, float_precision=3):
        main()
