"""A director's, writer's or actor's page: their films by match, and how the user rates them."""

from mftui.session.cards import Item
from mftui.session.people import Credit, Filmography, credits_of, filmography
from mftui.text import count
from mftui.ui.views.base import RATING, ListView
from mftui.ui.widgets.spans import Line, Span, fit, joined, quiet, width_of


class PersonView(ListView):
    """Left and right step through the other people of the film that this page was opened from."""

    subject: tuple[int, int | None]  # the person's index, and that film's row if there is one
    orders = ("", "year", "mine", "predicted", "title")
    _shown: Filmography

    def hints(self) -> str:
        others = "left right=its other people, " * (len(self._colleagues()) > 1)
        return f"{RATING}, back, {others}open, people, watchlist, sort, undo"

    def update(self) -> None:
        self._shown = filmography(self.session, self.subject[0])
        super().update()

    def films(self) -> list[Item]:
        return list(self._shown.rows)

    def command(self, name: str) -> bool:
        people = [credit.person for credit in self._colleagues()]
        if name not in ("left", "right") or not people:
            return False
        person, row = self.subject
        at = people.index(person) + (1 if name == "right" else -1)
        self.subject = people[at % len(people)], row
        self.rewind()
        return True

    def _colleagues(self) -> list[Credit]:
        row = self.subject[1]
        credits = [] if row is None else credits_of(self.session, row)
        return list({credit.person: credit for credit in credits}.values())

    def draw_bar(self, width: int) -> list[Line]:
        shown = self._shown
        roles = ", ".join(shown.roles).replace("cast", "actor")
        about = [
            Span(f"  {shown.name}", "heading"),
            quiet(f"  {roles} · {count(len(shown.rows), 'film')}"),
        ]
        lines = [about, self._verdict(shown), *filter(None, [self._pager(width)])]
        return [fit(line, width) for line in lines]

    def _verdict(self, shown: Filmography) -> Line:
        if shown.mine is None:
            return [quiet("  You have rated none of them")]
        line = [quiet(f"  You gave {shown.rated} of them "), Span(f"{shown.mine:.1f}★", "star")]
        if shown.others is not None:
            others = "IMDb's voters" if self.session.catalog.has_facts else "the crowd"
            line += [quiet(f", and {others} "), Span(f"{shown.others:.1f}★")]
        if shown.usual is not None:
            line += [quiet(". You give other films "), Span(f"{shown.usual:.1f}★")]
        return line

    def _pager(self, width: int) -> Line:
        """Draw the names of the film's people, scrolled so that the current one is in view."""
        credits, (person, row) = self._colleagues(), self.subject
        if len(credits) < 2 or row is None:
            return []
        names = [
            [Span(f"[{c.name}]", "plain")]
            if c.person == person
            else [Span(c.name, "quiet", f"screen.show('person', {c.person, row})")]
            for c in credits
        ]
        title = self.card(row).title
        lead = [Span("  ‹ › ", "accent"), *fit([quiet(title)], min(24, len(title))), quiet(": ")]
        at = [credit.person for credit in credits].index(person)
        while at and width_of(lead + joined(names[: at + 1])) >= width:
            names, at = names[1:], at - 1
        return lead + joined(names)
