"""Commands about one film."""

from argparse import Namespace
from collections.abc import Sequence

from mftui.cli.films import find_row
from mftui.cli.output import note, rounded, say, show_rows
from mftui.cli.recommending import opened, train
from mftui.journal.log import Viewing
from mftui.session.detail import Detail, describe, prediction
from mftui.session.facts import CREDIT
from mftui.session.recommender import Recommender
from mftui.tables.writing import Row
from mftui.text import count


def explain(args: Namespace) -> None:
    with opened(args) as session:
        row = find_row(session.profile, " ".join(args.title))
        train(session, args)
        detail = prediction(session, row, args.n)
    if args.format != "table":
        rows = [{"reason": r.sentence, "stars": round(r.stars, 4)} for r in detail.reasons]
        show_rows(("reason", "stars"), rows, args.format)
        return
    say(f"{session.film(row)}: {_stars_for_you(detail)}")
    if detail.card.mine:
        say(f"You rated it {detail.card.mine:g}.")
    _say_why(detail)


def show(args: Namespace) -> None:
    with opened(args) as session:
        row = find_row(session.profile, " ".join(args.title))
        train(session, args)
        detail = describe(session, row, args.n)
        movie = session.catalog.movies.row(row, named=True)
        known = Recommender(session).predictions([row]).row(0, named=True)
    if args.format != "table":
        fields = _fields(detail, movie, known)
        show_rows(list(fields), [fields], args.format)
    else:
        say(str(session.film(row)))
        for label, text in _lines(detail, movie).items():
            if text:
                say(f"  {label:13}{text}")
        _say_viewings(detail)
        _say_why(detail)
    if session.catalog.has_facts:
        note(f"\n{CREDIT}" if args.format == "table" else CREDIT)


def _fields(detail: Detail, movie: Row, predicted: Row) -> Row:
    card, told = detail.card, detail.overview
    own = {name: value for name, value in movie.items() if name != "article"}
    viewings = [
        {k: v for k, v in each._asdict().items() if k != "key"} for each in _viewings(detail)
    ]
    return (
        rounded(predicted, 3)
        | own
        | {"your_stars": card.mine, "marks": detail.marks, "lists": detail.lists}
        | {"viewings": viewings}
        | {"crowd_mean": card.mean and round(card.mean, 3), "crowd_ratings": card.count}
        | {"overview": told and told.text, "overview_licence": (told and told.licence) or None}
        | {"why": detail.why and str(detail.why), "links": dict(detail.links)}
    )


def _lines(detail: Detail, movie: Row) -> dict[str, str | None]:
    card, told, series = detail.card, detail.overview, detail.series
    lists = {"Also called": "aliases", "Genres": "genres", "Director": "directors"}
    lists |= {"Writer": "writers", "Cast": "cast", "Country": "country", "Language": "language"}
    votes = f", from {count(card.votes, 'vote')}" if card.votes else ""
    return {
        "Type": card.note,
        "Runtime": f"{card.runtime} min" if card.runtime else "",
        **{label: ", ".join((movie[column] or [])[:10]) for label, column in lists.items()},
        "Tags": ", ".join(tag.name + " (a guess)" * tag.guessed for tag in detail.tags),
        "Series": f"{series.name}, {series.place} of {series.size}" if series else "",
        "About": f"{told.text}{f' ({told.licence})' * bool(told.licence)}" if told else "",
        "IMDb rating": f"{card.imdb_rating:.1f} of 10{votes}" if card.imdb_rating else "",
        "Crowd": f"{card.mean:.1f} stars, from {count(card.count, 'rating')}" if card.mean else "",
        "Yours": ", ".join([*[f"{card.mine or 0:g} stars"] * bool(card.mine), *detail.marks]),
        "Lists": ", ".join(detail.lists),
        "Predicted": _stars_for_you(detail),
        "Similar": ", ".join(other.title for other in detail.similar),
        **detail.links,
    }


def _viewings(detail: Detail) -> Sequence[Viewing]:
    return detail.card.entry.viewings if detail.card.entry else ()


def _say_viewings(detail: Detail) -> None:
    for viewing in _viewings(detail):
        stars, again = viewing.stars and f"{viewing.stars:g} stars", "a rewatch" * viewing.rewatch
        facts = [str(viewing.day or "no day"), stars, again, *viewing.tags]
        say(f"  {'Watched':13}{', '.join(fact for fact in facts if fact)}")
        for line in viewing.note.splitlines():
            say(f"  {'':13}{line}")


def _stars_for_you(detail: Detail) -> str:
    assert detail.likely
    low, high = detail.likely
    return f"{detail.card.predicted[0]:.1f} stars for you, likely {low:.1f} to {high:.1f}"


def _say_why(detail: Detail) -> None:
    say("")
    if detail.why:
        say(str(detail.why))
        say("")
    for number, reason in enumerate(detail.reasons):
        say(f"  {reason.stars:{'+' if number else ' '}z.2f}  {reason.sentence}")
