from pathlib import Path

from tests.session.helpers import crawling
from tui_rl.session import files
from tui_rl.session.files import FileWatch
from tui_rl.storage.store import saved_runs


def test_a_save_is_noticed_once_the_file_has_stopped_changing(ring, monkeypatch):
    monkeypatch.setattr(files, "POLL_SECONDS", 0)
    watch = FileWatch(ring)
    ring.write_text("S")
    assert not watch.has_changed()
    ring.write_text("S G")
    assert [watch.has_changed() for _ in range(3)] == [False, True, False]
    ring.unlink()
    assert not any(watch.has_changed() for _ in range(3))


def test_a_map_that_this_locale_cannot_name_is_not_followed():
    assert not FileWatch(Path("\ud800.txt")).has_changed()


def test_a_run_is_saved_while_it_is_open_but_not_before_its_first_step():
    with crawling():
        pass
    assert not saved_runs()
    with crawling() as client:
        client.train("step")
        client.until(saved_runs)
        client.worker.close(interrupted=True)
    assert [(run.steps, run.status) for run in saved_runs()] == [(1, "interrupted")]
