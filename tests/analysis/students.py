"""Learners as students write them, with the usual slips."""

import random

import numpy as np

from tui_rl.worlds.dynamics import ENDS


def learn(problem, slip="", episodes=400, alpha=0.5, epsilon=0.2, initial=0.0, gamma=None, seed=0):
    """An `alpha` of None takes the mean of the targets."""
    dynamics, draws = problem.world.dynamics, random.Random(seed)
    gamma = problem.settings.gamma if gamma is None else gamma
    following, paid = dynamics.next.tolist(), dynamics.reward.tolist()
    ends, chances = (dynamics.event >= ENDS).tolist(), dynamics.chance[0, 0].tolist()
    q = [[initial] * 4 for _ in following]
    visits = [[0] * 4 for _ in following]

    def choose(state):
        if (draws.random() < epsilon) != (slip == "epsilon inverted"):
            return draws.randrange(4)
        best = max(q[state])
        return draws.choice([action for action in range(4) if q[state][action] == best])

    for _ in range(episodes):
        state = int(dynamics.starts[0])
        action = choose(state)
        for _ in range(100):
            luck = draws.choices(range(len(chances)), chances)[0] if chances[1:] else 0
            after, reward = following[state][action][luck], paid[state][action][luck]
            ended, row, next_action = ends[state][action][luck], q[after], choose(after)
            ahead = min(row) if slip == "min" else row[next_action] if slip == "sarsa" else max(row)
            if slip == "expected sarsa":
                ahead += epsilon * (sum(row) / 4 - ahead)
            ahead *= not ended or slip == "no stop"
            target = reward - gamma * ahead if slip == "sign" else reward + gamma * ahead
            entry = row if slip == "next state" else q[state]
            visits[state][action] += 1
            entry[action] += (alpha or 1 / visits[state][action]) * (target - entry[action])
            if ended:
                break
            state, action = after, next_action if slip == "sarsa" else choose(after)
    return np.array(q)


def sweep(problem, sweeps, epsilon=0.0, initial=0.0):
    """Value iteration, or with `epsilon` the same for a policy that explores."""
    dynamics = problem.world.dynamics
    q = np.full((dynamics.states, dynamics.actions), initial)
    for _ in range(sweeps):
        values = (1 - epsilon) * q.max(axis=1) + epsilon * q.mean(axis=1)
        q = dynamics.action_values(values, problem.settings.gamma)
    return q
