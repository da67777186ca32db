"""The table of flows. The action `flow('steer')` in keys.py runs `FLOWS["steer"]`."""

from collections.abc import Awaitable, Callable

from mftui.ui.flows import (
    datasets,
    diary,
    export,
    facts,
    films,
    lists,
    profiles,
    steer,
    transfer,
    tuning,
)
from mftui.ui.frame import Frame

FLOWS: dict[str, Callable[[Frame], Awaitable[None]]] = {
    "profiles": profiles.manage,
    "movie_night": profiles.movie_night,
    "steer": steer.steer,
    "tags": steer.follow_tag,
    "import": transfer.run_import,
    "export": export.run_export,
    "data_sets": datasets.manage,
    "add_film": films.add,
    "match": films.match,
    "auto_tune": tuning.auto_tune,
    "facts": facts.get,
    "wikipedia": facts.wikipedia,
    "rank_file": films.rank_file,
    "log": diary.log,
    "change_viewing": diary.change_viewing,
    "remove_viewing": diary.remove_viewing,
    "follow": diary.follow,
    "add_to_list": lists.add_to_list,
    "take_off_list": lists.take_off_list,
    "new_list": lists.new_list,
    "rename_list": lists.rename_list,
    "delete_list": lists.delete_list,
}
