import os
import resource
from contextlib import contextmanager

import pytest

from tests.helpers import fingerprint, finished_run, new_run, run_python
from tui_rl.errors import InputError
from tui_rl.runs import saver as savers
from tui_rl.runs.archive import read_run
from tui_rl.runs.saver import Saver
from tui_rl.runs.store import delete_run, describe, find_run, runs_folder, saved_runs
from tui_rl.runs.summary import FINISHED, INTERRUPTED, TRAINING
from tui_rl.runs.trainer import train_to_end


@contextmanager
def full_disk():
    """No file can grow past a few bytes."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def saved(map, out=None):
    saver = Saver.new(map, out)
    train_to_end(new_run(map), saver)
    return saver


def test_a_full_disk_keeps_the_last_good_file_and_training_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(savers, "SHORTEST_INTERVAL", 0)
    monkeypatch.setattr(savers, "LARGEST_SHARE", 1e9)
    run, saver = new_run("tutorial-5x5"), Saver.new("map", tmp_path / "a.run")
    run.advance(100)
    saver.save(run, TRAINING)
    good = fingerprint(run)
    with full_disk():
        train_to_end(run, saver)
    assert saver.trouble.startswith(f"Cannot save to {saver.path}")
    assert fingerprint(run) == fingerprint(finished_run("tutorial-5x5"))
    assert fingerprint(read_run(saver.path)) == good
    assert [path.name for path in tmp_path.glob("*a.run*")] == ["a.run"]


def test_saving_recovers_once_the_folder_can_be_written(state_home):
    state_home.touch()
    run, saver = new_run("tutorial-5x5"), Saver.new("map")
    saver.save(run, TRAINING)
    assert "Cannot save" in saver.trouble
    state_home.unlink()
    train_to_end(run, saver)
    assert (saver.trouble, describe(saver.path).status) == ("", FINISHED)


def test_a_run_that_is_being_written_cannot_be_taken_or_deleted():
    saver = Saver.new("map")
    saver.save(new_run("tutorial-5x5"), TRAINING)
    with pytest.raises(InputError, match="in use by another process"):
        Saver.continuing(saver.path)
    with pytest.raises(InputError, match="in use by another process"):
        delete_run(saver.path)
    assert describe(saver.path).status == TRAINING
    saver.close()
    assert describe(saver.path).status == INTERRUPTED


def test_a_file_saved_while_waiting_for_its_lock_is_not_overwritten(tmp_path, monkeypatch):
    out, lock_for = tmp_path / "a.run", savers.lock_for

    def lock_once_the_other_has_saved(path):
        out.write_text("the other run")
        return lock_for(path)

    monkeypatch.setattr(savers, "lock_for", lock_once_the_other_has_saved)
    with pytest.raises(InputError, match="exists already"):
        Saver.new("map", out)


def test_runs_are_found_by_id_map_path_or_as_the_latest(tmp_path):
    old, outside, new = saved("windy"), saved("windy", tmp_path / "kept.run"), saved("two-pits")
    for time, saver in enumerate((old, outside, new)):
        os.utime(saver.path, (time, time))
    assert [run.id for run in saved_runs()] == [new.id, outside.id, old.id]
    found = [find_run(name) for name in (None, "windy", old.id, str(old.path))]
    assert found == [new.path, outside.path, old.path, old.path]
    with pytest.raises(InputError, match="Did you mean windy"):
        find_run("windi")


def test_deleting_a_run_leaves_nothing_behind(tmp_path):
    delete_run(saved("windy", tmp_path / "kept.run").path)
    assert [*runs_folder().iterdir(), *tmp_path.glob("*kept*")] == []


# Forking is safe in a process of its own, and spares each victim the imports.
KILLER = """
import os, random, signal, time
from pathlib import Path
from tests.helpers import fingerprint, new_run
from tui_rl.runs.archive import read_run
from tui_rl.runs.saver import Saver

path, draws = Path({path!r}), random.Random(0)
witness, saver = new_run("tutorial-5x5", steps=10**9), Saver.new("map", path)
saver.save(witness, "training")
saver.close()
for kill in range(100):
    ready, say_ready = os.pipe()
    if not (victim := os.fork()):
        try:
            saver, run = Saver.continuing(path), read_run(path)
            while True:
                run.advance(10)
                saver.save(run, "training")
                os.write(say_ready, b".")
        finally:
            os._exit(1)
    os.close(say_ready)
    assert os.read(ready, 1)
    time.sleep(draws.uniform(0, 0.005))
    os.kill(victim, signal.SIGKILL)
    os.waitpid(victim, 0)
    os.close(ready)
    survivor = read_run(path)
    gained = survivor.position.steps - witness.position.steps
    witness.advance(gained)
    print(gained > 0 and fingerprint(survivor) == fingerprint(witness))
"""


def test_a_kill_at_any_moment_leaves_a_whole_run_that_can_be_resumed(tmp_path, request):
    script = KILLER.format(path=str(tmp_path / "a.run"))
    assert run_python(script, cwd=request.config.rootpath).split() == ["True"] * 100
