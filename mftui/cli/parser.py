"""The parser of the whole command line."""

from argparse import Action, ArgumentParser
from functools import cache
from typing import Any, NoReturn

from mftui.cli.options import add_commands, add_context
from mftui.text import plain


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"mftui: {plain(message)} (see `{self.prog} --help`)\n")


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *_: Any, **__: Any) -> NoReturn:
        from importlib.metadata import version  # Slow to import.

        print(f"mftui {version('mftui')}")
        parser.exit()


@cache
def build_parser() -> ArgumentParser:
    parser = _Parser(
        prog="mftui",
        description="A movie recommender in the terminal. With no command, it opens the app.",
        allow_abbrev=False,
    )
    parser.set_defaults(run=None)
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    add_context(parser)
    parser.add_argument(
        "--no-mouse", dest="mouse", action="store_false", help="leave the mouse to the terminal"
    )
    add_commands(parser)
    return parser
