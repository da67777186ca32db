"""Wikidata's queries, run by a real SPARQL engine, and the client of Wikipedia."""

import json
import re
import shutil
import time
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import mftui
from mftui import MftuiError, net
from mftui.data.facts import wikidata, wikipedia
from mftui.data.facts.claims import with_one_series
from mftui.data.facts.premise import premise
from mftui.film import Film
from mftui.progress import SILENT, Cancelled, Progress
from mftui.search.match import Matcher
from mftui.session import facts, setup
from mftui.session.overviews import Overview, Overviews
from tests.facts_files import TITLES
from tests.web import Reply

HEAT = "Heat is a 1995 film directed by Michael Mann. It follows a detective and a thief."


@pytest.fixture
def site(site):
    site.articles, site.redirects = {"Heat (1995 film)": HEAT}, []

    def extracts(form):
        moved = {step["from"]: step["to"] for step in site.redirects}
        pages = [{"title": moved.get(title, title)} for title in form["titles"].split("|")]
        for page in pages[:20]:
            text = site.articles.get(page["title"])
            page |= {"missing": True} if text is None else {"extract": text}
        query = {"redirects": site.redirects, "pages": pages}
        return Reply(200, json.dumps({"query": query}).encode())

    site.services["api.php"] = extracts
    return site


def asked(site):
    """The IMDb ids of each query."""
    queries = [request.form["query"] for request in site.requests if request.name == "sparql"]
    return list(filter(None, (re.findall(r"tt\d+", query) for query in queries)))


def get(progress=SILENT):
    """Why Wikidata's part is missing, if it is."""
    return str(setup.get_parts(setup.plan(None), progress=progress).get(setup.WIKIDATA, ""))


def test_each_film_gets_what_wikidata_says_of_it(site, club):
    assert get() == ""
    catalog = mftui.load(club(["6,Heat,0113277"]), facts=True).catalog
    found = {
        r[0]: r[1:] for r in catalog.movies["imdb_id", "country", "language", "article"].rows()
    }
    assert found["tt6751668"] == (["South Korea"], ["Korean"], "Parasite (2019 film)")
    assert found["tt13238346"] == (["United States", "South Korea"], ["English", "Korean"], None)
    assert found["tt0113277"] == (["United States"], [], "Heat (1995 film)")
    assert found["tt5052448"] == ([], [], None)
    assert catalog.country_codes == {"US": "United States", "KR": "South Korea"}
    assert {"from South Korea", "in Korean"} <= set(catalog.features.names)
    about = catalog.movies.select(
        "imdb_id", "wikidata_genres", "subjects", "series", "series_order"
    )
    about = {row[0]: row[1:] for row in about.rows()}
    assert about["tt6751668"] == (
        ["thriller film", "black comedy film"],
        ["social class"],
        None,
        None,
    )
    assert (about["tt1160419"], about["tt15239678"]) == (([], [], "Dune", 1), ([], [], "Dune", 2))


def test_a_film_s_series_is_the_narrowest_and_in_the_order_of_release():
    colours, wide = ["Three Colors trilogy"], ["A Universe"]
    lists = [
        "list of Pixar films",
        "Walt Disney Animation Studios film",
        "Studio Ghibli Feature Films",
    ]
    rows = [
        (495, 1994, 507, colours + wide),  # Red follows White, though its id is the lower.
        (507, 1994, 394, colours + wide),
        (394, 1993, None, colours + lists),
        (1, 2000, 2, [*wide, "Alone"]),
        (2, 2001, 1, wide),  # Two that follow each other must not hang it.
        (3, 2001, None, lists),
    ]
    films = with_one_series(pl.DataFrame(rows, ["id", "year", "follows", "series"], orient="row"))
    assert films["series"].to_list() == [*colours * 3, *wide * 2, None]
    assert films["series_order"].to_list() == [3, 2, 1, 3, 4, None]


@pytest.mark.parametrize(
    ("article", "aliases"),
    [
        ("Heat (1995 film)", []),
        ("Showdown in L.A. (1995 American film)", ["Showdown in L.A."]),
        ("Showdown (Blue)", ["Showdown (Blue)"]),
    ],
)
def test_the_name_of_its_article_is_an_alias(site, club, article, aliases):
    answer = site.services["sparql"]
    site.services["sparql"] = lambda form: Reply(
        200, re.sub(rb"Heat \(1995 \w+\)", article.encode(), answer(form).body)
    )
    get()
    catalog = mftui.load(club(["6,Heat (1995),0113277"]), facts=True).catalog
    assert catalog.movies["aliases"][0].to_list() == aliases
    matcher = Matcher(catalog, np.zeros(len(catalog), int))
    assert [m.row for m in matcher.match([Film(a, 1995) for a in aliases])] == [0] * len(aliases)


def test_the_best_known_come_first_and_none_is_asked_about_twice(site, monkeypatch, clock):
    def stop(done, label):
        if len(asked(site)) == 2:
            raise Cancelled

    monkeypatch.setattr(wikidata, "AT_ONCE", 5)
    with pytest.raises(Cancelled):
        get(Progress(stop))
    assert facts.facts_status().asked == 10
    site.faults["sparql"] = [lambda reply: reply, lambda _: Reply(403)]
    assert "answered 403" in get()
    assert get() == get() == ""
    votes, batches = {title.imdb_id: title.votes for title in TITLES}, asked(site)
    assert batches.pop(3) == batches[3]
    ids = [imdb_id for batch in batches for imdb_id in batch]
    assert len(ids) == len(set(ids)) == facts.facts_status().films
    assert [votes[i] for i in ids] == sorted((votes[i] for i in ids), reverse=True)


def test_the_old_address_is_asked_while_the_new_one_fails(site, monkeypatch, clock):
    monkeypatch.setattr(wikidata, "AT_ONCE", 20)
    site.old.services["sparql"] = site.services["sparql"]
    site.faults["sparql"] = [lambda _: Reply(503)]
    assert get() == ""
    assert (site.statuses("sparql"), site.old.statuses("sparql")) == ([503], [200] * 3)
    clock.now += 601
    wikidata.ask_about([1], SILENT)
    assert site.statuses("sparql") == [503, 200]


def test_a_slow_answer_is_waited_for(site, monkeypatch):
    monkeypatch.setattr(net, "TIMEOUT", 0.01)
    site.faults["sparql"] = [lambda reply: time.sleep(0.05) or reply]
    wikidata.ask_about([1], SILENT)
    assert site.statuses("sparql") == [200] and wikidata.TIMEOUT > 60


def test_a_pause_keeps_the_batch_whole_and_binds_only_its_host(site, club, monkeypatch, clock):
    monkeypatch.setattr(wikidata, "AT_ONCE", 20)
    site.faults["sparql"] = [
        lambda reply: reply,
        lambda _: Reply(429, b"", {"Retry-After": "1000"}),
    ]
    assert get() and facts.facts_status().has_cast
    movies = mftui.load(club(["6,Heat,0113277"]), facts=True).movies
    assert movies.filter(imdb_id="tt6751668")["country"].to_list() == [["South Korea"]]
    site.old.services["api.php"] = site.services["api.php"]
    monkeypatch.setattr(wikipedia, "API", f"{site.old.url}/api.php")
    assert wikipedia.fetch_openings(["Heat (1995 film)"], SILENT) == {"Heat (1995 film)": HEAT}
    assert get() and site.statuses("sparql") == [200, 429]
    clock.now += 1000
    assert get() == "" and facts.facts_status().asked == facts.facts_status().films


def test_facts_of_format_1_open_and_gain_the_newer_columns(site, club, home):
    def parasite():
        movies = mftui.load(club(["6,Heat,0113277"]), facts=True).movies
        return movies.filter(imdb_id="tt6751668").select("directors", "country", "subjects").row(0)

    shutil.copytree(Path(__file__).parent / "formats/1", home / "facts")
    assert parasite() == (["Bong Joon Ho"], ["South Korea"], [])
    assert get() == "" and parasite() == (["Bong Joon Ho"], ["South Korea"], ["social class"])


@pytest.fixture
def overviews(site, club):
    movies = [
        "1,Heat,0113277,",
        "2,Parasite,6751668,",
        "3,Ours,0000003,We \x1b[2Jmade it.",
        "4,X,,",
    ]
    catalog = mftui.load(club(movies, "id,title,imdbId,overview")).catalog
    return lambda: Overviews(catalog)


def test_an_opening_is_fetched_once_and_kept(site, overviews):
    assert (overviews().get(0), overviews().lacking(range(4)), site.requests) == (None, [0, 1], [])
    overviews().fetch(range(4))
    overviews().fetch(range(4))
    assert [request.name for request in site.requests] == ["sparql", "api.php"]
    link = "https://en.wikipedia.org/wiki/Heat_(1995_film)"
    assert [overviews().get(row) for row in range(4)] == [
        Overview("It follows a detective and a thief.", link, "Wikipedia, CC BY-SA 4.0"),
        None,
        Overview("We made it."),
        None,
    ]


def test_a_known_article_is_fetched_while_wikidata_pauses(site, club):
    site.faults["sparql"] = [lambda _: Reply(429, headers={"Retry-After": "1000"})]
    movies = club(["1,Heat,0113277,Heat (1995 film)", "2,X,0000002,"], "id,title,imdbId,article")
    overviews = Overviews(mftui.load(movies).catalog)
    with pytest.raises(MftuiError, match="429"):
        overviews.fetch([1, 0])
    assert overviews.get(0) and overviews.lacking([0, 1]) == [1]


def test_redirects_are_followed_but_not_into_a_section(site):
    site.redirects = [{"from": "Old", "to": "New"}, {"from": "A", "to": "B", "tofragment": "Film"}]
    site.articles = {"New": "One\x1b[31m [b]line\x07.\n\nTwo.", "B": "A novel.", "&x=#?": "Odd."}
    assert wikipedia.fetch_openings(["Old", "A", "&x=#?", "None"], SILENT) == {
        "Old": "One [b]line.\nTwo.",
        "A": "",
        "&x=#?": "Odd.",
        "None": "",
    }


def test_a_long_page_is_asked_for_in_twenties(site, club):
    movies = [f"{n},Film {n},{n},Page {n}" for n in range(1, 46)]
    site.articles = {f"Page {n}": f"Text {n}." for n in range(1, 46)}
    overviews = Overviews(mftui.load(club(movies, "id,title,imdbId,article")).catalog)
    overviews.fetch(range(45))
    assert len(site.requests) == 3 and overviews.get(44).text == "Text 45."


@pytest.mark.parametrize(
    "reply",
    [Reply(200, b"<html>"), Reply(200, b'{"error": {"code": "x"}}'), Reply(200, b"[]"), Reply(503)],
)
def test_a_failure_is_one_line_and_is_not_remembered(site, overviews, reply):
    site.faults["api.php"] = [lambda _: reply] * 4
    with pytest.raises(MftuiError, match=r"^Nothing came from Wikipedia: [^\n]+$"):
        overviews().fetch([0])
    assert overviews().lacking([0]) == [0]


def test_a_damaged_store_is_started_again(site, overviews, home):
    overviews().fetch([0])
    (home / "facts/wikipedia.sqlite").write_bytes(b"damaged" * 999)
    assert overviews().get(0) is None
    overviews().fetch([0])
    assert overviews().get(0)


@pytest.mark.parametrize(("contact", "waited"), [("", 60), ("me@example.org", 0)])
def test_the_rate_limit_is_that_of_the_contact_given(site, clock, monkeypatch, contact, waited):
    monkeypatch.setenv("MFTUI_CONTACT", contact)
    for _ in range(11):
        wikipedia.fetch_openings(["A"], SILENT)
    assert sum(clock.waits) == pytest.approx(waited, abs=1)
    agent = site.requests[0].headers["User-Agent"]
    assert agent.startswith("mftui/") and re.findall(r"\S*(?:@|://)[^)]*", agent) == contact.split()


def test_a_pause_that_was_asked_for_binds_later_requests_too(site, clock):
    site.faults["api.php"] = [lambda _: Reply(429, headers={"Retry-After": "3600"})]
    for _ in range(2):
        with pytest.raises(MftuiError):
            wikipedia.fetch_openings(["A"], SILENT)
    clock.now += 3601
    wikipedia.fetch_openings(["A"], SILENT)
    assert site.statuses("api.php") == [429, 200]


@pytest.mark.parametrize(
    ("before", "story", "after"),
    [
        (
            "X is a 1999 drama film. It stars Michael J. Fox and Dr. Dre. ",
            "In the film, Mr. B. Smith loses his keys. He walks home.",
            " The film premiered in May.\nIt won awards.",
        ),
        ("X is a film by two people. ", "A nurse inherits a boat.", " The cast is large."),
        ("X is a film.\n", "The story follows two sisters.", "\nThe sequel follows their aunt."),
        ("", "X is a 2001 film about a bee.", " It was released in June."),
        ("", "X is a 2001 film. It was released in June.", "\nA long shoot ended in May."),
    ],
)
def test_the_premise_is_preferred_to_the_credits(before, story, after):
    assert premise(before + story + after) == story
