"""Quitting while the solver works. Here it never finishes, so waiting for it would fail."""

import signal
import sys
import threading

import pytest

from tests.app.driver import using
from tests.helpers import fingerprint
from tests.terminals import Terminal, eventually
from tui_rl.problems import problem
from tui_rl.runs.run import Run
from tui_rl.storage.archive import read_run
from tui_rl.storage.store import saved_runs

# From its Nth call on, the solver stays in SciPy's, as it does on a large slippery map.
ENDLESS_SOLVER = """
import itertools, pathlib, sys
from scipy import sparse
from scipy.sparse.linalg import splu
from tui_rl.cli import main
from tui_rl.problems import problem

real, calls, first_endless = problem.find_optimum, itertools.count(1), int(sys.argv.pop())
system = sparse.eye_array(20_000, format="csc")

def find_optimum(*arguments, **keywords):
    if next(calls) < first_endless:
        return real(*arguments, **keywords)
    pathlib.Path("solving").touch()
    while True:
        splu(system)

problem.find_optimum = find_optimum
main()
"""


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


@pytest.mark.parametrize(
    ("keys", "module", "slow"),
    [
        ("o t w o enter", problem, "find_optimum"),
        ("r", problem, "find_optimum"),
        ("w home w", problem, "find_optimum"),
        ("J 0 enter", problem, "find_optimum"),
        ("y", Run, "judge"),
    ],
    ids=["another map", "a restart", "an edit", "a replay", "a verdict"],
)
async def test_slow_work_is_left_and_the_run_is_saved_whole(monkeypatch, keys, module, slow):
    began, released = threading.Event(), threading.Event()

    def endless(*arguments, **keywords):
        began.set()
        released.wait()

    try:
        async with using(pace=1) as user:
            await user.press("e")
            await user.until(lambda: user.snapshot.paused)
            await user.press("w", "home", "o", "escape", "n")
            # As on a large map, whose beginning is solved again and not kept.
            user.app.worker.session.training.timeline._checkpoints.clear()
            before = fingerprint(user.run)
            assert before["events"]
            with monkeypatch.context() as patch:
                patch.setattr(module, slow, endless)
                await user.pilot.press(*keys.split())
                await user.until(began.is_set)
    finally:
        released.set()
    (saved,) = saved_runs()
    assert fingerprint(read_run(saved.path)) == before
