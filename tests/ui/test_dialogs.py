"""Profiles, steering, import and export, data sets, themes and keys."""

import re
import shutil

import pytest

from mftui.errors import MftuiError
from mftui.paths import find_paths
from mftui.ui.keys import read_keymap


async def test_profiles_are_made_switched_renamed_and_deleted(launch, saved):
    async with launch() as person:
        await person.type("/fargo\n5pnkids\n/aladdin\n4")
        assert saved("default") == {"Fargo": 5} and saved("kids") == {"Aladdin": 4}
        await person.type("prdefault\n")
        assert "already" in person.text
        await person.type("-2\n")
        await person.press("escape")
    async with launch() as person:
        assert "default-2 · 1 rated" in person.text
        await person.type("pd\n")
        assert "all of its ratings" in person.text and saved("default-2")
        await person.press("y", "escape")
        assert "default · 1 rated" in person.text and saved("default-2") == {}


async def test_steering_filters_the_list_until_it_is_lifted(launch):
    async with launch() as person:
        plain = person.titles

        async def down_to(label):
            for _ in range(8):
                if label not in [line for line in person.lines if "▸" in line][-1]:
                    await person.type("j")

        await person.type("d")
        await down_to("Years")
        await person.type("\nsoon\n")
        assert "not a range of years" in person.text
        await person.press("ctrl+u")
        await person.type("1980s\n")
        await down_to("Action")
        await person.type("\nl\n\n")
        assert "Western" in person.text and person.titles[0][:20] in person.text
        await person.press("escape")
        assert "year:1980s genre:Action -genre:Adventure" in person.text
        main = person.app.main
        cards = main.view.cards(main.view.list.items)
        assert cards and all(
            1980 <= c.year <= 1989 and "Action" in c.genres and "Adventure" not in c.genres
            for c in cards
        )
        await person.press("escape")
        assert person.titles == plain


async def test_a_dial_stops_at_its_ends(launch):
    async with launch() as person:
        await person.type("dllll")
        assert person.app.main.session.steering.gems == 1
        await person.type("hhhhhh")
        assert person.app.main.session.steering.gems == -1


async def test_movie_night_shows_each_persons_stars(launch):
    async with launch() as person:
        await person.press("n")
        assert "two profiles" in person.text
        await person.type("/pulp\n5pnkids\n/toy story\n5n\n")
        await person.press("escape")
        assert re.search(r"kids +default", person.text) and not re.search("[↑↓]", person.text)
        assert re.search(r"\d\.\d +\d\.\d", person.cursor_line)
        assert not {"Pulp Fiction", "Toy Story"} & set(person.titles)
        await person.type("b/pulp\n")
        await person.see("default gave 5.0")


async def test_an_import_is_previewed_matched_by_hand_and_undone(launch, saved, tmp_path):
    export = tmp_path / "ratings.csv"
    export.write_text(
        "Date,Name,Year,Letterboxd URI,Rating\n"
        "1/2/2024,Fargo,1996,x,4.5\n3/4/2024,Der Pate,1972,x,5\n"
    )
    async with launch() as person:
        await person.type(f"i{export}\n")
        await person.see("‹ 1 February 2024 ›")
        await person.press("enter")
        await person.see("get today's films")
        assert saved() == {}
        await person.press("enter")
        await person.see("Der Pate  unmatched")
        assert saved() == {"Fargo": 4.5, "Der Pate": 5}
        await person.press("f")
        assert person.cursor_line.split()[1] == "1" and not re.search("[↑↓]", person.text)
        await person.press("y")
        await person.click("Der Pate")
        await person.type("cgodfather\n")
        assert sorted(person.titles) == ["Fargo", "The Godfather"]
        await person.type("uu")
        assert saved() == {}


async def test_a_bad_import_names_the_cause(launch, tmp_path):
    (tmp_path / "notes.csv").write_text("")
    async with launch() as person:
        await person.type(f"i{tmp_path}/notes.csv\n")
        await person.see("! ")
        assert "notes.csv" in person.text


async def test_a_film_that_no_catalog_has_is_added_by_hand(launch, saved):
    async with launch() as person:
        await person.type("/Past Lives\na (2023)\n4y+")
        assert saved() == {"Past Lives": 4.5} and "2023" in person.cursor_line
        await person.type("aAftersun (2022)\n5")
        assert saved() == {"Past Lives": 4.5, "Aftersun": 5}


async def test_the_pane_says_how_to_settle_a_title_that_fits_two_films(launch, bring, tmp_path):
    (folder := tmp_path / "remakes").mkdir()
    (folder / "movies.csv").write_text("movieId,title\n1,Zed (1995)\n2,Zed (1995)\n")
    (folder / "ratings.csv").write_text("userId,movieId,rating\n1,1,4\n1,2,3\n2,1,5\n2,2,2\n")
    bring("Title,Year,Rating\nZed,1995,4\n")
    async with launch(folder) as person:
        await person.press("y")
        await person.see("Several films fit your title. Press c")


async def test_export_asks_before_it_overwrites(launch, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    target = tmp_path / "mftui-ratings.csv"
    target.write_text("precious")
    async with launch() as person:
        await person.type("/fargo\n4e\n\n\n")
        assert "Overwrite" in person.text
        await person.press("escape")
        await person.type("other.csv\n")
        assert target.read_text() == "precious" and (tmp_path / "other.csv").exists()
        await person.type("e\n\n\ny")
        assert "Fargo,1996,4" in target.read_text()


async def test_a_data_set_is_added_remembered_and_survives_going_missing(
    launch, small_set, tmp_path
):
    folder = shutil.copytree(small_set, tmp_path / "club")
    async with launch("tiny-romance") as person:
        await person.type(f"Da{folder}/\n")
        await person.see("Added club")
        await person.press("enter")
        assert "Added club" not in person.text
        await person.see("Using club")
        await person.type("/fargo\n4")
    async with launch(None) as person:
        assert "club · default · 1 rated" in person.text
    shutil.rmtree(folder)
    async with launch(None, wait=False) as person:
        await person.see(lambda: "instead" in person.text)
        await person.type("y")
        assert "Fargo" in person.cursor_line and "unmatched" not in person.cursor_line


async def test_a_download_shows_its_size_and_terms_first(launch):
    async with launch() as person:
        await person.press("D")
        await person.click("ml-32m")
        await person.press("enter")
        assert "download is 239" in person.text and "commercial" in person.text
        await person.press("escape", "D")
        await person.click("tiny-blanks")
        await person.press("d")
        assert "cannot be removed" in person.text


async def test_the_theme_is_remembered(launch):
    async with launch() as person:
        await person.press("T")
    async with launch() as person:
        assert person.app.theme == "light"


async def test_the_ansi_theme_shows_the_page_behind_a_dialog_and_the_text_cursor(launch):
    async with launch() as person:
        await person.type("TTpr")
        assert "A new name" in person.text and "[Picks]" in person.text
        for part in ("input--cursor", "input--selection"):
            style = person.app.screen.box.get_component_rich_style(part)
            assert style.reverse and style.color.is_default and style.bgcolor.is_default


async def test_keys_are_remapped_and_the_file_is_left_alone(launch, saved, home):
    home.mkdir()
    text = '# mine\nundo = "z"\nrate_5 = ["u", "f5"]\n'
    find_paths().config.write_text(text)
    async with launch() as person:
        await person.type("/fargo\nu")
        assert saved() == {"Fargo": 5} and "z undoes" in person.text
        await person.press("z", "5")
        assert saved() == {}
    assert find_paths().config.read_text() == text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("undo = ", "line 1"),
        ('redo = "z"', "no command is called 'redo'"),
        ('undo = "hyper+z"', "is not a key"),
        ('undo = "z"\nhide = "z"', "both undo and hide"),
        ('undo = "ctrl+c"', "both quit and undo"),
    ],
)
def test_a_bad_keys_file_names_the_cause(tmp_path, text, cause):
    (tmp_path / "keys.toml").write_text(text + "\n")
    with pytest.raises(MftuiError, match=cause):
        read_keymap(tmp_path / "keys.toml")
