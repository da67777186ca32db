"""The commands `help` and `completion`, which describe the command line itself."""

from argparse import Namespace, _SubParsersAction
from pathlib import Path

from mftui.cli.parser import build_parser


def show_help(args: Namespace) -> None:
    build_parser().parse_args([*args.words, "--help"])


def completion(args: Namespace) -> None:
    import shtab

    parsers = [build_parser()]
    for each in parsers:
        for option in each._actions:
            if isinstance(option, _SubParsersAction):
                parsers += option.choices.values()
            elif option.type is Path or "PATH" in str(option.metavar) or option.metavar == "FILE":
                option.complete = shtab.FILE  # type: ignore[attr-defined]
    print(shtab.complete(parsers[0], args.shell))
