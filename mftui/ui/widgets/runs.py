"""The table of validation runs on the Settings page."""

from mftui.engine.settings import MODELS
from mftui.session.preferences import Recipe
from mftui.session.trials import Trial
from mftui.ui.widgets.row_list import RowList
from mftui.ui.widgets.spans import Line, Span, apart, fit, quiet


def describe(recipe: Recipe) -> str:
    changed = (
        f"{setting.label.lower()} {setting.show(recipe.changes[setting.name])}"
        for setting in MODELS[recipe.model].settings
        if setting.name in recipe.changes
    )
    return ", ".join(changed) or "defaults"


class Runs(RowList[Trial]):
    header_height = 1
    serving: Recipe | None = None

    def header(self, width: int) -> Line:
        names = [Span("Runs      ", "heading"), quiet("Settings")]
        return apart(names, [quiet("RMSE        NDCG@10     Time")], width)

    def row(self, index: int, width: int) -> Line:
        trial = self.items[index]
        best = trial.rmse == min(other.rmse for other in self.items)
        left = [*fit([Span(trial.recipe.model)], 10), Span(describe(trial.recipe))]
        figures = [
            Span(" in use  " if trial.recipe == self.serving else "  ", "accent"),
            Span(f"{trial.rmse:.4f} {'best' if best else '':4}", "good" if best else "plain"),
            *fit([Span("" if trial.ndcg is None else f"{trial.ndcg:.3f}")], 8, right=True),
            quiet(f"{trial.seconds:7.1f} s"),
        ]
        return apart(left, figures, width)
