"""What a map file says, whatever its dialect."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.settings import parsers
from tui_rl.settings.choices import Choices, overlay
from tui_rl.support.display import Displayable
from tui_rl.support.text import cell_name, counted

MAX_CELLS = 2048 * 2048
ANYWHERE = "anywhere"
PACMAN = "Pacman"
GIVEN_NOTE = "the legend sets "
NAMED_NOTE = "the layout names this dialect, so no symbol is guessed"
DOTS_NOTE = "the first dot ends the episode; to eat them all, add --all-goals"

Cell = tuple[int, int]


class Direction(NamedTuple):
    name: str
    arrow: str
    down: int
    right: int


# In the order of the actions.
DIRECTIONS = (
    Direction("up", "↑", -1, 0),
    Direction("right", "→", 0, 1),
    Direction("down", "↓", 1, 0),
    Direction("left", "←", 0, -1),
    Direction("up-right", "↗", -1, 1),
    Direction("down-right", "↘", 1, 1),
    Direction("down-left", "↙", 1, -1),
    Direction("up-left", "↖", -1, -1),
)
STRAIGHT = DIRECTIONS[:4]


class Role(IntEnum):
    FLOOR = 0
    WALL = 1
    GOAL = 2
    HOLE = 3
    CLIFF = 4


class Tile(NamedTuple):
    """A kind of cell. Entering it pays `reward`, or with None what its role pays.

    An `item` is picked up there. A cell that `needs` one is a door: a wall until the item is held.
    A prize pays only `once`, as does an item.
    """

    symbol: str
    role: Role
    reward: float | None = None
    teleport: Cell | None = None
    item: str = ""
    needs: str = ""
    once: bool = False


# Every map's tiles begin with these, so a Role is also the index of its plain tile.
PLAIN_TILES = tuple(Tile(symbol, role) for symbol, role in zip(".XGHC", Role, strict=True))


class Wind(NamedTuple):
    """Cells pushed per move: by column if it blows up or down, else by row."""

    direction: int
    strengths: tuple[int, ...]


class Road(NamedTuple):
    """One direction of a road. `direction` is the action that takes it."""

    origin: Cell
    destination: Cell
    length: float
    direction: int


class Patrol(NamedTuple):
    """An obstacle. `cells` is where it stands at each step of one whole round."""

    cells: tuple[Cell, ...]
    reward: float | None = None
    ends: bool = True


class SecondAgent(NamedTuple):
    """`game` is "team" or "chase"."""

    start: Cell
    game: str


class MapChange(NamedTuple):
    """After `step` steps of training, `cells` take these roles. `starts` replace the map's own."""

    step: int
    cells: tuple[tuple[Cell, Role], ...]
    starts: tuple[Cell, ...] = ()


class Reading(NamedTuple):
    """How a file was understood, to show to its owner."""

    dialect: str = "tui-rl"
    legend: tuple[tuple[str, str], ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def given(self) -> dict[str, str]:
        """The roles that the user gave, by symbol. They are in a note, which a saved run keeps."""
        notes = (note for note in self.notes if note.startswith(GIVEN_NOTE))
        pairs = parsers.legend(next(notes, "").removeprefix(GIVEN_NOTE))
        return {symbol: role for role, symbol in pairs}


class Table(NamedTuple):
    """Transitions by state, action and outcome, used as they are. `wins` are the endings at a goal.

    On a picture a state's cell is `state // stride`, and `kind` says what else the state holds.
    """

    next: NDArray[np.uint32]
    reward: NDArray[np.float64]
    chance: NDArray[np.float64]
    ends: NDArray[np.bool_]
    wins: NDArray[np.bool_]
    start_chance: NDArray[np.float64]
    actions: tuple[str, ...]
    stride: int = 1
    kind: str = ""


class Transitions(NamedTuple):
    """A decision process: the names of its states and actions, and then its rows, by column.

    Rows come in any order. Each has a chance above 0, and those of one action in one state sum
    to 1. A `deviation` makes the reward normal. A state with no row ends the episode, and so does
    each of `goals`. With no `starts`, an episode starts in any other state. `places` is the user's
    picture: the state in each cell, or -1.
    """

    states: tuple[str, ...]
    actions: tuple[str, ...]
    state: NDArray[np.uint32]
    action: NDArray[np.uint32]
    next: NDArray[np.uint32]
    chance: NDArray[np.float64]
    reward: NDArray[np.float64]
    deviation: NDArray[np.float64] | None = None
    starts: tuple[int, ...] = ()
    goals: tuple[int, ...] = ()
    places: NDArray[np.int32] | None = None

    @property
    def playable(self) -> NDArray[np.bool_]:
        """By state: whether the agent acts there."""
        acts = np.zeros(len(self.states), bool)
        # One row of each run of them is enough, and far quicker to mark.
        acts[self.state[:1]] = acts[self.state[1:][self.state[1:] != self.state[:-1]]] = True
        acts[list(self.goals)] = False
        return acts


class GivenPolicy(NamedTuple):
    """One whose state values are to be estimated. With no `chances` it is the random policy."""

    name: str
    chances: NDArray[np.float64] | None = None


@dataclass(frozen=True, eq=False)
class Map(Displayable):
    """`grid` indexes `tiles`. Bit n of a cell in `thin_walls` closes its edge in direction n.

    `settings` never holds start, goal or legend: reading has applied those. `flags` is all that
    was chosen on top of the file, and so must be chosen again when the file is read again.
    `text` is what was read, where there is no `path` to read it from again.
    """

    name: str
    grid: NDArray[np.uint16]
    starts: tuple[Cell, ...]
    tiles: tuple[Tile, ...] = PLAIN_TILES
    thin_walls: NDArray[np.uint8] | None = None
    title: str = ""
    description: str = ""
    settings: Choices = field(default_factory=dict)
    wind: Wind | None = None
    junctions: Mapping[Cell, str] = field(default_factory=dict)
    roads: tuple[Road, ...] = ()
    patrols: tuple[Patrol, ...] = ()
    second_agent: SecondAgent | None = None
    table: Table | Transitions | None = None
    reading: Reading = field(default_factory=Reading)
    path: Path | None = None
    flags: Choices = field(default_factory=dict)
    text: str = ""
    # Of a grid. Its `starts` are then only where a cliff returns the agent to.
    starts_anywhere: bool = False
    policy: GivenPolicy | None = None
    # Those that are still to come, in order, and the step of the last one that has been made.
    changes: tuple[MapChange, ...] = ()
    changed_at: int = 0

    def __repr__(self) -> str:
        size = f"{self.rows}×{self.cols}"
        if rows := self.transitions:
            parts = {"state": rows.states, "action": rows.actions, "row": rows.state}
            size = ", ".join(counted(len(part), noun) for noun, part in parts.items())
        elif isinstance(self.table, Table) and not self.has_picture:
            size = counted(len(self.table.next), "state")
        return f"<Map {self.name}: {size}>"

    @classmethod
    def of_table(cls, name: str, table: Table | Transitions) -> Map:
        return cls(name, np.zeros((0, 0), np.uint16), (), table=table)

    @property
    def transitions(self) -> Transitions | None:
        """Of a world with named states, which has no grid."""
        return self.table if isinstance(self.table, Transitions) else None

    @property
    def has_picture(self) -> bool:
        return self.grid.size > 0

    @property
    def rows(self) -> int:
        return int(self.grid.shape[0])

    @property
    def cols(self) -> int:
        return int(self.grid.shape[1])

    @cached_property
    def roles(self) -> NDArray[np.uint8]:
        return np.array([tile.role for tile in self.tiles], np.uint8)[self.grid]

    @cached_property
    def goals(self) -> tuple[Cell, ...]:
        return tuple((row, col) for row, col in np.argwhere(self.roles == Role.GOAL).tolist())

    @property
    def start_names(self) -> tuple[str, ...]:
        """A grid's `start` setting."""
        return (ANYWHERE,) * self.starts_anywhere + tuple(map(self.place_name, self.starts))

    @property
    def missing(self) -> tuple[str, ...]:
        """Which of "start" and "goal" it needs, and does not mark."""
        marked = {
            "start": self.starts or self.starts_anywhere,
            "goal": self.goals or self.settings.get("continuing"),
        }
        return tuple(role for role in marked if self.table is None and not marked[role])

    @property
    def is_complete(self) -> bool:
        return not self.missing

    def index(self, cell: Cell) -> int:
        return cell[0] * self.cols + cell[1]

    def place_name(self, cell: Cell) -> str:
        return self.junctions.get(cell) or cell_name(cell)

    def with_settings(self, choices: Choices) -> Map:
        settings, flags = overlay(self.settings, choices), overlay(self.flags, choices)
        map = replace(self, settings=settings, flags=flags)
        return map.noting_dots() if "all_goals" in choices else map

    def noting_dots(self) -> Map:
        """With DOTS_NOTE if it is a Pacman board whose dots are read as so many exits."""
        if self.reading.dialect != PACMAN:
            return self
        is_due = (self.roles == Role.GOAL).sum() > 1 and not self.settings.get("all_goals")
        notes = [note for note in self.reading.notes if note != DOTS_NOTE]
        reading = self.reading._replace(notes=(*[DOTS_NOTE] * bool(is_due), *notes))
        return replace(self, reading=reading)
