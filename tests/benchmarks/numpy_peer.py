"""Example 6.6 of Sutton and Barto, as a student would write it with NumPy."""

import numpy as np

ROWS, COLS = 4, 12
START, GOAL = (3, 0), (3, 11)
MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))


def step(cell, action):
    row = min(max(cell[0] + MOVES[action][0], 0), ROWS - 1)
    col = min(max(cell[1] + MOVES[action][1], 0), COLS - 1)
    if row == 3 and 0 < col < 11:
        return START, -100
    return (row, col), -1


def choose(q, cell, epsilon, rng):
    if rng.random() < epsilon:
        return rng.integers(4)
    values = q[cell]
    best = np.flatnonzero(values == values.max())
    return best[0] if len(best) == 1 else rng.choice(best)


def returns_of(algorithm, seed, episodes=500, alpha=0.5, epsilon=0.1):
    rng, q, returns = np.random.default_rng(seed), np.zeros((ROWS, COLS, 4)), np.zeros(episodes)
    for episode in range(episodes):
        cell = START
        action = choose(q, cell, epsilon, rng)
        while cell != GOAL:
            next_cell, reward = step(cell, action)
            if algorithm == "sarsa":
                next_action = choose(q, next_cell, epsilon, rng)
                ahead = q[next_cell][next_action]
            else:
                ahead = q[next_cell].max()
            q[cell][action] += alpha * (reward + ahead - q[cell][action])
            returns[episode] += reward
            cell = next_cell
            action = next_action if algorithm == "sarsa" else choose(q, cell, epsilon, rng)
    return returns


def mean_returns(seeds):
    return [
        np.mean([returns_of(algorithm, seed) for seed in range(seeds)], axis=0)
        for algorithm in ("sarsa", "q-learning")
    ]
