"""The installed command, in a pty."""

import re
import signal
import string
import subprocess
import time

import pytest

from tests.helpers import run_python
from tests.terminals import INSTALLED, Terminal, eventually
from tui_rl.storage.store import saved_runs

ENDLESS = ["labyrinth", "--pace", "max", "--steps", "1e15"]


def saved_steps():
    return max((run.steps for run in saved_runs()), default=0)


def test_it_learns_plays_back_goes_quiet_and_restores_the_terminal():
    with Terminal([INSTALLED, "--pace", "max"], size=(80, 24)) as terminal:
        terminal.see("Optimal.")
        terminal.type(b"\xff")
        time.sleep(0.2)
        terminal.type("g\x1b[C")
        terminal.see("frame 1/8")
        terminal.resize(100, 30)
        eventually(lambda: "q quit" in terminal.text.splitlines()[29])
        terminal.type("gs")
        terminal.see("Enter apply")
        time.sleep(1)
        sent = len(terminal.received)
        time.sleep(1.2)
        assert len(terminal.received) == sent
        terminal.type("\x03")
        assert terminal.finish() == 0
        assert terminal.is_restored()
    assert [run.status for run in saved_runs()] == ["finished"]


def test_the_first_frame_needs_no_numba_and_keys_work_while_it_compiles(tmp_path):
    loaded = "import sys, tui_rl.app.launch, tui_rl.problems.sources; print('numba' in sys.modules)"
    assert run_python(loaded).strip() == "False"
    with Terminal([INSTALLED], env={"NUMBA_CACHE_DIR": str(tmp_path)}) as terminal:
        terminal.see("Compiling")
        terminal.type("?")
        terminal.see("Take one step")
        terminal.type("q")
        assert terminal.finish() == 0


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_signal_saves_the_run_and_restores_the_terminal(number):
    with Terminal([INSTALLED, *ENDLESS]) as terminal:
        terminal.see("average of")
        terminal.process.send_signal(number)
        assert terminal.finish() == 128 + number
        assert terminal.is_restored()
    assert [run.status for run in saved_runs()] == ["interrupted"]


def test_a_stalled_link_stops_neither_training_nor_saving_and_a_hangup_ends_the_app():
    with Terminal([INSTALLED, *ENDLESS]) as terminal:
        terminal.see("average of")
        terminal.stalled = True
        terminal.type("v?" + "j" * 100)
        first = eventually(saved_steps)
        eventually(lambda: saved_steps() > first)
        terminal.hang_up()
        assert terminal.process.wait(30) == 128 + signal.SIGHUP


@pytest.mark.parametrize(
    ("flags", "env", "forbidden"),
    [
        (["--ascii"], {}, rb"[\x80-\xff]"),
        ([], {"LANG": "C"}, rb"[\x80-\xff]"),
        ([], {"PYTHONIOENCODING": "latin-1"}, rb"[\x80-\xff]|\\u2"),
        ([], {"TERM": "xterm", "COLORTERM": ""}, rb"[\[;][34]8;[25];"),
        ([], {"NO_COLOR": "1"}, rb"[\[;](3[0-8]|4[0-8]|9[0-7]|10[0-7])(;[\d;]*)?m"),
    ],
)
def test_a_plain_terminal_gets_only_what_it_can_show(flags, env, forbidden):
    with Terminal([INSTALLED, "--pace", "max", *flags], env=env) as terminal:
        terminal.see("Optimal.")
        terminal.type("v?")
        terminal.see("Take one step")
        assert not re.search(forbidden, terminal.received)


def test_watch_waits_for_a_run_that_is_only_starting():
    subprocess.run([INSTALLED, "train", "two-pits"], capture_output=True, check=True)
    command = [INSTALLED, "train", "labyrinth", "--steps", "1e15"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as trainer:
        try:
            with Terminal([INSTALLED, "watch"]) as terminal:
                terminal.see("Another process trains this run")
                assert "labyrinth" in terminal.text
        finally:
            trainer.terminate()


def test_keys_typed_ahead_reach_the_dialog_that_the_first_one_opens():
    with Terminal([INSTALLED, "--pace", "max"]) as terminal:
        terminal.see("Optimal.")
        terminal.type("omotor")
        terminal.see("Motorbike rider")
        terminal.type("\r")
        terminal.see("length 18")
        # Enough of them that some arrive before the dialog is up, and some after.
        terminal.type("o" + string.ascii_lowercase * 2)
        terminal.see(string.ascii_lowercase * 2)


def test_without_a_terminal_it_trains_and_mentions_ssh():
    piped = subprocess.run([INSTALLED], capture_output=True, text=True, check=True)
    assert "ssh -t" in piped.stderr
    assert "Optimal." in piped.stdout
    with Terminal([INSTALLED], env={"TERM": "dumb"}) as terminal:
        assert terminal.finish() == 0
        assert b"ssh -t" in terminal.received
        assert b"\x1b" not in terminal.received


@pytest.mark.parametrize(
    ("picture", "cause"), [("S?G", "bad.txt:1:2"), ("S#G", "cannot be reached")]
)
def test_a_bad_file_is_one_message_and_status_2(tmp_path, picture, cause):
    (tmp_path / "bad.txt").write_text(picture)
    with Terminal([INSTALLED, "bad.txt"], cwd=tmp_path) as terminal:
        assert terminal.finish() == 2
        assert cause.encode() in terminal.received
        assert b"Traceback" not in terminal.received
