"""Small random grids with every feature, and their rules as the manual words them, move by move.

This shares nothing with the product. A state is the patrol's phase and the agent's cell.
"""

import math
import random
from collections import deque
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

WAYS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
STEPS = (*WAYS.values(), (0, 0))
FEATURES = ("plain", "wind", "patrol", "thin-walls", "roads")
PRICES = {"~": -5, "T": -3, "+4": 4, "-2": -2}
JUNCTIONS = "abcdefghijklmnop"
# In place of γ 1, so that a policy that never ends has a value, and a hopeless one.
ALMOST_ONE = 1 - 1e-9


class Move(NamedTuple):
    """`next` is None at an ending."""

    reward: float
    next: tuple | None
    kind: str = "step"


def plus(cell, step):
    return cell[0] + step[0], cell[1] + step[1]


def named(cell):
    return f'"{cell[0]},{cell[1]}"'


@dataclass
class Grid:
    """`T` leads to `target`. `shut` has the pairs of cells with a thin wall between them."""

    cells: dict
    settings: dict
    target: tuple = (0, 0)
    wind: tuple | None = None
    patrol: list = field(default_factory=list)
    patrol_ends: bool = True
    shut: set | None = None
    roads: dict | None = None

    @classmethod
    def random(cls, feature, seed):
        draws = random.Random(f"{feature} {seed}")
        rows, cols = draws.choice([(2, 3), (2, 4), (3, 3), (3, 4)])
        places = list(product(range(rows), range(cols)))
        symbols = {"roads": ".", "thin-walls": "......HC~T"}.get(feature)
        cells = {cell: draws.choice(symbols or [*"........XHC", *PRICES]) for cell in places}
        grid = cls(cells, _random_settings(draws))
        pairs = [(cell, plus(cell, step)) for cell in places for step in STEPS[1:3]]
        pairs = [pair for pair in pairs if pair[1] in cells]
        if feature == "wind":
            way = draws.choice(list(WAYS))
            grid.wind = way, draws.choices([0, 0, 1, 2], k=cols if WAYS[way][0] else rows)
        elif feature == "patrol":
            line = [cell for cell in places if cell[0] == rows - 1]
            cells |= {cell: "." for cell in line if cells[cell] == "X"}
            grid.patrol, grid.patrol_ends = line + line[-2:0:-1], draws.random() < 0.5
        elif feature == "thin-walls":
            grid.shut = {frozenset(pair) for pair in pairs if draws.random() < 0.2}
        elif feature == "roads":
            grid.roads = {frozenset(pair): draws.randint(1, 9) for pair in pairs}
            del grid.roads[frozenset(draws.choice(pairs))]
        start, goal, grid.target = draws.sample(places, 3)
        cells |= {grid.target: draws.choice(".." if grid.roads else "...~H"), start: "S", goal: "G"}
        return grid

    @property
    def text(self):
        rows, cols = plus(max(self.cells), (1, 1))
        symbols, header = self.cells, []
        if self.roads:
            symbols = dict(zip(self.cells, JUNCTIONS, strict=False))
            roads = (
                f"{'-'.join(symbols[cell] for cell in sorted(pair))} = {length}"
                for pair, length in self.roads.items()
            )
            start, goal = (symbols[self.places(symbol)[0]] for symbol in "SG")
            header += [
                f'start = "{start}"',
                f'goal = "{goal}"',
                f"roads = {{ {', '.join(roads)} }}",
            ]
        else:
            header += [f"wind = {{ {self.wind[0]} = {self.wind[1]} }}"] if self.wind else []
            header += ["[cells]", '"~" = { reward = -5 }']
            header += [f"T = {{ reward = -3, teleport = {named(self.target)} }}"]
        if self.patrol:
            route = f"route = [{named(min(self.patrol))}, {named(max(self.patrol))}]"
            header += [
                "[[patrols]]",
                route,
                "" if self.patrol_ends else "ends = false\nreward = -7",
            ]
        if self.shut is None:
            lines = [" ".join(symbols[row, col] for col in range(cols)) for row in range(rows)]
        else:
            lines = ["+---" * cols + "+"]
            for row in range(rows):
                line, below = "|", "+"
                for cell in product([row], range(cols)):
                    line += f" {symbols[cell]} {' ' if self._is_open(cell, (0, 1)) else '|'}"
                    below += "   +" if self._is_open(cell, (1, 0)) else "---+"
                lines += [line, below]
        return "\n".join([*header, "[map]", *lines, ""])

    def places(self, symbol):
        return [cell for cell, each in self.cells.items() if each == symbol]

    def step(self, cell, step):
        return plus(cell, step) if self._is_open(cell, step) else cell

    def _is_open(self, cell, step):
        pair = frozenset((cell, plus(cell, step)))
        is_shut = pair not in self.roads if self.roads else pair in (self.shut or ())
        return self.cells.get(plus(cell, step), "X") != "X" and not is_shut


def _random_settings(draws):
    """At least one of the three settings of a grid, and others that they must combine with."""
    three = [("continuing", True), ("rewards_on", "leaving"), ("start", "anywhere")]
    others = {
        "slip": [0.2, 0.5],
        "gamma": [0.5, 0.9],
        "wait": [True],
        "bump_ends": [True],
        "bump_reward": [-3],
        "hole_reward": [-20],
    }
    chosen = {name: draws.choice(others[name]) for name in others if draws.random() < 0.35}
    return dict(draws.sample(three, draws.choice([1, 1, 2, 2, 3]))) | chosen


class Reference:
    """`rules` are the settings in force, defaults and all."""

    def __init__(self, grid, rules):
        self.grid, self.rules = grid, rules
        self.leaving = rules.rewards_on == "leaving"
        self.actions = range(5 if rules.wait else 4)
        self.phases = len(grid.patrol) or 1
        stood_in = [
            cell
            for cell, symbol in grid.cells.items()
            if symbol in (".", "S", "~") or (self.leaving and symbol != "X")
        ]
        self.states = list(product(range(self.phases), stood_in))
        self.anywhere = grid.settings.get("start") == "anywhere"
        self.starts = [(0, cell) for cell in (stood_in if self.anywhere else grid.places("S"))]

    def number(self, state):
        """As the manual numbers states."""
        return state[0] * len(self.grid.cells) + list(self.grid.cells).index(state[1])

    def outcomes(self, state, action):
        """Each move with its chance, the intended one first."""
        slip = self.rules.slip if action < 4 else 0
        turns = [(1 - slip, action), (slip / 2, (action + 1) % 4), (slip / 2, (action - 1) % 4)]
        return [(chance, self._move(state, STEPS[way])) for chance, way in turns if chance]

    def _move(self, state, step):
        (phase, cell), patrol = state, self.grid.patrol
        ahead = (phase + 1) % self.phases
        reward, landing, kind = self._alone(cell, step)
        has_left = self.leaving and kind in ("goal", "hole")
        if patrol and not has_left:
            has_swapped = (landing, cell) == (patrol[phase], patrol[ahead])
            if landing == patrol[ahead] or has_swapped:
                if self.grid.patrol_ends:
                    reward, kind = self.rules.hole_reward, "hole"
                elif kind not in ("goal", "hole", "crash"):
                    reward, kind = -7, "hit"
        return Move(reward, None if kind in ("goal", "hole", "crash") else (ahead, landing), kind)

    def _alone(self, cell, step):
        """With no patrol about: the reward, the cell where the agent ends up, and what it met."""
        grid, rules = self.grid, self.rules
        if self.leaving and (effect := self._effect(cell)):
            return effect
        landing, tries_to_move = self._blown(cell, step)
        toll = PRICES["~"] if grid.cells[cell if self.leaving else landing] == "~" else None
        if landing == cell and tries_to_move:
            if rules.bump_ends:
                return rules.bump_reward, cell, "crash"
            return (self.leaving and toll) or rules.bump_reward, cell, "bump"
        if landing == cell:
            return (self.leaving and toll) or rules.step_reward, cell, "step"
        fare = rules.step_reward * (grid.roads[frozenset((cell, landing))] if grid.roads else 1)
        if self.leaving or not (effect := self._effect(landing)):
            return toll or fare, landing, "step"
        if grid.cells[landing] == "T":
            return self._effect(grid.target) or effect
        return effect[0] + fare * bool(grid.roads), *effect[1:]

    def _effect(self, cell):
        grid, rules = self.grid, self.rules
        return {
            "G": (rules.goal_reward, cell, "goal"),
            "+4": (PRICES["+4"], cell, "goal"),
            "H": (rules.hole_reward, cell, "hole"),
            "-2": (PRICES["-2"], cell, "hole"),
            "C": (rules.cliff_reward, grid.places("S")[0], "cliff"),
            "T": (PRICES["T"], grid.target, "step"),
        }.get(grid.cells[cell])

    def _blown(self, cell, step):
        """Where a move lands, and whether staying put would be a bump."""
        way, strengths = self.grid.wind or ("up", None)
        push = WAYS[way]
        pushes = strengths[cell[1] if push[0] else cell[0]] if strengths else 0
        if pushes and plus(step, push) == (0, 0):
            steps, tries_to_move = [push] * (pushes - 1), pushes > 1
        else:
            steps, tries_to_move = [step] * any(step) + [push] * pushes, any(step)
        for each in steps:
            cell = self.grid.step(cell, each)
        return cell, tries_to_move

    @cached_property
    def _arrays(self):
        """By state and action: the chance of each next state, the mean reward, a goal's chance."""
        shape = len(self.states), len(self.actions)
        going, (reward, winning) = np.zeros((*shape, shape[0])), np.zeros((2, *shape))
        for (index, state), action in product(enumerate(self.states), self.actions):
            for chance, move in self.outcomes(state, action):
                reward[index, action] += chance * move.reward
                winning[index, action] += chance * (move.kind == "goal")
                if move.next:
                    going[index, action, self.states.index(move.next)] += chance
        return going, reward, winning

    def values(self, policy=None, of_winning=False):
        """By state: the return or the chance of a goal, under `policy` or else at best."""
        going, reward, winning = self._arrays
        paid = winning if of_winning else reward
        gamma = ALMOST_ONE if of_winning or self.rules.gamma == 1 else self.rules.gamma
        rows, numbers = np.arange(len(paid)), [self.number(state) for state in self.states]
        taken = np.zeros_like(rows) if policy is None else policy[numbers]
        while True:
            values = np.linalg.solve(
                np.eye(len(rows)) - gamma * going[rows, taken], paid[rows, taken]
            )
            q = paid + gamma * going @ values
            gains = q.max(axis=1) > q[rows, taken] + 1e-12 * (1 + abs(values))
            if policy is not None or not gains.any():
                return dict(zip(self.states, values, strict=True))
            taken = np.where(gains, q.argmax(axis=1), taken)

    def mean(self, values):
        return np.mean([values[start] for start in self.starts])

    def distances(self, ends=("goal",), safe=False):
        """By state: the fewest moves to such an ending. Safe ones go as intended, unhurt."""
        found, earlier = {}, {state: [] for state in self.states}
        for state, action in product(self.states, self.actions):
            for _, move in self.outcomes(state, action)[: 1 if safe else None]:
                if move.kind in ends:
                    found[state] = 1
                elif move.next and not (safe and move.kind in ("cliff", "hit")):
                    earlier[move.next].append(state)
        queue = deque(found)
        while queue:
            for state in earlier[later := queue.popleft()]:
                if state not in found:
                    found[state] = found[later] + 1
                    queue.append(state)
        return dict.fromkeys(self.states, math.inf) | found
