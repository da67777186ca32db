"""The parts that the detail pane is laid out from."""

from collections.abc import Sequence

from rich.cells import cell_len

from mftui.search.query import Query
from mftui.session.cards import Card
from mftui.session.detail import Detail
from mftui.text import count, plain
from mftui.ui.keys import Keymap
from mftui.ui.widgets import glyphs
from mftui.ui.widgets.spans import Line, Span, apart, fit, flowed, joined, quiet, width_of, wrapped

LABEL = 9  # the width of the labels at the left
_MARKS = {"listed": "on the watchlist"}


def label(text: str) -> Span:
    return quiet(text.ljust(LABEL))


def name(detail: Detail) -> Line:
    card = detail.card
    return [Span(card.title, "strong"), quiet(f" ({card.year})" if card.year else "")]


def kind(detail: Detail, brief: bool = False) -> str:
    card = detail.card
    parts = [
        ", ".join(card.genres[: 3 if brief else None]),
        card.runtime and f"{card.runtime} min",
        ", ".join(detail.country[: 1 if brief else 2]),
        not brief and ", ".join(detail.language[:1]),
    ]
    return " · ".join(str(part) for part in parts if part)


def people(detail: Detail, role: str) -> list[Line]:
    row = detail.card.row
    return [
        [Span(c.name, "plain", f"screen.show('person', {c.person, row})")]
        for c in detail.credits
        if c.role == role
    ]


def outline(detail: Detail, width: int) -> Line:
    """Draw the film's genres, runtime and director, and as many actors as fit the line."""
    line: Line = [quiet(text)] if (text := kind(detail, brief=True)) else []
    for word, role in (("by", "director"), ("with", "cast")):
        for number, person in enumerate(people(detail, role)):
            longer = [*line, quiet(", " if number else f"{' · ' * bool(line)}{word} "), *person]
            if width_of(longer) > width:
                return line
            line = longer
    return line


def topics(detail: Detail) -> dict[Query, Line]:
    """Make links for the film's series and tags, keyed by the query that each runs.

    A guessed tag ends in "?".
    """
    words = {tag.query: (tag.name + "?" * tag.guessed, tag.guessed) for tag in detail.tags}
    if series := detail.series:
        words = {series.query: (f"{series.name}, {series.place} of {series.size}", False)} | words
    return {
        query: [Span(text, "quiet" if guessed else "plain", f"screen.find({str(query)!r})")]
        for query, (text, guessed) in words.items()
    }


def why(detail: Detail, width: int, most: int) -> list[Line]:
    """Say why the film may suit, in the longest wording that fits on `most` lines."""
    wordings = detail.why.wordings() if detail.why else [""]
    options = [wrapped(text, width, "accent") for text in wordings]
    return next((lines for lines in options if len(lines) <= most), options[-1][:most])


def prediction(detail: Detail) -> Line:
    if not detail.likely:
        return []
    stars, (low, high) = detail.card.predicted[0], detail.likely
    drawn = [Span(glyphs.stars(round(stars, 1)), "star"), Span(f" {stars:.1f}", "strong")]
    return [*drawn, quiet(f"  likely {low:.1f}–{high:.1f}")]


def guests(detail: Detail) -> Line:
    return joined([Span(f"{guest} {verdict}")] for guest, verdict in detail.guests.items())


def yours(detail: Detail, width: int, most: int) -> list[Line]:
    """The person's stars, marks and lists."""
    card = detail.card
    said: list[Line] = [[Span(_MARKS.get(word, word), "accent")] for word in detail.marks]
    said += [[quiet("in "), Span(name)] for name in detail.lists]
    if card.mine is not None:
        said.insert(0, [Span(glyphs.stars(card.mine), "star"), Span(f" {card.mine:.1f}")])
    return field("Yours", flowed(said, width - LABEL, " · ", most))


def viewings(detail: Detail, width: int, most: int) -> list[Line]:
    """Draw viewings and notes in `most` lines: the one under the cursor, then the latest."""
    entry, first, lines = detail.card.entry, detail.card.viewing, list[Line]()
    ordered = sorted(entry.viewings if entry else (), key=lambda viewing: viewing != first)[:most]
    for number, viewing in enumerate(ordered):
        stars = Span(f" {glyphs.stars(viewing.stars)}" if viewing.stars else "", "star")
        day = [Span(str(viewing.day or "no day")), stars, quiet(" again" * viewing.rewatch)]
        day.append(quiet("".join(f" #{tag}" for tag in viewing.tags)))
        # Reserve a line each for up to two more viewings, so that a long note can't hide them.
        room = most - len(lines) - min(len(ordered) - number - 1, 2 * (most > 3))
        lines += _noted([label("" if number else "Watched"), *day], viewing.note, width, room)
    return lines[:most]


def _noted(heading: Line, note: str, width: int, most: int) -> list[Line]:
    note = note[: width * max(most, 1)]
    if most <= 1 or width_of([*heading, Span(f"  {note}")]) <= width:
        return [fit([*heading, Span(f"  {plain(note)}")], width)]
    lines = [line for part in note.splitlines() for line in wrapped(part, width - LABEL - 1)]
    if len(lines) >= most:
        lines[most - 2 :] = [[*lines[most - 2], Span("…")]]
    return [fit(heading, width), *([label(""), *line] for line in lines)]


def field(word: str, lines: list[Line]) -> list[Line]:
    """Put a label before the first line, and indent the other lines to match."""
    return [[label("" if number else word), *line] for number, line in enumerate(lines)]


def labelled(**lines: Line) -> list[Line]:
    """Put each keyword as a label before its line, leaving out empty lines."""
    return [[label(word.replace("_", " ")), *line] for word, line in lines.items() if line]


def ratings(detail: Detail) -> list[Line]:
    """Draw IMDb's rating and the crowd's, a line each."""
    card, imdb, crowd = detail.card, list[Span](), list[Span]()
    if card.imdb_rating:
        votes = f"  {count(card.votes, 'vote')}" if card.votes else ""
        imdb = [Span(f"{card.imdb_rating:.1f}"), quiet(f"/10{votes}")]
    if card.mean is not None:
        bars = Span(glyphs.columns(detail.histogram)[0] + " ", "accent")
        crowd = [bars, Span(f"{card.mean:.1f}"), quiet(f"  {count(card.count, 'rating')}")]
    return labelled(IMDb=imdb, Crowd=crowd)


def rating(detail: Detail) -> Line:
    """Draw IMDb's rating, or else the crowd's, in a few words."""
    card = detail.card
    if card.imdb_rating:
        votes = f" from {glyphs.brief(card.votes)} votes" if card.votes else ""
        return [quiet("IMDb "), Span(f"{card.imdb_rating:.1f}"), quiet(votes)]
    if card.mean is None:
        return []
    number = quiet(f" from {count(card.count, 'rating')}")
    return [quiet("Crowd "), Span(f"{card.mean:.1f}"), number]


def histogram(counts: Sequence[int], height: int, indent: int = 0) -> list[Line]:
    """Draw a histogram of ratings: a bar for each half star, over an axis."""
    margin = Span(" " * indent)
    lines = [
        [margin, Span("".join(f"{block * 2} " for block in line), "accent")]
        for line in glyphs.columns(counts, height)
    ]
    return [*lines, [margin, quiet("".join(f"   {stars}★ " for stars in range(1, 6)))]]


def reasons(detail: Detail, width: int) -> list[Line]:
    """A line for each part of the predicted stars."""
    lines = []
    for number, reason in enumerate(detail.reasons):
        amount = glyphs.signed(reason.stars) if number else Span(f"{reason.stars:5.2f}")
        wordings = list(reason.wordings())
        text = next((text for text in wordings if cell_len(text) <= width - 6), wordings[-1])
        lines.append([amount, Span(f" {text}")])
    return lines


def largest_reasons(detail: Detail, width: int) -> list[Line]:
    """Draw the prediction's largest terms on one line, which ends in "…" if any are left out."""
    named = [reason for reason in detail.reasons if reason.kind != "rest"]
    texts = [f"{reason.stars:+.2f}".replace("-", "−") + f" {reason.label}" for reason in named]
    while len(texts) > 2 and cell_len("  ".join(texts)) >= width:
        texts.pop()
    text = "  ".join(texts).removeprefix("+") + " …" * (len(texts) < len(detail.reasons))
    return [[quiet(text)]] if len(texts) > 1 else []


def similar(detail: Detail, keymap: Keymap, width: int) -> list[Line]:
    """Draw a link to each similar film, without its year where that would not fit."""
    lines = [
        [
            Span(keymap.label(f"similar_{n + 1}") + " ", "accent", click),
            Span(card.title, "plain", click),
            Span(f" {card.year or ''}", "quiet", click),
        ]
        for n, card in enumerate(detail.similar)
        for click in [f"screen.similar({n})"]
    ]
    return [line if width_of(line) <= width else line[:-1] for line in lines]


def stars(card: Card) -> Span:
    """Draw the person's stars for a film, or the predicted ones if it is unrated."""
    return Span(f" {card.mine:g}★", "star") if card.mine else quiet(f" {card.predicted[0]:.1f}")


def links(detail: Detail, sites: Sequence[str]) -> Line:
    return joined([Span(s, "link", f"screen.visit('{s}')")] for s in sites if s in detail.links)


def overview(detail: Detail, width: int, most: int) -> list[Line]:
    """Wrap the overview to at most `most` lines, ending with its licence as a link."""
    if not (told := detail.overview):
        return []
    source = (
        [Span(" "), Span(told.licence, "link", "screen.visit('Wikipedia')")] if told.url else []
    )
    lines = wrapped(told.text, width)
    if len(lines) < most:
        return [*lines, source[1:]] if source else lines
    rest = [Span(" ".join(line[0].text for line in lines[most - 1 :]))]
    return [*lines[: most - 1], apart(rest, source, width)]
