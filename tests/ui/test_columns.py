import pytest

from mftui.session.cards import Card
from mftui.ui.widgets.columns import ABOUT, DIRECTOR, RUNTIME, TITLE
from mftui.ui.widgets.movie_list import card_line
from mftui.ui.widgets.spans import Span, flowed, width_of


@pytest.mark.parametrize(
    ("name", "shorter"),
    [
        ("Francis Ford Coppola", ["F. Coppola", "Coppola"]),
        ("Brian De Palma", ["B. De Palma", "De Palma"]),
        ("Álex de la Iglesia", ["Á. de la Iglesia", "de la Iglesia"]),
        ("Robert Downey Sr.", ["R. Downey Sr.", "Downey Sr."]),
        ("Kaouther Ben Hania", ["K. Ben Hania", "Ben Hania"]),
        ("Ben Stiller", ["B. Stiller", "Stiller"]),
        ("Park Chan-wook", []),
        ("Bong Joon Ho", []),
        ("Kogonada", []),
    ],
)
def test_a_name_is_shortened_only_to_its_whole_surname(name, shorter):
    assert list(DIRECTOR.shorter(Card(0, "A film", directors=[name]))) == [name, *shorter]


@pytest.mark.parametrize(
    ("columns", "width", "words"),
    [
        ((TITLE,), 20, "My Cousi… unmatched"),
        ((TITLE, RUNTIME), 31, "My Cousin's Wedding… unmatched"),
        ((TITLE, RUNTIME), 32, "My Cousin's We… unmatched 95"),
        ((TITLE, ABOUT), 46, "My Cousin's Wed… unmatched robots"),
    ],
)
def test_a_narrow_line_cuts_the_title_or_drops_a_column_but_cuts_no_word(columns, width, words):
    about = ["artificial intelligence", "robots"]
    card = Card(0, "My Cousin's Wedding Video", note="unmatched", about=about, runtime=95)
    assert "".join(span.text for span in card_line(columns, width, card)).split() == words.split()


def test_a_line_of_tags_has_room_for_the_dot_that_ends_it():
    tags = [[Span(tag)] for tag in ("detective", "superhero", "dark")]
    for width in range(12, 30):
        assert max(map(width_of, flowed(tags, width, " · ", 3))) <= width
