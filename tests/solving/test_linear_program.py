"""The solver on random decision processes, against linear programs that share none of its code."""

import os
from collections import Counter

import numpy as np
import pytest
from scipy.optimize import linprog

import tui_rl
from tui_rl.solving.endless import UnboundedError

WORLDS = int(os.environ.get("TUI_RL_TEST_WORLDS", "80"))
SMALL = 1e-7


def random_rows(seed):
    """Small whole rewards and simple chances, so that cycles often cancel or tie."""
    draws = np.random.default_rng(seed)
    states, widest = draws.integers(2, 9), draws.choice([1, 2, 4])
    rewards = [[-2, -1, 0, 1], [-3, -1, -1, 0, 0, 2], [-1, 0, 0], [-1, 1]][seed % 4]
    endings, rows = draws.choice([0, 1, 1, 3]), []
    for state in range(states):
        for action in draws.permutation(3)[: draws.integers(1, 4)]:
            count = draws.integers(1, widest + 1)
            weights = draws.integers(1, 4, count)
            for weight in weights:
                following = draws.integers(states + endings)
                chance, reward = weight / weights.sum(), draws.choice(rewards) / 10
                rows.append((f"s{state}", f"a{action}", f"s{following}", chance, reward))
    return rows


class Program:
    """By pair of state and action: its state, its chances of going on, and its mean reward."""

    def __init__(self, rows):
        self.states = sorted({row[0] for row in rows})
        self.pairs = sorted({row[:2] for row in rows})
        self.own = np.array([[pair[0] == state for state in self.states] for pair in self.pairs])
        self.onward, self.reward = np.zeros(self.own.shape), np.zeros(len(self.pairs))
        for state, action, following, chance, reward in rows:
            pair = self.pairs.index((state, action))
            self.reward[pair] += chance * reward
            if following in self.states:
                self.onward[pair, self.states.index(following)] += chance
        self.reward[np.abs(self.reward) < 1e-12] = 0

    def best_circle(self, pay, among=True, least_gain=-1e9):
        """The largest mean `pay` of any walk that never ends, or -inf if there is none."""
        balance = np.vstack([(self.own - self.onward).T, np.ones(len(pay))])
        total = np.append(np.zeros(len(self.states)), 1)
        bounds = [(0, None if may else 0) for may in np.broadcast_to(among, len(pay))]
        found = linprog(-pay, [-self.reward], [-least_gain], balance, total, bounds)
        return -found.fun if found.success else -np.inf

    def values(self, gamma):
        """The least that meet the Bellman inequalities, and 0 or more where idling is free."""
        idles = [
            gamma == 1 and self.best_circle(1.0 * at, self.reward == 0) > SMALL for at in self.own.T
        ]
        bounds = [(0 if may else None, None) for may in idles]
        inequalities = gamma * self.onward - self.own, -self.reward
        found = (linprog(one, *inequalities, bounds=bounds) for one in np.eye(len(self.states)))
        return np.array([each.fun if each.success else -np.inf for each in found])


def solved(rows, gamma, states):
    best = tui_rl.solve(tui_rl.from_transitions(rows, start="s0"), gamma=gamma)
    assert best.problem.assess(best.policy).exact
    return best.values[[best.problem.map.table.states.index(state) for state in states]]


@pytest.mark.parametrize("gamma", [0, 0.5, 0.99])
def test_discounted_values_are_those_of_the_linear_program(gamma):
    for seed in range(WORLDS // 4):
        program = Program(rows := random_rows(seed))
        assert solved(rows, gamma, program.states) == pytest.approx(
            program.values(gamma), abs=SMALL
        )


def test_without_a_discount_it_finds_those_values_or_the_reason_that_there_are_none():
    met = Counter()
    for seed in range(WORLDS * 2):
        program = Program(rows := random_rows(seed))
        reason, gain = "", program.best_circle(program.reward)
        if gain > SMALL:
            reason = "paid for ever"
        else:
            values = program.values(1)
            losing = program.own @ (values < -SMALL)
            if program.best_circle(1.0 * losing, least_gain=-1e-12) > 1e-4:
                reason = "rewards that cancel"
            elif values[0] == -np.inf:
                reason = "costs for ever"
        met[reason] += 1
        if reason:
            with pytest.raises(UnboundedError, match=reason):
                solved(rows, 1, program.states)
        else:
            assert solved(rows, 1, program.states) == pytest.approx(values, abs=SMALL), seed
    assert len(met) == 4


def test_the_default_discount_is_1_only_where_every_policy_ends():
    for seed in range(WORLDS):
        program = Program(rows := random_rows(seed))
        ends = program.best_circle(program.reward) == -np.inf
        gamma = tui_rl.solve(tui_rl.from_transitions(rows)).problem.settings.gamma
        assert gamma == (1 if ends else 0.9)
