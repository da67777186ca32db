"""`mftui setup`: its order, its parts that fail alone, and the crowd that it brings."""

import pytest

from mftui import memory
from mftui.cli import main
from mftui.data.reading import read_catalog, read_ratings
from mftui.data.sources import find_source
from mftui.progress import SILENT
from mftui.session import crowd, facts, setup, thinning
from mftui.session.session import open_session
from tests.web import Reply

pytestmark = pytest.mark.usefixtures("crowd_site")
EVERYTHING = ["title.ratings", "title.basics", "ml-32m", "title.crew", "name.basics", "sparql"]
EVERYTHING += ["title.principals"]


@pytest.fixture
def unfitted(monkeypatch):
    monkeypatch.setattr(setup, "fit_crowd", lambda *_: "")


def sent(site):
    """The files that were sent since this was last asked."""
    requests, site.requests = site.requests, []
    names = (r.name for r in requests if r.status in (200, 206))
    return [name.removesuffix(".tsv.gz").removesuffix(".zip") for name in names]


def in_use():
    with open_session() as session:
        return session.crowd.source.name, session.tuning.at_hand() is not None


def test_one_command_gets_each_file_once_and_the_most_useful_first(site, capsys):
    assert main(["setup"]) == 0
    said = capsys.readouterr().err
    assert all(part in said for part in ("1,662 MB", facts.TERMS, "GroupLens", "Using ml-32m"))
    assert sent(site) == EVERYTHING and in_use() == ("ml-32m", True)
    assert main(["setup"]) == 0 and sent(site) == []


@pytest.mark.parametrize(
    ("broken", "missing", "rest"),
    [
        ("ml-32m.zip", "ml-32m", ["ml-32m"]),
        ("title.crew.tsv.gz", "directors and writers", ["title.crew", "name.basics"]),
        ("title.principals.tsv.gz", "the cast", ["title.principals"]),
        ("title.basics.tsv.gz", "titles and votes, ", [EVERYTHING[1], *EVERYTHING[3:]]),
    ],
)
@pytest.mark.usefixtures("unfitted")
def test_a_part_fails_alone_and_is_all_that_the_next_run_gets(site, capsys, broken, missing, rest):
    site.faults[broken] = [lambda _: Reply(403)]
    assert main(["setup"]) == 1
    line = capsys.readouterr().err.splitlines()[-1]
    assert line.startswith(f"mftui: Missing: {missing}") and line.count("answered 403") == 1
    assert set(EVERYTHING) - set(sent(site)) <= set(rest)
    assert main(["setup"]) == 0
    assert sent(site) == rest and in_use()[0] == "ml-32m"


def test_running_out_of_memory_costs_only_that_part(monkeypatch, capsys):
    def refused(*_):
        raise MemoryError

    monkeypatch.setattr(setup, "fit_crowd", refused)
    assert main(["setup"]) == 1 and facts.facts_status().has_cast
    assert "Missing: ml-32m (out of memory)" in capsys.readouterr().err


def test_parts_can_be_left_out_and_a_chosen_data_set_is_kept(site, capsys):
    assert main(["data", "use", "tiny-romance"]) == 0
    assert main(["setup", "--without-cast", "--without-crowd"]) == 0
    assert set(EVERYTHING) - set(sent(site)) == {"ml-32m", "title.principals"}
    assert main(["setup", "--without-cast"]) == 0
    assert sent(site) == ["ml-32m"] and in_use()[0] == "tiny-romance"
    assert "mftui data use ml-32m" in capsys.readouterr().err


def test_short_of_memory_whole_people_are_left_out_and_that_is_said(monkeypatch, capsys, small_set):
    source = find_source(small_set)
    everyone = read_ratings(source, catalog := read_catalog(source))
    room = thinning.FIXED_BYTES + thinning.BYTES_A_RATING * len(everyone) // 2
    monkeypatch.setattr(thinning, "available_bytes", lambda: room)
    monkeypatch.setattr(thinning, "LARGE", 0)
    monkeypatch.setattr(crowd, "LARGE", 0)
    kept, left_out = thinning.read_within_memory(source, catalog, SILENT)
    assert 0.3 < len(kept) / len(everyone) <= 0.5 and left_out == len(everyone) - len(kept)
    assert kept.equals(everyone.join(kept, "user_id", "semi", maintain_order="left"))
    assert main(["setup", "--without-cast"]) == 0
    assert f"fitted on {len(kept) / len(everyone):.0%} of ml-32m's" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("membership", "folder", "limit", "held"),
    [
        ("0::/box/app", "box", "memory.max", "anon"),
        ("4:memory:/box\n3:cpu:/", "memory", "memory.limit_in_bytes", "total_rss"),
    ],
)
def test_a_container_s_limit_counts(tmp_path, membership, folder, limit, held):
    for group, most in ((folder, "1000\n"), ("box/app", "max\n")):
        (tmp_path / group).mkdir(parents=True, exist_ok=True)
        (tmp_path / group / limit).write_text(most)
        (tmp_path / group / "memory.stat").write_text(f"file 500\n{held} 300\n")
    assert memory._room_in_cgroups(membership, tmp_path) == [700]
