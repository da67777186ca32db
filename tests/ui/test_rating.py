"""Browse, For you and Yours: rating, searching, sorting and undoing."""

import re
from datetime import date

import pytest

from mftui.journal.diary import Diary
from mftui.journal.lists import Lists
from mftui.session.session import open_session


async def test_a_burst_of_keys_searches_and_then_rates_one_film(launch, saved):
    async with launch() as person:
        await person.type("/2001\n4/face/off\n2+")
        assert "Saved ★★½ Face/Off (1997)" in person.text
    assert saved() == {"2001: A Space Odyssey": 4, "Face/Off": 2.5}


async def test_a_rated_row_stays_until_the_cursor_moves(launch, saved):
    async with launch() as person:
        await person.press("j")
        before = person.titles
        await person.press("4", "+")
        assert saved() == {before[1]: 4.5}
        assert "★★★★½" in person.cursor_line and before[1][:20] in person.cursor_line
        below = person.titles[2]
        await person.press("j")
        assert below[:20] in person.cursor_line
        assert before[1] not in person.titles


async def test_the_list_shows_how_far_each_film_moved(launch):
    async with launch() as person:
        before = person.titles
        await person.type("/toy story\n5/aladdin\n5/pulp\n1f")
        after = person.titles
        before = [
            title for title in before if title not in ("Toy Story", "Aladdin", "Pulp Fiction")
        ]
        assert after[:10] != before[:10]
        for place, line in enumerate(person.lines[4:14]):
            shown = re.match(r"..\s*\d+  (...)", line)[1].strip()
            gain = before.index(after[place]) - place if after[place] in before else 100
            assert shown == (
                "↑↑" if gain > 99 else f"↑{gain}" if gain > 0 else f"↓{-gain}" if gain else ""
            )


async def test_half_stars_stop_at_the_ends_and_need_a_rating(launch, saved):
    async with launch() as person:
        await person.type("/fargo\n+")
        assert "Rate it first" in person.text and saved() == {}
        await person.type("5+")
        assert saved() == {"Fargo": 5}
        await person.type("1--")
        assert saved() == {"Fargo": 0.5}


async def test_yours_sorts_changes_clears_and_undoes(launch, saved):
    async with launch() as person:
        await person.type("/fargo\n3/alien\n5/heat\n4y")
        assert person.titles == ["Heat", "Alien", "Fargo"]
        await person.press("s")
        assert person.titles == ["Alien", "Heat", "Fargo"]
        await person.type("1+")
        assert saved() == {"Alien": 1.5, "Heat": 4, "Fargo": 3}
        await person.type("j0")
        assert saved() == {"Alien": 1.5, "Fargo": 3}
        await person.type("tu")
        assert "Undone" in person.text and saved()["Heat"] == 4


async def test_browse_sorts_by_a_clicked_header(launch):
    async with launch() as person:
        await person.press("b")
        assert "▾Ratings" in person.text
        await person.click("Year")
        newest = int(re.search(r" (\d{4}) ", person.cursor_line[30:])[1])
        await person.click("Year")
        oldest = int(re.search(r" (\d{4}) ", person.cursor_line[30:])[1])
        assert oldest < 1945 and newest > 2008


async def test_the_mouse_picks_rows_tabs_and_commands(launch, saved):
    async with launch() as person:
        third = person.titles[2]
        await person.click(third[:20])
        await person.press("5")
        assert saved() == {third: 5}
        await person.click("Yours")
        assert person.titles == [third]
        await person.click("help")
        assert "Half a star more" in person.text


@pytest.mark.parametrize(("key", "page"), [("x", "Hidden"), ("v", "Seen")])
async def test_hidden_and_seen_films_leave_the_list_and_come_back(launch, key, page):
    async with launch() as person:
        first = person.titles[0]
        await person.press(key, "j")
        assert first not in person.titles
        await person.press("y")
        await person.click(page)
        assert person.titles == [first]
        await person.press("f", "u")
        assert person.titles[0] == first


async def test_the_watchlist_has_the_best_match_first(launch):
    async with launch() as person:
        await person.type("/waterworld\nw/godfather\nw/batman forever\nwy]]")
        assert (person.titles[0], len(person.titles)) == ("The Godfather", 3)


@pytest.mark.parametrize("size", [(80, 24), (140, 40)])
async def test_the_detail_pane_explains_and_leads_to_similar_films(launch, size):
    async with launch(size=size) as person:
        await person.type("/aliens\n5/terminator 2\n5/the terminator\n")
        for part in ("likely", "ratings", "Aliens", "IMDb", "TMDb"):
            assert part in person.text
        stars = float(re.search(r"For you +[★½]+ (\d\.\d)", person.text)[1])
        figures = re.findall(r"[ +−]\d\.\d\d ", person.text)
        total = sum(float(figure.replace("−", "-")) for figure in figures)
        assert total == pytest.approx(stars, abs=0.08) or re.search(r"most people.* …", person.text)
        like = re.search(r" 6 (\S+ ?\S*)", person.text)[1].split()[0]
        await person.press("6")
        assert like in person.cursor_line and "More like" in person.text
        await person.press("escape")
        assert "The Terminator" in person.cursor_line


@pytest.mark.parametrize("size", [(80, 24), (140, 40)])
async def test_the_detail_pane_has_tags_a_series_and_the_diary(launch, small_set, size):
    with open_session(None, str(small_set)) as session:
        row = session.crowd.search.find("aliens")[0].item()
        film, tag = session.film(row), session.catalog.tags.of(row)[0]
        Diary(session.profile).log(film, row, date(2024, 3, 2), 4, "[b]With\nAna", liked=True)
        Lists(session.profile).add("Sequels", film, row)
    async with launch(size=size) as person:
        await person.type("/aliens\n")
        for part in ("Alien, 2 of", "2024-03-02", "[b]With Ana", "liked", "in Sequels"):
            assert part in person.text
        y, line = next((y, text) for y, text in enumerate(person.lines) if "Alien, 2 of" in text)
        await person.pilot.click(offset=(line.rindex(tag), y))
        await person.see(lambda: person.app.main.view.wanted.values("tag") == (tag,))


async def test_the_steering_dialog_offers_moods(launch):
    async with launch() as person:
        await person.press("d")
        await person.click("funny")
        await person.press("escape")
        tags, rows = person.app.main.session.catalog.tags, person.app.main.view.list.items
        assert "tag:funny" in person.text and all("funny" in tags.of(row) for row in rows[:10])


async def test_a_search_that_misses_says_where_the_catalog_ends(launch):
    async with launch() as person:
        await person.type("/zzqqxx")
        assert re.search(r"ends in 20\d\d", person.text) and "up to today" in person.text


async def test_the_quick_round_rates_skips_and_takes_back(launch, saved):
    async with launch() as person:
        assert "quick round" in person.text
        await person.press("r", "space")
        asked = []
        for keys in (["4", "+"], ["space"], ["2"]):
            asked.append(person.app.main.view.card(person.app.main.view.item).title)
            assert asked[-1][:30] in person.text
            await person.press(*keys)
        assert len(set(asked)) == 3 and saved() == {asked[0]: 4.5, asked[2]: 2}
        await person.press("u", "u", "3")
        assert saved() == {asked[0]: 4.5, asked[1]: 3}
        await person.press("escape")
        assert "Match" in person.text


async def test_the_quick_round_starts_with_favourites(launch, saved):
    async with launch() as person:
        await person.type("r2001\nzzqqxx\n")
        assert "No such film" in person.text and "★★★★★ 2001: A Space Odyssey" in person.text
        await person.press(*["backspace"] * 6)
        await person.type("blade runner\n\n")
        assert " 3 of 20" in person.text and "2 rated" in person.text
        await person.type("1")
    assert sorted(saved().values()) == [1, 5, 5] and saved()["Blade Runner"] == 5


async def test_a_film_that_was_not_seen_is_not_asked_about_in_a_later_launch(launch):
    asked = []
    for _ in range(2):
        async with launch() as person:
            await person.type("r ")
            for _ in range(3):
                asked.append(person.app.main.view.item)
                await person.press("space")
    assert len(set(asked)) == 6


async def test_two_middling_ratings_are_not_plenty(launch):
    async with launch() as person:
        await person.type("r 33" + " " * 18)
        assert "5 more films that you like" in person.text and "plenty" not in person.text
        await person.type("45454")
        assert "That is plenty" in person.text


async def test_the_three_pages_turn_and_share_a_query(launch):
    async with launch() as person:
        first, bar = person.titles[0], re.search("━+╸?", person.cursor_line)[0]
        await person.press("w")
        assert bar in person.cursor_line and "watchlist" in person.cursor_line
        await person.press("j")
        assert "[Picks]" in person.text and first not in person.titles
        picks = person.titles[:10]
        await person.press("tab")
        assert "[Finds]" in person.text and person.titles[:10] != picks
        await person.type("/genre:comedy\n[")
        session, items = person.app.main.session, person.app.main.view.list.items
        assert "[Picks]" in person.text
        assert items and all("Comedy" in card.genres for card in person.app.main.view.cards(items))
        await person.press("escape", "[")
        years = {card.year for card in person.app.main.view.cards(person.app.main.view.list.items)}
        assert "[New]" in person.text and years and min(years) >= session.catalog.last_year - 2


async def test_another_process_rates_and_an_untouched_list_stays_at_its_top(launch, small_set):
    async with launch() as person:
        view = person.app.main.view
        first = view.item
        with open_session(None, str(small_set)) as other:
            other.profile.rate(other.catalog.film(first), 1, first)
        await person.see("1 rated")
        assert view.item != first and person.cursor_line.split()[1] == "1"


async def test_the_pane_leaves_room_for_the_list_and_names_each_part(launch):
    async with launch(size=(150, 42)) as person:
        await person.type("/toy story\n5/aladdin\n5/pulp\n1f")
        assert person.cursor_line.split()[1] == "1"
        await person.pilot.resize_terminal(80, 24)
        await person.see("from most people")
        assert person.app.main.detail.size.height == 8 and "the rest" not in person.text


async def test_the_palette_runs_a_command(launch):
    async with launch() as person:
        await person.type(":profiles")
        await person.see(lambda: "Quit" not in person.text and "Profiles" in person.text)
        await person.press("enter")
        await person.see("rename")


async def test_markup_in_a_title_or_a_profile_is_only_text(launch, tmp_path):
    (tmp_path / "odd").mkdir()
    titles = ["[REC] (2007)", "[/] \x1b[31mRed\x07 (2001)", "[@click=app.quit]千と千尋 (2001)"]
    (tmp_path / "odd/movies.csv").write_text(
        "movieId,title\n" + "".join(f"{n},{title}\n" for n, title in enumerate(titles))
    )
    (tmp_path / "odd/ratings.csv").write_text("userId,movieId,rating\n1,0,5\n1,1,3\n2,2,4\n2,0,2\n")
    async with launch(tmp_path / "odd", profile="[b]x") as person:
        await person.type("/rec\n5")
        assert "Saved ★★★★★ [REC] (2007)" in person.text
        await person.press("escape")
        for text in ("[/] Red", "[@click=app.quit]千と千尋", "[b]x"):
            assert text in person.text
        assert "\x1b" not in person.text and "\x07" not in person.text


async def test_back_retraces_any_path(launch):
    async with launch() as person:
        path = []
        for keys in ("jj\n", "jjj\n", "y", "]", "b", "j6"):
            await person.type(keys[:-1])
            path.append((person.app.main.view.page, person.app.main.view.item))
            await person.type(keys[-1])
        for place in reversed(path):
            await person.press("escape")
            assert (person.app.main.view.page, person.app.main.view.item) == place


async def test_a_key_that_changes_nothing_offers_no_undo(launch, saved):
    async with launch() as person:
        await person.type("/fargo\n5+")
        assert "has ★★★★★ already" in person.text and "undoes" not in person.text
        await person.type("r\n30 +")
        assert " 3 of 20" in person.text
    assert sorted(saved().values()) == [3.5, 5]
