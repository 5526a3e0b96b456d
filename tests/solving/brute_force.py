"""Random small worlds, and a slow solver for them that shares nothing with the product.

It follows the manual's rules for moves, and counts in decimals of 220 digits.
"""

import random
from dataclasses import dataclass, replace
from decimal import Decimal, getcontext

import numpy as np

from tests.helpers import drawn
from tui_rl import api
from tui_rl.support.errors import InputError

getcontext().prec = 220
# This stands for γ 1, so that a policy that never ends has a value, and a hopeless one.
ALMOST_ONE = 1 - Decimal("1e-50")
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))
REFUSALS = ("cannot be reached", "risks a trap", "has no bound")
ENDINGS = ("goal_reward", "hole_reward")


@dataclass(frozen=True)
class Grid:
    """`T` teleports to `target`."""

    rows: tuple[str, ...]
    target: tuple[int, int]
    settings: dict

    @classmethod
    def random(cls, seed, symbols=".......XHHCT", slips=(0, 0.1, 0.2, 0.5), **settings):
        draws = random.Random(seed)
        height, width = draws.choice([(1, 6), (2, 4), (2, 7), (3, 3), (3, 4), (3, 5), (4, 4)])
        cells = [draws.choice(symbols) for _ in range(height * width)]
        target, *marked = draws.sample(range(len(cells)), 4)
        cells[target] = "."
        for cell, symbol in zip(marked, draws.choice(["SG", "SG", "SSG", "SGG"]), strict=False):
            cells[cell] = symbol
        rows = tuple("".join(cells[at : at + width]) for at in range(0, len(cells), width))
        return cls(rows, divmod(target, width), {"slip": draws.choice(slips)} | settings)

    @property
    def text(self):
        header = f'[cells]\nT = {{ teleport = "{self.target[0]},{self.target[1]}" }}'
        return drawn("/".join(self.rows), header)

    def with_settings(self, **settings):
        return replace(self, settings=self.settings | settings)

    def solution(self):
        """The product's, or None where it refuses the world for a good reason."""
        try:
            return api.solve(self.text, **self.settings)
        except InputError as error:
            if any(reason in str(error) for reason in REFUSALS):
                return None
            raise

    def cells(self, symbols):
        return [
            (row, col)
            for row, line in enumerate(self.rows)
            for col, symbol in enumerate(line)
            if symbol in symbols
        ]

    def outcomes(self, cell, action):
        """(chance, what the move ran into, the next cell or None at an ending)"""
        slip = Decimal(self.settings["slip"])
        for turn, chance in ((0, 1 - slip), (1, slip / 2), (3, slip / 2)):
            down, right = STEPS[(action + turn) % 4]
            row, col = cell[0] + down, cell[1] + right
            inside = 0 <= row < len(self.rows) and 0 <= col < len(self.rows[0])
            symbol = self.rows[row][col] if inside else "X"
            nearest = min(self.cells("S"), key=lambda at: abs(at[0] - row) + abs(at[1] - col))
            landings = {"X": cell, "G": None, "H": None, "C": nearest, "T": self.target}
            if chance:
                yield chance, symbol, landings.get(symbol, (row, col))


class Solver:
    """`pays` gives the reward for each symbol that a move can run into, and `usual` for others."""

    def __init__(self, grid, pays, usual=0, gamma=1):
        self.grid, self.cells = grid, grid.cells(".S")
        self.gamma = ALMOST_ONE if gamma == 1 else Decimal(gamma)
        self.moves = {
            (cell, action): [
                (chance, Decimal(pays.get(symbol, usual)), landing)
                for chance, symbol, landing in grid.outcomes(cell, action)
            ]
            for cell in self.cells
            for action in range(4)
        }

    @classmethod
    def of(cls, grid, settings):
        names = {"G": "goal", "H": "hole", "C": "cliff", "X": "bump"}
        pays = {symbol: getattr(settings, f"{name}_reward") for symbol, name in names.items()}
        return cls(grid, pays, settings.step_reward, settings.gamma)

    def value(self, policy):
        """As a mean over the starts. `policy` is by state, as the product numbers them."""
        values, starts = self._values(policy), self.grid.cells("S")
        return sum(values[start] for start in starts) / len(starts)

    def best_policy(self):
        policy, width = np.zeros(len("".join(self.grid.rows)), np.uint32), len(self.grid.rows[0])
        while True:
            values, before = self._values(policy), policy.copy()
            for cell in self.cells:
                q = [self._backup(cell, action, values) for action in range(4)]
                if max(q) > values[cell] + Decimal("1e-80"):
                    policy[cell[0] * width + cell[1]] = q.index(max(q))
            if np.array_equal(policy, before):
                return policy

    def _backup(self, cell, action, values):
        return sum(
            chance * (reward + (self.gamma * values[landing] if landing else 0))
            for chance, reward, landing in self.moves[cell, action]
        )

    def _values(self, policy):
        """By Gauss-Jordan elimination."""
        width, system = len(self.grid.rows[0]), []
        for cell in self.cells:
            row = [Decimal(other == cell) for other in [*self.cells, None]]
            for chance, reward, landing in self.moves[cell, policy[cell[0] * width + cell[1]]]:
                row[-1] += chance * reward
                if landing:
                    row[self.cells.index(landing)] -= self.gamma * chance
            system.append(row)
        for index, pivot in enumerate(system):
            for row in system:
                if row is not pivot and row[index]:
                    factor = row[index] / pivot[index]
                    row[:] = [ours - factor * its for ours, its in zip(row, pivot, strict=True)]
        return {cell: system[at][-1] / system[at][at] for at, cell in enumerate(self.cells)}


def goal_chances(grid):
    return Solver(grid, {"G": 1})


def step_counts(grid):
    return Solver(grid, {}, usual=1)
