"""Putting a film on a list and taking it off, and making, renaming and deleting lists."""

from functools import partial

from mftui.journal.lists import FilmList, Lists
from mftui.session.diary import film_list, film_lists
from mftui.text import count, plain
from mftui.ui.dialogs.basic import Confirm, Finder, Prompt
from mftui.ui.flows.diary import film_under_cursor
from mftui.ui.frame import Frame
from mftui.ui.views.lists import ListsView
from mftui.ui.widgets.spans import Line, Span, quiet

LAST_USED = "list last added to"  # the profile setting that holds that list's key


async def add_to_list(frame: Frame) -> None:
    """Ask which list to put the film on, or take it off. The list last added to comes first."""
    session, (film, row) = frame.session, film_under_cursor(frame, "put on a list")
    lists, entry = Lists(session.profile), session.entry(film if row is None else row)
    holding, last = lists.holding(entry) if entry else [], session.profile.setting(LAST_USED)
    known = sorted(film_lists(session), key=lambda each: each.key != last)

    def line(each: FilmList) -> Line:
        is_on = each.name in holding
        words = count(len(each.entries), "film") + " · enter takes it off" * is_on
        return [Span("✓ " if is_on else "  ", "good"), Span(each.name), quiet(f"  {words}")]

    def find(text: str) -> list[tuple[Line, str]]:
        name, folded = plain(text), plain(text).casefold()
        fitting = [each for each in known if folded in each.name.casefold()]
        fitting.sort(key=lambda each: each.name.casefold() != folded)
        choices = [(line(each), each.name) for each in fitting]
        if name and all(each.name.casefold() != folded for each in fitting):
            choices.append(([Span("+ ", "accent"), quiet("A new list: "), Span(name)], name))
        return choices

    text = "Pick a list, or type the name of a new one." if known else "Name your first list."
    finder = Finder(f"Put {film} on a list", text, find)
    finder.body.empty = "Such as: Best of the year, or To show Ana."
    name = await frame.ask(finder.add_class("small"))
    if entry and name in holding:
        frame.show_saved(lists.remove(name, entry))
    else:
        frame.show_saved(lists.add(name, film, row))
        session.profile.set_setting(LAST_USED, lists.get(name).key)


async def take_off_list(frame: Frame) -> None:
    item, found = frame.view.item, _list_in_view(frame)
    if found and item is not None and (entry := frame.session.entry(item)):
        frame.view.leave()  # Unpin the row, or a film just rated would stay under the cursor.
        frame.show_saved(Lists(frame.session.profile).remove(found.name, entry))


async def new_list(frame: Frame) -> None:
    create = Lists(frame.session.profile).create
    frame.show_saved(await frame.ask(Prompt("New list", "Its name:", create)))


async def rename_list(frame: Frame) -> None:
    if found := _list_in_view(frame):
        rename = partial(Lists(frame.session.profile).rename, found.name)
        text = f"A new name for '{found.name}':"
        frame.show_saved(await frame.ask(Prompt("Rename", text, rename, found.name)))


async def delete_list(frame: Frame) -> None:
    if found := _list_in_view(frame):
        text = f"Delete '{found.name}', of {count(len(found.entries), 'film')}? Your ratings stay."
        await frame.ask(Confirm("Delete", text, "delete"))
        frame.show_saved(Lists(frame.session.profile).delete(found.name))


def _list_in_view(frame: Frame) -> FilmList | None:
    view = frame.view
    return film_list(frame.session, view.chosen if isinstance(view, ListsView) else view.subject)
