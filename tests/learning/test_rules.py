"""Each rule on numbers that can be checked by hand. The rules run here as plain Python."""

import math
from collections import defaultdict

import numpy as np
import pytest

from tests.helpers import new_run
from tui_rl.learning.agent import Agent, Step
from tui_rl.learning.policies import Policy, choose
from tui_rl.learning.randomness import draw, pick, pick_among_many
from tui_rl.learning.registry import CONTROLLERS, LEARNERS
from tui_rl.learning.schedules import SCHEDULE, level, schedule_record
from tui_rl.settings.schedules import parse_schedule

# The random numbers wrap round on purpose, which NumPy's scalars warn of.
pytestmark = pytest.mark.filterwarnings("ignore:overflow encountered")
A, B, C = range(3)
EPSILON_GREEDY = Policy(softmax=False, level=0.2, random_ties=False)


def schedule(text, origin=0):
    return np.array([schedule_record(parse_schedule(text), origin)], SCHEDULE)[0]


class ByHand:
    """Three states and two actions, with α 0.5, γ 0.9 and λ 0.5."""

    def __init__(self, algorithm, rows=((0, 0),) * 3, policy=EPSILON_GREEDY, **own):
        self.q, self.policy, self.steps = np.array(rows, float), policy, 0
        self.rule = LEARNERS[algorithm].update
        settings = {"alpha": schedule("0.5"), "lambda_": 0.5, "planning_steps": 0}
        settings |= {"max_steps": 10, "n_steps": 1, "visits": 0, "kappa": 0, "initial_q": 0} | own
        self.memory = LEARNERS[algorithm].memory.blank(self.q, 2 * self.q.size, settings)
        visits = np.zeros(self.q.shape, np.int64)
        self.agent = Agent(self.q, visits, self.memory, settings, 0.9, (0, 1), None, 2, None)

    def learn(self, state, action, reward, to, then=0, ends=False, cut=False, outcome=0, alpha=0.5):
        self.steps += 1
        move = (state, action, outcome, reward, to, then)
        bits = draw(np.uint64(0), self.steps)
        step = Step(*move, 0.0 if ends else 0.9, ends or cut, alpha, self.policy, bits)
        return self.rule(self.agent, step)


@pytest.mark.parametrize(
    ("algorithm", "ahead", "new"),
    [("q-learning", 6, 3.2), ("sarsa", 4, 2.3), ("expected-sarsa", 0.9 * 6 + 0.1 * 4, 3.11)],
)
def test_one_step_rules(algorithm, ahead, new):
    by_hand = ByHand(algorithm, [(2, 0), (4, 6), (0, 0)])
    assert by_hand.learn(A, 0, -1, B, then=0) == pytest.approx(
        (ahead, -1 + 0.9 * ahead, 2, new, 0.5)
    )
    assert by_hand.q == pytest.approx(np.array([(new, 0), (4, 6), (0, 0)]))


@pytest.mark.parametrize("algorithm", CONTROLLERS)
def test_no_rule_looks_past_an_ending(algorithm):
    update = ByHand(algorithm, [(2, 0), (4, 6), (0, 0)]).learn(A, 0, 10, B, ends=True)
    assert (update.target, update.new) == (10, 6)


def test_expected_sarsa_under_softmax():
    odds_of_three_to_one = Policy(True, 2 / math.log(3), False)
    by_hand = ByHand("expected-sarsa", [(0, 0), (4, 6), (0, 0)], policy=odds_of_three_to_one)
    assert by_hand.learn(A, 0, 0, B).ahead == pytest.approx(0.25 * 4 + 0.75 * 6)


def test_double_q_values_one_tables_choice_by_the_other():
    by_hand, found = ByHand("double-q"), set()
    tables = by_hand.memory.tables
    tables[B] = [(1, 8), (6, 2)]
    for _ in range(20):
        tables[A] = 0
        by_hand.learn(A, 0, 0, B)
        found.add((*tables[A, :, 0], by_hand.q[A, 0]))
    assert found == {(0.9, 0, 0.45), (0, 0.45, 0.225)}


@pytest.mark.parametrize("algorithm", ["sarsa-lambda", "q-lambda"])
def test_traces_share_an_error_and_end_with_the_episode(algorithm):
    by_hand = ByHand(algorithm)
    by_hand.learn(A, 0, 0, B)
    by_hand.learn(B, 0, 0, C)
    by_hand.learn(C, 0, 8, A, ends=True)
    by_hand.learn(A, 1, 100, B, ends=True)
    assert by_hand.q[:, 0] == pytest.approx([4 * 0.45**2, 4 * 0.45, 4])


def test_a_second_visit_replaces_a_trace():
    by_hand = ByHand("sarsa-lambda")
    by_hand.learn(A, 0, 0, A)
    by_hand.learn(A, 0, 0, B)
    by_hand.learn(B, 0, 8, C, ends=True)
    assert by_hand.q[A, 0] == pytest.approx(4 * 0.45)


def test_an_exploring_move_cuts_watkins_traces():
    by_hand = ByHand("q-lambda", [(0, 0), (0, -2), (0, 0)])
    by_hand.learn(A, 0, 0, B)
    by_hand.learn(B, 1, 8, C, ends=True)
    assert (by_hand.q[A, 0], by_hand.q[B, 1]) == (0, 3)


def test_monte_carlo_waits_for_the_return():
    by_hand = ByHand("monte-carlo", [(0, 0), (0, 50), (0, 0)])
    by_hand.learn(A, 0, -1, B)
    assert by_hand.q[A, 0] == 0
    by_hand.learn(B, 0, 10, C, ends=True)
    assert by_hand.q[:, 0].tolist() == [0.5 * (-1 + 9), 5, 0]


def test_monte_carlo_bootstraps_where_an_episode_was_cut():
    by_hand = ByHand("monte-carlo", [(0, 0), (0, 0), (10, 10)])
    by_hand.learn(A, 0, -1, B)
    by_hand.learn(B, 0, -1, C, cut=True)
    assert by_hand.q[:2, 0] == pytest.approx([0.5 * (-1 + 0.9 * 8), 0.5 * 8])


def test_dyna_replays_what_it_has_seen():
    by_hand = ByHand("dyna-q", planning_steps=2)
    by_hand.learn(A, 0, 8, B, ends=True)
    assert by_hand.q[A, 0] == 4 + 2 + 1


def test_dyna_replays_outcomes_as_often_as_it_saw_them():
    by_hand = ByHand("dyna-q", planning_steps=1000)
    for outcome in (0, 0, 0, 1):
        by_hand.learn(A, 0, outcome, B, ends=True, outcome=outcome, alpha=0.005)
    assert by_hand.q[A, 0] == pytest.approx(0.25, abs=0.06)


def test_prioritized_sweeping_works_backwards_from_the_largest_change():
    by_hand = ByHand("prioritized-sweeping", planning_steps=2)
    by_hand.learn(A, 0, 0, B)
    by_hand.learn(B, 0, 0, C)
    by_hand.learn(C, 0, 10, C, ends=True)
    # C's own error of 5 goes before B's of 4.5, and A is left in the queue.
    assert by_hand.q[:, 0] == pytest.approx([0, 0.5 * 0.9 * 7.5, 7.5])


def test_prioritized_sweeping_follows_a_move_that_now_leads_elsewhere():
    by_hand = ByHand("prioritized-sweeping", planning_steps=1)
    by_hand.learn(A, 0, 0, B)
    by_hand.learn(A, 0, 0, C)
    by_hand.learn(B, 0, 10, A, ends=True)
    assert by_hand.q[A, 0] == 0
    by_hand.learn(C, 0, 100, A, ends=True)
    assert by_hand.q[A, 0] == 0.5 * 0.9 * 50


@pytest.mark.parametrize(
    ("policy", "shares"),
    [
        (Policy(False, 0.0, False), [0, 1, 0, 0]),
        (Policy(False, 0.0, True), [0, 0.5, 0, 0.5]),
        (Policy(False, 0.4, False), [0.1, 0.7, 0.1, 0.1]),
        (Policy(True, 1 / math.log(2), False), [1 / 11, 4 / 11, 2 / 11, 4 / 11]),
        (Policy(True, 0.0, False), [0, 0.5, 0, 0.5]),
    ],
)
def test_how_often_each_action_is_chosen(policy, shares):
    row, draws = (0.0, 2.0, 1.0, 2.0), 3000
    chosen = [choose(row, policy, draw(np.uint64(0), step))[0] for step in range(draws)]
    assert np.bincount(chosen, minlength=4) / draws == pytest.approx(shares, abs=0.03)


@pytest.mark.parametrize(
    ("text", "levels"),
    [
        ("0.3", {0: 0.3, 10**12: 0.3}),
        ("exp:1:0.2:0.5", {0: 1, 2: 0.25, 3: 0.2}),
        ("linear:1:0.2:4", {0: 1, 1: 0.8, 4: 0.2, 9: 0.2}),
        ("inverse:0.6:10", {0: 0.6, 10: 0.3, 20: 0.2}),
    ],
)
def test_schedules_count_from_when_they_were_set(text, levels):
    assert {tick: level(schedule(text, 7), tick + 7) for tick in levels} == pytest.approx(levels)


def test_the_random_numbers_are_splitmix64s():
    assert draw(np.uint64(0), 1) == 0xE220A8397B1DCDAF


@pytest.mark.parametrize("world", ["four-by-three", "S..G\n....\n"])
def test_monte_carlo_with_alpha_by_visits_takes_the_plain_average(world):
    settings = {"alpha": "inverse:1:1/visit", "gamma": 1, "epsilon": 0.5, "max_steps": 100_000}
    run = new_run(world, algorithm="monte-carlo", episodes=40, **settings)
    returns, episode = defaultdict(list), []
    while not run.ending:
        run.advance(1)
        update = run.last_update
        episode.append(update)
        if update.last:
            assert update.new == update.old + update.alpha * (update.target - update.old)
            for index, move in enumerate(episode):
                returns[move.state, move.action].append(
                    sum(each.reward for each in episode[index:])
                )
            episode = []
    assert max(map(len, returns.values())) > 40
    for entry, seen in returns.items():
        assert run.q[entry] == pytest.approx(np.mean(seen))
        assert run.tables.visits[entry] == len(seen)


def test_a_start_among_many_is_drawn_as_among_few():
    chances = np.random.default_rng(0).dirichlet(np.ones(50))
    for step in range(500):
        bits = draw(np.uint64(1), step)
        assert pick_among_many(bits, chances.cumsum()) == pick(bits, chances)
