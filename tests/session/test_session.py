import numpy as np
import pytest

import tui_rl
from tests.disks import full_disk
from tests.helpers import fingerprint, finished_run
from tests.session.helpers import RING, crawling, launched, left_behind, map_of
from tui_rl.runs.events import Drive, Edit
from tui_rl.session.launch import Launch
from tui_rl.storage.saving import Saving
from tui_rl.storage.store import saved_runs
from tui_rl.storage.summary import OPEN, STOPPED, TRAINING


@pytest.mark.parametrize(
    ("status", "source", "options", "is_offered"),
    [
        (OPEN, "tutorial-8x8", {}, True),
        (OPEN, "two-pits", {"offers_any_run": True}, True),
        (OPEN, "two-pits", {}, False),
        (OPEN, "tutorial-8x8", {"saving": Saving(never=True)}, False),
        (STOPPED, "tutorial-8x8", {}, False),
    ],
)
def test_an_interrupted_run_is_offered_before_a_new_one_opens(status, source, options, is_offered):
    _, saver = left_behind(status)
    saver.close()
    with launched(Launch(map_of(source), **options)) as client:
        assert (client.offered and client.offered.path) == (saver.path if is_offered else None)
        assert (client.snapshot is None) == is_offered


def test_a_saved_run_goes_on_exactly_and_is_opened_only_once():
    _, saver = left_behind(OPEN)
    saver.close()
    with launched(Launch(run=saver.path)) as client:
        client.finish()
        client.do(lambda session: session.open_run(saver.path))
        assert client.remarks == ["That run is open already."]
        assert fingerprint(client.run) == fingerprint(finished_run("tutorial-8x8"))
    assert [run.status for run in saved_runs()] == ["finished"]


def test_a_run_in_use_is_watched_or_refused():
    run, saver = left_behind(TRAINING)
    with launched(Launch(run=saver.path)) as client:
        assert client.errors
        client.do(lambda session: session.open_run(saver.path))
        assert client.snapshot.watching
        run.advance()
        saver.save(run, TRAINING)
        client.until(lambda: client.snapshot.ending)
        assert np.array_equal(client.snapshot.q, run.q)
        saver.close()
        client.until(lambda: client.snapshot.paused)


def test_a_live_setting_goes_on_and_another_starts_a_run_with_the_old_curves():
    with crawling() as client:
        client.run_until("episode")
        client.change(alpha=0.5)
        assert (client.snapshot.run_number, [m.episodes for m in client.snapshot.marks]) == (1, [1])
        client.change(gamma=0.5)
        now = client.snapshot
        assert (now.run_number, now.position.steps, now.alpha) == (2, 0, 0.5)
        assert now.reference.episodes.tolist() == [1]


def test_restarting_keeps_the_old_run_and_out_names_only_the_first(tmp_path):
    with launched(Launch(map_of(), saving=Saving(tmp_path / "a.run"))) as client:
        client.train("step")
        client.do(lambda session: session.restart())
        assert client.snapshot.position.steps == 0
        client.finish()
    assert tui_rl.open_run(tmp_path / "a.run").run.position.steps == 1
    assert sorted(run.episodes for run in saved_runs()) == [0, 1000]


def test_restarting_from_before_an_edit_uses_the_map_that_is_shown(ring):
    with crawling(ring) as client:
        client.finish()
        client.do(lambda session: session.apply(Edit((0, 1), "wall")))
        client.finish()
        assert client.run.problem.shortest_steps == 8
        client.train("seek", episodes=5)
        client.do(lambda session: session.restart())
        assert client.run.problem.shortest_steps == 4


def test_a_change_in_the_past_starts_a_new_run_and_keeps_the_old_one():
    with crawling() as client:
        client.finish()
        client.train("seek", episodes=40)
        client.change(epsilon=0.5)
        assert "A new run starts here" in client.remarks[0]
        assert client.snapshot.reference.episodes[-1] == 1000
    assert sorted(run.episodes for run in saved_runs()) == [40, 1000]


REFUSALS = {
    "no bound": lambda session: session.change_settings({"step_reward": 1.0}, set()),
    "2 episodes already": lambda session: session.change_settings({"episodes": 1}, set()),
    "cannot be reached": lambda session: session.open_map(map_of("S X G\n")),
    "ring.txt": lambda session: session.open_run(session.training.run.problem.map.path),
    "the cell": lambda session: session.apply(Edit((9, 9), "wall")),
    "action": lambda session: session.apply(Drive(9)),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_a_failed_request_leaves_the_run_as_it_was(ring, words):
    with crawling(ring, gamma=1) as client:
        client.run_until("episode")
        client.run_until("episode")
        run, before = client.run, fingerprint(client.run)
        client.do(REFUSALS[words])
        assert words in client.errors[0]
        assert client.run is run
        assert fingerprint(run) == before
        client.finish()
    assert [run.status for run in saved_runs()] == ["finished"]


def test_saving_the_file_starts_a_new_run_and_a_broken_save_does_not(ring):
    with crawling(ring) as client:
        client.rewrite(ring, RING.replace("S . .", "S X ."))
        before = client.run
        assert before.problem.shortest_steps == 8
        ring.write_text("S . G\n. ? .\n")
        client.until(lambda: client.errors)
        assert "ring.txt:2:3" in client.errors[0]
        assert client.run is before


def test_choices_outlast_reading_the_file_again_unless_dropped_or_written_into_it(ring):
    def save_with(header):
        client.rewrite(ring, f"{header}\n[map]\n{RING}")
        return client.snapshot.alpha, client.snapshot.exploration

    with crawling(ring, alpha=0.5) as client:
        client.change(epsilon=0.25)
        assert save_with("alpha = 0.75\nepsilon = 0.75") == (0.5, 0.25)
        client.change("alpha")
        assert save_with("alpha = 0.625\nepsilon = 0.625") == (0.625, 0.25)
        client.do(lambda session: session.save_map(ring, force=True))
        client.change(alpha=0.5)
        assert save_with("alpha = 0.75\nepsilon = 0.75") == (0.5, 0.75)


@pytest.mark.parametrize(("drops_at", "alpha"), [(3, 0.5), (1, 0.75)])
def test_a_dropped_choice_comes_back_if_that_future_is_abandoned(ring, drops_at, alpha):
    with crawling(ring, alpha=0.5) as client:
        for step in range(1, 5):
            client.train("step")
            if step == drops_at:
                client.change("alpha")
        client.train("seek", steps=2)
        client.change(epsilon=0.25)
        client.do(lambda session: session.restart())
        client.rewrite(ring, f"alpha = 0.75\n[map]\n{RING}")
        assert (client.snapshot.alpha, client.snapshot.exploration) == (alpha, 0.25)


def test_the_first_run_opens_paused_however_late_it_begins():
    _, saver = left_behind(OPEN)
    saver.close()
    with launched(Launch(map_of("tutorial-8x8"), paused=True)) as client:
        client.do(lambda session: session.open_run(client.offered.path))
        assert (client.snapshot.paused, client.snapshot.position.steps) == (True, 500)
        client.do(lambda session: session.open_map(map_of()))
        assert not client.snapshot.paused


def test_restarting_keeps_a_pause_unless_the_run_was_over():
    with launched(Launch(map_of(steps=1), paused=True)) as client:
        client.do(lambda session: session.restart())
        assert (client.snapshot.run_number, client.snapshot.paused) == (2, True)
        client.train("step")
        client.do(lambda session: session.restart())
        assert not client.snapshot.paused


def test_a_resumed_run_keeps_its_flags_when_its_file_is_saved_again(ring, tmp_path):
    ring.write_text(". . G\n")
    tui_rl.train(ring, algorithm="sarsa", start="0,0").save(tmp_path / "a.run")
    with launched(Launch(run=tmp_path / "a.run")) as client:
        client.rewrite(ring, ". . . G\n")
        assert (client.run.settings.algorithm, client.run.problem.shortest_steps) == ("sarsa", 3)


def test_an_export_that_fails_writes_nothing(tmp_path):
    paths = {"q_table": tmp_path / "q.npy", "episodes": tmp_path / "episodes.csv"}
    with launched(Launch(map_of(), saving=Saving(never=True))) as client:
        client.finish()
        with full_disk():
            client.do(lambda session: session.export(paths, force=False))
        assert client.errors[0].startswith("Nothing was written.")
        assert [*tmp_path.iterdir()] == []
        client.do(lambda session: session.export(paths, force=False))
        assert np.array_equal(np.load(paths["q_table"]), client.snapshot.q)
