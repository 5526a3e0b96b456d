"""R-max: what it tries, what it plans, and when it is advised."""

import numpy as np
import pytest

import tui_rl
from tests.helpers import drawn, finished_run, lake, maze, new_run
from tests.learning.test_rules import A, B, ByHand, C
from tui_rl.analysis import training_findings
from tui_rl.analysis.training_findings import alpha_warning, long_run_note
from tui_rl.learning.walking import MOVES_LEFT
from tui_rl.problems import defaults
from tui_rl.runs.events import Edit
from tui_rl.runs.explaining import trace_lines

pytestmark = pytest.mark.filterwarnings("ignore:overflow encountered")
R_MAX = {"algorithm": "r-max"}


@pytest.mark.parametrize("map", [maze(41), lake(20, 1), "cliff-walking", "keys-and-doors"])
@pytest.mark.parametrize("gamma", [1, 0.99])
def test_without_chance_it_learns_the_optimal_values(map, gamma):
    run = finished_run(map, gamma=gamma, episodes=600, **R_MAX)
    dynamics, optimum = run.problem.world.dynamics, run.problem.optimum
    met = run.tables.visits.any(axis=1)
    assert run.tables.visits[met].all()
    assert run.q[met] == pytest.approx(dynamics.action_values(optimum.values, gamma)[met])


def test_a_maze_takes_a_few_steps_for_each_action():
    run = new_run(maze(61), **R_MAX)
    run.advance(8 * int(run.problem.world.playable.sum()))
    assert run.judge().optimal


def test_it_does_not_walk_to_what_an_episode_is_too_short_for():
    result = tui_rl.train(drawn(f"G.S{'.' * 30}"), max_steps=10, **R_MAX)
    assert (result.optimal, np.median(result.lengths)) == (True, 2)


def test_a_trap_with_no_ending_loses_its_optimism():
    trap = drawn(f"..X.TS{'.' * 60}G", '[cells]\nT = { teleport = "0,0" }')
    run = new_run(trap, max_steps=200, **R_MAX)
    run.advance(1000)
    assert run.judge().optimal


@pytest.mark.parametrize("slip", [0, 0.2])
def test_it_finds_a_shortcut_that_an_edit_opens(slip):
    run = finished_run(drawn("S.X.G/.XXX./....."), slip=slip, **R_MAX)
    run.apply(Edit((0, 2), "floor"))
    assert not run.judge().optimal
    run.advance()
    assert run.judge().optimal


@pytest.mark.parametrize("seed", range(3))
def test_it_crosses_slippery_lakes(seed):
    result = tui_rl.train(lake(12, seed), slip=0.2, seed=seed, **R_MAX)
    pool = result.run.tables.memory.pool
    assert (result.optimal, pool.is_refuted[0]) == (True, False)
    assert pool.chances == pytest.approx([0.8, 0.1, 0.1], abs=0.01)


def test_an_outcome_not_yet_seen_is_hoped_for_but_not_counted_on():
    by_hand = ByHand("r-max", [(10, 10)] * 3, initial_q=10)
    by_hand.learn(B, 0, -8, C, ends=True, outcome=1)
    by_hand.learn(A, 0, 2, C, ends=True, outcome=0)
    assert by_hand.memory.upper[A].tolist() == [(2 + 10) / 2, 10]
    feared = -8 + 0.9 * 10
    assert by_hand.q[A].tolist() == [(2 + feared) / 2, feared]


def test_moves_with_chances_of_their_own_are_not_pooled():
    by_hand = ByHand("r-max", planning_steps=2)
    for turn in range(1000):
        for action, wins in enumerate((turn % 10 > 0, turn % 10 == 0)):
            by_hand.learn(A, action, float(wins), B, ends=True, outcome=int(wins))
    assert by_hand.memory.pool.is_refuted[0]
    assert by_hand.q[A] == pytest.approx([0.9, 0.1])


def test_a_walk_is_told_as_exploring():
    run = new_run("tutorial-5x5", **R_MAX)
    run.advance(1)
    moved, _, change = trace_lines(run, run.last_update)
    assert "explored" in moved
    assert "then it plans from its model" in change


@pytest.mark.parametrize(
    "damage",
    [
        lambda kept: kept.walk.route.fill(10**6) or kept.walk.counts.put(MOVES_LEFT, 1),
        lambda kept: kept.walk.nearby.via.fill(0),
        lambda kept: kept.walk.nearby.via.put(at := kept.walk.nearby.queue[1], 4 * at + 1),
        lambda kept: kept.walk.tried.fill(5),
        lambda kept: kept.met.fill(25),
        lambda kept: kept.upper.fill(np.nan),
        lambda kept: kept.pool.chances.fill(2),
        lambda kept: kept.workspace.queue.size.fill(1),
        lambda kept: kept.counts.fill(60),
    ],
)
def test_a_damaged_memory_is_not_valid(damage):
    run = new_run("tutorial-5x5", **R_MAX)
    while run.tables.memory.walk.nearby.ends[1] < 2:
        run.advance(1)
    kept = run.tables.memory
    assert kept.is_valid(run.q, run.position)
    damage(kept)
    assert not kept.is_valid(run.q, run.position)


def test_a_run_that_gives_up_advises_it(monkeypatch):
    monkeypatch.setattr(defaults, "SMALLEST_BUDGET", 1)
    assert tui_rl.train(lake(12, 0), slip=0.2).findings[0].advice == R_MAX


def test_it_is_advised_before_a_long_run_alone(monkeypatch):
    def note(map, **settings):
        return long_run_note(tui_rl.solve(map, **settings).problem)

    assert note(lake(50, 2), slip=0.2).endswith("Try --algorithm r-max.")
    assert not note(lake(50, 2)) + note(lake(12, 2), slip=0.2)
    monkeypatch.setattr(training_findings, "LONG_RUN", 1)
    assert "Q-learning may need" in note(maze(11))
    assert not note(maze(11), episodes=5) + note(maze(11), **R_MAX) + note("shortcut-maze")
    assert not note("chase") + note("gambler")


def test_a_constant_alpha_is_not_blamed():
    assert not alpha_warning(tui_rl.solve("four-by-three", alpha=0.5, **R_MAX).problem)
