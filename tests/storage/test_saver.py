import errno
import fcntl
import os
from pathlib import Path

import pytest

from tests.disks import full_disk
from tests.helpers import fingerprint, finished_run, new_run, run_python
from tui_rl.storage import locks
from tui_rl.storage import saver as savers
from tui_rl.storage.archive import read_run
from tui_rl.storage.deleting import delete_runs
from tui_rl.storage.saver import Saver, train_and_save
from tui_rl.storage.store import describe, find_run, runs_folder, saved_runs
from tui_rl.storage.summary import FINISHED, INTERRUPTED, TRAINING
from tui_rl.support.errors import InputError


def saved(map, out=None):
    saver = Saver.new(map, out)
    train_and_save(new_run(map), saver)
    return saver


def test_a_full_disk_keeps_the_last_good_file_and_training_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(savers, "SHORTEST_INTERVAL", 0)
    monkeypatch.setattr(savers, "LARGEST_SHARE", 1e9)
    run, saver = new_run("tutorial-5x5"), Saver.new("map", tmp_path / "a.run")
    run.advance(100)
    saver.save(run, TRAINING)
    good = fingerprint(run)
    with full_disk():
        train_and_save(run, saver)
    assert saver.failure.startswith(f"Cannot save to {saver.path}")
    assert fingerprint(run) == fingerprint(finished_run("tutorial-5x5"))
    assert fingerprint(read_run(saver.path)) == good
    assert [path.name for path in tmp_path.glob("*a.run*")] == ["a.run"]


def test_saving_recovers_once_the_folder_can_be_written(state_home):
    state_home.touch()
    run, saver = new_run("tutorial-5x5"), Saver.new("map")
    saver.save(run, TRAINING)
    assert "Cannot save" in saver.failure
    state_home.unlink()
    train_and_save(run, saver)
    assert (saver.failure, describe(saver.path).status) == ("", FINISHED)


def refuse_lock(descriptor, operation):
    raise OSError(errno.ENOLCK, os.strerror(errno.ENOLCK))


@pytest.fixture(params=["flock works", "flock gives ENOLCK"])
def either_file_system(request, monkeypatch):
    if "ENOLCK" in request.param:
        monkeypatch.setattr(fcntl, "flock", refuse_lock)


@pytest.mark.usefixtures("either_file_system")
def test_a_run_is_saved_and_leaves_no_lock():
    saver = saved("windy")
    assert (saver.failure, [*runs_folder().iterdir()]) == ("", [saver.path])
    assert fingerprint(read_run(saver.path)) == fingerprint(finished_run("windy"))


def test_without_flock_a_killed_process_does_not_keep_its_run(monkeypatch, request):
    monkeypatch.setattr(fcntl, "flock", refuse_lock)
    path = saved("windy").path
    script = f"""
import errno, fcntl, os, pathlib
from tui_rl.storage import locks
def refuse(*_): raise OSError(errno.ENOLCK, "")
fcntl.flock = refuse
held = locks.acquire(pathlib.Path({str(path)!r}), 0)
os._exit(0)
"""
    run_python(script, cwd=request.config.rootpath)
    assert [file.suffix for file in locks.lock_files(path)] == [".pid"]
    Saver.continuing(path).close()
    assert locks.lock_files(path) == []


@pytest.mark.parametrize("value", ["state", "./state", "~/state", ""])
def test_a_relative_state_home_is_ignored(value, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", value)
    monkeypatch.setenv("HOME", "/home/student")
    assert runs_folder() == Path("/home/student/.local/state/tui-rl/runs")


@pytest.mark.usefixtures("either_file_system")
def test_a_run_that_is_being_written_cannot_be_taken_or_deleted():
    saver = Saver.new("map")
    saver.save(new_run("tutorial-5x5"), TRAINING)
    with pytest.raises(InputError, match="in use by another process"):
        Saver.continuing(saver.path)
    with pytest.raises(InputError, match="in use by another process"):
        delete_runs([saver.path])
    assert describe(saver.path).status == TRAINING
    saver.close()
    assert describe(saver.path).status == INTERRUPTED


def test_a_file_saved_while_waiting_for_its_lock_is_not_overwritten(tmp_path, monkeypatch):
    out, acquire = tmp_path / "a.run", locks.acquire

    def lock_once_the_other_has_saved(path, timeout):
        out.write_text("the other run")
        return acquire(path, timeout)

    monkeypatch.setattr(locks, "acquire", lock_once_the_other_has_saved)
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
    delete_runs([saved("windy", tmp_path / "kept.run").path])
    assert [*runs_folder().iterdir(), *tmp_path.glob("*kept*")] == []


# Forking is safe in a process of its own, and spares each victim the imports.
KILLER = """
import os, random, signal, time
from pathlib import Path
from tests.disks import full_disk
from tests.helpers import fingerprint, new_run
from tui_rl.storage.archive import read_run
from tui_rl.storage.saver import Saver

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
    assert len([*tmp_path.glob(".*.partial")]) <= 1
