"""The names behind the numbers of a result's states and actions."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from tui_rl.support.display import Displayable
from tui_rl.worlds.world import World


class Named(Displayable, ABC):
    @property
    @abstractmethod
    def _world(self) -> World: ...

    @cached_property
    def states(self) -> list[str]:
        """The name of each state. On a grid that is its cell, such as "0,2"."""
        return list(map(self._world.space.name, range(self._world.dynamics.states)))

    @property
    def actions(self) -> list[str]:
        return [action.name for action in self._world.actions]

    def _by_name(self, values: np.ndarray) -> dict[str, float]:
        """A named ending is worth 0. A grid's walls and endings are left out."""
        world = self._world
        listed = np.where(world.playable, values, 0.0).tolist()
        kept = np.flatnonzero(world.playable | (not world.map.has_picture)).tolist()
        return {self.states[state]: listed[state] for state in kept}
