"""Import and export."""

from argparse import Namespace
from functools import partial
from pathlib import Path

from mftui.cli.output import confirm, note, say, show_rows, write
from mftui.cli.questions import reading_options, until_clear
from mftui.cli.recommending import steer, train
from mftui.errors import MftuiError
from mftui.session.diary import typed_day
from mftui.session.recommender import Recommender
from mftui.session.session import open_session
from mftui.transfer.export import Exists, To, export, write_export
from mftui.transfer.files import as_files
from mftui.transfer.importing import import_files
from mftui.transfer.report import ROW_COLUMNS
from mftui.transfer.to_letterboxd import note_written

_SCREEN = 22, 80  # the lines and columns that an import's report fits, leaving room for the prompt


def run_import(args: Namespace) -> None:
    with open_session(args.profile, args.data) as session, as_files(args.files) as paths:
        profile, options = session.profile, reading_options(args)
        report = until_clear(partial(import_files, profile, paths, args.dry_run, **options))
    ending = [report.summary()]
    if report.unmatched:
        ending.append(report.why_unmatched())
        if not report.catalog.has_facts:
            ending.append("`mftui setup` adds every film up to today.")
        if report.changed:
            ending.append("`mftui ratings --unmatched` lists them, and `mftui match` mends one.")
    if report.changed:
        ending.append(f"Saved in the profile '{profile.name}'; `mftui undo` takes it back.")
    if args.format != "table":
        show_rows(ROW_COLUMNS, report.rows(), args.format)
        for line in [*report.how_read(), *ending]:
            note(line)
        return
    height, width = _SCREEN
    room = height - sum(len(line) // width + 1 for line in ending) - 3
    lines, is_cut = (report.details(), False) if args.full else report.brief(room, width)
    rest = ["To see the rest, add --full, or --format csv for every row."] * is_cut
    for line in [ending[0], "", *lines, *rest, "", *ending[1:]]:
        say(line)


def run_export(args: Namespace) -> None:
    path = None if args.output == Path("-") else args.output
    to: To = args.to or ("json" if path and path.suffix.lower() == ".json" else "csv")
    since = args.since if args.since in (None, "last") else typed_day(args.since)
    with open_session(args.profile, args.data) as session:
        profile, frame = session.profile, None
        # Refuse an unknown profile: the empty export of a mistyped name could pass for a backup.
        profile.journal.require_profile(profile.name)
        steer(session, args)
        if args.what == "recommendations":
            train(session, args)
            recommender = Recommender(session)
            frame = recommender.predictions(list(recommender.page("picks", args.n)))
        elif session.steering or session.guests:
            raise MftuiError("steering applies only to `mftui export recommendations`")
        if path is None:
            first, *more = export(profile, args.what, to, frame, since)
            if more:
                raise MftuiError("Letterboxd takes 1 MB a file, so this needs several: give -o")
            write(first)
            if since:
                note_written(profile, args.what == "watchlist")
        else:
            try:
                paths = write_export(profile, args.what, to, path, frame, args.force, since)
            except Exists as error:
                confirm(f"{error}. Overwrite it?", f"{error}; --force overwrites it")
                paths = write_export(profile, args.what, to, path, frame, True, since)
            note(f"Wrote {', '.join(map(str, paths))}.")
    if since and args.what == "ratings":
        note("Notes go along as reviews, which Letterboxd shows to others.")
    if path and to == "letterboxd" and args.what != "ratings":
        note("Import it to your watchlist or to a list: elsewhere Letterboxd marks it as watched.")
