"""`facts get`, `add` and `remove`."""

import gzip
import os
import shutil
from dataclasses import replace
from datetime import date

import pytest

from mftui import MftuiError
from mftui.cli import main
from mftui.data.facts import imdb, joining, store
from mftui.data.sources import find_source
from mftui.progress import SILENT, Cancelled, Progress
from mftui.session import facts, setup
from mftui.session.crowd import open_crowd
from tests.facts_files import TITLES, Title, facts_texts, install_facts, write_facts
from tests.web import Reply

HEAT = "6,Heat (1995),0113277"
RATINGS = facts_texts()["title.ratings"]
NEWER = [*TITLES, Title("tt90000021", "Newer Film", 2020, directors="Director C")]


@pytest.fixture
def opened(club, home):
    source = find_source(club([HEAT]))
    return lambda: open_crowd(source, home / "cache")


def film(opened, title):
    movies = opened().catalog.movies
    return next(iter(movies.filter(title=title).to_dicts()), None)


def get(progress=SILENT, arrived=lambda part: None, cast=True):
    parts = setup.plan(None, [setup.WIKIDATA] + [setup.CAST] * (not cast))
    for error in setup.get_parts(parts, None, progress, arrived).values():
        raise error


def fetched(site):
    """The files that were sent since this was last asked."""
    requests, site.requests = site.requests, []
    return [request.name.removesuffix(".tsv.gz") for request in requests if request.status != 304]


def test_titles_arrive_first_and_people_follow(site, opened, home):
    seen = []
    get(
        arrived=lambda _: seen.append(
            [film(opened, "Past Lives")[c] for c in ("directors", "cast")]
        )
    )
    assert seen == [[[], []], [["Celine Song"], []], [["Celine Song"], ["Greta Lee", "Teo Yoo"]]]
    assert len(fetched(site)) == 5  # The names are fetched once, for the crew and the cast.
    status = facts.facts_status()
    assert status.has_cast and abs((status.day - date(2026, 1, 1)).days) <= 1
    assert {path.suffix for path in (home / "cache/downloads").iterdir()} <= {".lock"}


def test_the_cast_can_be_left_out_and_added_later(site, opened):
    get(cast=False)
    assert "title.principals" not in fetched(site) and film(opened, "Heat")["cast"] == []
    get()
    assert fetched(site) == ["title.principals", "name.basics"]
    get(cast=False)
    assert (fetched(site), film(opened, "Heat")["cast"]) == ([], ["Al Pacino", "Robert De Niro"])


def test_a_refresh_fetches_only_what_changed_or_is_newly_needed(site, opened):
    get()
    before = opened()
    get()
    assert len(fetched(site)) == 5 and opened().facts_digest == before.facts_digest
    site.publish([replace(t, votes=7777) if t.title == "Get Out" else t for t in TITLES])
    get()
    assert (fetched(site), film(opened, "Get Out")["votes"]) == (["title.ratings"], 7777)
    assert before.current_stamp() != before.stamp and opened().digest == before.digest
    site.publish([replace(t, votes=100) if t.votes == 99 else t for t in TITLES])
    get()
    assert fetched(site) == ["title.ratings", "title.basics", "title.crew", "title.principals"]
    assert film(opened, "Little-Seen Film")


def without_column(body):
    return gzip.compress(gzip.decompress(body).replace(b"primaryName", b"name"))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda body: body[:-9], "name.basics.tsv.gz is cut short"),
        (lambda body: body[:-8] + bytes(4) + body[-4:], "cut short or damaged"),
        (lambda body: body[:99] + bytes(50) + body[149:], "name.basics.tsv.gz"),
        (lambda _: b"<!DOCTYPE html>\n<p>Sorry", "is a web page"),
        (without_column, "lacks the column primaryName"),
        (lambda _: None, "answered 404"),
    ],
)
def test_the_old_facts_stay_until_the_new_are_whole(site, opened, spoil, cause):
    get()
    site.publish(NEWER)
    site.files["name.basics.tsv.gz"] = spoil(site.files["name.basics.tsv.gz"])
    with pytest.raises(MftuiError, match=cause):
        get()
    assert film(opened, "Heat")["directors"] and not film(opened, "Newer Film")
    site.publish(NEWER)
    fetched(site)
    get()
    assert fetched(site) == ["name.basics"]
    assert film(opened, "Newer Film")["directors"] == ["Director C"]


def test_a_quit_while_reading_costs_no_second_download(site, opened):
    def stop(_, label):
        if label == "Reading title.principals":
            raise Cancelled

    with pytest.raises(Cancelled):
        get(Progress(stop))
    fetched(site)
    get()
    assert [(r.status, r.sent) for r in site.requests] == [*[(304, 0)] * 4, (206, 1)]
    assert film(opened, "Heat")["cast"]


def test_files_of_different_days_give_what_they_agree_on(site, opened):
    older = dict(site.files)
    site.publish([*NEWER, Title("tt90000022", "Newest Film", 2020)])
    newest = dict(site.files)
    site.publish(NEWER)
    site.files["title.ratings.tsv.gz"] = newest["title.ratings.tsv.gz"]
    site.files["name.basics.tsv.gz"] = older["name.basics.tsv.gz"]
    get()
    assert film(opened, "Newer Film")["directors"] == [] and not film(opened, "Newest Film")


def test_a_failure_of_wikidata_spoils_nothing(site, opened, capsys):
    site.services["sparql"] = lambda _: Reply(500)
    assert main(["facts", "get", "--data", str(opened().source.path)]) == 0
    out, err = capsys.readouterr()
    assert facts.CREDIT in out and facts.TERMS in err and "later: the site is in trouble" in err
    assert film(opened, "Parasite")["cast"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\n\n", 9).rstrip().encode(),
        lambda text: "".join(f"x\t{line}\n" for line in text.splitlines()).encode(),
    ],
)
def test_unpacked_files_in_small_blocks_give_the_same_facts(tmp_path, opened, monkeypatch, save):
    install_facts(tmp_path / "packed")
    packed = opened().catalog.movies
    facts.remove_facts()
    for name, text in facts_texts().items():
        (tmp_path / f"{name.upper()}.tsv").write_bytes(save(text))
    monkeypatch.setattr(imdb, "BLOCK", 2000)
    facts.add_facts(tmp_path)
    assert opened().catalog.movies.equals(packed)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("title.ratings", None, "has no title.ratings.tsv.gz"),
        ("name.basics", None, "has no name.basics.tsv.gz"),
        ("title.ratings", b"", "lacks the column tconst"),
        ("title.ratings", b"tconst\taverageRating\tnumVotes\n", "nothing but its header"),
        ("title.ratings", b"tconst\taverageRating\tnumVotes\ntt1\t7\t5\n", "hold no film"),
        ("title.ratings", RATINGS.replace("000\n", ",000\n").encode(), "numVotes holds .*,000"),
        ("name.basics", facts_texts()["name.basics"].encode("cp1252"), "not rows of UTF-8"),
    ],
)
def test_a_faulty_folder_is_refused(tmp_path, name, content, cause):
    path = write_facts(tmp_path / "imdb") / f"{name}.tsv.gz"
    path.unlink() if content is None else path.write_bytes(content)
    with pytest.raises(MftuiError, match=cause):
        facts.add_facts(path.parent)
    assert facts.facts_status() is None


def test_old_facts_say_so(tmp_path, capsys):
    for days, is_old in ((50, False), (70, True)):
        for path in write_facts(tmp_path / "imdb").iterdir():
            os.utime(path, (0, path.stat().st_mtime - days * 86400))
        facts.add_facts(tmp_path / "imdb")
        main(["facts"])
        assert ("mftui facts get" in capsys.readouterr().out) == is_old


def test_a_second_opening_joins_nothing(tmp_path, opened, monkeypatch):
    install_facts(tmp_path / "imdb")
    first = opened()
    monkeypatch.setattr(joining, "join_facts", None)
    assert opened().catalog.movies.equals(first.catalog.movies)
    assert len(first.counts) == len(first.means) == len(first.histogram) == len(first.catalog)


def test_damaged_facts_are_passed_over_with_a_word_and_can_be_replaced(site, opened):
    get()
    store.imdb_path().write_bytes(store.imdb_path().read_bytes()[:-99])
    assert len(opened().catalog) == 1 and "damaged" in opened().facts_trouble
    get()
    assert opened().catalog.has_facts


@pytest.mark.parametrize("path", [store.imdb_path, store.wikidata_path])
def test_four_spoilt_bytes_are_reported(site, opened, home, path, capsys):
    data = ["--data", str(opened().source.path)]
    assert main(["facts", "get", *data]) == 0
    content = path().read_bytes()
    at = content.rindex(b"ARROW1") - 200
    path().write_bytes(content[:at] + b"oops" + content[at + 4 :])
    shutil.rmtree(home / "cache")
    assert main(["facts"]) == 1 and f"{path().name} is damaged" in capsys.readouterr().err
    assert main(["search", "heat", *data]) == 0
    assert f"{path().name} is damaged" in capsys.readouterr().err
    assert main(["facts", "get", *data]) == main(["facts"]) == 0 and not opened().facts_trouble


def test_a_rating_outlives_its_film_s_id_and_the_facts(club, tmp_path, home, capsys):
    def run(*words):
        assert main([*map(str, words), "--data", str(folder)]) == 0
        return capsys.readouterr().out

    folder = club([HEAT])
    run("rate", "Past Lives (2023)", 4, "--new")
    assert "1 more of your ratings counts now" in run("facts", "add", write_facts(tmp_path / "a"))
    run("rate", "Get Out", 5)
    install_facts(tmp_path / "b", [title for title in TITLES if title.title != "Get Out"])
    assert "Get Out" in run("ratings")
    run("facts", "remove")
    assert "Get Out" in run("ratings") and "Past Lives" in run("ratings")
    assert not list(home.glob("cache/*+*")) and not (home / "facts").exists()
    assert "2 more of your ratings count now" in run("facts", "add", tmp_path / "a")
