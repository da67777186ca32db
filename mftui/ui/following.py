"""Reading the Letterboxd feed that a profile follows, in a background thread."""

from mftui.errors import MftuiError
from mftui.session.following import Following
from mftui.session.session import Session
from mftui.ui.messages import Notice
from mftui.ui.tasks import Task, Tasks


def read_feed(tasks: Tasks, session: Session, is_asked: bool = False) -> None:
    """Read the feed in the background.

    Unless `is_asked`, skip a feed read in the last hour, and report only new entries or an error.
    """
    name = session.profile.name

    async def work(task: Task) -> None:
        try:
            # The thread opens its own Profile, since the UI thread is reading the session's.
            news, is_any = await task.run(lambda: Following(session.open_profile(name)).sync())
        except MftuiError as error:
            news, is_any = str(error), True
        if is_any or is_asked:
            session.refresh()  # Show the new entries together with the message.
            tasks.app.post_message(Notice(news))

    if (is_asked or Following(session.profile).is_due) and not tasks.running("feed"):
        tasks.start("feed", "", work)
