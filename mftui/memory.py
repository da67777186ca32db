"""How much more memory this process can take before it is killed or refused."""

import sys
from contextlib import suppress
from pathlib import Path

import psutil

_CGROUPS = Path("/sys/fs/cgroup")
# Maps a cgroup's controller ("" in version 2) to the file that holds its limit, and to the line of
# memory.stat that counts the memory in use that cannot be reclaimed.
_CGROUP_FILES = {"": ("memory.max", "anon"), "memory": ("memory.limit_in_bytes", "total_rss")}


def available_bytes() -> int:
    rooms = [psutil.virtual_memory().available]
    if sys.platform == "linux":
        process = psutil.Process()
        held = process.memory_info()
        for limit, used in ((psutil.RLIMIT_AS, held.vms), (psutil.RLIMIT_DATA, held.data)):
            if (most := process.rlimit(limit)[0]) != psutil.RLIM_INFINITY:
                rooms.append(most - used)
        with suppress(OSError):
            rooms += _room_in_cgroups(Path("/proc/self/cgroup").read_text(), _CGROUPS)
    return max(min(rooms), 0)


def _room_in_cgroups(memberships: str, root: Path) -> list[int]:
    """Return the free bytes in each cgroup that limits this process. psutil ignores cgroups."""
    rooms = []
    for _, controllers, group in (line.split(":", 2) for line in memberships.splitlines()):
        if controllers in _CGROUP_FILES:
            (limit, held), own = _CGROUP_FILES[controllers], Path(group.lstrip("/"))
            for folder in (root / controllers / part for part in (own, *own.parents)):
                # A group without a limit has no such file, or has "max" in it.
                with suppress(OSError, ValueError, KeyError):
                    stat = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                    rooms.append(int((folder / limit).read_text()) - int(stat[held]))
    return rooms
