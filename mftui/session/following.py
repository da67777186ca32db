"""Following one's own Letterboxd feed. Each profile must opt in."""

import re
import time
from dataclasses import dataclass
from typing import Any, NamedTuple

from mftui.errors import MftuiError
from mftui.journal.profile import Profile
from mftui.text import count, plain

SITE = "https://letterboxd.com"
FEED_LENGTH = 50  # the most entries that a Letterboxd feed holds
SECONDS_BETWEEN = 3600
_SETTING = "following"
# A user name, alone or in the address of one of the member's pages.
_USER = re.compile(
    r"(?:(?:https?://)?(?:www\.)?letterboxd\.com/(\w{1,40})(?:/\S*)?|@?(\w{1,40}))", re.A
)
_GAP = f"The feed holds only the last {FEED_LENGTH}, so more may have happened: import an export."


class News(NamedTuple):
    words: str
    is_any: bool


@dataclass(frozen=True)
class Following:
    profile: Profile

    @property
    def user(self) -> str | None:
        return self._kept.get("user")

    @property
    def last_news(self) -> str:
        """The message from the last sync that changed the profile."""
        return str(self._kept.get("news", ""))

    @property
    def is_due(self) -> bool:
        """Whether the feed was last tried at least an hour ago (or ahead, if the clock changed)."""
        return bool(self.user) and abs(time.time() - self._kept.get("tried", 0)) >= SECONDS_BETWEEN

    def start(self, text: str) -> str:
        if not (found := _USER.fullmatch(text.strip().lower())):
            allowed = "which has only letters, digits and _"
            raise MftuiError(f"'{plain(text)}' is not a Letterboxd user name, {allowed}")
        if (user := found[1] or found[2]) != self.user:
            self.profile.set_setting(_SETTING, {"user": user})
        return user

    def stop(self) -> None:
        if self.user:
            self.profile.set_setting(_SETTING, {})

    def sync(self) -> News:
        """Import the feed as one undoable step. Even a failure resets the hour of `is_due`."""
        from mftui import net  # These imports are slow, and most launches need none of them.
        from mftui.transfer.importing import read_feed
        from mftui.transfer.merging import import_parsed

        if not (user := self.user):
            raise MftuiError("nobody is followed; `mftui follow USER` takes your Letterboxd name")
        self._keep(tried=time.time())
        try:
            feed = read_feed(net.fetch(f"{SITE}/{user}/rss/"), self.profile.catalog, "its answer")
        except MftuiError as error:
            raise MftuiError(f"Letterboxd's feed for {user} was not read: {error}") from error
        report = import_parsed(self.profile, [feed], f"read Letterboxd's feed for {user}")
        if not report.changed:
            return News(f"Nothing is new in Letterboxd's feed for {user}.", is_any=False)
        viewings = report.taken["viewed"]
        words = f"From Letterboxd: {count(viewings, 'viewing') if viewings else 'a change'}."
        # If a full feed's oldest entry is new, entries before it may have been missed.
        # Skip Letterboxd lists, whose records have no film name.
        entries = [outcome for outcome in report.outcomes if outcome.record.name]
        oldest = next(outcome for outcome in entries if outcome.events)
        if len(entries) >= FEED_LENGTH and "viewed" in oldest.taken:
            words += f" {_GAP}"
        self._keep(news=words)
        return News(words, is_any=True)

    @property
    def _kept(self) -> dict[str, Any]:
        return dict(self.profile.setting(_SETTING, {}))

    def _keep(self, **values: object) -> None:
        self.profile.set_setting(_SETTING, self._kept | values)
