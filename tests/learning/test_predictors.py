"""Each rule of prediction by hand, and against the book's boxes written out plainly."""

import numpy as np
import pytest

from tui_rl import api
from tui_rl.api.training import problem_to_train
from tui_rl.jit.kernels import interpreting
from tui_rl.learning.registry import PREDICTORS
from tui_rl.runs.run import Run
from tui_rl.worlds.dynamics import ENDS

LINE = "start = 'a'\n[transitions]\na go b 1 1\nb go c 1 2\nc go end 1 4\n"
RING = "start = 'a'\n[transitions]\na go b 1 1\nb go a 1 2\n"
BY_HAND = {"alpha": 0.5, "gamma": 0.5, "initial_q": 8}


def values_after(steps, world, **settings):
    with interpreting():
        return api.train(world, steps=steps, **BY_HAND | settings).values.tolist()


def test_td_moves_one_state_towards_the_reward_and_the_next_value():
    # The targets are 1 + 4, 2 + 4, and 4 alone.
    assert values_after(1, LINE, algorithm="td") == [6.5, 8, 8, 0]
    assert values_after(3, LINE, algorithm="td") == [6.5, 7, 6, 0]


def test_n_step_td_waits_for_n_rewards_and_then_finishes_the_episode():
    two = {"algorithm": "n-step-td", "n_steps": 2}
    assert values_after(1, LINE, **two) == [8, 8, 8, 0]
    # 1 + 2/2 + 8/4; then 2 + 4/2, and 4.
    assert values_after(2, LINE, **two) == [6, 8, 8, 0]
    assert values_after(3, LINE, **two) == [6, 6, 6, 0]


def test_n_step_td_bootstraps_every_waiting_state_at_a_cut():
    # a: 1 + 2/2 + 8/4 takes it to 6. Then b: 2 + V(a)/2, with that new value.
    assert values_after(2, RING, algorithm="n-step-td", n_steps=5, max_steps=2) == [6, 6.5]


def test_td_lambda_accumulates_a_trace():
    # The errors are -3, -2.75 and -1.5; at the third step the traces are 1 + 1/4 and 1/2.
    settings = {"algorithm": "td-lambda", "lambda_": 1}
    assert values_after(2, RING, **settings) == [5.8125, 6.625]
    assert values_after(3, RING, **settings) == [5.8125 - 0.75 * 1.25, 6.625 - 0.75 * 0.5]


def test_monte_carlo_waits_for_the_returns():
    # They are 3, 4 and 4.
    assert values_after(2, LINE, algorithm="monte-carlo") == [8, 8, 8, 0]
    assert values_after(3, LINE, algorithm="monte-carlo") == [5.5, 6, 6, 0]


def n_step_box(v, states, rewards, ended, alpha, gamma, n):
    length = len(rewards)
    for tau in range(length):
        last = min(tau + n, length)
        target = sum(gamma ** (i - tau) * rewards[i] for i in range(tau, last))
        if last < length or not ended:
            target += gamma ** (last - tau) * v[states[last]]
        v[states[tau]] += alpha * (target - v[states[tau]])


def td_lambda_box(v, states, rewards, ended, alpha, gamma, lambda_):
    z = np.zeros(len(v))
    for t, reward in enumerate(rewards):
        z *= gamma * lambda_
        z[states[t]] += 1
        ahead = 0 if ended and t == len(rewards) - 1 else v[states[t + 1]]
        v += alpha * (reward + gamma * ahead - v[states[t]]) * z


def monte_carlo_box(v, states, rewards, ended, alpha, gamma, unused):
    returned = 0 if ended else v[states[-1]]
    for t in reversed(range(len(rewards))):
        returned = rewards[t] + gamma * returned
        v[states[t]] += alpha * (returned - v[states[t]])


@pytest.mark.parametrize(
    ("settings", "box", "own"),
    [
        ({"algorithm": "td"}, n_step_box, 1),
        *(({"algorithm": "n-step-td", "n_steps": n}, n_step_box, n) for n in (1, 3, 50)),
        *(({"algorithm": "td-lambda", "lambda_": x}, td_lambda_box, x) for x in (0, 0.8)),
        ({"algorithm": "monte-carlo"}, monte_carlo_box, None),
    ],
)
def test_a_learner_is_the_books_box_on_the_same_episodes(settings, box, own):
    common = {"alpha": 0.3, "gamma": 0.9, "initial_q": 2, "max_steps": 12, "episodes": 25}
    with interpreting():
        run = Run(problem_to_train("small-gridworld", None, "random", **common, **settings))
        v, moves, endings = run.q[:, 0].copy(), [], set()
        while not run.ending:
            run.advance(1)
            moves.append(last := run.last_update)
            if last.last:
                states = [move.state for move in moves] + [last.next_state]
                box(v, states, [move.reward for move in moves], last.event >= ENDS, 0.3, 0.9, own)
                moves, endings = [], endings | {last.event >= ENDS}
    assert endings == {True, False}
    assert run.q[:, 0] == pytest.approx(v, abs=1e-9)


@pytest.mark.parametrize("algorithm", PREDICTORS)
def test_compiled_code_gives_the_same_bits(algorithm):
    settings = {"policy": "random", "algorithm": algorithm, "episodes": 20, "max_steps": 30}
    compiled = api.train("small-gridworld", **settings)
    with interpreting():
        assert api.train("small-gridworld", **settings).q.tobytes() == compiled.q.tobytes()


@pytest.mark.parametrize(
    ("algorithm", "alpha", "error"), [("td", 0.05, 0.035), ("monte-carlo", 0.01, 0.097)]
)
def test_the_errors_of_example_6_2(algorithm, alpha, error):
    (row,) = api.compare("random-walk", algorithm=algorithm, alpha=alpha, seeds=200).rows()
    assert row.curve.episodes.tolist() == list(range(1, 101))
    assert row.rms_error == pytest.approx(error, abs=0.004)


def test_a_middling_n_is_best_in_figure_7_2():
    lists = {"n_steps": [1, 4, 64], "alpha": [0.1, 0.4, 0.8], "episodes": 10, "seeds": 40}
    best, *_ = api.compare("random-walk-19", algorithm="n-step-td", **lists).rows()
    assert best.label == "n-steps 4, alpha 0.4"
    assert best.score == pytest.approx(0.27, abs=0.02)
