"""Sutton and Barto's car rental, from arrays by action, state and next state."""

import math

import numpy as np

import tui_rl

TITLE = "Jack's car rental"
DESCRIPTION = (
    "Sutton and Barto, example 4.2. A state is the number of cars at each of two lots. Overnight, "
    "move up to 5 from the first to the second, or back, at 2 each. A rental pays 10."
)
MOST_CARS = 20
CARS = range(MOST_CARS + 1)
MOVES = range(-5, 6)
RENT, MOVE_COST = 10, 2
STATES = [f"{first},{second}" for first in CARS for second in CARS]


def poisson(mean: float, most: int) -> np.ndarray:
    """The chance of each count up to `most`, which stands for all larger counts too."""
    chances = math.exp(-mean) * np.cumprod(np.append(1, mean / np.arange(1, 100)))
    return np.append(chances[:most], chances[most:].sum())


def one_day(requests: float, returns: float) -> tuple[np.ndarray, np.ndarray]:
    """By a lot's cars in the morning and in the evening: the chance, and the mean rent taken."""
    chance, rent = np.zeros((2, len(CARS), len(CARS)))
    returned = [poisson(returns, MOST_CARS - left) for left in CARS]
    for morning in CARS:
        for rented, of_renting in enumerate(poisson(requests, morning)):
            left = morning - rented
            chance[morning, left:] += of_renting * returned[left]
            rent[morning, left:] += of_renting * returned[left] * RENT * rented
    return chance, rent / chance


def build() -> tui_rl.Map:
    (chance_1, rent_1), (chance_2, rent_2) = one_day(3, 3), one_day(4, 2)
    # An action whose chances stay 0 is not allowed in that state.
    chance, reward = np.zeros((2, len(MOVES), len(STATES), len(STATES)))
    for action, moved in enumerate(MOVES):
        first, second = np.divmod(np.arange(len(STATES)), len(CARS))
        can = (moved <= first) & (-moved <= second)
        first, second = np.minimum([first[can] - moved, second[can] + moved], MOST_CARS)
        evenings = chance_1[first, :, None] * chance_2[second, None, :]
        rents = rent_1[first, :, None] + rent_2[second, None, :]
        chance[action, can] = evenings.reshape(-1, len(STATES))
        reward[action, can] = rents.reshape(-1, len(STATES)) - MOVE_COST * abs(moved)
    return tui_rl.from_arrays(
        chance,
        reward,
        name="car-rental",
        title=TITLE,
        description=DESCRIPTION,
        states=STATES,
        actions=MOVES,
        picture=[[f"{first},{second}" for second in CARS] for first in reversed(CARS)],
        gamma=0.9,
    )
