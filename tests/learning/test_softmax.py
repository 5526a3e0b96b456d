"""Softmax's short cuts never change its choice."""

import math

import numpy as np
import pytest

from tui_rl.jit.kernels import Kernel
from tui_rl.jit.primitives import fixed
from tui_rl.learning.policies import (
    DISALLOWED,
    FAR_BEHIND,
    LOWEST_TEMPERATURE,
    UNDERFLOW,
    WEIGHT_ERROR,
    rough_weight,
    softmax,
)

TEMPERATURES = (0.0, 1e-3, 0.7, 1e12)
# How many temperatures an action is behind.
GAPS = (0, 0, 0.01, 0.5, 2, 2, 5, FAR_BEHIND - 1e-9, FAR_BEHIND + 1e-9, 30, 740, 1e4)


def weights_of(row, temperature):
    return [math.exp((value - max(row)) / max(temperature, LOWEST_TEMPERATURE)) for value in row]


def by_the_book(row, temperature, drawn):
    weights = weights_of(row, temperature)
    left, chosen = drawn / 2**32 * np.cumsum(weights)[-1], 0
    for weight in weights[:-1]:
        left -= weight
        chosen += int(left >= 0)
    return chosen, row[chosen] < max(row)


def cases(actions, rows):
    """Random numbers of 32 bits at each border between two actions, near it, and anywhere."""
    random = np.random.default_rng(actions)
    for _ in range(rows):
        temperature = float(random.choice(TEMPERATURES))
        values = -random.choice(GAPS, actions) * max(temperature, LOWEST_TEMPERATURE)
        values[random.permutation(actions)[: random.integers(actions)]] = DISALLOWED
        row = tuple(values.tolist())
        ends = np.cumsum([0, *weights_of(row, temperature)])
        borders = np.unique(ends / ends[-1] * 2**32).astype(np.int64)
        near = borders[:, None] + [-(2**24), -(2**20), -1, 0, 1, 2**20, 2**24]
        for drawn in np.append(near, random.integers(2**32, size=4)).clip(0, 2**32 - 1).tolist():
            yield row, temperature, drawn


def test_the_bounds_on_the_weights_hold():
    exponents = -np.geomspace(1e-6, 1e4, 5000)
    assert max(abs(rough_weight(x, 0.0, 1.0) - math.exp(x)) for x in exponents) < WEIGHT_ERROR
    assert math.exp(UNDERFLOW) == 0


@pytest.mark.filterwarnings("ignore:overflow encountered")
@pytest.mark.parametrize("actions", [1, 2, 4, 9, 30])
def test_it_chooses_as_exact_weights_would(actions):
    for row, temperature, drawn in cases(actions, rows=400 // actions):
        found = softmax(row, temperature, np.uint64(drawn << 32))
        assert found == by_the_book(row, temperature, drawn)


def choose_among_four(values, temperature, bits):
    return softmax(fixed(values, (0, 1, 2, 3), None), temperature, bits)


def test_compiled_it_chooses_the_same():
    compiled = Kernel(choose_among_four, finite=True)
    for row, temperature, drawn in cases(4, rows=300):
        found = compiled(np.array(row), temperature, np.uint64(drawn << 32))
        assert found == by_the_book(row, temperature, drawn)
