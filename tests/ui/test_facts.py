"""Getting the facts, and what films are about, from a site of the test's own."""

import json
import os
import shutil
import threading

from mftui.data.facts import installing, store
from mftui.film import Film
from mftui.session import setup
from mftui.session.facts import facts_status, remove_facts
from tests.facts.conftest import clock, crowd_site, site  # noqa: F401
from tests.facts_files import install_facts
from tests.transfer.exports import letterboxd
from tests.web import Reply


async def test_the_offer_is_made_once_and_nothing_is_fetched_unasked(launch, site):  # noqa: F811
    async with launch() as person:
        assert "U gets today's films" in person.text
        await person.press("U")
        for part in ("1,662 MB", "non-commercial", "courtesy of IMDb", "ml-32m", "GroupLens"):
            assert part in person.text
        assert "needed" in person.text and "‹" not in person.text
        await person.press("enter", "enter", "escape")
    async with launch() as person:
        assert "gets today's films" not in person.text
    assert site.requests == []


async def test_one_key_brings_the_catalog_up_to_today(launch, site, bring):  # noqa: F811
    bring(letterboxd(("Parasite", 2019, 5), ("Arrival", 2016, 4.5), ("Fargo", 1996, 4)))
    async with launch(size=(150, 42)) as person:
        assert "1 of 3 count" in person.lines[0]
        poll = person.app.background.poll  # or each part would wait two seconds to be noticed
        await person.type("Uj\ny/alien\n")
        await person.see(lambda: poll() or "2 more of your ratings count" in person.text)
        await person.see("3 rated")
        await person.press("4")
        assert "Saved ★★★★ Alien (1979)" in person.text
        await person.type("/dune two\n")
        await person.see(lambda: poll() or "Timothée Chalamet" in person.text)
        for part in ("166 min", "Denis Villeneuve", "8.5"):
            assert part in person.text


async def test_old_facts_are_mentioned(launch, tmp_path):
    folder = tmp_path / "imdb"
    install_facts(folder)
    for path in folder.iterdir():
        os.utime(path, (0, path.stat().st_mtime - 100 * 86_400))
    installing.install(installing.read_folder(folder))
    async with launch() as person:
        assert "months old" not in person.text  # The news of their coming goes first.
    async with launch() as person:
        assert "3 months old" in person.text


async def test_wikipedia_is_asked_only_after_a_yes_and_is_only_text(launch, site):  # noqa: F811
    def articles(form):
        row = {"ids": "tt0116282", "column": "article", "value": "Fargo (1996 film)"}
        found = [{name: {"value": value} for name, value in row.items()}]
        return Reply(200, json.dumps({"results": {"bindings": found}}).encode())

    def openings(form):
        pages = [{"title": form["titles"], "extract": "A [b]kidnapping[/] \x1b[31mgoes wrong."}]
        return Reply(200, json.dumps({"query": {"pages": pages}}).encode())

    site.services |= {"sparql": articles, "api.php": openings}
    async with launch() as person:
        await person.type("/fargo\nW")
        assert "tells Wikipedia" in person.text and site.requests == []
        await person.press("y")
        await person.see("A [b]kidnapping[/] goes wrong.")
        assert "CC BY-SA" in person.text
        site.services.clear()
        await person.type("/jaws\n")
        await person.see("Nothing came from Wikipedia")
    async with launch() as person:
        await person.type("/fargo\n")
        assert "goes wrong" in person.text


async def test_files_that_are_touched_but_the_same_have_not_changed(launch, small_set, tmp_path):
    folder = shutil.copytree(small_set, tmp_path / "club")
    async with launch(folder) as person:
        session = person.app.main.session
        os.link(folder / "ratings.csv", tmp_path / "link.csv")
        person.app.background.poll()
        assert person.app.background.running("data")
        await person.idle()
        assert person.app.main.session is session and "changed" not in person.text


async def test_the_film_stays_under_the_cursor_as_the_facts_come_and_go(launch, saved, tmp_path):
    async with launch(size=(80, 16)) as person:
        main = person.app.main
        for news in ("The catalog has", "were removed", "The catalog has"):
            await person.press("G", "k")
            title = main.view.card(main.view.item).title
            remove_facts() if news == "were removed" else install_facts(tmp_path / "imdb")
            person.app.background.poll()
            await person.see(news)
            await person.idle()
            await person.press("4")
            assert saved()[title] == 4


async def test_a_page_about_one_film_is_left_when_the_rows_change(launch):
    async with launch() as person:
        await person.type("/fargo\n\njj")
        assert "More like Fargo" in person.text
        person.app.background.switch_data("tiny-romance")
        await person.see("/ fargo")
        assert "More like" not in person.text


async def test_a_film_of_ones_own_becomes_the_catalogs_under_the_cursor(launch, tmp_path):
    async with launch() as person:
        main = person.app.main
        main.session.profile.add(Film("Past Lives", 2023), 4)
        await person.press("slash", *"past", "space", *"lives", "enter")
        assert main.view.item == Film("Past Lives", 2023)
        install_facts(tmp_path / "imdb")
        person.app.background.poll()
        await person.see("1 more of your ratings counts")
        await person.idle()
        assert isinstance(main.view.item, int) and main.view.card(main.view.item).mine == 4
        assert "unmatched" not in person.text


async def test_a_search_without_the_facts_says_what_they_would_add(launch):
    async with launch() as person:
        await person.type("/wood")
        assert person.titles and "after 2010, directors and actors are missing" in person.text


async def test_the_old_crowd_serves_until_the_new_is_fitted(launch, crowd_site, monkeypatch):  # noqa: F811
    def held_up(*given):
        go_on.wait(15)
        return fit(*given)

    fit, go_on = setup.fit_crowd, threading.Event()
    monkeypatch.setattr(setup, "fit_crowd", held_up)
    async with launch(None) as person:
        background, seen = person.app.background, []
        await person.type("Uy")
        await person.see(lambda: background.poll() or background.running("crowd"))
        await person.press("5")
        assert person.app.main.session.crowd.source.name == "bundled"
        adopt = background.adopt
        background.adopt = lambda session: seen.append(session.model) or adopt(session)
        go_on.set()
        await person.see(lambda: background.session.crowd.source.name == "ml-32m")
        await person.idle()
        assert all(seen) and "1 rated" in person.text and background.preferences.data == "ml-32m"


async def test_a_later_launch_asks_wikidata_the_rest_unless_told_to_stop(launch, site, clock):  # noqa: F811
    site.faults["sparql"] = [lambda _: Reply(429, headers={"Retry-After": "1000"})]
    async with launch() as person:
        await person.type("Uj\ny")
        await person.see("the rest from Wikidata later")
    clock.now += 1000
    site.faults["sparql"] = [lambda reply: asked.set() or (answer.wait(15) and reply)]
    asked, answer = threading.Event(), threading.Event()
    async with launch() as person:
        person.app.background.poll()
        await person.see(asked.is_set)
        person.app.main.say(news := "News that leaves no room for the progress of the download")
        await person.see(lambda: news in person.text and "Asking Wikidata" in person.text)
        await person.type("U")
        assert "Stop?" in person.text
        await person.type("y")
        assert not store.unfinished_path().exists() and "have stopped" in person.text
        answer.set()
        await person.see(lambda: facts_status().asked)


async def test_the_data_sets_lead_with_the_best_crowd(launch):
    async with launch() as person:
        await person.type("D")
        assert person.text.index("ml-32m") < person.text.index("bundled")
        assert "ml-25m" not in person.text
        await person.type("G\n")
        await person.see("ml-25m")
