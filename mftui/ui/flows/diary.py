"""Logging a film, editing or removing a viewing, and following one's own Letterboxd feed."""

from datetime import date

from mftui.errors import MftuiError
from mftui.film import Film
from mftui.journal.diary import Diary
from mftui.session.following import Following
from mftui.ui.dialogs.basic import Menu, Prompt
from mftui.ui.dialogs.viewing import Draft, ViewingDialog
from mftui.ui.following import read_feed
from mftui.ui.frame import Frame
from mftui.ui.views.diary import DiaryView
from mftui.ui.widgets.spans import Span

_FOLLOW = (
    "mftui can read the public feed of your own Letterboxd account at launch, at most once an "
    "hour, and add its viewings to this profile. Nothing is sent there.\n\nYour user name:"
)


def film_under_cursor(frame: Frame, purpose: str) -> tuple[Film, int | None]:
    """Return the film under the cursor, and its catalog row, or None if the catalog lacks it."""
    if not isinstance(item := frame.view.item, int | Film):
        key = frame.keymap.label("search")
        raise MftuiError(f"Put the cursor on the film to {purpose}: {key} finds one")
    return frame.session.film(item), item if isinstance(item, int) else None


async def log(frame: Frame) -> None:
    session, (film, row) = frame.session, film_under_cursor(frame, "log")
    entry = session.entry(film if row is None else row)
    stars, liked = (entry.stars, entry.liked) if entry else (None, False)

    def save(draft: Draft) -> str | None:
        return Diary(session.profile).log(film, row, **draft._asdict())

    draft = Draft(date.today(), stars, "", (), None, liked)
    if did := await frame.ask(ViewingDialog(f"Log {film}", draft, save)):
        frame.view.hold()
    frame.show_saved(did)


async def change_viewing(frame: Frame) -> None:
    if not (isinstance(view := frame.view, DiaryView) and view.list.current):
        return
    (entry, old), diary = view.list.current, Diary(frame.session.profile)

    def save(draft: Draft) -> str | None:
        day, stars, note, tags, rewatch, liked = draft
        new = old._replace(day=day, stars=stars, note=note, tags=tags, rewatch=bool(rewatch))
        return diary.change(entry, new, liked)

    draft = Draft(old.day, old.stars, old.note, old.tags, old.rewatch, entry.liked)
    film, _ = film_under_cursor(frame, "change")
    frame.show_saved(await frame.ask(ViewingDialog(str(film), draft, save)))


async def remove_viewing(frame: Frame) -> None:
    if isinstance(view := frame.view, DiaryView) and view.list.current:
        frame.show_saved(Diary(frame.session.profile).remove(*view.list.current))


async def follow(frame: Frame) -> None:
    following = Following(frame.session.profile)
    if user := following.user:
        choices = [([Span("Read the feed now")], False), ([Span("Stop following")], True)]
        text = f"You follow {user} on Letterboxd.\n{following.last_news}".strip()
        _, stops = await frame.ask(Menu("Follow", choices, {"enter": "choose"}, text=text))
        if stops:
            following.stop()
            frame.say(f"No longer following {user}. What came from the feed stays.")
            return
    else:
        await frame.ask(Prompt("Follow", _FOLLOW, following.start))
    frame.say("Reading your Letterboxd feed…")
    read_feed(frame.background, frame.session, is_asked=True)
