"""`evaluate`: compare models with baselines, on the data set or a person's own ratings."""

from argparse import Namespace
from collections.abc import Sequence

from mftui.cli.output import note, progress, rounded, show_rows
from mftui.engine.settings import MODELS
from mftui.evaluation import personal, validation
from mftui.session.models import settings_of
from mftui.session.session import open_session

SCORES = ("model", "rmse", "mae", "ndcg", "coverage")


def evaluate(args: Namespace) -> None:
    names = list(dict.fromkeys(args.model or MODELS))
    if args.mine:
        _show(_on_own_ratings(args, names), SCORES, args)
    else:
        _show(_on_data_set(args, names), (*SCORES, "seconds", "new_film_rmse"), args)


def _on_data_set(args: Namespace, names: Sequence[str]) -> list[validation.Run]:
    with open_session(args.profile, args.data) as session:
        crowd, recipe = session.crowd, session.tuning.recipe
        settings = {name: settings_of(crowd, recipe(name)) for name in names}
    return validation.evaluate(crowd.dataset(), settings, note)


def _on_own_ratings(args: Namespace, names: Sequence[str]) -> list[validation.Run]:
    with open_session(args.profile, args.data) as session:
        crowd, profile, tuning = session.crowd, session.profile, session.tuning
        split = personal.hide_latest(*profile.rated(), profile.rated_days())
        which = f"your latest {split.n_hidden} ratings, from {split.since} on,"
        if not split.since:
            which = f"{split.n_hidden} of your ratings, at random since no dates order them,"
        note(f"Predicting {which} from the other {split.n_shown:,}")
        scores = personal.score_baselines(crowd.catalog, crowd.counts, crowd.means, split)
        for name in names:
            with progress(f"Training {name}") as advance:
                scores.append(personal.score_model(tuning.fit(tuning.recipe(name), advance), split))
    return scores


def _show(results: Sequence[validation.Run], columns: Sequence[str], args: Namespace) -> None:
    show_rows(columns, [rounded(vars(run), 4) for run in results], args.format, digits=3)
