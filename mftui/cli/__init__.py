"""The command line. Each command's module is imported only when it runs, so help is instant."""

import atexit
import gc
import io
import os
import re
import sys
from argparse import Namespace
from collections.abc import Sequence
from importlib import import_module

from mftui.cli.parser import build_parser
from mftui.errors import MftuiError
from mftui.log_file import start_logging
from mftui.text import plain

# Collect garbage less often. Each import and each frame makes thousands of objects, which by
# default soon sets off a full collection of 80 ms.
COLLECT_AFTER = (10_000, 5, 1000)


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(*COLLECT_AFTER)
    # Keep BLAS to one thread, or its idle threads would take cores from the engine's threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # Skip the collection at exit.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A console may lack a title's characters.
    try:
        try:
            words = _spaced(sys.argv[1:] if argv is None else argv)
            # Give defaults for the options that can stand before a command or after it.
            defaults = Namespace(profile=None, data=None, format="table")
            _run(build_parser().parse_args(words, defaults))
            return 0
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except MftuiError as error:
        return _fail(str(error))
    except BrokenPipeError:  # The reader, such as `head`, has closed the pipe.
        _abandon_output()
        return 0
    except OSError as error:
        _abandon_output()
        return _fail(f"{error.strerror or error} ({error.filename or 'output'})")
    except MemoryError:
        return _fail("there is not enough memory for that")
    except KeyboardInterrupt:
        return 130


def _spaced(words: Sequence[str]) -> list[str]:
    """Add a space to `-country:us` or `-1..1`, so that argparse does not take it for an option."""
    return [f"{word} " if re.match(r"-[A-Za-z]{3,}:|-[\d.]+\.\.", word) else word for word in words]


def _run(args: Namespace) -> None:
    start_logging()
    if args.run:
        module, function = args.run.split(":")
        getattr(import_module(f"mftui.cli.{module}"), function)(args)
        return
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)):
        raise MftuiError("the app needs a terminal; `mftui --help` lists commands that do not")
    # Set the frame rate before importing Textual. At the default of 60, a frame waits up to 17 ms.
    os.environ.setdefault("TEXTUAL_FPS", "250")
    from mftui.ui.launch import launch

    launch(args.profile, args.data, args.mouse)


def _fail(message: str) -> int:
    print(f"mftui: {plain(message)}", file=sys.stderr)
    return 1


def _abandon_output() -> None:
    """Discard unwritable output, or Python would try to flush it again at exit and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
