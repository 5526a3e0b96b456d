"""What a state looks like on the map. Only the display needs this."""

from dataclasses import dataclass

from tui_rl.maps.model import Cell, Map
from tui_rl.worlds.states import Actor, Actors, StateSpace


@dataclass(frozen=True, eq=False)
class Layout:
    """The places of `space` are the cells of `map`."""

    map: Map
    space: StateSpace

    def cell(self, state: int) -> Cell:
        """Where the agent that moves next is."""
        return divmod(self.space.place(state), self.map.cols)

    def landing(self, next_state: int) -> Cell:
        """Where the agent that has just moved is."""
        return divmod(self.space.landing(next_state), self.map.cols)

    def actors(self, state: int) -> Actors:
        actors = [(self.cell(state), Actor.AGENT)]
        for axis in self.space.axes:
            actors = axis.actors(self.space.value(axis, state), actors)
        return actors
