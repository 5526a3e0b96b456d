"""What a state looks like on the map."""

from dataclasses import dataclass
from enum import Enum
from typing import Any, TypeVar

from numpy.typing import NDArray

from tui_rl.maps.model import Cell, Direction, Map
from tui_rl.support.text import cell_name

Index = TypeVar("Index", int, NDArray[Any])


class Actor(Enum):
    AGENT = "@"
    SECOND_AGENT = "&"
    PATROL = "!"
    PASSENGER = "p"
    DESTINATION = "D"


@dataclass(frozen=True, eq=False)
class Layout:
    """A state is a cell. Subclasses add what else it holds: the states that share that rest
    make a slice, which has one state for each cell."""

    map: Map
    actions: tuple[Direction, ...]
    stride: int = 1

    @property
    def agents(self) -> int:
        return 1

    def cell_index(self, state: Index) -> Index:
        index: Index = state // self.stride % int(self.map.grid.size)
        return index

    def cell(self, state: int) -> Cell:
        """Where the agent that moves next is."""
        return divmod(self.cell_index(state), self.map.cols)

    def in_slice(self, state: int, cell_index: Index) -> Index:
        """The state that is `state` in all but the cell."""
        moved: Index = (cell_index - self.cell_index(state)) * self.stride + state
        return moved

    def slice_name(self, state: int) -> str:
        return ""

    def mover(self, state: int) -> int:
        return 0

    def actors(self, state: int) -> list[tuple[Cell, Actor]]:
        """Everything that moves, in the order to draw it."""
        return [(self.cell(state), Actor.AGENT)]

    def landing(self, next_state: int) -> Cell:
        """Where the agent that has just moved is."""
        return self.cell(next_state)

    def place_name(self, cell: Cell) -> str:
        return self.map.junctions.get(cell) or cell_name(cell)

    def state_name(self, state: int) -> str:
        place, rest = self.place_name(self.cell(state)), self.slice_name(state)
        return f"{place} ({rest})" if rest else place
