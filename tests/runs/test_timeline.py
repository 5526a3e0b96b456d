import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import fingerprint, new_run
from tests.runs.stories import EVENTS, LAST_STEP, blank, play_out, told
from tui_rl.learning.registry import CONTROLLERS
from tui_rl.runs import timeline as timelines
from tui_rl.runs.events import Edit
from tui_rl.runs.timeline import Timeline

steps = st.sampled_from([due for due, _ in EVENTS]) | st.integers(0, LAST_STEP)
moments = st.builds(dict, steps=steps) | st.builds(dict, episodes=st.integers(0, 30))


@pytest.fixture(autouse=True)
def checkpoint_after_every_batch(monkeypatch):
    monkeypatch.setattr(timelines, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(timelines, "COPYING_SHARE", 1e9)


def finished_timeline(algorithm="q-learning"):
    timeline = Timeline(blank(algorithm))
    play_out(timeline, timeline.run)
    return timeline


def seek(timeline, **moment):
    shares = list(timeline.seek(**moment))
    assert shares == sorted(shares)
    assert all(0 <= share < 1 for share in shares)
    return timeline.run


@pytest.mark.parametrize("algorithm", CONTROLLERS)
@settings(max_examples=5)
@given(jumps=st.lists(moments, min_size=3, max_size=5))
def test_rewinding_equals_a_fresh_run_stopped_there(algorithm, jumps):
    timeline = finished_timeline(algorithm)
    for moment in jumps:
        assert fingerprint(seek(timeline, **moment)) == fingerprint(told(algorithm, **moment))


@pytest.mark.parametrize("has_checkpoints", [True, False])
def test_the_step_of_an_event_shows_the_moment_before_it(has_checkpoints):
    timeline = finished_timeline() if has_checkpoints else Timeline(told())
    for due, _ in reversed(EVENTS):
        assert fingerprint(seek(timeline, steps=due)) == fingerprint(told(steps=due))


def test_stepping_back_reuses_tables_and_a_checkpoint_near_by(monkeypatch):
    monkeypatch.setattr(timelines, "STEPS_BACK", 7)
    timeline, tables = Timeline(told()), []
    for steps in range(2000, 1996, -1):
        assert fingerprint(seek(timeline, steps=steps)) == fingerprint(told(steps=steps))
        tables.append(timeline.run.q)
    assert tables[3] is tables[1] is not tables[2]
    assert 1993 in [run.position.steps for run in timeline._checkpoints]
    assert fingerprint(timeline.tip) == fingerprint(told())


def test_a_run_with_no_edit_goes_back_to_its_beginning_without_solving(monkeypatch):
    run = told(steps=300)
    monkeypatch.setattr("tui_rl.runs.replay.build_problem", None)
    assert fingerprint(seek(Timeline(run), steps=0)) == fingerprint(told(steps=0))


def test_going_on_replays_what_happened():
    timeline = finished_timeline()
    seek(timeline, steps=100)
    timeline.advance(LAST_STEP - 101)
    assert timeline.is_rewound
    assert fingerprint(timeline.run) == fingerprint(told(steps=LAST_STEP - 1))
    timeline.advance(1)
    assert not timeline.is_rewound
    assert fingerprint(timeline.run) == fingerprint(told())


def test_a_change_in_the_past_starts_a_new_run_and_leaves_the_old_one_whole():
    timeline, wall = finished_timeline(), Edit((0, 1), "wall")
    seek(timeline, steps=600)
    left = timeline.apply(wall)
    timeline.advance(1000)

    def fresh(more):
        run = told(steps=600)
        run.apply(wall)
        run.advance(more)
        return fingerprint(run)

    assert fingerprint(timeline.tip) == fresh(1000)
    assert fingerprint(seek(timeline, steps=1200)) == fresh(600)
    assert fingerprint(seek(timeline, steps=500)) == fingerprint(told(steps=500))
    assert fingerprint(left) == fingerprint(told())


@pytest.mark.parametrize(("cap", "value"), [("CHECKPOINT_BYTES", 10**6), ("MOST_CHECKPOINTS", 11)])
def test_checkpoints_thin_out_evenly_under_their_cap(cap, value, monkeypatch):
    monkeypatch.setattr(timelines, cap, value)
    timeline = Timeline(new_run("tutorial-5x5", steps=20_000))
    for _ in range(200):
        timeline.advance(100)
    kept = [0, *(run.position.steps for run in timeline._checkpoints)]
    assert 8 <= len(kept) <= 12
    assert np.diff(kept).max() < 20_000 / 4
    fresh = new_run("tutorial-5x5", steps=20_000)
    fresh.advance(12_345)
    assert fingerprint(seek(timeline, steps=12_345)) == fingerprint(fresh)


def test_a_run_that_an_earlier_verdict_kept_going_rewinds_to_any_step(monkeypatch):
    run = new_run("four-rooms")
    with monkeypatch.context() as earlier:
        earlier.setattr(type(run), "assess", lambda self: (run.problem.optimum.performance, False))
        run.advance(50_000)
        halfway = run.q.copy()
        run.advance(50_000)
    rewound = seek(Timeline(run), steps=50_000)
    assert (rewound.position.steps, rewound.ending) == (50_000, "")
    assert np.array_equal(rewound.q, halfway)
