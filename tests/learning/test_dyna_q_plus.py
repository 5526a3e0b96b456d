"""Dyna-Q+ by hand and against section 8.3, and what a model holds when the world changes."""

import math

import numpy as np
import pytest

import tui_rl
from tests.helpers import codes, drawn, finished_run, maze, new_run
from tests.learning.test_rules import A, B, ByHand
from tui_rl.jit.kernels import interpreting
from tui_rl.learning.randomness import PLANNING, below, draw
from tui_rl.worlds.dynamics import ENDS

pytestmark = pytest.mark.filterwarnings("ignore:overflow encountered")
CHANGING = drawn("S.X/X.G", "[[changes]]\nstep = 60\nwall = ['1,1']\nfloor = ['0,2']")


def test_planning_adds_the_bonus_and_an_untried_action_stays_put_for_nothing():
    by_hand = ByHand("dyna-q-plus", kappa=0.5)
    by_hand.learn(A, 0, 8, B, ends=True, alpha=1)
    for _ in range(3):
        by_hand.learn(B, 0, 2, B, ends=True, alpha=1)
    by_hand.agent.settings["planning_steps"] = 200
    by_hand.learn(B, 1, 4, B, ends=True, alpha=1)
    # A's first action was tried 4 steps ago. Its other never was, and settles at q = κ √5 + γ q.
    assert by_hand.q[A] == pytest.approx([8 + 0.5 * 2, 0.5 * math.sqrt(5) / 0.1], rel=0.01)
    assert by_hand.q[1:].tolist() == [[2 + 0.5, 4], [0, 0]]


def test_it_is_the_books_dyna_q_with_the_changes_of_section_8_3():
    settings = {"alpha": 0.5, "gamma": 0.9, "kappa": 0.05, "planning_steps": 3, "steps": 150}
    with interpreting():
        run = new_run(CHANGING, algorithm="dyna-q-plus", **settings)
        q, model, key = run.q.copy(), {}, draw(np.uint64(0), 1)
        q[2] = run.settings.initial_q

        def update(state, action, reward, following):
            ahead = 0 if following is None else q[following].max()
            q[state, action] += 0.5 * (reward + 0.9 * ahead - q[state, action])

        for now in range(1, 151):
            run.advance(1)
            state, action, reward = (step := run.last_update).state, step.action, step.reward
            following = None if step.event >= ENDS else step.next_state
            update(state, action, reward, following)
            for each in range(4):
                model.setdefault((state, each), (0, state, 0))
            model[state, action] = reward, following, now
            for turn in range(3):
                pair = list(model)[below(draw(draw(key, now - 1), PLANNING + turn), len(model))]
                reward, following, then = model[pair]
                update(*pair, reward + 0.05 * math.sqrt(now - then), following)
    assert run.q == pytest.approx(q, abs=1e-9)


@pytest.mark.parametrize("slip", [0, 0.3])
@pytest.mark.parametrize("algorithm", ["dyna-q", "dyna-q-plus", "prioritized-sweeping"])
def test_a_model_holds_only_what_the_agent_has_seen(algorithm, slip):
    with interpreting():
        run = new_run(CHANGING, algorithm=algorithm, slip=slip, planning_steps=1, steps=90)
        model, seen, was_wrong = getattr(run.tables.memory, "model", run.tables.memory), {}, False
        while not run.ending:
            run.advance(1)
            step, dynamics = run.last_update, run.problem.world.dynamics
            seen[dynamics.entry(*step[:3])] = (step.next_state, step.reward, step.discount)
            entries = np.flatnonzero(model.seen["count"])
            held = model.seen[["next", "reward", "discount"]][entries].tolist()
            assert dict(zip(entries, held, strict=True)) == seen
            was_wrong |= (model.seen["next"][entries] != dynamics.next.flat[entries]).any()
    assert was_wrong


def goals(map, algorithm):
    """Those of each seed, before and after the change, and in the last 1,000 steps."""
    found = []
    for seed in range(8):
        run, counts = new_run(map, algorithm=algorithm, seed=seed), [0]
        for step in (run.next_change, run.settings.steps - 1000, run.settings.steps):
            run.advance(step - run.position.steps)
            counts.append(run.position.goals)
        found.append((counts[1], counts[3] - counts[1], counts[3] - counts[2]))
    return np.array(found).T


def test_it_gathers_more_on_both_sides_of_the_block_in_figure_8_4():
    plain, plus = (goals("blocking-maze", each).mean(axis=1) for each in ("dyna-q", "dyna-q-plus"))
    assert (plus > plain).all()


def test_it_alone_finds_the_shortcut_in_figure_8_5():
    plain, plus = (goals("shortcut-maze", each)[2] for each in ("dyna-q", "dyna-q-plus"))
    assert plain.max() < 1000 / 16 < plus.min()


@pytest.mark.parametrize("scale", [1e-3, 1, 1e3])
def test_the_default_bonus_follows_the_rewards_and_leaves_the_policy_optimal(scale):
    rewards = {"step_reward": -scale, "goal_reward": 10 * scale}
    result = tui_rl.train(maze(11), algorithm="dyna-q-plus", **rewards)
    assert (result.optimal, result.settings.kappa) == (True, pytest.approx(0.0059 * scale))


def test_a_bonus_that_spoils_the_policy_is_named_and_its_advice_works():
    settings = {"algorithm": "dyna-q-plus", "kappa": 0.5, "episodes": 50}
    spoilt = tui_rl.train(maze(11), **settings)
    assert codes(spoilt)[0] == "bonus-misleads"
    assert tui_rl.train(maze(11), **settings | spoilt.findings[0].advice).optimal


@pytest.mark.parametrize("kappa", [{}, {"kappa": 0}])
def test_the_bonus_is_not_blamed_for_a_short_run(kappa):
    for steps in (30, 100, 300, 1000):
        run = finished_run(maze(11), algorithm="dyna-q-plus", steps=steps, **kappa)
        assert "bonus-misleads" not in codes(run.judge())
