from contextlib import closing

import numpy as np
import pytest

from tests.helpers import new_run
from tests.runs.stories import LAST_STEP, told
from tests.session.helpers import crawling, launched, left_behind, map_of
from tui_rl.runs.events import Edit
from tui_rl.session import q_history, q_sampling
from tui_rl.session.launch import Launch
from tui_rl.session.q_history import QHistory
from tui_rl.storage.saver import Saver
from tui_rl.storage.summary import STOPPED, TRAINING

STATE = 11


@pytest.fixture(autouse=True)
def no_rest(monkeypatch):
    monkeypatch.setattr(q_history, "CHANGE_SECONDS", 0.01)


def history_of(client, on_change=lambda: None):
    return closing(QHistory(client.worker, on_change))


def caught_up(client, history, state=STATE):
    client.until(lambda: (curves := history.of(state)) and curves.share == 1)
    curves = history.of(state)
    assert (curves.steps[0], curves.steps[-1]) == (0, client.snapshot.position.steps)
    assert np.array_equal(curves.q[-1], client.snapshot.q[state])
    return curves


def assert_follows(curves, fresh, state=STATE):
    for step, q in zip(curves.steps.tolist(), curves.q, strict=True):
        fresh.advance(step - fresh.position.steps)
        assert np.array_equal(q, fresh.q[state])


def test_a_resumed_run_with_every_event_is_sampled_through_a_rewind_and_a_branch():
    def assert_told(curves, until):
        for step, q in [*zip(curves.steps.tolist(), curves.q, strict=True)][::9]:
            assert step > until or np.array_equal(q, told(steps=step).q[STATE])

    saver = Saver.new("story")
    saver.save(told(), STOPPED)
    saver.close()
    with launched(Launch(run=saver.path)) as client, history_of(client) as history:
        curves = caught_up(client, history)
        assert curves.steps.tolist() == [*range(0, LAST_STEP, 16), LAST_STEP]
        assert len(np.unique(curves.q)) > 10
        assert_told(curves, LAST_STEP)
        client.train("seek", steps=700)
        assert history.of(STATE).steps[-1] == 688
        assert_told(caught_up(client, history), 700)
        client.do(lambda session: session.apply(Edit((2, 1), "floor")))
        client.finish()
        curves = caught_up(client, history)
        assert_told(curves, 700)
        branch = told(steps=700)
        branch.apply(Edit((2, 1), "floor"))
        later = curves.steps > 700
        assert_follows(curves._replace(steps=curves.steps[later], q=curves.q[later]), branch)


def test_it_follows_a_run_and_the_next_one_and_is_silent_once_caught_up():
    changes = []
    with crawling() as client, history_of(client, lambda: changes.append(1)) as history:
        assert caught_up(client, history).steps.tolist() == [0]
        client.until(lambda: changes)
        assert all(history.of(state).share == 1 for state in range(25))
        client.settle()
        assert changes == [1]
        client.run_until("episode")
        caught_up(client, history)
        client.finish()
        curves = caught_up(client, history)
        assert 128 <= len(curves.steps) <= 256
        assert_follows(curves, new_run("tutorial-5x5"))
        client.do(lambda session: session.open_map(map_of(seed=4)))
        client.finish()
        assert_follows(caught_up(client, history), new_run("tutorial-5x5", seed=4))
        client.do(lambda session: (session.restart(), session.training.set_paused(True)))
        assert caught_up(client, history).steps.tolist() == [0]
    history._thread.join()
    assert (history.of(STATE), history._samples) == (None, None)


def test_a_large_table_is_recorded_around_the_cell_also_for_a_watched_run(monkeypatch):
    monkeypatch.setattr(q_sampling, "SAMPLE_BYTES", 9 * 256 * 4 * 8)
    run, saver = left_behind(TRAINING)
    with launched(Launch(run=saver.path, watches=True)) as client, history_of(client) as history:
        caught_up(client, history, 9)
        assert history._samples.states.tolist() == [0, 1, 2, 8, 9, 10, 16, 17, 18]
        run.advance(3000)
        saver.save(run, TRAINING)
        client.until(lambda: client.snapshot.position.steps == 3500)
        for state in (9, 56):
            assert_follows(caught_up(client, history, state), new_run("tutorial-8x8"), state)
    saver.close()
