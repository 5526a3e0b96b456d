"""What the panes are to show, and how the user has asked to see it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tui_rl.drawing.picture import Display
from tui_rl.drawing.styles import Style
from tui_rl.maps.model import Cell, Map, Role
from tui_rl.session.snapshot import Snapshot, Tables, Trail
from tui_rl.worlds.holdings import Holding
from tui_rl.worlds.states import AGENTS, Actor

if TYPE_CHECKING:
    from tui_rl.analysis.planning import Stage


@dataclass
class ViewOptions(Display):
    """The cursor is `following` the agent until it is moved.

    With `overview` None, a large map is zoomed out while the agent is too fast to follow, and
    once the run is over. `share` is the STATE:ACTION that the chart of shares was opened with.
    `holding` is one that the user has chosen to look at, in place of the agent's.
    """

    view: str = "policy"
    chart: str = ""
    by: str = "episode"
    share: str = ""
    holding: int | None = None
    cursor: Cell = (0, 0)
    following: bool = True
    overview: bool | None = None
    with_optimum: bool = False


@dataclass(frozen=True)
class Scene:
    """`state` places the agents and picks the slice. `marks` are styles by state and action.

    `trail` is what playback has walked so far, and `route` is that of a finished run.
    With a `sweep`, the tables are those of dynamic programming.

    `arrival` is where the updated move led. In a world with no picture, the cells are one
    column with a row for each state. An agent that `is_elsewhere` has another holding.
    """

    map: Map
    tables: Tables | None = None
    state: int = 0
    shows_agents: bool = True
    is_slow: bool = True
    trail: Trail | None = None
    route: Trail | None = None
    marks: dict[tuple[int, int], int] = field(default_factory=dict)
    sweep: Stage | None = None
    arrival: int | None = None
    is_elsewhere: bool = False

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of cells."""
        if self.map.has_picture:
            return self.map.rows, self.map.cols
        return len(self.tables.q) if self.tables else 1, 1

    @property
    def actors(self) -> list[tuple[Cell, Actor]]:
        if self.tables and self.shows_agents:
            actors = self.tables.problem.world.layout.actors(self.state)
            return [each for each in actors if not (self.is_elsewhere and each[1] in AGENTS)]
        return []

    @property
    def held(self) -> int:
        """The value of the holding that is shown."""
        return self.held_in(self.state)

    @cached_property
    def holding(self) -> Holding:
        return self.tables.problem.world.holding(self.state) if self.tables else Holding()

    def held_in(self, state: int) -> int:
        world = self.tables.problem.world if self.tables else None
        return world.space.value(world.holdings, state) if world and world.holdings else 0

    def tiles_at(self, places: np.ndarray) -> np.ndarray:
        """With floor where something has been taken."""
        tiles: np.ndarray = self.map.grid.ravel()[places]
        if taken := [self.place_at(cell) for cell in self.holding.taken]:
            tiles = np.where(np.isin(places, taken), np.uint8(Role.FLOOR), tiles)
        return tiles

    def roles_at(self, places: np.ndarray) -> np.ndarray:
        roles: np.ndarray = np.array([tile.role for tile in self.map.tiles])[self.tiles_at(places)]
        return roles

    @property
    def focus(self) -> Cell | None:
        if self.tables:
            return self.cell_of(self.tables.problem.world.space.place(self.state))
        return self.map.starts[0] if self.map.starts else None

    def cell_of(self, place: int) -> Cell:
        return divmod(place, self.shape[1])

    def place_at(self, cell: Cell) -> int:
        return cell[0] * self.shape[1] + cell[1]

    def state_at(self, cell: Cell) -> int | None:
        """In the situation that is shown. None where the agent never acts."""
        if self.tables is None:
            return None
        world = self.tables.problem.world
        state = int(world.space.with_place(self.state, self.place_at(cell)))
        return state if state < len(world.playable) and world.playable[state] else None


def live_scene(snapshot: Snapshot) -> Scene:
    problem, update, state = snapshot.problem, snapshot.last_update, snapshot.position.state
    marks: dict[tuple[int, int], int] = {}
    if update and snapshot.explanation:
        marks = {(update.next_state, action): Style.LOOKED_AT for action in snapshot.looked_at}
        marks[snapshot.updated] = Style.UPDATED
    if update and update.last and snapshot.is_slow and not snapshot.ending:
        # Otherwise the agent would never be seen to arrive.
        state, space, holdings = update.next_state, problem.world.space, problem.world.holdings
        if holdings and not problem.world.playable[state]:
            # With every goal visited there are no values to show, not even the updated one.
            state = space.with_value(holdings, state, space.value(holdings, update.state))
    if snapshot.route:
        # The panes then show the situation that the route starts from.
        state = snapshot.route.start
    tables = Tables(problem, snapshot.q, None if snapshot.is_table else snapshot.visits)
    return Scene(
        problem.map,
        tables,
        state,
        is_slow=snapshot.is_slow,
        route=snapshot.route,
        marks=marks,
        arrival=update.next_state if update else None,
    )
