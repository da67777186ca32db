import gc
import os
import socket

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

import mftui
from mftui.cli import COLLECT_AFTER
from mftui.journal.journal import Journal
from mftui.paths import find_paths
from mftui.transfer.importing import import_files
from tests.journal.profiles import open_profile

# Collect garbage as seldom as the app does. Each core has a worker, so BLAS gets one thread.
gc.set_threshold(*COLLECT_AFTER)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
threadpool_limits(1)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keep every test away from the real journal."""
    folder = tmp_path / "home"
    monkeypatch.setenv("MFTUI_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def only_local_servers(monkeypatch):
    look_up = socket.getaddrinfo

    def look_up_local(host, *rest, **options):
        assert host in ("127.0.0.1", "localhost", "::1"), f"a test tried to reach {host}"
        return look_up(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up_local)


@pytest.fixture(scope="session")
def small_set(tmp_path_factory):
    """A folder with the best-known bundled movies and some of their raters: real, and quick."""
    import polars as pl

    from mftui.data.sources import find_source

    bundled, folder = find_source(None).path, tmp_path_factory.mktemp("data") / "small"
    folder.mkdir()
    ratings = pl.read_csv(bundled / "ratings.csv").filter(pl.len().over("movieId") >= 60)
    ratings.filter(pl.col("userId") <= 200).write_csv(folder / "ratings.csv")
    for name in ("movies.csv", "links.csv", "tags.csv"):
        table = pl.read_csv(bundled / name)
        table.join(ratings, "movieId", "semi", maintain_order="left").write_csv(folder / name)
    return folder


@pytest.fixture
def journal(home):
    with Journal(find_paths()) as journal:
        yield journal


@pytest.fixture
def profile(journal):
    return open_profile(journal)


@pytest.fixture
def bring(profile, tmp_path):
    """Import a file with this content."""

    def bring(content, name="export.csv", to=profile, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        report = import_files(to, [path], **options)
        assert report.matched + report.unmatched + report.skipped == sum(
            len(reading.records) for reading in report.files
        )
        return report

    return bring


@pytest.fixture(scope="session")
def bundled():
    return mftui.load()
