"""Tune: the model's settings, and how each choice does on validation data."""

from functools import partial

from textual.app import ComposeResult

from mftui.engine.settings import MODELS, Setting
from mftui.session.inspection import LossCurve, is_tiny, loss_curve, own_weights
from mftui.ui.dialogs.basic import edit
from mftui.ui.views.base import View
from mftui.ui.views.fetched import Fetched
from mftui.ui.widgets import glyphs
from mftui.ui.widgets.curves import Plot, plotted
from mftui.ui.widgets.form import Field, Form
from mftui.ui.widgets.line_view import LineView, Panel
from mftui.ui.widgets.runs import Runs
from mftui.ui.widgets.spans import Line, Span, flowed, heading, quiet, wrapped

PLOT_SECONDS = 0.25


class Settings(View):
    def set_up(self) -> None:
        self.form, self.runs = Form(self._fields), Runs()
        self.runs.active, self.runs.empty = False, "Each setting that you try is listed here."
        self.plot = LineView(self._draw_plot, classes="legend")
        self.weights = LineView(self._draw_weights, classes="weights")
        self.body, self.help = self.form, LineView(self._draw_help, classes="explanation")
        self._losses = Fetched[LossCurve](self.background, "losses")

    def compose(self) -> ComposeResult:
        with Panel(classes="bench"):
            yield self.form
            with Panel():
                yield self.plot
                yield self.weights
        yield self.help
        yield self.runs

    def on_mount(self) -> None:
        self.set_interval(PLOT_SECONDS, self._follow_test)

    def _follow_test(self) -> None:
        if self.display and self.background.running("testing"):
            self._draw_runs()

    def hints(self) -> str:
        change = "left right=change" if self.form.field.choices else "open=edit"
        first = "open=use this run" if self.runs.active else change
        tuning = "reset" if is_tiny(self.session) else "auto_tune, reset"
        return f"{first}, {tuning}, next_page, model"

    def enter(self) -> None:
        if not is_tiny(session := self.session):
            self.background.test()
        elif model := session.model:
            self._losses.ask(model, partial(loss_curve, session, model))

    def update(self) -> None:
        self.form.redraw()
        self.help.redraw()
        # Show the weights only for a model without latent factors, whose weights have names.
        self.weights.display = "crowd" not in MODELS[self.session.tuning.recipe().model].evidence
        if self.weights.display:
            self.weights.redraw()
        self._draw_runs()

    def move(self, way: str) -> None:
        """Move the cursor, which passes between the form and the table of runs under it."""
        if self.runs.active and (way == "top" or (way == "up" and not self.runs.cursor)):
            self.activate(self.form)
            self.form.move("top" if way == "top" else "bottom")
        elif self.form.active and way == "down" and self.form.cursor == self.form.length - 1:
            self.activate(self.runs if self.runs.items else self.form)
        else:
            self.body.move(way)

    def command(self, name: str) -> bool:
        if name == "open" and self.runs.active:
            self.background.use(self.runs.items[self.runs.cursor].recipe)
        elif name == "open":
            edit(self.form)
        return name == "open"

    def typed(self, character: str) -> bool:
        starts = self.form.active and not self.form.field.choices and character in "0123456789."
        if starts:
            edit(self.form, character)
        return starts

    def on_row_list_moved(self) -> None:
        self.update()

    def _fields(self) -> list[Field]:
        tuning, recipe = self.session.tuning, self.session.tuning.recipe()

        def choose(model: str) -> None:
            self.background.use(tuning.recipe(model))

        def change(setting: Setting, text: str) -> None:
            self.background.use(tuning.with_setting(setting, text))

        summary = MODELS[recipe.model].summary
        return [Field("Model", recipe.model, summary, choose, list(MODELS))] + [
            Field(
                setting.label,
                setting.show(value),
                setting.help,
                partial(change, setting),
                setting.choices,
                changed=setting.name in recipe.changes,
            )
            for setting, value in tuning.settings().items()
        ]

    def _plot_of_run(self) -> Plot | None:
        """Plot the run in progress, or else the one under the cursor, or the chosen settings'."""
        trials, ridge = self.session.tuning.trials, None
        chosen = trials.of(self.session.tuning.recipe())
        trial = self.runs.items[self.runs.cursor] if self.runs.active else chosen
        if self.background.running("testing"):
            curve = trials.live if len(trials.live) > 1 else ()
        else:
            curve, ridge = (trial.curve, trial.ridge) if trial else ((), None)
        if not curve:
            return None
        _, training, validation = curve[-1]
        names = f"validation {validation:.3f}", f"training {training:.3f}"
        if trial and ridge:
            return Plot(f"RMSE by λ, now {ridge:.3g}", names, trial.ridge_path, True, ridge)
        return Plot("RMSE by pass", names, curve)

    def _draw_runs(self) -> None:
        trials = self.session.tuning.trials
        self.runs.items, self.runs.serving = trials.done, self.session.serving
        if self.runs.active and not trials.done:
            self.activate(self.form)
        self.runs.display = trials.possible and not is_tiny(self.session)
        self.runs.redraw()
        self.plot.redraw()

    def _draw_plot(self, width: int) -> list[Line]:
        losses = self._losses.value
        if plot := _plot_of_loss(losses) if losses else self._plot_of_run():
            return plotted(plot, width, self.plot.room.height)
        if not self.session.tuning.trials.possible:
            text = "This data set has too few users to validate on."
        elif self.background.running("data", "training", "testing", "losses"):
            text = "The error is plotted here once the model has been tested."
        else:
            text = "Change a setting to see its error on held-out ratings."
        return self.notice(text, width - 2)

    def _draw_weights(self, width: int) -> list[Line]:
        """Draw the person's largest feature weights, + or −: as bars if they fit, else as text."""
        session, title = self.session, heading("Your weights")
        if not (model := session.tuning.loaded(session.tuning.recipe().model)):
            return [title]
        if not session.profile.n_counted:
            return [title, [quiet("Rate some films, and they show here.")]]
        taste, room = session.taste(model=model), self.weights.room.height - 1
        weights = session.latest("weights", taste, lambda: own_weights(taste))
        if room > 3:
            shown = sorted(weights[:room], key=lambda weight: -weight[1])
            rows = [(Span(name), weight) for name, weight in shown]
            return [title, *glyphs.balance(rows, width // 2, width, least=0.01)]
        parts = ([Span(f"{name} "), glyphs.signed(weight)] for name, weight in weights[:12])
        return flowed([title, *parts], width, " · ", room + 1)

    def _draw_help(self, width: int) -> list[Line]:
        figures = "Lower RMSE means truer stars; higher NDCG means a better list."
        return wrapped(figures if self.runs.active else self.form.field.help, width, "quiet")


def _plot_of_loss(losses: LossCurve) -> Plot:
    points = [(at, each.squared_error, each.loss) for at, each in losses.points]
    last, error = losses.fitted, f"squared error {losses.fitted.squared_error:.2f}"
    names = [error] if last.penalty is None else [f"loss {last.loss:.2f}", error]
    title = f"The fit by λ, now {losses.ridge:.3g}" if losses.ridge else "The fit by pass"
    return Plot(title, names, points, True, losses.ridge)
