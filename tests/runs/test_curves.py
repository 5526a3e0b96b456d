import math
from pathlib import Path

import numpy as np
import pytest

import tui_rl
from tests.agents.helpers import written
from tests.helpers import RIGHT, fingerprint, finished_run, new_run, room
from tui_rl.api.training import result_of
from tui_rl.runs import tracing
from tui_rl.runs.events import Change, Drive, Edit
from tui_rl.runs.metrics import parse_metric
from tui_rl.runs.optima import levels, stretches
from tui_rl.runs.replay import Script
from tui_rl.runs.tracing import Tracer, trace_of
from tui_rl.support.errors import InputError

SAMPLES = Path(__file__).parents[1] / "storage" / "samples"
SHARE = "action-share:0,0:right"
METRICS = ("return", "steps", "episodes", "total-reward", "greedy-return", "error", "start-value")


@pytest.mark.parametrize("metric", [*METRICS, SHARE])
def test_a_runs_curve_is_that_of_a_comparison_with_its_one_seed(metric):
    x, y = tui_rl.train("tutorial-5x5", episodes=40, seed=0).curve(metric)
    if metric == "episodes":
        assert x.tolist() == y.tolist() == list(range(41))
        return
    (row,) = tui_rl.compare("tutorial-5x5", episodes=40, seeds=1, metric=metric).rows()
    assert x[x > 0].tolist() == row.curve.x.tolist()
    assert y[x > 0] == pytest.approx(row.curve.mean)


def test_by_step_each_point_is_what_stood_at_that_step_through_every_kind_of_event():
    run, seen = new_run("blocking-maze", algorithm="q-learning", steps=1020), []
    events = {300: Edit((1, 1), "wall"), 500: Change({"steps": 1020}), 700: Drive(RIGHT)}
    for step in range(1021):
        truth = run.problem.optimum.q[run.problem.world.playable]
        gaps = run.q[run.problem.world.playable] - truth
        seen.append((math.sqrt(np.mean(gaps**2)), run.q[5 * 9 + 3].max()))
        if step in events:
            run.apply(events[step])
        if run.position.steps == step < 1020:
            run.advance(1)
    errors, values = (trace_of(run, parse_metric(m), "step") for m in ("error", "start-value"))
    assert errors.x.tolist() == [*range(1021)]
    assert np.transpose([errors.values, values.values]) == pytest.approx(np.array(seen))


def test_totals_by_step_count_the_episode_under_way():
    result = tui_rl.train("tutorial-5x5", steps=333)
    x, total = result.curve("total-reward", "step")
    assert x.tolist() == [0, *result.lengths.cumsum(), 333]
    assert total[-1] == result.returns.sum() - (333 - result.lengths.sum())
    assert result.curve("episodes", by="step").y[-1] == len(result.returns)


def test_totals_count_an_episode_that_an_edit_has_dropped(tmp_path):
    run = new_run(room(5), steps=300)
    while run.position.episodes < 2 or run.position.state != 12:
        run.advance(1)
    run.apply(Edit((0, 0), "wall"))
    run.apply(Edit((2, 2), "wall"))
    run.advance()
    result_of(run).save(tmp_path / "edited.run")
    x, total = tui_rl.open_run(tmp_path / "edited.run").curve("total-reward", "step")
    # A step costs 1, unless it reaches the goal, which pays 10.
    assert (x[-1], total[-1]) == (run.position.steps, 11 * run.position.goals - x[-1])
    assert total[3] == 11 * 3 - x[3]
    assert x[-2] == run.position.steps - run.position.episode_steps


def test_a_curve_leaves_the_run_as_it_was_and_survives_saving_and_resuming(tmp_path):
    whole, half = (tui_rl.train("tutorial-5x5", episodes=n, epsilon=0.2) for n in (60, 30))
    before = fingerprint(half.run)
    half.curve("error")
    assert fingerprint(half.run) == before
    half.save(path := tmp_path / "half.run")
    resumed = tui_rl.open_run(path).resume(episodes=60)
    for metric in ("error", "total-reward", SHARE):
        assert np.array_equal(resumed.curve(metric), whole.curve(metric))


def test_a_run_of_an_earlier_release_has_its_curves():
    result = tui_rl.open_run(SAMPLES / "story.run")
    x, values = result.curve("start-value", "step")
    start = result.run.problem.world.dynamics.starts[0]
    assert (x[-1], values[-1]) == (result.run.position.steps, result.q[start].max())


@pytest.mark.parametrize("by", ["episode", "step"])
def test_following_a_run_gives_the_same_points_as_one_replay(monkeypatch, by):
    monkeypatch.setattr(tracing, "MOST_POINTS", 32)
    run, metrics = new_run("tutorial-5x5", episodes=150), [parse_metric(SHARE)]
    tracer = Tracer(Script.of(run), metrics, by)
    while not run.ending:
        run.advance(77)
        (followed,) = tracer.advance(Script.of(run), getattr(run.position, f"{by}s"))
    assert np.array_equal(followed, trace_of(run, metrics[0], by))
    assert 16 < len(followed.x) <= 32
    assert followed.counts.sum() == run.tables.visits[0].sum()


def test_an_agents_run_keeps_its_tables_metrics_at_the_checks(tmp_path):
    tui_rl.train("tutorial-5x5", agent=written(tmp_path), episodes=200).save(tmp_path / "a.run")
    result = tui_rl.open_run(tmp_path / "a.run")
    x, errors = result.curve("error", "step")
    assert x.tolist() == [check.steps for check in result.run.checks]
    assert errors[-1] < errors[0]
    with pytest.raises(InputError, match="only with the built-in learners"):
        result.curve(SHARE)


def test_an_agents_greedy_return_cuts_a_circle_at_max_steps(tmp_path):
    result = tui_rl.train("tutorial-8x8", agent=written(tmp_path), episodes=5)
    assert result.curve("greedy-return").y[-1] == result.greedy_return == -1000


def test_a_prediction_has_its_error_by_default_and_no_greedy_policy():
    result = tui_rl.train("random-walk", episodes=20)
    assert np.array_equal(result.curve(), result.error_curve)
    assert result.curve("start-value").y[-1] == result.state_values["C"]
    with pytest.raises(InputError, match="for learners that choose"):
        result.curve("greedy-return")


def test_each_stretch_is_held_against_the_optimum_of_its_own_world(tmp_path):
    tui_rl.train("blocking-maze", algorithm="q-learning").save(tmp_path / "b.run")
    run = tui_rl.open_run(tmp_path / "b.run").run
    parts = stretches(run.events, run.past_worlds, run.problem)
    assert levels(parts, "steps", "step", 3000) == [(0, 1000, 10), (1000, 3000, 16)]
    assert levels(parts, "return", "step", 3000) == [(0, 3000, 1)]
    # An earlier release kept no past optimum, and none is made up.
    assert levels(stretches(run.events, (), run.problem), "steps", "step", 3000) == [
        (1000, 3000, 16)
    ]


def test_a_run_of_no_episodes_has_empty_means():
    run = finished_run("tutorial-8x8", steps=3)
    for metric in ("return", SHARE):
        assert not len(trace_of(run, parse_metric(metric), "episode").curve().x)
