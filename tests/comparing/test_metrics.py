"""Each metric of a comparison, against the same runs trained one point at a time."""

import itertools
import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.agents.helpers import written
from tests.comparing.support import everything
from tui_rl import InputError, api, compare, from_transitions, train
from tui_rl.agents.run import new_run
from tui_rl.analysis.accuracy import measure_accuracy
from tui_rl.comparing import setup
from tui_rl.comparing.comparison import Comparison
from tui_rl.learning import recording
from tui_rl.runs.metrics import METRICS
from tui_rl.worlds.dynamics import ENDS

SHIFTING = """
gamma = 0.9
max-steps = 40

[[changes]]
step = 150
wall = ["1,0", "2,1"]
floor = ["1,2"]

[map]
G..
.XX
S..
..."""
SHARE = "action-share:2,0:up"
WRITTEN = [SHARE if name == "action-share" else name for name in METRICS]


def walked(problem, q):
    """The greedy policy's return in a world without chance."""
    dynamics, state, total = problem.world.dynamics, problem.world.dynamics.starts[0], 0.0
    for _ in range(problem.settings.max_steps):
        move = dynamics.outcomes_of(state, q[state].argmax())
        total, state = total + move.reward[0], move.next[0]
        if move.event[0] >= ENDS:
            break
    return total


def levels(run):
    at, q, problem = run.position, run.q, run.problem
    returns, steps = (run.history.episodes[name][: at.episodes] for name in ("return", "steps"))
    return {
        "return": (returns.sum(), at.episodes, steps.sum(), at.episode_steps, at.episode_return),
        "steps": (steps.sum(), at.episodes, steps.sum(), at.episode_steps, at.episode_steps),
        SHARE: (run.tables.visits[6, 0], run.tables.visits[6].sum()),
        "episodes": at.episodes,
        "total-reward": returns.sum() + at.episode_return,
        "greedy-return": walked(problem, q),
        "error": measure_accuracy(problem, problem.greedy_policy(q), q).rms_error,
        "start-value": q[6].max(),
    }


def slowly(problem, seed, by):
    """For each metric: its level after each episode or step, from 0, and at the very end."""
    run = new_run(problem.with_live({"seed": seed}))
    found = [levels(run)]
    while not run.ending:
        if by == "step":
            run.advance(1)
        elif not run.advance(to_episode=len(found)):
            break
        found.append(levels(run))
    found.append(levels(run))
    return {name: np.array([each[name] for each in found], float) for name in WRITTEN}


def expected(runs, metric):
    """The curve, NaN where it has no point, and the score."""
    size = min(map(len, runs)) - 1
    if runs[0].ndim == 1:
        curves = [each[1:size] for each in runs]
        return np.mean(curves, axis=0), np.mean([each[1:-1].mean() for each in runs])
    gains = np.array([np.diff(each[:size], axis=0) for each in runs])
    if metric == SHARE:
        score = np.mean([each[-1, 0] / each[-1, 1] for each in runs])
        with np.errstate(invalid="ignore"):
            return np.divide(*gains.sum(axis=0).T), score
    worse, curves, scores = max if metric == "steps" else min, [], []
    for run, gain in zip(runs, gains, strict=True):
        last = length = math.nan
        curves.append([])
        for (total, ended, steps, *_), (*_, in_hand, so_far) in zip(gain, run[1:], strict=False):
            last, length = (total / ended, steps / ended) if ended else (last, length)
            curves[-1].append(worse(last, so_far) if in_hand > length else last)
        total, ended, steps, in_hand, so_far = run[-1]
        extra = worse(total / ended, so_far) if in_hand > steps / ended else total / ended
        scores.append((total + extra) / (ended + 1))
    return np.mean(curves, axis=0), np.mean(scores)


def check_every_metric(by, seeds=3, **lists):
    prepared = Comparison(api.comparison_plan(SHIFTING, **lists))
    prepared.prepare()
    runs = [slowly(prepared.problems[0], seed, by) for seed in range(seeds)]
    for metric in WRITTEN:
        if (metric, by) == ("episodes", "episode"):
            continue
        (row,) = compare(SHIFTING, metric=metric, by=by, seeds=seeds, **lists).rows()
        curve, score = expected([each[metric] for each in runs], metric)
        known = np.flatnonzero(~np.isnan(curve))
        assert row.curve.x.tolist() == (known + 1).tolist(), metric
        assert row.curve.mean == pytest.approx(curve[known]), metric
        assert row.score == pytest.approx(score), metric
        finals = [each["greedy-return"][-1] for each in runs]
        assert row.greedy_return == pytest.approx(np.mean(finals))
        assert row.greedy_return_sd == pytest.approx(np.std(finals, ddof=1))


@pytest.mark.parametrize("by", ["episode", "step"])
@pytest.mark.parametrize(
    "length", [{"episodes": 50}, {"steps": 300}, {"steps": 300, "episodes": 45}]
)
def test_every_metric_follows_the_runs_through_a_change(by, length):
    check_every_metric(by, epsilon=0.5, **length)


def test_a_full_log_loses_nothing(monkeypatch):
    monkeypatch.setattr(recording, "ROOM", 20)
    check_every_metric("episode", epsilon=0.5, episodes=50)


@pytest.mark.parametrize(("by", "length"), [("episode", {"steps": 300}), ("step", {"steps": 160})])
def test_an_agent_is_measured_in_the_same_way(tmp_path, monkeypatch, by, length):
    monkeypatch.setattr(recording, "ROOM", 40)
    check_every_metric(by, seeds=2, agent=written(tmp_path), epsilon=0.5, **length)


def test_optimal_and_by_episode_follow_the_world_in_force():
    lists = {"epsilon": 0.5, "alpha": 1, "steps": 3000}
    (row,) = compare(SHIFTING, seeds=5, **lists).rows()
    since = []
    for result in (train(SHIFTING, seed=seed, **lists) for seed in range(5)):
        steady = list(itertools.takewhile(lambda c: c.optimal, reversed(result.run.checks)))
        assert steady[-1].steps > 150
        since.append(steady[-1].episodes)
    assert (row.optimal_share, row.episodes_to_optimal) == (1, np.median(since))


@pytest.mark.parametrize("metric", ["steps", "total-reward", "action-share:4,0:up"])
def test_a_long_run_of_unknown_length_has_evenly_spaced_points(metric):
    (row,) = compare("tutorial-5x5", metric=metric, steps=50_000, seeds=1).rows()
    result = train("tutorial-5x5", steps=50_000)
    steps, returns = result.lengths, result.returns
    assert 4096 < len(steps) < 8192
    assert row.curve.x.tolist() == list(range(4, len(steps) + 1, 4))
    if metric == "steps":
        assert row.curve.mean == pytest.approx(steps[: row.curve.x[-1]].reshape(-1, 4).mean(axis=1))
        wide = row.curves.curve(64)
        assert wide.mean == pytest.approx(steps[: wide.x[-1]].reshape(-1, 64).mean(axis=1))
        assert len(wide.x) == len(steps) // 64
    if metric == "total-reward":
        assert row.curve.mean == pytest.approx(returns.cumsum()[row.curve.x - 1])
        assert row.score == pytest.approx(returns.cumsum().mean(), rel=1e-4)


def test_a_costly_metric_has_fewer_points(monkeypatch):
    lists = {"metric": "error", "episodes": 301, "seeds": 2}
    (whole,) = compare("tutorial-5x5", **lists).rows()
    monkeypatch.setattr(setup, "READING_EFFORT", 0)
    (row,) = compare("tutorial-5x5", **lists).rows()
    assert row.curve.x.tolist() == [*range(16, 301, 16), 301]
    assert row.curve.mean == pytest.approx(whole.curve.mean[row.curve.x - 1])
    assert row.score == pytest.approx(whole.score, rel=0.01)


def test_a_share_is_of_all_the_seeds_choices():
    # A mean of each episode's own share would be far higher, as `go` ends the episode.
    coin = from_transitions([("a", "stay", "a", 1, 0), ("a", "go", "end", 1, 1)])
    (row,) = compare(coin, metric="action-share:a:go", epsilon=1, episodes=30, seeds=300).rows()
    assert row.curve.mean.mean() == pytest.approx(0.5, abs=0.02)
    assert np.mean((row.curve.low < 0.5) & (row.curve.high > 0.5)) > 0.8
    # Its length is geometric, with a deviation of √2.
    assert np.mean(row.curve.high - row.curve.mean) == pytest.approx(0.040, abs=0.003)


def test_figure_6_5():
    lists = {"algorithm": "q-learning,double-q", "metric": "action-share:A:left", "seeds": 1000}
    comparison = compare("maximization-bias", **lists)
    single, double = comparison.rows()
    assert (single.label, comparison.report()["winner"]) == ("Q-learning", None)
    assert single.curve.mean.max() == pytest.approx(0.94, abs=0.02)
    assert double.curve.mean.max() == pytest.approx(0.51, abs=0.04)


def test_figure_8_2():
    lists = {"algorithm": "dyna-q", "planning_steps": "0,5,50"}
    comparison = compare("dyna-maze", metric="steps", seeds=300, **lists)
    assert [row.curve.mean[1] for row in comparison.rows()] == pytest.approx(
        [40, 154, 680], rel=0.2
    )
    assert comparison.report()["winner"] == "planning-steps 50"
    assert compare("dyna-maze", seeds=5, **lists).conclusion().endswith("try --metric steps.")


def test_names_may_have_colons_and_a_cell_counts_in_every_situation():
    world = from_transitions([("a:b", "x:y", "end", 1, 0), ("a:b", "y", "end", 1, 1)])
    one, other = (
        compare(world, metric=f"action-share:a:b:{action}", episodes=50, seeds=2).rows()[0].score
        for action in ("x:y", "y")
    )
    assert (one + other, one < other) == (pytest.approx(1), True)

    result = train("patrol", episodes=50)
    cell = result.states[result.run.problem.world.dynamics.starts[0]].partition(" ")[0]
    visits = result.run.tables.visits
    for name in (cell, f"{cell} (phase 0)"):
        chosen = visits[[f"{each} ".startswith(f"{name} ") for each in result.states]].sum(axis=0)
        (row,) = compare("patrol", metric=f"action-share:{name}:up", episodes=50, seeds=1).rows()
        assert row.score == pytest.approx(chosen[0] / chosen.sum())


def test_the_one_start_has_a_name():
    cells = ("3,0", "S", "start")
    found = [compare("cliff-walking", metric=f"action-share:{at}:up", episodes=2) for at in cells]
    assert len({each.rows()[0].score for each in found}) == 1


def test_a_run_that_is_stuck_does_not_keep_its_last_good_episode():
    shut = '[[changes]]\nstep = 200\nwall = ["0,1"]\n[[changes]]\nstep = 900\nfloor = ["0,1"]\n'
    lists = {"steps": 400, "by": "step", "max_steps": 1000, "seeds": 3}
    steps, paid = (
        compare(f"{shut}[map]\nS . G", metric=metric, **lists).rows()[0]
        for metric in ("steps", "return")
    )
    assert min(steps.curve.mean[-1], steps.curves.curve(16).mean[-1], -paid.curve.mean[-1]) >= 200
    assert (steps.score > 1.9 * steps.mean_steps, paid.score < paid.mean_return - 2) == (True, True)


def test_a_prediction_has_a_start_value():
    (row,) = compare("random-walk", metric="start-value", by="step", steps=99, seeds=1).rows()
    result = train("random-walk", steps=99)
    assert row.final == result.q[result.run.problem.world.dynamics.starts[0], 0]
    assert row.rms_error == result.rms_error


class Elsewhere(ThreadPoolExecutor):
    """Its jobs travel as they do to a cluster."""

    def submit(self, work, *args):
        return super().submit(work, *pickle.loads(pickle.dumps(args)))


@pytest.mark.parametrize("metric", ["error", "greedy-return", SHARE])
def test_no_metric_depends_on_where_it_runs(metric):
    lists = {"metric": metric, "by": "step", "alpha": "0.1,0.5", "episodes": 20, "seeds": 120}
    with Elsewhere(3) as workers:
        found = everything(compare(SHIFTING, executor=workers, **lists))
    assert found == everything(compare(SHIFTING, jobs=1, **lists))


@pytest.mark.parametrize(
    ("map", "given", "message"),
    [
        ("dyna-maze", {"metric": "stepz"}, "Did you mean steps"),
        ("dyna-maze", {"metric": "steps,return"}, "one at a time"),
        ("dyna-maze", {"metric": "steps:3"}, "takes nothing"),
        ("dyna-maze", {"by": "second"}, "must be episode or step"),
        ("dyna-maze", {"metric": "episodes", "by": "episode"}, "goes by step"),
        ("dyna-maze", {"metric": "action-share:Q:up", "alpha": "0.1,1"}, "^dyna-maze has no state"),
        ("dyna-maze", {"metric": "action-share:2,0"}, "needs a state and an action"),
        ("dyna-maze", {"metric": "action-share:2,0:north"}, "Its actions are up, right"),
        ("dyna-maze", {"metric": "action-share:9,0:up"}, "from 0,0 to 5,8"),
        ("dyna-maze", {"metric": "action-share:0,8:up"}, "never chooses an action in '0,8'"),
        ("recycling-robot", {"metric": "action-share:hihg:wait"}, "Did you mean high"),
        ("recycling-robot", {"metric": "action-share:high:recharge"}, "not allowed in 'high'"),
        ("random-walk", {"metric": "greedy-return"}, "Try error or start-value"),
        ("gridworld", {"metric": "action-share:0,0:up", "policy": "random"}, "chooses them all"),
    ],
)
def test_a_bad_metric_is_refused_before_any_run(map, given, message):
    with pytest.raises(InputError, match=message):
        compare(map, steps=10**14, **given)
