"""What each key, click and palette entry of the main screen does."""

from textual.dom import DOMNode

from mftui.engine.settings import MODELS
from mftui.errors import MftuiError
from mftui.film import Film
from mftui.journal.log import Mark
from mftui.progress import Cancelled
from mftui.search.people import Person
from mftui.search.query import Query
from mftui.session.detail import SIMILAR, describe
from mftui.session.inspection import turned
from mftui.session.people import credits_of
from mftui.session.preferences import Recipe
from mftui.session.session import Session
from mftui.ui.dialogs.help import Help
from mftui.ui.dialogs.palette import Palette
from mftui.ui.frame import Frame
from mftui.ui.pages import pages_of
from mftui.ui.views.base import ListView, Subject, View
from mftui.ui.widgets import glyphs, runs
from mftui.ui.widgets.spans import Span, quiet
from mftui.ui.workers import MODEL_TASKS


class Actions(DOMNode):
    """Textual finds the method `action_rate` here for an action such as `screen.rate(4)`."""

    def __init__(self, frame: Frame) -> None:
        super().__init__()
        self.frame, self.background, self.keymap = frame, frame.background, frame.keymap
        self.say, self.update = frame.say, frame.update

    @property
    def session(self) -> Session:
        return self.frame.session

    @property
    def view(self) -> View:
        return self.frame.view

    async def action_command(self, name: str) -> None:
        self.say([])
        if self.view.command(name):
            self.update()
        elif action := self.view.action_for(name):
            await self.app.run_action(action, self)

    async def action_show(self, name: str, subject: Subject = None) -> None:
        await self.frame.action_show(name, subject)

    async def action_search(self) -> None:
        await self.frame.editor.begin()

    def action_complete(self, number: int) -> None:
        self.frame.query_bar.action_take(number)

    async def action_find(self, query: str) -> None:
        """Open Browse on a query, such as the query of a tag that was clicked."""
        browse = await self.frame.pages.build("browse")
        await self.action_show("browse")
        browse.wanted = self.session.select(Query.parse(query)).query
        self.frame.start_list_over()

    @property
    def film(self) -> int | Film | None:
        """The film under the cursor."""
        return None if isinstance(item := self.view.item, Person) else item

    def action_move(self, way: str) -> None:
        self.view.move(way)

    def action_point(self, *at: int) -> None:
        self.view.point(*at)

    async def action_turn(self, by: int) -> None:
        if pages := list(pages_of(self.view.tab)):
            await self.action_show(pages[(pages.index(self.view.page) + by) % len(pages)])

    async def action_back(self) -> None:
        if self.view.wanted:
            self.view.wanted = Query()
            self.frame.start_list_over()
        elif self.view.leads_to:
            await self.action_show(self.view.leads_to)
        elif not (self.view.tab == "tune" and self.action_cancel()):
            self.frame.pages.back()

    def action_sort(self, by: str | None = None, reverse: bool = False) -> None:
        self.view.sort(by, reverse)
        self.update()

    async def action_open(self) -> None:
        if isinstance(item := self.view.item, int):
            await self.action_show("similar", item)
        elif isinstance(item, Person):
            await self.action_show("person", (item.index, None))
        elif item is not None:
            self.action_flow("match")

    async def action_similar(self, place: int) -> None:
        if isinstance(item := self.view.item, int) and isinstance(self.view, ListView):
            for row in self.view.recommender.similar(item, SIMILAR)[place : place + 1]:
                await self.action_show("similar", row)

    async def action_people(self) -> None:
        if isinstance(item := self.view.item, Person):
            await self.action_open()
        elif isinstance(item, int) and (credits := credits_of(self.session, item)):
            await self.action_show("person", (credits[0].person, item))
        elif item is not None and not self.session.catalog.has_facts:
            self.say(f"Who made it is among the facts: {self.keymap.label('facts')} gets them")
        elif item is not None:
            self.say("Nobody is credited for that film")

    def action_visit(self, site: str) -> None:
        if (item := self.film) is not None:
            if not (address := describe(self.session, item, 0).links.get(site)):
                raise MftuiError(f"That film has no id that leads to {site}")
            self.say(address)
            self.app.open_url(address)

    def action_help(self) -> None:
        self.app.push_screen(Help(self.keymap))

    def action_palette(self) -> None:
        async def chosen(name: str | Cancelled | None) -> None:
            if isinstance(name, str):
                await self.action_command(name)

        self.app.push_screen(Palette(self.keymap), chosen)

    def action_rate(self, stars: float | None) -> None:
        if (item := self.film) is not None:
            if self._rate(item, stars) or stars:
                self.view.hold()
            self.update()

    def action_nudge(self, by: float) -> None:
        if (item := self.view.nudged) is None or isinstance(item, Person):
            return
        if (stars := self.view.card(item).mine) is None:
            self.say(f"Rate it first, with {self.keymap.label('rate_1..rate_5')}")
            return
        self._rate(item, min(5, max(0.5, stars + by)))
        if item == self.view.item:
            self.view.hold()
        self.update()

    def action_mark(self, mark: Mark) -> None:
        if (item := self.film) is None:
            return
        card, profile = self.view.card(item), self.session.profile
        is_marked = bool(card.entry and getattr(card.entry, mark))
        did = profile.mark(self.session.film(item), mark, not is_marked, card.row)
        self.view.hold()
        if did:
            self.frame.status.say_saved([Span(f" {did}")])
        self.update()

    def action_undo(self) -> None:
        if undone := self.session.profile.undo():
            self.say([Span("Undone", "good"), Span(f"  {undone.description}")])
            if (item := undone.film if undone.row is None else undone.row) is not None:
                self.view.update()
                self.view.seek(item)
            self.update()
        else:
            self.say("Nothing to undo")

    def _rate(self, item: int | Film, stars: float | None) -> bool:
        """Commit a rating, and only then show it as saved. Return whether anything changed."""
        film, row = self.session.film(item), self.view.card(item).row
        if not self.session.profile.rate(film, stars, row):
            has = f"{glyphs.stars(stars)} already" if stars else "no rating to clear"
            self.say(f"{film} has {has}")
            return False
        given = quiet("cleared") if stars is None else Span(glyphs.stars(stars), "star")
        self.frame.status.say_saved([given, Span(f" {film}")])
        return True

    def action_next_model(self) -> None:
        tuning, names = self.session.tuning, list(MODELS)
        name = names[(names.index(tuning.recipe().model) + 1) % len(names)]
        self.background.use(tuning.recipe(name))
        self.say([Span(name, "strong"), quiet(f"  {MODELS[name].summary}")])

    def action_turn_knob(self, knob: str, by: int) -> None:
        self.background.use(recipe := turned(self.session, knob, by))
        self.say([Span(recipe.model, "strong"), quiet(f"  {runs.describe(recipe)}")])

    def action_reset(self) -> None:
        name = self.session.tuning.recipe().model
        self.background.use(Recipe(name))
        self.say(f"{name} is back to its default settings")

    def action_cancel(self) -> bool:
        """Stop all training, and go back to the settings of the model in use."""
        if task := self.background.running(*MODEL_TASKS):
            self.session.tuning.revert()
            self.background.cancel(*MODEL_TASKS)
            self.say(f"Cancelled: {task.label.lower()}")
            self.update()
        return bool(task)

    def action_flow(self, name: str) -> None:
        from mftui.ui.flows.table import FLOWS  # Imported late, to keep the launch short.

        async def run() -> None:
            try:
                await FLOWS[name](self.frame)
            except (MftuiError, OSError) as error:
                self.frame.warn(str(error))
            except Cancelled:
                pass

        self.frame.run_worker(run(), group="flow")
