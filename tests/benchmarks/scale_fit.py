"""Time and memory of one fit on a large data set, and of what follows it.

python -m tests.benchmarks.scale_fit FOLDER [--model hybrid]
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

import mftui
from mftui.api.model import preview, train
from mftui.api.store import open_model, save_model
from mftui.engine.settings import MODELS
from mftui.engine.taste import solve


def peak_memory():
    if sys.platform == "win32":
        return ""
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return f"peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9:.2f} GB"


def timed(label, work):
    start, cpu = time.perf_counter(), time.process_time()
    result = work()
    seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
    print(f"{label:24} {seconds:8.3f} s  {cpu:8.3f} s of CPU  {peak_memory()}", flush=True)
    return result


def describe(reports):
    """How soon a fit can be stopped, and how well its progress follows the clock."""
    times, done = np.array(reports).T
    times -= times[0]
    silences = np.diff(times)
    worst = ", ".join(f"{silences[i]:.2f} s at {done[i]:.0%}" for i in np.argsort(-silences)[:4])
    print(f"longest silences: {worst}")
    print(f"progress is off by at most {np.abs(done - times / times[-1]).max():.0%}")


def main(folder, name):
    data = timed("load", lambda: mftui.load(folder))
    print(f"{len(data.ratings):,} ratings of {len(data.catalog):,} movies")
    rough = timed("preview", lambda: preview(data))  # held during the fit, as the app holds it
    reports = []

    def report(progress):
        reports.append((time.perf_counter(), progress.done))

    with tempfile.TemporaryDirectory() as scratch:
        checkpoint, path = Path(scratch, "checkpoint"), Path(scratch, "model")
        model = timed("fit", lambda: train(data, name, {}, report=report, checkpoint=checkpoint))
        describe(reports)
        timed("save", lambda: save_model(model, path))
        print(f"the model's file has {path.stat().st_size / 1e6:,.0f} MB")
        timed("open", lambda: open_model(path, data.catalog))
    for count in (20, 7000):
        rows = np.argsort(-rough.counts)[:count]
        stars = np.resize([3.0, 4.5, 2.0], len(rows))
        timed(f"taste of {count:,}", lambda: solve(model.prior, rows, stars).spread)  # noqa: B023
    late = data.ratings.head(10_000).with_columns(pl.col("user_id") + 10**9)
    timed("update with 10,000", lambda: model.update(late))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", choices=MODELS, default="hybrid")
    arguments = parser.parse_args()
    main(arguments.folder, arguments.model)
