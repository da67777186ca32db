import argparse
import logging
import shutil
import subprocess
from pkgutil import resolve_name

import pytest

from mftui.cli import main
from mftui.cli.parser import build_parser
from mftui.paths import find_paths


@pytest.mark.parametrize("words", [[], ["rate"], ["data", "add"]])
def test_help_is_the_same_as_the_option(words, capsys):
    printed = []
    for arguments in (["help", *words], [*words, "--help"]):
        with pytest.raises(SystemExit) as end:
            main(arguments)
        assert end.value.code == 0
        printed.append(capsys.readouterr().out)
    assert printed[0] == printed[1] and " ".join(["usage: mftui", *words]) in printed[0]


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [("reco", "recommend"), ("recommend --whe", "--where"), ("import dia", "diary.csv")],
)
def test_bash_completes_commands_options_and_files(typed, offered, capsys, tmp_path):
    (tmp_path / "diary.csv").touch()
    assert main(["completion", "bash"]) == 0
    press_tab = f"""
        COMP_WORDS=(mftui {typed}); COMP_CWORD={len(typed.split())}
        _shtab_mftui mftui "{typed.split()[-1]}"; echo "${{COMPREPLY[@]}}"
    """
    script = capsys.readouterr().out + press_tab
    done = subprocess.run(["bash"], input=script, text=True, capture_output=True, cwd=tmp_path)
    assert done.stdout.split() == [offered]


def test_the_log_is_where_paths_says(capsys, home):
    home.mkdir()
    assert main(["paths", "--format", "csv"]) == 0
    logging.getLogger("mftui.storage").warning("a cached file was damaged")
    assert f"log,{find_paths().log}" in capsys.readouterr().out
    assert "a cached file was damaged" in find_paths().log.read_text()


def test_every_command_names_a_function():
    parsers = [build_parser()]
    for parser in parsers:
        for action in parser._actions:
            if isinstance(action, argparse._SubParsersAction):
                parsers += action.choices.values()
    assert all(callable(resolve_name(f"mftui.cli.{p.get_default('run')}")) for p in parsers[1:])
