"""Starting the app, and leaving without waiting for background work."""

import gc
import os
import sys
from typing import NoReturn

from mftui.errors import MftuiError
from mftui.journal.journal import Journal, profile_name
from mftui.paths import find_paths
from mftui.session.preferences import Preferences
from mftui.ui.app import Mftui
from mftui.ui.keys import read_keymap

# How soon a training thread releases the GIL to the UI thread.
SWITCH_SECONDS = 0.0005


def launch(profile: str | None, data: str | None, mouse: bool) -> NoReturn:
    # Collect no garbage until the first list is drawn: few objects made before then are garbage.
    gc.disable()
    paths = find_paths()
    keymap = read_keymap(paths.config)
    sys.setswitchinterval(SWITCH_SECONDS)
    with Journal(paths) as journal:
        app = Mftui(
            Preferences(journal), paths.cache, keymap, profile and profile_name(profile), data
        )
        if problem := app.run(mouse=mouse):
            raise MftuiError(problem)
    # Background tasks write files atomically, so it is safe to exit without waiting for them. This
    # also skips the half second that Python takes to free the model and the screens.
    os._exit(app.return_code or 0)
