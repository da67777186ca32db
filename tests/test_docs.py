"""The examples in the README and docs/ are run, page by page, each page in an empty folder.

A `python` block is executed, and so is each `$ mftui` line of a `console` block. A block with a
title is written to that file. `sh` blocks, which install or download, are not run.
"""

import re
import shlex
from pathlib import Path

import pytest

from mftui.cli import main
from mftui.ui.keys import Keymap, read_keymap

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
EXAMPLE = re.compile(r"^```python|^\$ mftui|^```\w+ title=", re.MULTILINE)


def read(page):
    return page.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if EXAMPLE.search(read(p))], ids=lambda p: p.name
)
def test_the_examples_run(page, tmp_path, monkeypatch, home, cache):
    monkeypatch.chdir(tmp_path)
    home.mkdir()
    (home / "cache").symlink_to(cache)  # The pages share their models.
    names = {}
    for language, title, code in BLOCK.findall(read(page)):
        if title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(code, encoding="utf-8")
            if title == "keys.toml":
                assert read_keymap(Path(title)).commands != Keymap().commands
        elif language == "python":
            exec(compile(code, page.name, "exec"), names)
        elif language == "console":
            for command in re.findall(r"^\$ mftui (.*)", code, re.MULTILINE):
                assert main(shlex.split(command, comments=True)) == 0, command


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_the_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", BLOCK.sub("", read(page)))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_page_of_keys_names_every_command():
    page = read(ROOT / "docs/use.md")
    names = {re.sub(r"_[2-9]$", "_1", name) for name in Keymap().commands}
    assert [name for name in names if f"`{name}`" not in page] == []
