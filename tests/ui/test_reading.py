"""The screen that asks how to read a table."""

import re

import pytest

from tests.transfer.exports import letterboxd, zipped

FINNISH = "Nimi;Vuosi;Arvosana;Pisteet\nFargo;1996;18;3\nAliens;1986;12;2\n"


@pytest.fixture
def pick(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    async def pick(person, keys, text, encoding="utf-8"):
        (tmp_path / "mine.csv").write_bytes(text.encode(encoding))
        for key in keys:
            await person.press(key)
        await person.see("Type or paste a path")
        await person.type("mine.csv")
        await person.see(lambda: "This whole folder" not in person.text)
        await person.press("enter")

    return pick


def shows(person, pattern):
    return person.see(lambda: re.search(pattern, person.text))


@pytest.mark.parametrize("size", [(80, 24), (150, 42)])
async def test_columns_and_scale_are_changed_with_the_result_in_view(launch, pick, saved, size):
    async with launch(size=size) as person:
        await pick(person, "i", FINNISH)
        await shows(person, r"Fargo +1996 +18 +3")
        await shows(person, r"Fargo \(1996\) +★★★★½")
        await person.press("down", "down", "down")
        for scale in ("out of 100", "out of 5", "out of 10"):
            await person.press("right")
            await person.see(f"‹ {scale} ›")
        await person.press("up", "right")
        await shows(person, r"Fargo \(1996\) +★½ ")
        await person.type("4\n")
        await shows(person, r"Fargo \(1996\) +★★★★ ")
        await person.press("enter")
        await person.see("2 rows: 2 matched")
        assert saved() == {}
        await person.press("enter")
        await person.see("2 rated")
    assert saved() == {"Fargo": 4, "Aliens": 2.5}


async def test_the_cursor_stays_on_its_field_while_others_come_and_go(launch, pick):
    async with launch() as person:
        await pick(person, "i", "Title,Rating,Date\nFargo,4,3/4/21\n")
        await person.see("‹ 3 April 2021 ›")
        await person.press("end")
        for shown in ("Date", "Rating", "Title"):
            await person.press("left")
            await shows(person, f"Rewatch +‹ {shown} ›")


async def test_an_encoding_is_chosen_by_how_it_reads(launch, pick):
    async with launch() as person:
        await pick(person, "i", "Title,Rating\nЗеркало,4\n", "cp1251")
        await person.see("Cyrillic: Зеркало")
        await person.press("down", "enter")
        await person.see("encoding cp1251")


async def test_giving_up_changes_nothing(launch, pick, saved):
    async with launch() as person:
        await pick(person, "i", FINNISH)
        await person.see("How the rows are read")
        await person.press("escape")
        await person.see(lambda: "mine.csv" not in person.text)
    assert saved() == {}


async def test_a_file_that_raised_no_question_can_be_read_otherwise(launch, pick, saved):
    async with launch() as person:
        await pick(person, "i", "Title,Rating\nFargo,4\nAliens,2\n")
        await person.see("2 rows: 2 matched")
        await person.press("c")
        await person.see("How the rows are read")
        await person.press("escape")
        await person.see("2 rows: 2 matched")
        await person.press("c")
        await person.see("How the rows are read")
        await person.type("10\n")
        await person.press("enter")
        await person.see("ratings out of 10")
        await person.press("enter")
        await person.see("2 rated")
    assert saved() == {"Fargo": 2, "Aliens": 1}


async def test_several_peoples_file_is_one_persons_or_a_data_set(launch, pick, saved):
    text = "name,title,rating\nLu,Fargo,5\nMo,Fargo,1\nMo,Aliens,2\n"
    async with launch() as person:
        await pick(person, "i", text)
        await person.see("‹ Lu ›")
        await person.press("right", "enter")
        await person.see("2 rows: 2 matched")
        await person.press("enter")
        await person.see("2 rated")
        await pick(person, "i", text)
        await person.see("‹ Lu ›")
        await person.press("d")
        await person.see("mine.csv: 3 ratings")
    assert saved() == {"Fargo": 1, "Aliens": 2}


async def test_a_person_is_chosen_from_all_of_an_exports_files(launch, pick, saved):
    header = "Profile Name,Title Name,Star Value,Thumbs Value\n"
    files = {
        "CONTENT_INTERACTION/MyList.csv": "Profile Name,Title Name,Utc Title Add Date\nLu,Aliens,",
        "CONTENT_INTERACTION/Ratings.csv": f"{header}Mo,Fargo,4,\n",
        "ACCOUNT/Details.csv": "",
    }
    async with launch() as person:
        await pick(person, "i", zipped(files).decode("latin-1"), "latin-1")
        await person.see("‹ Lu ›")
        await person.press("right", "enter")
        await person.see("1 row: 1 matched")
        await person.press("enter")
        await person.see("1 rated")
    assert saved() == {"Fargo": 4}


async def test_a_matrix_is_turned_and_its_zeros_are_settled(launch, pick):
    async with launch() as person:
        await pick(person, "Da", ",Lu,Mo\nFargo,5,0\nAliens,2,3\n")
        await person.see("Lu · Fargo")
        await person.press("left")
        await person.see("Fargo · Lu")
        await person.press("right", "down", "down")
        for scale in ("from 0 to 5", "0 means not seen"):
            await person.press("right")
            await person.see(f"‹ {scale} ›")
        await person.press("enter")
        await person.see("Passed over 1 blank")
        await person.press("escape")
        await person.see("mine ·")


async def test_an_import_that_misses_films_offers_the_facts(launch, pick, saved):
    async with launch() as person:
        await pick(person, "i", letterboxd(("Fargo", 1996, 4), ("Parasite", 2019, 5)))
        await person.see("This catalog ends in")
        await person.press("U")
        await person.see("titles and votes")
    assert saved() == {"Fargo": 4, "Parasite": 5}
