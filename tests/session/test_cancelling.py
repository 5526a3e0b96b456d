import pytest

from tests.helpers import fingerprint
from tests.session.helpers import Client, crawling, held_up, left_behind, map_of
from tui_rl.exporting import files as exports
from tui_rl.problems import building
from tui_rl.runs.events import Drive, Edit
from tui_rl.runs.run import Run
from tui_rl.session import compiling, judging
from tui_rl.session import session as sessions
from tui_rl.session.events import Published
from tui_rl.session.launch import Launch
from tui_rl.storage import archive, saver
from tui_rl.storage.locks import is_in_use
from tui_rl.storage.saving import Saving
from tui_rl.storage.store import saved_runs

SOLVING, CHECKING = (building, "find_optimum"), (judging, "known_before_training")
SAVING = (archive, "write_array", True)
REQUESTS = {
    "open": (lambda session: session.open_map(map_of("two-pits")), SOLVING, "Solving two-pits"),
    "check": (lambda session: session.open_map(map_of("two-pits")), CHECKING, "Checking the map"),
    "restart": (lambda session: session.restart(), SOLVING, "Solving tutorial-5x5"),
    "last save": (lambda session: session.restart(), SAVING, "Saving"),
    "settings": (
        lambda session: session.change_settings({"gamma": 0.5, "pace": 7}, set()),
        SOLVING,
        "Solving tutorial-5x5",
    ),
    "edit": (lambda session: session.apply(Edit((0, 1), "wall")), CHECKING, "Checking the map"),
    "rewind": (lambda session: session.training.seek(1), SOLVING, "Replaying up to that moment"),
    "verdict": (lambda session: session.training.verdict(), (Run, "judge"), judging.JUDGING),
}


@pytest.fixture
def client(monkeypatch):
    monkeypatch.setattr(saver, "FIRST_SAVE_AFTER", 1e9)
    with crawling() as client:
        client.run_until("episode")
        client.do(lambda session: session.apply(Edit((0, 0), "hole")))
        client.train("step")
        yield client


@pytest.mark.parametrize("name", REQUESTS)
def test_a_cancelled_request_leaves_the_run_as_it_was(client, name):
    (request, slow, text), answers = REQUESTS[name], []
    client.worker.session.training.timeline._checkpoints.clear()
    run, before, pace = client.run, fingerprint(client.run), client.snapshot.pace
    with held_up(*slow) as began:
        client.worker.ask(request, pytest.fail, lambda: answers.append("cancelled"))
        activity = client.cancel(began)
    assert (activity.text, activity.can_cancel) == (text, True)
    assert (answers, client.errors, client.worker.activity) == (["cancelled"], [], None)
    assert (client.run, fingerprint(run), client.snapshot.pace) == (run, before, pace)
    client.worker.close(interrupted=False)
    assert [fingerprint(archive.read_run(each.path)) for each in saved_runs()] == [before]


def test_a_cancel_with_nothing_under_way_hits_nothing_later(client):
    client.worker.cancel()
    client.do(lambda session: session.restart())
    assert (client.snapshot.run_number, client.remarks) == (2, [])


def test_cancelling_the_save_before_a_branch_keeps_the_future(client):
    tip = client.run
    client.train("seek", steps=1)
    with held_up(*SAVING) as began:
        client.worker.ask(lambda session: session.apply(Drive(0)))
        client.cancel(began)
    assert (client.worker.session.training.timeline.tip, client.run.position.steps) == (tip, 1)


def test_a_run_whose_opening_is_cancelled_is_left_unlocked(client):
    _, other = left_behind("stopped")
    other.close()
    with held_up(*CHECKING) as began:
        client.worker.ask(lambda session: session.open_run(other.path))
        client.cancel(began)
    assert not is_in_use(other.path)


def test_a_cancelled_export_leaves_no_file(client, tmp_path):
    (folder := tmp_path / "out").mkdir()
    paths = {"q_table": folder / "q.csv", "episodes": folder / "episodes.csv"}
    with held_up(exports, "write_episodes", reports=True) as began:
        client.worker.ask(lambda session: session.export(paths, force=False))
        client.until(lambda: client.worker.activity and client.worker.activity.share == 0.75)
        client.cancel(began)
    assert (client.remarks, [*folder.iterdir()]) == (["Cancelled. Nothing was written."], [])


def test_an_autosave_shows_only_if_it_lasts_and_a_cancelled_one_comes_again(client, monkeypatch):
    monkeypatch.setattr("tui_rl.session.jobs.ROUTINE_SECONDS", 1e9)
    monkeypatch.setattr(saver, "SHORTEST_INTERVAL", 1e9)
    own = client.worker.session.autosave.saver
    client.events.clear()
    own._due = 0
    client.until(lambda: own.has_saved and not own.is_due)
    assert Published(asked_for=True) not in client.events
    client.train("step")
    before = own.path.read_bytes()
    monkeypatch.setattr("tui_rl.session.jobs.ROUTINE_SECONDS", 0)
    with held_up(*SAVING) as began:
        own._due = 0
        client.cancel(began)
    assert client.remarks == ["Cancelled. The run will be saved later."]
    assert (own.path.read_bytes(), [*own.path.parent.glob("*.partial")]) == (before, [])
    own._due = 0
    client.until(lambda: saved_runs()[0].steps == client.run.position.steps)


def test_a_cancelled_verdict_is_left_out_until_it_is_asked_for():
    with crawling(steps=1) as client:
        with held_up(Run, "judge") as began:
            client.worker.ask(lambda session: session.training.step())
            client.cancel(began)
        assert (client.snapshot.ending, client.snapshot.verdict) == ("length", "")
        client.train("verdict")
        route = client.snapshot.route
        client.settle()
        assert route is not None
        assert client.snapshot.route is route


@pytest.mark.parametrize("slow", [SOLVING, (sessions.Compiler, "prepare_solver", True)])
def test_a_cancelled_first_launch_is_not_fatal(slow):
    client, launch = Client(Saving(), paused=True), Launch(map_of())
    with held_up(*slow) as began:
        client.worker.ask(lambda session: session.begin(launch), is_fatal=True)
        client.worker.start()
        client.cancel(began)
    assert (client.remarks, client.errors) == (["Cancelled. No run is open."], [])
    client.do(lambda session: session.open_map(launch.map))
    assert client.snapshot.paused
    client.worker.close(interrupted=False)


def test_cancelling_ends_the_compiling_process(client, monkeypatch):
    monkeypatch.setattr(compiling, "is_compiled", lambda job: False)
    monkeypatch.setattr(compiling, "work_left", lambda: 0)
    with held_up(compiling, "report", reports=True) as began:
        client.worker.ask(lambda session: session.restart())
        assert client.cancel(began).text.startswith("Compiling")
    processes = client.worker.session._compiler._processes
    assert [each.returncode is not None for each in processes] == [True, True]
