"""The app on a real pty, as a real process."""

import os
import random
import re
import signal
import subprocess
import sys

import pytest

pytest.importorskip("pty")

from tests.kills import kill_once
from tests.terminal import Terminal


@pytest.fixture
def start(home, small_set, shared_cache):
    home.mkdir()
    (home / "cache").symlink_to(shared_cache)  # so that the model is trained only once
    return lambda *arguments, **options: Terminal(home, "--data", small_set, *arguments, **options)


def test_keys_typed_before_the_data_arrives_all_take_effect(start, saved):
    with start() as terminal:
        terminal.wait("For you")
        terminal.send("/2001\r4+/face/off\r3q")
        assert terminal.exit_code() == 0 and terminal.is_restored
    assert saved() == {"2001: A Space Odyssey": 4.5, "Face/Off": 3}


@pytest.mark.parametrize("how", ["SIGTERM", "SIGHUP", "ctrl+c"])
def test_being_told_to_stop_restores_the_terminal(start, how):
    with start() as terminal:
        terminal.wait("0 rated")
        terminal.send("pn")
        terminal.wait("New profile")
        terminal.send("\x03") if how == "ctrl+c" else terminal.process.send_signal(
            getattr(signal, how)
        )
        assert terminal.exit_code() == 0 and terminal.is_restored
        assert b"Traceback" not in terminal.raw


def test_the_app_ends_with_a_terminal_that_sends_no_sighup(start, saved):
    with start(controls=False) as terminal:
        terminal.wait("0 rated")
        terminal.send("/fargo\r4")
        terminal.wait("Saved")
        terminal.hang_up()
        terminal.process.wait(20)
    assert saved() == {"Fargo": 4}


def test_ctrl_z_suspends_and_the_app_comes_back(start):
    with start() as terminal:
        terminal.wait("0 rated")
        terminal.send("\x1a")
        while not os.waitpid(terminal.process.pid, os.WUNTRACED | os.WNOHANG)[0]:
            terminal.read(0.05)
        terminal.read(0)
        assert terminal.is_restored
        terminal.screen.reset()
        terminal.process.send_signal(signal.SIGCONT)
        terminal.wait("0 rated")
        terminal.send("5")
        terminal.wait("1 rated")


def test_two_apps_and_commands_share_one_journal(start, saved, small_set):
    with start() as one, start() as two:
        commands = [
            subprocess.Popen(
                [sys.executable, "-m", "mftui", "rate", title, "3", "--data", small_set]
            )
            for title in ("Fargo", "Heat")
        ]
        for terminal, keys in ((one, "/alien\r5/jaws\r4"), (two, "/babe\r2/speed\r1")):
            terminal.wait(" rated")
            terminal.send(keys)
        assert [command.wait() for command in commands] == [0, 0]
        # An app stalls while nobody reads its terminal, so each is read up to its last rating.
        two.wait("Saved ★ Speed")
        one.wait("6 rated")
        two.wait("6 rated")
    assert saved() == {"Fargo": 3, "Heat": 3, "Alien": 5, "Jaws": 4, "Babe": 2, "Speed": 1}


@pytest.mark.skipif(sys.platform != "linux", reason="limits a running process")
def test_a_full_disk_says_that_the_rating_was_not_saved(start, saved):
    import resource

    with start() as terminal:
        terminal.wait("hybrid")
        terminal.send("/fargo\r4")
        terminal.wait("Saved")
        resource.prlimit(terminal.process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
        terminal.send("/alien\r5")
        terminal.wait("not saved")
        assert "1 rated" in terminal.text and "Saved" not in terminal.text
    assert saved() == {"Fargo": 4}


def test_a_damaged_cache_is_rebuilt(start, home):
    (home / "cache").unlink()
    lists = []
    for _ in range(2):
        with start() as terminal:
            terminal.wait(lambda text: "rated · hybrid" in text and "Training" not in text)
            terminal.send("g")
            terminal.pause(0.2)
            lists.append(re.findall(r" (\d{4}) ", terminal.text)[:10])
        assert list((home / "cache").glob("*.model"))
        for path in filter(os.path.isfile, (home / "cache").iterdir()):
            path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert len(lists[0]) == 10 and lists[0] == lists[1]


def test_no_colour_and_no_mouse_are_obeyed(start):
    with start("--no-mouse", env={"NO_COLOR": "1"}) as terminal:
        terminal.wait("0 rated")
        terminal.send("5")
        terminal.wait("Saved ★★★★★")
        cells = [cell for line in terminal.screen.buffer.values() for cell in line.values()]
        assert {(cell.fg, cell.bg) for cell in cells} == {("default", "default")}
        assert "▸" in terminal.text and b"\x1b[?1000h" not in terminal.raw


def test_a_missing_data_set_is_one_line(home):
    with Terminal(home, "--data", "nowhere") as terminal:
        assert terminal.exit_code() == 1 and terminal.is_restored
        assert b"nowhere" in terminal.raw and b"Traceback" not in terminal.raw


@pytest.mark.parametrize("doing", ["rating", "importing", "training"])
def test_sigkill_loses_nothing_that_was_shown_as_saved(home, small_set, doing):
    outcome = kill_once(home, small_set, doing, random.Random(0))
    assert outcome.shown and not outcome.lost and not outcome.partial


def test_the_main_screen_imports_nothing_that_the_first_list_does_not_need():
    code = "import sys, mftui.ui.frame, mftui.ui.views.for_you; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    ours = ["data.reading", "evaluation", "net", "tables.guess", "transfer", "ui.dialogs"]
    theirs = ["charset_normalizer", "numpy.random", "psutil", "rapidfuzz"]
    assert not {*theirs, *(f"mftui.{name}" for name in ours)} & set(loaded)
