"""How an imported environment looks: the classics as themselves, and any other as a plain grid."""

import math
from typing import Any

import numpy as np
from gymnasium.envs.toy_text import CliffWalkingEnv, FrozenLakeEnv, TaxiEnv

from tui_rl.maps.model import PLAIN_TILES, Map, Role, Table, Tile
from tui_rl.worlds.tables import reachable_states
from tui_rl.worlds.taxi import TAXI_STANDS


def draw_environment(name: str, env: Any, table: Table) -> Map:
    draw = next((draw for kind, draw in PICTURES.items() if type(env) is kind), _plain)
    return draw(name, env, table)


def _lake(name: str, env: Any, table: Table) -> Map:
    roles = np.select([env.desc == b"G", env.desc == b"H"], [Role.GOAL, Role.HOLE], Role.FLOOR)
    return _on_cells(name, roles, table._replace(actions=("left", "down", "right", "up")))


def _cliff(name: str, env: Any, table: Table) -> Map:
    roles = np.full(env.shape, Role.FLOOR)
    roles[-1, 1:-1], roles[-1, -1] = Role.CLIFF, Role.GOAL
    # A fall leads back to the start, so every ending is the goal.
    actions = ("up", "right", "down", "left")
    return _on_cells(name, roles, table._replace(actions=actions, wins=table.ends.copy()))


def _taxi(name: str, env: Any, table: Table) -> Map:
    """It marks no start, since the taxi may start anywhere."""
    # The drawing has a border, and a `|` or a `:` on either side of each cell.
    closed = env.desc[1:-1, ::2] == b"|"
    closed[:, [0, -1]] = False
    thin_walls = (closed[:, 1:] << 1 | closed[:, :-1] << 3).astype(np.uint8)
    grid = np.zeros(thin_walls.shape, np.uint16)
    for tile, stand in enumerate(TAXI_STANDS.values(), len(PLAIN_TILES)):
        grid[stand] = tile
    # In small letters, because G is every map's plain goal. Only its reward makes one read back
    # as a goal.
    tiles = (*PLAIN_TILES, *(Tile(stand.lower(), Role.GOAL, 20.0) for stand in TAXI_STANDS))
    table = table._replace(
        actions=("down", "up", "right", "left", "pickup", "dropoff"),
        stride=len(table.next) // grid.size,
        kind="taxi",
    )
    return Map(name, grid, (), tiles, thin_walls, table=table)


def _plain(name: str, env: Any, table: Table) -> Map:
    """The squarest grid that has exactly one cell for each state."""
    states, playable = len(table.next), reachable_states(table)
    rows = next(rows for rows in range(math.isqrt(states), 0, -1) if states % rows == 0)
    roles = np.full(states, Role.WALL)
    roles[table.next[playable][table.ends[playable]]] = Role.HOLE
    roles[table.next[table.wins]] = Role.GOAL
    roles[playable] = Role.FLOOR
    return _on_cells(name, roles.reshape(rows, -1), table)


def _on_cells(name: str, roles: np.ndarray, table: Table) -> Map:
    cols = roles.shape[1]
    starts = tuple(divmod(state, cols) for state in np.flatnonzero(table.start_chance).tolist())
    return Map(name, roles.astype(np.uint16), starts, table=table)


PICTURES = {FrozenLakeEnv: _lake, CliffWalkingEnv: _cliff, TaxiEnv: _taxi}
