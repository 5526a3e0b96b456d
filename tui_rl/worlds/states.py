"""A state is one value from each of several axes, such as a cell and the phase of the patrols."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any

from numpy.typing import NDArray

from tui_rl.maps.model import Cell, Map


class Actor(Enum):
    AGENT = "@"
    SECOND_AGENT = "&"
    PATROL = "!"
    PASSENGER = "p"
    DESTINATION = "D"


AGENTS = (Actor.AGENT, Actor.SECOND_AGENT)
Actors = list[tuple[Cell, Actor]]
"""Everything that moves, in the order to draw it."""


class Axis(ABC):
    """Its values go from 0 up to `size`. With several `agents`, it says whose turn it is."""

    size: int
    agents = 1

    @abstractmethod
    def name(self, value: int) -> str: ...

    def actors(self, value: int, others: Actors) -> Actors:
        """`others` with what this axis adds to the picture."""
        return others

    def landing[Index: (int, NDArray[Any])](self, value: Index, place: Index) -> Index:
        """The place of the agent that has just moved, where `place` is that of the next to."""
        return place


class Names(Axis):
    """With no `names`, each value is called by its number."""

    def __init__(self, size: int, names: tuple[str, ...] = ()) -> None:
        self.size, self._names = size, names

    def name(self, value: int) -> str:
        return self._names[value] if self._names else str(value)


class Cells(Axis):
    """row × columns + column, walls counted, so that an edited map keeps its Q-table."""

    def __init__(self, map: Map) -> None:
        self.size, self._map = map.grid.size, map

    def name(self, value: int) -> str:
        return self._map.place_name(divmod(value, self._map.cols))


@dataclass(frozen=True, eq=False)
class StateSpace:
    """States are numbered as NumPy numbers an array with these `axes`: the last changes fastest.

    `places` is the one that says where the agent is. The rest make up its situation.
    """

    axes: tuple[Axis, ...]
    places: Axis

    @property
    def size(self) -> int:
        return math.prod(axis.size for axis in self.axes)

    @property
    def agents(self) -> int:
        return max(axis.agents for axis in self.axes)

    @cached_property
    def strides(self) -> dict[Axis, int]:
        sizes = [axis.size for axis in self.axes]
        return {axis: math.prod(sizes[index + 1 :]) for index, axis in enumerate(self.axes)}

    def value[Index: (int, NDArray[Any])](self, axis: Axis, state: Index) -> Index:
        value: Index = state // self.strides[axis] % axis.size
        return value

    def place[Index: (int, NDArray[Any])](self, state: Index) -> Index:
        """Where the agent that moves next is."""
        return self.value(self.places, state)

    def with_place[Index: (int, NDArray[Any])](self, state: int, place: Index) -> Index:
        """The state that is `state` in all but the place."""
        return self.with_value(self.places, state, place)

    def with_value[Index: (int, NDArray[Any])](self, axis: Axis, state: int, value: Index) -> Index:
        changed: Index = (value - self.value(axis, state)) * self.strides[axis] + state
        return changed

    def landing[Index: (int, NDArray[Any])](self, next_state: Index) -> Index:
        """Where the agent that has just moved is."""
        place = self.place(next_state)
        for axis in self.axes:
            place = axis.landing(self.value(axis, next_state), place)
        return place

    def mover(self, state: int) -> int:
        """Each agent has a block of the states, in which it moves."""
        return state * self.agents // self.size

    def place_name(self, state: int) -> str:
        return self.places.name(self.place(state))

    def landing_name(self, next_state: int) -> str:
        return self.places.name(self.landing(next_state))

    def situation(self, state: int) -> str:
        """Empty where there is only the place, and while nothing has been taken."""
        others = (axis for axis in self.axes if axis is not self.places)
        return ", ".join(filter(None, (axis.name(self.value(axis, state)) for axis in others)))

    def name(self, state: int) -> str:
        place, situation = self.place_name(state), self.situation(state)
        return f"{place} ({situation})" if situation else place
