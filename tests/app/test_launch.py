"""The installed command, in a pty."""

import signal
import subprocess
import sys
import time

import pytest

from tests.helpers import run_python
from tests.terminals import INSTALLED, Terminal, eventually
from tui_rl.storage.store import saved_runs

ENDLESS = ["labyrinth", "--pace", "max", "--steps", "1e15"]
# From its Nth call on, the solver stays in SciPy's, as it does on a large slippery map.
ENDLESS_SOLVER = """
import itertools, pathlib, sys
from scipy import sparse
from scipy.sparse.linalg import splu
from tui_rl.cli import main
from tui_rl.problems import building

real, calls, first_endless = building.find_optimum, itertools.count(1), int(sys.argv.pop())
system = sparse.eye_array(20_000, format="csc")

def find_optimum(*arguments, **keywords):
    if next(calls) < first_endless:
        return real(*arguments, **keywords)
    pathlib.Path("solving").touch()
    while True:
        splu(system)

building.find_optimum = find_optimum
main()
"""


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
    script = "import sys, tui_rl.app.trainer, tui_rl.problems.sources; print(*sys.modules)"
    slow = {"numba", "scipy", "plotext", "tui_rl.learning", "tui_rl.solving"}
    assert not slow & set(run_python(script).split())
    small = ["tutorial-5x5", *ENDLESS[1:]]
    with Terminal([INSTALLED, *small], env={"NUMBA_CACHE_DIR": str(tmp_path)}) as terminal:
        # It trains in the interpreter until that has had its time.
        terminal.see("mean of")
        terminal.see("Compiling")
        terminal.type("?")
        terminal.see("Take one step")
        terminal.type("q")
        assert terminal.finish() == 0


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_signal_saves_the_run_and_restores_the_terminal(number):
    with Terminal([INSTALLED, *ENDLESS]) as terminal:
        terminal.see("mean of")
        terminal.process.send_signal(number)
        assert terminal.finish() == 128 + number
        assert terminal.is_restored()
    assert [run.status for run in saved_runs()] == ["interrupted"]


@pytest.mark.parametrize(("solved", "by_signal"), [(0, False), (1, False), (1, True)])
def test_the_process_ends_cleanly_with_its_run_saved(tmp_path, solved, by_signal):
    command = [sys.executable, "-c", ENDLESS_SOLVER, "--pace", "max", str(solved + 1)]
    with Terminal(command, cwd=tmp_path) as terminal:
        if solved:
            terminal.see("Optimal.")
            terminal.type("wkw")
        eventually((tmp_path / "solving").exists, lambda: terminal.text)
        terminal.process.send_signal(signal.SIGTERM) if by_signal else terminal.type("q")
        assert terminal.finish() == (128 + signal.SIGTERM if by_signal else 0)
        assert terminal.is_restored()
        assert b"Error" not in terminal.received
    assert [run.episodes for run in saved_runs()] == [1000] * solved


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


def test_a_stalled_link_stops_neither_training_nor_saving_and_a_hangup_ends_the_app():
    with Terminal([INSTALLED, *ENDLESS]) as terminal:
        terminal.see("mean of")
        terminal.stalled = True
        terminal.type("v?" + "j" * 100)
        first = eventually(saved_steps)
        eventually(lambda: saved_steps() > first)
        terminal.hang_up()
        assert terminal.process.wait(30) == 128 + signal.SIGHUP
