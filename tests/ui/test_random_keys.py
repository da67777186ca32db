"""Seeded random use of every screen, while the window, facts, data set and profile change."""

import os
import random
import re

import pytest

from mftui.cli import main
from mftui.film import Film
from mftui.journal.journal import Journal
from mftui.journal.profile import Profile
from mftui.paths import find_paths
from mftui.ui.keys import Keymap
from mftui.ui.pages import PAGES
from tests.facts_files import install_facts

SEEDS = int(os.environ.get("MFTUI_RANDOM_SEEDS", "3"))
STEPS = 120
SIZES = [(80, 24), (140, 40), (200, 50), (60, 18), (30, 8), (5, 3), (113, 20)]
# These leave the app, start a browser, or lead to a download.
LEFT_OUT = (
    "quit",
    "imdb",
    "tmdb",
    "letterboxd",
    "justwatch",
    "data_sets",
    "facts",
    "wikipedia",
    "follow",
)
KEYS = [c.keys[0] for name, c in Keymap().commands.items() if c.keys and name not in LEFT_OUT]
KEYS += [*"12345jjyytt]]]", *["escape"] * 7, *["enter"] * 4, "backspace", "é", "tab", ":", "P"]
# To pages and states that single keys seldom reach.
WAYS = ["/genre:drama year:1990-\n", "/nolan\n\n", "/with:x", "fP", "t[[", "t[", "F{}/list.txt\n"]
WAYS += ["E\n", "Kbest\n", "/cosy\n", "/series:star\n"]
WAYS += ["i{}/dates.csv\n"]
MOVES = ["end", "left", "left", "left", "home", "right", "pagedown"]


class Elsewhere:
    """What another terminal, or a download, can do to an open app."""

    def __init__(self, person, folder, data_sets):
        self.person, self.folder, self.data_sets = person, folder, data_sets
        self.changes = [self.facts, self.data_set, self.profile]
        (folder / "list.txt").write_text("Fargo\nLove at Last\nNo Such Film\n")
        (folder / "dates.csv").write_text("title,year,rating,date\nFargo,1996,4,3/4/21\n")
        self.rate_unmatched()

    @property
    def session(self):
        return self.person.app.main.session

    def rate_unmatched(self):
        """The facts have this film, and no data set does."""
        options = ["--data", str(self.data_sets[0]), "--profile", self.session.profile.name]
        main(["rate", "Parasite (2019)", "5", "--new", *options])

    def facts(self):
        if find_paths().facts.joinpath("imdb.zip").exists():
            assert main(["facts", "remove"]) == 0
        else:
            install_facts(self.folder / "imdb")
        self.person.app.background.poll()

    def data_set(self):
        self.data_sets.reverse()
        self.person.app.background.switch_data(str(self.data_sets[0]))

    def profile(self):
        main(["profiles", "add", "spare"])
        if main(["profiles", "delete", self.session.profile.name, "--yes"]) == 0:
            main(["restore", "--yes"])
        self.person.app.main.read_journal()


ONE_PAGE_OF_EACH_VIEW = {page.view: name for name, page in PAGES.items() if page.tab}.values()


@pytest.mark.parametrize("page", ONE_PAGE_OF_EACH_VIEW)
async def test_each_page_outlives_each_change(launch, small_set, page, tmp_path):
    async with launch() as person:
        elsewhere = Elsewhere(person, tmp_path, [small_set, "tiny-romance"])
        await person.press("5", "j", "w", "j", "x", "j", "v")
        await person.app.main.action_show(page)
        for change in elsewhere.changes:
            await person.press("end")
            change()
            await person.idle()
            await person.press("up", "right")
            assert person.app.main.view.page == page and person.app.is_running


def read_afresh(journal, session):
    return Profile(journal, session.profile.name, session.catalog, session.crowd.matcher).entries()


def stars_in(text):
    return text.count("★") + text.count("½") / 2


@pytest.mark.parametrize("seed", range(SEEDS))
async def test_nothing_crashes_and_the_journal_equals_the_screen(
    launch, small_set, seed, tmp_path, monkeypatch
):
    if seed % 3 == 2:
        install_facts(tmp_path / "imdb")
    monkeypatch.chdir(tmp_path)
    rng, saves = random.Random(seed), 0
    data_sets = [small_set, "tiny-romance"][:: -1 if seed % 2 else 1]
    async with launch(data_sets[0], cache=tmp_path / "cache", wait=False) as person:
        app, elsewhere = person.app, Elsewhere(person, tmp_path, data_sets)
        # Some walks spend every step in dialogs, so each goes on until it has saved something.
        for step in range(5 * STEPS):
            if saves and step >= STEPS:
                break
            if rng.random() < 0.04:
                await person.pilot.resize_terminal(*rng.choice(SIZES))
            if rng.random() < 0.02:
                rng.choice(elsewhere.changes)()
            in_dialog = app.screen is not app.main
            key = rng.choice(MOVES if in_dialog and rng.random() < 0.5 else KEYS)
            if app.screen is app.main and rng.random() < 0.06:
                await person.press("escape")
                await person.type(rng.choice(WAYS).format(tmp_path))
            if type(app.screen).__name__ in ("Palette", "Picker") and key == "enter":
                key = "escape"
            if type(app.screen).__name__ == "ViewingDialog" and key == "escape":
                await person.press("escape")  # Only two in a row throw a note away.
            on_main = app.screen is app.main and app.focused is None
            item = (
                app.main.view.nudged
                if key in "+-" and app.main.view.page == "round"
                else app.main.view.item
            )
            session = app.main.session
            await person.press(key)
            said = "".join(span.text for span in app.main.status.message)
            if (
                on_main
                and app.main.session is session
                and key in "12345+-"
                and (shown := re.match(r"Saved ([★½]+)", said))
                and isinstance(item, int | Film)
            ):
                saves += 1
                with Journal(find_paths()) as journal:
                    fresh = read_afresh(journal, session)
                    entries = {e.film if e.row is None else e.row: e for e in fresh}
                assert entries[item].stars == stars_in(shown[1])
        # Leave the dialogs, as quitting by key does, so that none is opening at the shutdown.
        for _ in range(4):
            await person.press("escape")
        await person.pilot.pause(0.2)
        app.main.read_journal()
        with Journal(find_paths()) as journal:
            session = app.main.session
            assert set(read_afresh(journal, session)) == set(session.profile.entries())
        assert saves and app.is_running, person.text
