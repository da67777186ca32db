"""Opening the journal and a data set for a command, without the slow import of the models."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from mftui.data.sources import find_source
from mftui.journal.journal import Journal
from mftui.paths import find_paths
from mftui.session.crowd import Crowd, open_crowd
from mftui.session.preferences import Preferences
from mftui.text import plain


@contextmanager
def open_data(name: str | None) -> Iterator[tuple[Preferences, Crowd]]:
    """Open the named data set, or the one last in use. The preferences hold the open journal."""
    paths = find_paths()
    with Journal(paths) as journal:
        preferences = Preferences(journal)
        crowd = open_crowd(find_source(name or preferences.data), paths.cache)
        if crowd.facts_trouble:
            print(plain(crowd.facts_trouble), file=sys.stderr)
        yield preferences, crowd
