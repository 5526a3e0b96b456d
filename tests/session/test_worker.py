import gc
import threading

import pytest

from tests.helpers import fingerprint, run_python
from tests.session.helpers import Client, crawling, map_of
from tui_rl.problems import building
from tui_rl.runs.events import Edit
from tui_rl.runs.run import Run
from tui_rl.session.events import Answered, Failed, Published
from tui_rl.storage.archive import read_run
from tui_rl.storage.saving import Saving
from tui_rl.storage.store import saved_runs

WITHOUT_A_SCREEN = """
import gc, sys
from tests.session.helpers import crawling
from tui_rl.jit import kernels
from tui_rl.session.playback import RoutePlayer

kernels.LOADING_SECONDS = 0
freeze = gc.freeze
gc.freeze = lambda: print("frozen with Numba:", "numba" in sys.modules) or freeze()
with crawling() as client:
    client.finish()
    player = RoutePlayer(client.worker, lambda: None, sys.exit)
    player.start()
    client.until(lambda: player.recording)
    print(player.last, "frames")
print([name for name in ("textual", "plotext", "tui_rl.exporting") if name in sys.modules])
"""


def test_a_session_trains_plays_back_and_saves_without_textual(request):
    printed = run_python(WITHOUT_A_SCREEN, cwd=request.config.rootpath)
    assert printed.splitlines()[1:] == ["frozen with Numba: True", "8 frames", "[]"]
    assert [(run.episodes, run.status) for run in saved_runs()] == [(1000, "finished")]


def test_a_request_is_published_and_then_answered():
    with crawling() as client:
        client.train("step")
        client.events.clear()
        assert client.do(lambda session: threading.current_thread().name) == "training"
        assert client.events[0] == Published(asked_for=True)
        assert [type(event) for event in client.events] == [Published, Answered]


def test_progress_that_nobody_has_read_is_not_posted_again():
    with crawling(steps=10**15) as client:
        client.do(lambda session: session.training.pace.choose_max())
        client.events.clear()
        for _ in range(2):
            client.until(lambda before=client.snapshot: client.snapshot is not before)
        assert client.events == []
        client.worker.mark_read()
        client.until(lambda: client.events == [Published(asked_for=False)])


@pytest.mark.parametrize(
    ("error", "asked_as_fatal", "is_fatal"),
    [(OSError("full"), False, False), (OSError("full"), True, True), (KeyError(), False, True)],
)
def test_a_failure_is_fatal_if_the_request_says_so_or_it_is_ours(error, asked_as_fatal, is_fatal):
    def fail(session):
        raise error

    with crawling() as client:
        client.train("step")
        client.worker.ask(fail, pytest.fail, is_fatal=asked_as_fatal)
        client.until(lambda: Failed(error, is_fatal) in client.events)
    assert [run.steps for run in saved_runs()] == [1]


def test_closing_does_not_wait_for_the_imports(monkeypatch):
    began, released = threading.Event(), threading.Event()
    monkeypatch.setattr(gc, "freeze", lambda: began.set() or released.wait())
    client = Client(Saving())
    client.worker.start()
    client.until(began.is_set)
    client.worker.close(interrupted=False)
    assert client.worker.activity.text == "Starting"
    released.set()


SLOW_WORK = {
    "another map": (lambda session: session.open_map(map_of("two-pits")), building),
    "a restart": (lambda session: session.restart(), building),
    "an edit": (lambda session: session.apply(Edit((0, 1), "wall")), building),
    "a replay": (lambda session: session.training.seek(episodes=0), building),
    "a verdict": (lambda session: session.training.verdict(), Run),
}


@pytest.mark.parametrize("name", SLOW_WORK)
def test_slow_work_is_left_and_the_run_is_saved_whole(monkeypatch, name):
    (request, owner), began, released = SLOW_WORK[name], threading.Event(), threading.Event()

    def endless(*arguments, **keywords):
        began.set()
        released.wait()

    try:
        with crawling() as client:
            client.run_until("episode")
            client.do(lambda session: session.apply(Edit((0, 0), "hole")))
            client.train("step")
            # As on a large map, whose beginning is solved again and not kept.
            client.worker.session.training.timeline._checkpoints.clear()
            before = fingerprint(client.run)
            assert before["events"]
            with monkeypatch.context() as patch:
                patch.setattr(owner, "judge" if owner is Run else "find_optimum", endless)
                client.worker.ask(request)
                client.until(began.is_set)
    finally:
        released.set()
    (saved,) = saved_runs()
    assert fingerprint(read_run(saved.path)) == before
