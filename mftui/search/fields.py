"""The query's fields. A new field over a column of the catalog needs only an entry here."""

from dataclasses import dataclass
from typing import Literal

from mftui.search.ranges import IMDB, MINUTES, STARS, VOTES, YEARS, Quantity

FieldKind = Literal["range", "name", "person", "tag", "series", "text"]
# The table with a field's column: the catalog, the star ratings, or the person's records.
FieldSource = Literal["movies", "stars", "records"]


@dataclass(frozen=True)
class QueryField:
    note: str  # The hint that completion shows.
    kind: FieldKind
    column: str = ""  # For a person field, this is the role.
    spellings: tuple[str, ...] = ()
    quantity: Quantity | None = None  # How a range field reads its numbers.
    # Set if the field needs IMDb or Wikidata data: the noun for "the catalog has no …".
    fact: str = ""
    source: FieldSource = "movies"


# Completion offers the fields in this order.
FIELDS = {
    "genre": QueryField("thriller, comedy…", "name", "genres", ("genres",)),
    "tag": QueryField("a subject or a mood", "tag", "", ("tags", "mood", "about", "subject")),
    "year": QueryField("when it came out", "range", "year", ("years", "decade"), YEARS),
    "runtime": QueryField("in minutes", "range", "runtime", ("length",), MINUTES, "runtimes"),
    "director": QueryField("a name", "person", "director", fact="directors"),
    "with": QueryField(
        "an actor's name", "person", "cast", ("actor", "actress", "cast"), fact="cast"
    ),
    "writer": QueryField("a name", "person", "writer", fact="writers"),
    "series": QueryField("its films in order", "series", "", ("franchise",)),
    "country": QueryField("where it was made", "name", "country", fact="countries"),
    "language": QueryField(
        "its original language", "name", "language", ("lang",), fact="languages"
    ),
    "imdb": QueryField("IMDb's rating", "range", "imdb_rating", ("rating",), IMDB, "IMDb ratings"),
    "votes": QueryField("on IMDb", "range", "votes", (), VOTES, "IMDb votes"),
    "stars": QueryField("yours, or those predicted", "range", "stars", (), STARS, source="stars"),
    "type": QueryField("feature, short…", "name", "type", fact="shorts or series"),
    "is": QueryField("listed, seen, rated, liked", "name", "marks", source="records"),
    "list": QueryField("one of your lists", "name", "lists", source="records"),
    "watched": QueryField("a year of your diary", "range", "years", (), YEARS, source="records"),
    "note": QueryField("a word of your notes", "text", "notes", ("notes",), source="records"),
}
SPELLINGS = {word: name for name, field in FIELDS.items() for word in (name, *field.spellings)}
