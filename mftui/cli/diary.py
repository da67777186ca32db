"""Commands that add to the diary: by hand, or from one's own Letterboxd feed."""

from argparse import Namespace

from mftui.cli.opening import open_profile
from mftui.cli.output import say
from mftui.cli.rating import changing, tell
from mftui.journal.diary import Diary
from mftui.journal.values import parse_stars
from mftui.search.match import Matcher
from mftui.session.diary import typed_day, typed_tags
from mftui.session.following import Following
from mftui.tables.cells import parse_score


def log(args: Namespace) -> None:
    day, tags, liked = typed_day(args.on), typed_tags(*args.tag), args.like or None
    with open_profile(args) as profile:
        args.title, stars = _title_and_stars(args.title, profile.matcher)
        with changing(profile, args, adds=True) as (film, row):
            did = Diary(profile).log(film, row, day, stars, args.note, tags, liked, new=args.new)
            tell(f"{did}, with {stars:g} stars" if stars else did, "")
            entry = profile.entry_of(film) if row is None else profile.at(row)
            if stars and entry and (kept := entry.stars) not in (None, stars):
                say(f"Its rating stays {kept:g}, which is later; `mftui rate` changes that.")


def _title_and_stars(words: list[str], matcher: Matcher) -> tuple[list[str], float | None]:
    """Split off a final number as the stars, unless it ends a title such as Toy Story 3."""
    *title, last = words
    if not title or (score := parse_score(last)) is None:
        return words, None
    if len(title) > 1 or score[0] > 5:  # One word and a number up to 5 is always TITLE STARS.
        film = matcher.parse(" ".join(words))
        if film.year == score[0] or matcher.match([film])[0].row is not None:
            return words, None
    return title, parse_stars(last) or None


def follow(args: Namespace) -> None:
    with open_profile(args) as profile:
        following = Following(profile)
        if args.off:
            following.stop()
        elif args.user is not None:
            following.start(args.user)
        if user := following.user:
            when = "The app reads the feed at launch, and `mftui sync` reads it now."
            say(f"Following {user} on Letterboxd. {when}")
        else:
            say("Following nobody.")


def sync(args: Namespace) -> None:
    with open_profile(args) as profile:
        say(Following(profile).sync().words)
