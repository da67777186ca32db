"""The quick round: one film at a time, each chosen from the answers so far."""

from mftui.session.cards import Item
from mftui.text import count
from mftui.ui.dialogs.favourites import Favourites
from mftui.ui.messages import SessionChanged
from mftui.ui.views.base import View
from mftui.ui.views.for_you import NEWCOMER, Movements
from mftui.ui.widgets import glyphs
from mftui.ui.widgets.blocks import beside, share
from mftui.ui.widgets.columns import verdict
from mftui.ui.widgets.spans import Line, Span, apart, centred, fit, heading, joined, quiet, wrapped

ROUND = 20
LIKED, ENOUGH_LIKED = 4, 5  # A round can stop once ENOUGH_LIKED films have LIKED stars or more.


class QuickRound(View):
    leads_to = "picks"

    def set_up(self) -> None:
        self.asked: list[int] = []
        self._question: int | None = None
        self._places = Movements()
        self._has_begun = False

    forget = set_up

    @property
    def item(self) -> Item | None:
        return self._question

    @property
    def nudged(self) -> Item | None:
        """The film last rated in this round. The half-star keys adjust it, not the film shown."""
        return next((row for row in reversed(self.asked) if self.card(row).mine), None)

    def enter(self) -> None:
        has_begun, self._has_begun = self._has_begun, True
        if not has_begun and self.session.profile.n_rated < NEWCOMER and self.screen.is_current:
            self.app.push_screen(Favourites(lambda: self.session, self._take_favourite))

    def _take_favourite(self, row: int) -> None:
        self.asked, self._question = [*(r for r in self.asked if r != row), row], None
        self.post_message(SessionChanged())

    def leave(self) -> None:
        self.asked, self._question = [], None

    def command(self, name: str) -> bool:
        if name in ("skip", "open"):
            if self._question is not None:
                self.session.profile.note_not_seen(self._question)
            self.hold()
        elif name == "undo" and self.asked and not self.session.entry(self.asked[-1]):
            self._question = self.asked.pop()  # The journal's undo does not cover skips.
            self.session.profile.note_not_seen(self._question, on=False)
        else:
            return False
        return True

    def hints(self) -> str:
        rest = "half_up half_down=adjust last, undo, watchlist"
        return f"rate_1..rate_5=rate, skip=not seen, back=finish, {rest}"

    def lead(self) -> Line:
        return [Span("  Quick round", "heading")]

    def note(self) -> Line:
        asked = len(self.asked)
        if asked < ROUND:
            return [*glyphs.gauge(asked / ROUND, ROUND), quiet(f" {asked + 1:>2} of {ROUND}")]
        if (lacking := ENOUGH_LIKED - int((self.session.profile.rated()[1] >= LIKED).sum())) > 0:
            films = count(lacking, "more film")
            return [quiet(f"{films} that you like would help: {self.key('search')} finds any")]
        return [Span(f"That is plenty: {self.key('back')} shows your list", "good")]

    def hold(self) -> None:
        if self._question is not None:
            self.asked.append(self._question)
        self._question = None

    def seek(self, item: Item) -> None:
        if isinstance(item, int) and item in self.asked and not self.card(item).mine:
            self.asked.remove(item)
            self._question = item

    def keep(self, item: Item) -> None:
        self._question = item if isinstance(item, int) else self._question

    def update(self) -> None:
        # A question stays until it is answered, even if a better model arrives.
        if self._question is None:
            self._question = self.recommender.question()
        self._places.record(list(self.recommender.page("picks", 30)), set(self.asked))
        super().update()

    def draw(self, width: int) -> list[Line]:
        height = self.body.room.height
        top: list[Line] = [[]] * max(0, min(6, (height - 16) // 3))
        card = self._card(width)
        rows = max(0, min(15, height - len(top) - len(card) - 3))
        half = min(52, share(width, 2))
        lists = beside([self._answers(half, rows), self._best(half, rows)], half) if rows else []
        return [*top, *card, [], *(centred(line, width) for line in lists)]

    def _card(self, width: int) -> list[Line]:
        if self._question is None:
            done, waiting = "No films are left to ask about.", "The first model is training."
            text = done if self.session.model else waiting
            return self.notice(f"{text} Press {self.key('back')} to see your list.", width)
        card, inner = self.card(self._question), max(8, min(70, width - 4))
        facts = " · ".join(
            [*([str(card.year)] if card.year else []), *card.directors[:2], *card.genres[:3]]
        )
        answers = [
            [Span(self.key(f"rate_{n}") + " ", "accent", click), Span("★" * n, "star", click)]
            for n in range(1, 6)
            for click in [f"screen.rate({n})"]
        ]
        answers.append(self.hint("skip", "not seen"))
        title = wrapped(card.title, inner - 2, "strong")[:1]
        lines = [[], *title, [quiet(facts)], [], joined(answers, "   "), []]
        side = Span("│", "rule")
        framed = [
            [Span(f"╭{'─' * inner}╮", "rule")],
            *([side, *fit(centred(line, inner), inner), side] for line in lines),
            [Span(f"╰{'─' * inner}╯", "rule")],
        ]
        return [centred(line, width) for line in framed]

    def _answers(self, width: int, rows: int) -> list[Line]:
        cards = self.cards(self.asked[::-1][:rows])
        said = [[Span(" "), *fit(verdict(card) or [quiet("not seen")], 9)] for card in cards]
        lines = [apart([Span(c.title)], stars, width) for c, stars in zip(cards, said, strict=True)]
        return [heading("Your answers"), *(lines or [[quiet("Rate it if you have seen it.")]])]

    def _best(self, width: int, rows: int) -> list[Line]:
        lines = [heading("For you, so far")]
        for place, card in enumerate(self.cards(list(self._places.now)[:rows]), 1):
            name = [quiet(f"{place:>2} "), Span(card.title)]
            lines.append(apart(name, fit(self._places.movement(card.item), 4, right=True), width))
        return lines
