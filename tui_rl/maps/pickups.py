"""What the agent can take only once in an episode: items, prizes, and with all-goals the goals."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.maps.model import Map, Role, Tile
from tui_rl.maps.source import quoted
from tui_rl.support.text import cell_name, counted


class Pickups(NamedTuple):
    """The names of the items, and the indices of the cells of the prizes and the goals.

    Their order is that of a state's bits, so it depends on nothing that an edit may change.
    """

    items: tuple[str, ...]
    prizes: NDArray[np.intp]
    goals: NDArray[np.intp]

    @classmethod
    def of(cls, map: Map, all_goals: bool) -> Pickups:
        items = sorted({tile.item for tile in tiles_in_use(map, lambda tile: tile.item)})
        prizes = cells_with(map, lambda tile: tile.once)
        goals = cells_with(map, lambda tile: all_goals and tile.role == Role.GOAL)
        # A lone goal ends the episode in any case.
        return cls(tuple(items), prizes, goals if len(goals) > 1 else goals[:0])

    @property
    def bits(self) -> int:
        return len(self.items) + len(self.prizes) + len(self.goals)

    def describe(self) -> str:
        """Such as "1 item and 5 prizes"."""
        counts = {"item": len(self.items), "prize": len(self.prizes), "goal": len(self.goals)}
        return " and ".join(counted(count, noun) for noun, count in counts.items() if count)


def other_pickups(before: Map, after: Map, all_goals: bool) -> str:
    """Why a Q-table of the one map would mean something else in the other, or nothing."""
    old, new = Pickups.of(before, all_goals), Pickups.of(after, all_goals)
    if items := set(old.items) ^ set(new.items):
        what, rule = f"the item {quoted(min(items))}", "each item"
    elif len(cells := np.setxor1d(old.prizes, new.prizes)):
        what, rule = f"the prize at {cell_name(divmod(int(cells[0]), before.cols))}", "each prize"
    elif not np.array_equal(old.goals, new.goals):
        what = f"the goal at {before.place_name(min(set(before.goals) ^ set(after.goals)))}"
        rule = "with all-goals each goal"
    else:
        return ""
    return f"{what} cannot come or go during a run, because {rule} is part of the state"


def cells_with(map: Map, test: Callable[[Tile], object]) -> NDArray[np.intp]:
    """The indices of the cells whose tile passes `test`."""
    passes = np.array([bool(test(tile)) for tile in map.tiles])
    return np.flatnonzero(passes[map.grid] if passes.any() else ())


def tiles_in_use(map: Map, test: Callable[[Tile], object]) -> list[Tile]:
    """Those in the picture that pass `test`."""
    return [map.tiles[index] for index in np.unique(map.grid.flat[cells_with(map, test)])]
