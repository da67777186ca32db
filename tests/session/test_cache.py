import os
from concurrent.futures import wait

import numpy as np
import pytest

from mftui import storage
from mftui.data.sources import find_source
from mftui.model import training
from mftui.progress import SILENT
from mftui.session import thinning
from mftui.session.crowd import open_crowd
from mftui.session.models import cached_model, obtain_model
from mftui.session.preferences import Recipe

QUICK = Recipe("hybrid", {"effort": "quick"})


def obtain(folder, cache_folder, recipe=QUICK):
    opened = open_crowd(find_source(folder), cache_folder)
    return obtain_model(opened, recipe, cache_folder)


def top(model):
    return model.taste({1: 5.0}).recommend(10)


def forbid(monkeypatch, module, name):
    monkeypatch.setattr(module, name, lambda *_, **__: pytest.fail(f"{name} was called"))


def test_a_second_launch_neither_reads_the_ratings_nor_trains(small_set, tmp_path, monkeypatch):
    first = obtain(small_set, tmp_path)
    forbid(monkeypatch, thinning, "read_within_memory")
    forbid(monkeypatch, training, "train")
    assert top(obtain(small_set, tmp_path)).equals(top(first))


def test_other_settings_are_another_model(small_set, tmp_path):
    obtain(small_set, tmp_path)
    opened = open_crowd(find_source(small_set), tmp_path)
    assert cached_model(opened, QUICK, tmp_path, SILENT)
    assert not cached_model(
        opened, Recipe("hybrid", {"effort": "quick", "seed": 1}), tmp_path, SILENT
    )


@pytest.mark.parametrize("damage", ["empty", "halved", "flipped"])
def test_damaged_files_are_rebuilt(small_set, tmp_path, damage):
    first = obtain(small_set, tmp_path)
    for path in tmp_path.iterdir():
        content = path.read_bytes()
        flipped = bytes(byte ^ (255 * (n % 500 == 250)) for n, byte in enumerate(content))
        path.write_bytes(
            {"empty": b"", "halved": content[: len(content) // 2], "flipped": flipped}[damage]
        )
    assert top(obtain(small_set, tmp_path)).equals(top(first))


def test_a_cache_that_cannot_be_written_only_costs_time(small_set, tmp_path):
    (tmp_path / "cache").write_text("a file is in the way")
    assert len(top(obtain(small_set, tmp_path / "cache"))) == 10


def test_pruning_drops_what_was_used_longest_ago(tmp_path):
    for age in range(10):
        storage.save(tmp_path / str(age), kept=True)
        os.utime(tmp_path / str(age), (0, 1000 - age))
    (tmp_path / ".partial-old").mkdir()
    os.utime(tmp_path / ".partial-old", (0, 0))
    assert storage.fetch(tmp_path / "9", "kept", bool)
    storage.prune(tmp_path, limit=7 * (tmp_path / "0").stat().st_size)
    assert sorted(path.name for path in tmp_path.iterdir()) == [*"0123459"]


def test_what_was_read_ahead_serves_only_for_the_same_content(tmp_path, monkeypatch):
    path = tmp_path / "data+facts.placement"
    storage.save(path, same=np.arange(3), changed=np.arange(3))
    storage.read_ahead(tmp_path)
    wait(storage._read_ahead.values())  # Or its thread could meet the forbidden `_decode`.
    storage.save(path, same=np.arange(3), changed=np.ones(3))
    assert storage.fetch(path, "changed", np.ndarray).tolist() == [1, 1, 1]
    forbid(monkeypatch, storage, "_decode")
    assert storage.fetch(path, "same", np.ndarray).tolist() == [0, 1, 2]
    storage.drop_read_ahead()
