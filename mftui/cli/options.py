"""Every command's name, help and options. Nothing heavy is imported here."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError
from functools import partial
from pathlib import Path

from mftui.engine.settings import MODELS

_TITLE = 'such as matrix, "Heat (1995)", tt0133093 or id:2571'
_QUERY = 'such as "genre:thriller runtime:<100 year:2015- -country:us" or director:kubrick'
_PAGE = "picks: what you will love (default); finds: little-known films; new: the latest films"


class _Commands:
    """Adds commands to a parser, or actions to a command."""

    def __init__(self, parser: ArgumentParser, noun: str = "action") -> None:
        self._parsers = parser.add_subparsers(title=f"{noun}s", metavar=noun.upper())

    def add(self, name: str, run: str, about: str) -> ArgumentParser:
        """`run` names the function that runs the command, as "module:function" in `mftui.cli`."""
        description = f"{about[0].upper()}{about[1:]}."
        parser = self._parsers.add_parser(
            name, help=about, description=description, allow_abbrev=False
        )
        parser.set_defaults(run=run)
        add_context(parser)
        return parser

    def rows(self, name: str, run: str, about: str) -> ArgumentParser:
        """Add a command that prints rows, and so takes --format."""
        parser, formats = self.add(name, run, about), ("table", "csv", "json")
        parser.add_argument("--format", choices=formats, default=SUPPRESS, help="default: table")
        return parser


def add_context(parser: ArgumentParser) -> None:
    option = parser.add_argument
    option("--profile", metavar="NAME", default=SUPPRESS, help="default: the profile in use")
    option("--data", metavar="NAME_OR_PATH", default=SUPPRESS, help="default: the data set in use")


def add_commands(parser: ArgumentParser) -> None:
    commands = _Commands(parser, "command")
    about = "get today's films and a real crowd, in one go"
    setup = commands.add("setup", "facts:set_up", about)
    _flag(setup, "--without-cast", "about half the download")
    _flag(setup, "--without-crowd", "keep the data set in use")
    _yes(setup)
    for add in (_rating, _recommending, _diary, _evaluate, _transfer, _facts, _data, _profiles):
        add(commands)
    helping = commands.add("help", "shell:show_help", "show a command's options")
    helping.add_argument("words", metavar="COMMAND", nargs="*")
    about = "print a script that completes mftui's commands in the shell"
    completion = commands.add("completion", "shell:completion", about)
    completion.add_argument("shell", choices=("bash", "zsh"))


def _rating(commands: _Commands) -> None:
    rate = _title(commands.add("rate", "rating:rate", "rate a film"))
    rate.add_argument("stars", metavar="STARS", help="0.5 to 5, in halves; 0 clears")
    _new(rate)
    _title(commands.add("clear", "rating:clear", "clear a film's rating"))
    about = "mark a film as seen, to watch, hidden or liked"
    mark = _title(commands.add("mark", "rating:mark", about))
    mark.add_argument("mark", choices=("seen", "watchlist", "hidden", "liked"))
    _flag(mark, "--off", "take the mark off")
    _new(mark)
    match = commands.add("match", "matching:match", "say which film one of yours is")
    match.add_argument("title", metavar="YOURS", help="its title, as `mftui ratings` shows it")
    which = match.add_mutually_exclusive_group()
    which.add_argument("target", metavar="TITLE", nargs="?", help="leave it out for suggestions")
    which.add_argument("--none", action="store_true", help="it is not the film it was taken for")
    about = "take back the last rating, mark, match or import"
    commands.add("undo", "rating:undo", about)
    ratings = commands.rows("ratings", "history:ratings", "list your ratings")
    _flag(ratings, "--unmatched", "only films the catalog lacks")
    _where(ratings)


def _recommending(commands: _Commands) -> None:
    recommend = commands.rows("recommend", "recommending:recommend", "what to watch")
    _count_and_model(recommend, None, "how many (default: 10, or all of a file's)")
    _steering(recommend)
    option = recommend.add_mutually_exclusive_group().add_argument
    option("--page", type=str.lower, choices=("picks", "finds", "new"), default="picks", help=_PAGE)
    about = "rank only the films of this file: a list, an export, or a title on each line"
    option("--from", dest="file", metavar="FILE", type=Path, help=about)
    about = "find films by title, by name or by terms such as genre:thriller"
    search = commands.rows("search", "recommending:search", about)
    search.add_argument("query", metavar="QUERY", nargs="+", help=_QUERY)
    _count_and_model(search, 20)
    show = commands.rows("show", "showing:show", "show all that is known of one film")
    _count_and_model(_title(show), 6, "how many reasons")
    about = "list your watchlist, by predicted stars"
    watchlist = commands.rows("watchlist", "recommending:watchlist", about)
    _model(watchlist)
    _steering(watchlist)
    about = "say what you would make of a film, and why"
    explain = commands.rows("explain", "showing:explain", about)
    _count_and_model(_title(explain), 8, "how many reasons")
    similar = commands.rows("similar", "recommending:similar", "list films like one")
    _count_and_model(_title(similar), 10)
    _where(similar)


def _diary(commands: _Commands) -> None:
    log = commands.add("log", "diary:log", "log a viewing in your diary")
    log.usage = "%(prog)s TITLE [STARS] [--on DAY] [--note TEXT] [--tag TAG] [--like] [--new]"
    about = f"the title, {_TITLE}; then any stars, 0.5 to 5"
    log.add_argument("title", metavar="TITLE [STARS]", nargs="+", help=about)
    about = "today (default), yesterday, friday, 24 dec or 2025-12-24"
    log.add_argument("--on", metavar="DAY", default="today", help=about)
    log.add_argument("--note", metavar="TEXT", default="", help="private, and of any length")
    log.add_argument("--tag", action="append", default=[], help="your own; repeat it for several")
    _flag(log, "--like", "like the film")
    _new(log)
    _where(commands.rows("diary", "history:diary", "list your viewings, the newest first"))
    _lists(_Commands(commands.rows("lists", "lists:lists", "your lists")))
    taste = commands.rows("taste", "taste:taste", "sum up your taste")
    taste.add_argument("--year", type=_positive, help="only what you watched in this year")
    about = "read your own Letterboxd feed whenever the app starts, at most hourly"
    which = commands.add("follow", "diary:follow", about).add_mutually_exclusive_group()
    which.add_argument("user", metavar="USER", nargs="?", help="your Letterboxd user name")
    which.add_argument("--off", action="store_true", help="stop following")
    commands.add("sync", "diary:sync", "read the feed that you follow, now")


def _lists(actions: _Commands) -> None:
    show = _name(actions.rows("show", "recommending:show_list", "list its films, in order"))
    _steering(show)
    show.set_defaults(model=None)
    add = actions.add("add", "lists:add", "add a film, making the list if need be")
    _new(_title(_name(add)))
    _title(_name(actions.add("remove", "lists:remove", "take a film off")))
    rename = _name(actions.add("rename", "lists:rename", "rename a list"))
    rename.add_argument("new_name", metavar="NEW_NAME")
    _name(actions.add("delete", "lists:delete", "delete a list"))


def _evaluate(commands: _Commands) -> None:
    about = "compare the models and plain baselines"
    option = commands.rows("evaluate", "evaluate:evaluate", about).add_argument
    option("--model", type=str.lower, choices=MODELS, action="append", help="default: all of them")
    about = "on your own latest ratings, and not on the data set"
    option("--mine", action="store_true", help=about)


def _transfer(commands: _Commands) -> None:
    about = "bring in ratings from Letterboxd, IMDb, Trakt and other services, or from any table"
    importing = commands.rows("import", "transfer:run_import", about)
    option = importing.add_argument
    about = "a zip, folder, CSV, Excel or JSON file; - for standard input"
    option("files", metavar="FILE", nargs="+", help=about)
    _flag(importing, "--dry-run", "report, and change nothing")
    _flag(importing, "--full", "report every row, not just a screenful")
    _reading(importing, "title, year, rating, date, imdb_id, type, status or user")
    option("--ids", choices=("tmdb", "imdb", "movielens", "own"), help="whose its bare ids are")
    option("--holds", choices=("watched", "watchlist"), help="what a file without ratings lists")
    option("--person", metavar="NAME", help="whose ratings to take, of several people's")

    about = "write out your ratings, watchlist or recommendations"
    export = commands.add("export", "transfer:run_export", about)
    option, kinds = export.add_argument, ("ratings", "watchlist", "recommendations")
    about = "default: ratings, which in csv and json is the whole profile"
    option("what", nargs="?", choices=kinds, default="ratings", help=about)
    about = "default: json for a .json file, else csv"
    option("--to", "--format", choices=("csv", "json", "letterboxd"), help=about)
    option("-o", "--output", metavar="FILE", type=Path, help="default: standard output")
    about = "with --to letterboxd: only what was done here from that day, or since the last time"
    option("--since", metavar="DAY|last", help=about)
    _flag(export, "--force", "overwrite the file if it is there")
    _count_and_model(export, 100, "how many recommendations")
    _steering(export)


def _facts(commands: _Commands) -> None:
    about = "manage the facts: every film up to today, with its people"
    actions = _Commands(commands.add("facts", "facts:show", about))
    get = actions.add("get", "facts:get", "download or refresh them")
    _flag(get, "--without-cast", "less than half the download")
    _flag(get, "--without-countries", "do not ask Wikidata")
    _yes(get)
    add = actions.add("add", "facts:add", "install IMDb's files from a folder")
    add.add_argument("folder", metavar="FOLDER", type=Path, help="of .tsv or .tsv.gz files")
    actions.add("remove", "facts:remove", "remove them; your ratings stay")


def _data(commands: _Commands) -> None:
    actions = _Commands(commands.rows("data", "datasets:show", "manage data sets"))
    actions.rows("list", "datasets:show", "list the data sets")
    get = actions.add("get", "datasets:get", "download an edition of MovieLens")
    get.add_argument("name", metavar="NAME", help="such as ml-32m")
    _yes(get)
    add = actions.add("add", "datasets:add", "add a data set from a zip, folder or file")
    add.add_argument("path", metavar="PATH")
    add.add_argument("--name", help="default: that of the file")
    add.add_argument("--movies", metavar="FILE", help="default: movies.csv beside it")
    _reading(add, "user, movie, rating, date, title or year")
    _name(actions.add("use", "datasets:use", "use a data set from now on"))
    _name(actions.add("remove", "datasets:remove", "remove one; your own files stay"))


def _profiles(commands: _Commands) -> None:
    actions = _Commands(commands.rows("profiles", "profiles:show", "manage profiles"))
    actions.rows("list", "profiles:show", "list the profiles")
    _name(actions.add("add", "profiles:add", "create a profile"))
    _name(actions.add("use", "profiles:use", "use a profile from now on"))
    rename = _name(actions.add("rename", "profiles:rename", "rename a profile"))
    rename.add_argument("new_name", metavar="NEW_NAME")
    about = "delete a profile and its ratings"
    _yes(_name(actions.add("delete", "profiles:delete", about)))
    commands.rows("paths", "backups:paths", "show where things are kept")
    commands.rows("backups", "backups:backups", "list the journal's backups")
    about = "go back to a backup of the journal"
    restore = commands.add("restore", "backups:restore", about)
    about = "default: the profile deleted last, or else the latest sound backup"
    restore.add_argument("backup", metavar="BACKUP", nargs="?", type=Path, help=about)
    _yes(restore)


def _flag(parser: ArgumentParser, name: str, about: str) -> None:
    parser.add_argument(name, action="store_true", help=about)


def _yes(parser: ArgumentParser) -> None:
    parser.add_argument("-y", "--yes", action="store_true", help="do not ask first")


def _new(parser: ArgumentParser) -> None:
    _flag(parser, "--new", "add a film that the catalog lacks")


def _name(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument("name", metavar="NAME")
    return parser


def _title(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument("title", metavar="TITLE", nargs="+", help=_TITLE)
    return parser


def _model(parser: ArgumentParser) -> None:
    parser.add_argument("--model", type=str.lower, choices=MODELS, help="default: the app's")


def _count_and_model(parser: ArgumentParser, n: int | None, about: str = "how many") -> None:
    about = f"{about} (default: {n})" if n else about
    parser.add_argument("-n", type=_positive, default=n, help=about)
    _model(parser)


def _where(parser: ArgumentParser) -> None:
    parser.add_argument("--where", metavar="QUERY", action="append", default=[], help=_QUERY)


def _steering(parser: ArgumentParser) -> None:
    _where(parser)
    group = parser.add_argument_group("steering", "Repeat an option to give several values.")
    option = group.add_argument
    names = partial(option, metavar="NAME", action="append", default=[])
    names("--genre", help="only films with one of these genres")
    names("--without-genre", help="no film with this genre")
    names("--tag", help="only films with one of these tags")
    names("--without-tag", help="no film with this tag")
    option("--years", metavar="RANGE", default="", help="1990-2005, 1990- or 1990s")
    names("--with", dest="guests", metavar="PROFILE", help="movie night: for this profile too")
    option("--gems", type=float, default=0.0, help="-1 (crowd-pleasers) to 1 (hidden gems)")
    option("--variety", type=float, default=0.0, help="0 to 1: fewer films that are alike")


def _reading(parser: ArgumentParser, roles: str) -> None:
    """Add the options that say how to read a table, for an import or a data set."""
    option = parser.add_argument
    about = f"the column, by name or number, or none, that has the {roles}"
    option("--column", metavar="ROLE=NAME", type=_pair, action="append", default=[], help=about)
    option("--scale", metavar="TOP", help="the top rating, such as 20, or both ends: 0..10")
    orders = ("day-first", "month-first", "year-first")
    option("--dates", choices=orders, help="how to read 08-07-15")
    shapes = ("list", "user-rows", "movie-rows")
    option("--shape", choices=shapes, help="a rating in each row, or a matrix")
    option("--sheet", metavar="NAME", help="which sheet of a workbook")
    option("--encoding", metavar="NAME", help="of text that is not Unicode, such as cp1250")


def _pair(text: str) -> tuple[str, str]:
    role, equals, name = text.partition("=")
    if not equals:
        raise ArgumentTypeError('write it like rating="My Score"')
    return role.strip(), name.strip()


def _positive(text: str) -> int:
    if not (text.isdecimal() and 0 < len(text.lstrip("0")) < 10):
        raise ArgumentTypeError(f"'{text}' is not a whole number from 1 up")
    return int(text)
