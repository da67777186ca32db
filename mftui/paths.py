"""Where state is kept."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import PlatformDirs


@dataclass(frozen=True)
class Paths:
    journal: Path
    backups: Path
    datasets: Path
    facts: Path
    cache: Path
    downloads: Path  # the folder for unfinished downloads
    config: Path
    log: Path


def find_paths() -> Paths:
    """The system's usual folders, or the one folder that MFTUI_HOME names."""
    if home := os.environ.get("MFTUI_HOME"):
        data = config = Path(home).expanduser().absolute()
        cache = data / "cache"
    else:
        usual = PlatformDirs("mftui", appauthor=False)
        data, config, cache = usual.user_data_path, usual.user_config_path, usual.user_cache_path
    return Paths(
        journal=data / "journal.sqlite",
        backups=data / "backups",
        datasets=data / "datasets",
        facts=data / "facts",
        cache=cache,
        downloads=cache / "downloads",
        config=config / "keys.toml",
        log=data / "mftui.log",
    )
