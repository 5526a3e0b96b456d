"""Small random grids with items and gusts, and their rules as the manual words them.

This shares nothing with the product. A state is a cell, the patrol's phase, and what is taken.
"""

import random
from itertools import product

import numpy as np

from tests.worlds.reference import WAYS, named, plus

STRAIGHT = [*WAYS.values()]
DIAGONAL = [(-1, 1), (1, 1), (1, -1), (-1, -1)]
ITEMS, DOORS = {"a": "a", "b": "b"}, {"A": "a", "B": "b", "Z": "a"}
PRICES = {"b": 2, "$": 6, "!": -4, "Z": 9, "+3": 3, "B": -2, "T": -3}
CELLS = """
[cells]
a = { item = "a" }
b = { item = "b", reward = 2 }
A = { needs = "a" }
B = { needs = "b", reward = -2 }
Z = { needs = "a", reward = 9, once = true }
"$" = { reward = 6, once = true }
"!" = { reward = -4, once = true }
"""
OPTIONS = {
    "slip": 0.2, "diagonal": True, "wait": True, "bump_ends": True, "all_goals": True,
    "rewards_on": "leaving", "start": "anywhere", "continuing": True, "gamma": 0.9,
}  # fmt: skip


class Board:
    def __init__(self, seed):
        draws = random.Random(seed)
        rows, cols = draws.choice([(3, 4), (4, 4), (3, 5)])
        places = list(product(range(rows), range(cols)))
        extras = draws.sample(["aA", "aaA", "bB", "aZ", "$", "!", "G", "+3", "T", "C", "H", "X"], 5)
        drawn = ["S", "G", *(one for each in extras for one in ([each] if "+" in each else each))]
        self.cells = dict.fromkeys(places, ".") | dict(
            zip(draws.sample(places, len(drawn)), drawn, strict=True)
        )
        self.target = draws.choice([at for at in places if self.cells[at] in ".ab$G"])
        self.settings = {name: OPTIONS[name] for name in OPTIONS if draws.random() < 0.3}
        self.wind, self.patrol, self.patrol_ends = None, [], draws.random() < 0.5
        if draws.random() < 0.4:
            way = draws.choice(list(WAYS))
            self.wind = way, draws.choices([0, 0, 1, 2], k=cols if WAYS[way][0] else rows)
            self.settings["gusts"] = draws.random() < 0.6
        if draws.random() < 0.3 and "X" not in (self.cells[1, 1], self.cells[1, 2]):
            self.patrol = [(1, 1), (1, 2)]

    @property
    def text(self):
        rows, cols = plus(max(self.cells), (1, 1))
        lines = [f"wind = {{ {self.wind[0]} = {self.wind[1]} }}"] if self.wind else []
        lines += [CELLS, f"T = {{ reward = -3, teleport = {named(self.target)} }}"]
        if self.patrol:
            lines += ["[[patrols]]", 'route = ["1,1", "1,2"]']
            lines += ["ends = false", "reward = -7"] * (not self.patrol_ends)
        picture = (" ".join(self.cells[row, col] for col in range(cols)) for row in range(rows))
        return "\n".join([*lines, "[map]", *picture, ""])

    def places(self, *symbols):
        return [cell for cell, symbol in self.cells.items() if symbol in symbols]


class Model:
    """`rules` are the settings in force. `moves` has every state that can be reached."""

    def __init__(self, board, rules, starts):
        self.board, self.rules, self.leaving = board, rules, rules.rewards_on == "leaving"
        self.steps = STRAIGHT + DIAGONAL * rules.diagonal + [(0, 0)] * rules.wait
        self.goals = board.places("G", "+3")
        self.collects = rules.all_goals and len(self.goals) > 1
        self.moves, waiting = {}, [(cell, 0, frozenset()) for cell in starts]
        while waiting:
            if (state := waiting.pop()) not in self.moves:
                self.moves[state] = [list(self._outcomes(state, step)) for step in self.steps]
                waiting += [to for action in self.moves[state] for _, _, to in action if to]

    def name(self, state):
        (row, col), phase, taken = state
        parts = [f"phase {phase}"] * bool(self.board.patrol) + sorted(taken & {"a", "b"})
        lists = {"prizes": self.board.places(*"$!Z"), "goals": self.goals}
        for noun, cells in lists.items():
            digits = "".join("01"[cell in taken] for cell in cells)
            parts += [f"{noun} {digits}"] * ("1" in digits)
        return f"{row},{col}" + f" ({', '.join(parts)})" * bool(parts)

    def residual(self, values):
        """How far `values`, by state, are from Bellman's equation, which has one solution."""

        def backup(action):
            ahead = ((p, r + (self.rules.gamma * values[to] if to else 0)) for p, r, to in action)
            return sum(chance * value for chance, value in ahead)

        best = {state: max(map(backup, actions)) for state, actions in self.moves.items()}
        differs = [state for state in best if best[state] != values[state]]
        return max((abs(best[state] - values[state]) for state in differs), default=0.0)

    def _outcomes(self, state, step):
        slip, (down, right) = self.rules.slip, step
        ways = [(1 - slip, step), (slip / 2, (right, -down)), (slip / 2, (-right, down))]
        gusts = (-1, 0, 1) if self.rules.gusts else (0,)
        for (chance, way), gust in product(ways, gusts):
            if chance:
                yield chance / len(gusts), *self._move(state, way, gust)

    def _move(self, state, step, gust):
        (cell, phase, taken), board = state, self.board
        act = self._act_in if self.leaving else self._act_towards
        reward, landing, taken, ending = act(cell, step, gust, taken)
        ahead = (phase + 1) % max(1, len(board.patrol))
        if board.patrol and not (self.leaving and ending == "exit"):
            before, after = board.patrol[phase], board.patrol[ahead]
            if landing == after or (landing, cell) == (before, after):
                if board.patrol_ends:
                    return self.rules.hole_reward, None
                reward = reward if ending else -7
        return reward, None if ending else (landing, ahead, taken)

    def _act_towards(self, cell, step, gust, taken):
        landing, tries = self._walk(cell, step, gust, taken)
        if landing == cell:
            reward, ending = self._stay(tries)
            return reward, cell, taken, ending
        is_teleport = self.board.cells[landing] == "T"
        price, landing, taken, ending = self._meet(landing, taken)
        if is_teleport:
            further, landing, taken, ending = self._meet(landing, taken)
            price = price if further is None else further
        return self.rules.step_reward if price is None else price, landing, taken, ending

    def _act_in(self, cell, step, gust, taken):
        price, landing, taken, ending = self._meet(cell, taken)
        if ending or landing != cell:
            return price, landing, taken, ending
        landing, tries = self._walk(cell, step, gust, taken)
        reward, ending = self._stay(tries) if landing == cell else (self.rules.step_reward, "")
        return reward if ending or price is None else price, landing, taken, ending

    def _stay(self, tries):
        if not tries:
            return self.rules.step_reward, ""
        return self.rules.bump_reward, "crash" * self.rules.bump_ends

    def _meet(self, cell, taken):
        """What a cell pays, where it sends the agent, what is then taken, and any ending."""
        board, rules, symbol = self.board, self.rules, self.board.cells[cell]
        prices = PRICES | {"G": rules.goal_reward, "H": rules.hole_reward, "C": rules.cliff_reward}
        price = prices.get(symbol)
        if symbol in "ab$!Z" or (self.collects and cell in self.goals):
            if (thing := ITEMS.get(symbol, cell)) in taken:
                return None, cell, taken, ""
            taken |= {thing}
            return price, cell, taken, "exit" * (self.collects and taken.issuperset(self.goals))
        sent = {"T": board.target, "C": board.places("S")[0]}.get(symbol, cell)
        return price, sent, taken, "exit" * (symbol in ("G", "+3", "H"))

    def _walk(self, cell, step, gust, taken):
        """Where a move lands, and whether staying put would be a bump."""
        way, strengths = self.board.wind or ("up", None)
        push = WAYS[way]
        pushes = strengths[cell[1] if push[0] else cell[0]] if strengths else 0
        pushes += gust * (pushes > 0)
        tries = any(step) and not (pushes == 1 and plus(step, push) == (0, 0))
        if pushes and np.dot(step, push) < 0:
            step, pushes = plus(step, push), pushes - 1
        for each in [step] + [push] * pushes:
            cell = plus(cell, each) if self._is_open(cell, each, taken) else cell
        return cell, tries

    def _is_open(self, cell, step, taken):
        def is_floor(offset):
            symbol = self.board.cells.get(plus(cell, offset), "X")
            return symbol != "X" and (symbol not in DOORS or DOORS[symbol] in taken)

        return is_floor(step) and (
            not all(step) or is_floor((step[0], 0)) or is_floor((0, step[1]))
        )
