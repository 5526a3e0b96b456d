"""Keys and doors, one-time prizes and all-goals. What has been taken is part of the state."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tui_rl.maps.model import Cell, Map, Role, Tile
from tui_rl.maps.pickups import Pickups, cells_with, tiles_in_use
from tui_rl.settings.declarations import Rules
from tui_rl.worlds.dynamics import Event, Flags, Floats, Indices
from tui_rl.worlds.moves import GridAxis, Moves, cell_moves, with_floor


class Holding(NamedTuple):
    """What to draw for a state: the cells that are `taken`, and the doors that are `open`."""

    words: str = ""
    taken: frozenset[Cell] = frozenset()
    open: frozenset[Cell] = frozenset()


class Holdings(GridAxis):
    """A bit for each of the `pickups`, which is set once it is taken. The first is the lowest."""

    counts = "holdings"

    def __init__(self, map: Map, rules: Rules) -> None:
        super().__init__(map, rules)
        self.pickups = Pickups.of(map, rules.all_goals)
        self.size = 1 << self.pickups.bits

    @staticmethod
    def is_needed(map: Map, rules: Rules) -> bool:
        return Pickups.of(map, rules.all_goals).bits > 0

    def name(self, value: int) -> str:
        """Such as "key, prizes 011". It is empty while nothing is taken."""
        items, prizes, goals = self._split(value)
        parts = {"prizes": prizes, "goals": goals}
        taken = (f"{noun} {digits}" for noun, digits in parts.items() if "1" in digits)
        return ", ".join([*items, *taken])

    def words(self, value: int) -> str:
        """Such as "holding key, 2 of 3 prizes taken". Two values may have the same words."""
        items, prizes, goals = self._split(value)
        words = [f"holding {' and '.join(items) or 'nothing'}"] * bool(self.pickups.items)
        for digits, noun, verb in ((prizes, "prize", "taken"), (goals, "goal", "visited")):
            if digits:
                plural = "s" * (len(digits) > 1)
                words.append(f"{digits.count('1')} of {len(digits)} {noun}{plural} {verb}")
        return ", ".join(words)

    def taking(self, state: int, next_state: int) -> str:
        """What a move between these states takes, in words. It is empty if there is nothing."""
        # Only the cell changes faster than this axis.
        before, after = (each // self.map.grid.size % self.size for each in (state, next_state))
        items, prizes, goals = self._split(after & ~before)
        if items:
            return f"took {items[0]}"
        return "took a prize" if "1" in prizes else "visited a goal" if "1" in goals else ""

    def holding(self, value: int) -> Holding:
        def cells(indices: np.ndarray) -> frozenset[Cell]:
            return frozenset(divmod(index, self.map.cols) for index in indices.tolist())

        items = self._split(value)[0]
        doors = cells_with(self.map, lambda tile: tile.needs in items)
        return Holding(self.words(value), cells(np.flatnonzero(self.masks & value)), cells(doors))

    def _split(self, value: int) -> tuple[list[str], str, str]:
        """The items that are held, and a 0 or a 1 for each prize and for each goal."""
        names, prizes, _ = self.pickups
        digits = f"{value:0{self.pickups.bits}b}"[::-1]
        items = [name for name, digit in zip(names, digits, strict=False) if digit == "1"]
        first_goal = len(names) + len(prizes)
        return items, digits[len(names) : first_goal], digits[first_goal:]

    @cached_property
    def masks(self) -> Indices:
        """By cell: the bit of what lies there, or 0."""
        items, prizes, goals = self.pickups
        by_tile = [self.bit(tile.item) for tile in self.map.tiles]
        masks: Indices = np.array(by_tile, np.uint32)[self.map.grid.ravel()]
        masks[np.append(prizes, goals)] = 1 << np.arange(len(items), self.pickups.bits)
        return masks

    @cached_property
    def pays(self) -> Floats:
        """By cell: the reward for taking what lies there, or NaN if it has none."""

        def reward(tile: Tile) -> float:
            usual = self.rules.goal_reward if tile.role == Role.GOAL else np.nan
            return usual if tile.reward is None else tile.reward

        pays: Floats = np.array([reward(tile) for tile in self.map.tiles])[self.map.grid.ravel()]
        return pays

    @property
    def most_paid(self) -> float:
        """The sum of the best rewards that each of the pickups has, without any below 0."""
        cells = (self.masks == 1 << bit for bit in range(self.pickups.bits))
        return sum(float(np.fmax.reduce(self.pays[each], initial=0.0)) for each in cells)

    @property
    def all_items(self) -> int:
        """The value with every item, and nothing else."""
        return (1 << len(self.pickups.items)) - 1

    def bit(self, item: str) -> int:
        return 1 << self.pickups.items.index(item) if item in self.pickups.items else 0

    def ground(self, map: Map) -> Map:
        has_goals = len(self.pickups.goals) > 0
        return with_floor(
            map, lambda tile: bool(tile.item or tile.once or (has_goals and tile.role == Role.GOAL))
        )

    def extend(self, moves: Moves) -> Moves:
        # Axes: what is held, the cell, the action.
        held, cells = np.arange(self.size, dtype=np.uint32)[:, None], self.map.grid.size
        leaving, here = self.rules.rewards_on == "leaving", np.arange(cells, dtype=np.uint32)
        lies_here = self.masks & ~held
        following, reward, event, playable = self._past_doors(moves, held, lies_here * leaving)
        source = here[None, :, None] if leaving else following
        gained, pay = self.masks[source] & ~held[:, :, None], self.pays[source]
        is_paid = (gained > 0) & ~np.isnan(pay) & (event != Event.CRASH)
        np.copyto(reward, reward + pay if self.map.junctions else pay, where=is_paid)
        after = held[:, :, None] | gained
        if not leaving:
            playable &= lies_here == 0
        if goals := int(self.masks[self.pickups.goals].sum()):
            playable &= (held & goals) != goals
            is_last: Flags = (after & goals) == goals
            np.copyto(event, np.uint8(Event.GOAL), where=is_last)
            if leaving:
                np.copyto(following, source, where=is_last)
                np.copyto(reward, pay, where=is_last)
        following += after * np.uint32(cells)
        return Moves.flattened(following, reward, event, playable)

    def _past_doors(self, all_open: Moves, held: Indices, in_reach: Indices) -> Moves:
        """By holding and cell: the moves with a wall for each closed door.

        A key that is `in_reach` is taken with the move, and so opens its doors for that move.
        """
        keys = sum({self.bit(door.needs) for door in tiles_in_use(self.map, lambda t: t.needs)})
        sets = np.unique(held & keys)
        each = [self._with_keys(some) for some in sets[:-1].tolist()] + [all_open]
        following, reward, event, playable = map(np.stack, zip(*each, strict=True))
        moving = sets.searchsorted((held | in_reach) & keys), np.arange(self.map.grid.size)
        standing = sets.searchsorted(held[:, 0] & keys)
        return Moves(following[moving], reward[moving], event[moving], playable[standing])

    def _with_keys(self, keys: int) -> Moves:
        ground = self.ground(self.map)
        tiles = (
            ground.tiles[Role.WALL] if self.bit(drawn.needs) & ~keys else tile
            for drawn, tile in zip(self.map.tiles, ground.tiles, strict=True)
        )
        return cell_moves(replace(ground, tiles=tuple(tiles)), self.rules)
