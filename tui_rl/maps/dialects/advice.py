"""Legends to advise. Each is tried on the file first, so that its flag works when pasted."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray
lazy from scipy.ndimage import label

from tui_rl.maps.dialects.document import AmbiguityError
from tui_rl.maps.dialects.guessing import ENDPOINTS, as_endpoint
from tui_rl.maps.dialects.layouts import stated_dialect
from tui_rl.maps.dialects.legends import OURS, THIN_WALLS, given_role, legend_flag, legend_text
from tui_rl.maps.model import NAMED_NOTE, Map, Reading, Role
from tui_rl.maps.symbols import Legend
from tui_rl.settings.parsers import LEGEND_ROLES
from tui_rl.support.errors import InputError

Reader = Callable[[Legend], Map]
"""Reads one file again, with another legend."""
Reread = tuple[Legend, Map]

OTHER_OBSTACLE = {"wall": "hole", "hole": "wall"}
_MAX_TRIES = 40
# A large file gets fewer tries, so that its refusal stays prompt.
_MAX_TRIED_CHARACTERS = 2**24
_MAX_LISTED = 12


def advised(error: AmbiguityError, read: Reader, length: int) -> str:
    """The question, with the flags that settle it in a file of `length` characters."""
    roles = f"A legend's roles are {', '.join(LEGEND_ROLES)}."
    if flags := [legend_flag(legend) for legend, _ in answers(error, read, length, error.shown)]:
        return f"{error.cause} Add {' or '.join(flags)} if that is what you mean. {roles}"
    return f"{error.cause} If this is a map, give each symbol its role in a --legend. {roles}"


def answers(error: AmbiguityError, read: Reader, length: int, most: int) -> list[Reread]:
    """The likeliest that settle the question: those that reach a goal, or else any that read."""
    tries = min(_MAX_TRIES, max(most, _MAX_TRIED_CHARACTERS // length))
    readable: dict[str, Reread] = {}
    walkable: dict[str, Reread] = {}
    for legend, map in _readings(error.answers, read, tries):
        if len(readable) < most:
            readable[legend_text(legend)] = legend, map
        if is_walkable(map):
            walkable[legend_text(legend)] = legend, map
        if len(walkable) == most:
            break
    # The goal may be cut off by a second symbol that is misread, such as C for a corridor.
    for _, cut_off in () if walkable else islice(readable.values(), error.shown):
        for legend, map in islice(walkable_readings(floor_legends(cut_off.reading), read), 1):
            walkable[legend_text(legend)] = legend, map
    return list((walkable or readable).values())[:most]


def misplaced_hint(map: Map, read: Reader) -> str:
    """For a start or a goal that does not fit `map`: its reading, and a legend that fits."""
    for legend, _ in usable_readings(floor_legends(map.reading), read):
        return f"{how_read(map)} With {legend_flag(legend)} it would fit."
    return how_read(map) if guessed_roles(map.reading) else ""


def usable_readings(legends: Iterable[Legend], read: Reader) -> Iterator[Reread]:
    """Those that reach a goal, or that still leave a start or a goal to be placed."""
    found = _readings(legends, read)
    return ((legend, map) for legend, map in found if not map.is_complete or is_walkable(map))


def walkable_readings(legends: Iterable[Legend], read: Reader) -> Iterator[Reread]:
    return ((legend, map) for legend, map in _readings(legends, read) if is_walkable(map))


def how_read(map: Map) -> str:
    legend = {symbol: role for role, symbol in map.reading.legend[:_MAX_LISTED]}
    return f"The file was read as {map.reading.dialect} ({legend_text(legend)})."


def guessed_roles(reading: Reading) -> dict[str, str]:
    """By symbol, the roles that come neither from our format, nor from a header or the user."""
    if stated_dialect(reading) or NAMED_NOTE in reading.notes:
        return {}
    given = reading.given
    return {
        symbol: role
        for role, symbol in reading.legend
        if role not in ("cell", OURS.role_of(symbol, separated=True))
        and not given_role(given, symbol)
        and (reading.dialect, symbol) != (THIN_WALLS.name, " ")
    }


def floor_legends(reading: Reading) -> list[Legend]:
    """Legends that make floor of what may have been wrongly taken for an obstacle."""
    roles = {symbol: role for role, symbol in reading.legend}
    walls, floors = ([each for each in roles if roles[each] == role] for role in ("wall", "floor"))
    doubtful = guessed_roles(reading)
    # Ours too have other uses: C for a corridor, and x for a mark among walls of #.
    doubtful |= {each: roles[each] for each in "Ccx" if each in roles and each not in reading.given}
    changes = [
        {wall: "floor", floor: "wall"}
        for wall in walls
        for floor in floors
        if wall in doubtful and floor in doubtful and floor != " "
    ]
    for role in ("cliff", "hole", "wall"):
        for symbol in (each for each in doubtful if doubtful[each] == role):
            has_other_wall = role != "cliff" and any(wall != symbol for wall in walls)
            if has_other_wall or not floors:
                changes.append({symbol: "floor"})
    return [_amended(reading, change) for change in changes]


def rival_legends(reading: Reading) -> list[Legend]:
    """Legends that give a guessed symbol another role that it has in other people's maps."""
    guessed = guessed_roles(reading)
    floors = {symbol for role, symbol in reading.legend if role == "floor"}
    changes: list[Legend] = [
        {symbol: OTHER_OBSTACLE[role]} for symbol, role in guessed.items() if role in OTHER_OBSTACLE
    ]
    # A letter on a floor of spaces or dots stands for something, such as a ghost.
    if floors.intersection(" ."):
        changes += [{each: "hole"} for each in guessed if each in floors and each.isalnum()]
    ends = {symbol: role for symbol, role in guessed.items() if role in ENDPOINTS}
    if len(ends) == len(set(ends.values())) == 2 and all(map(str.isalnum, ends)):
        changes.append(dict(zip(ends, reversed(ends.values()), strict=True)))
    opened = floor_legends(reading) if len(floors) < 2 else []
    return [_amended(reading, change) for change in changes] + opened


def endpoint_legends(reading: Reading, missing: str) -> list[Legend]:
    """Legends that make the `missing` start or goal of a symbol that was taken for another."""
    roles = {symbol: role for role, symbol in reading.legend if role in LEGEND_ROLES}
    open_roles = {each: role for each, role in roles.items() if each not in reading.given}
    marks = [each for each in open_roles if each not in tuple("#. 01")]
    changes = (change for each in marks for change in as_endpoint(each, missing, open_roles))
    return [_amended(reading, change) for change in changes]


def _amended(reading: Reading, change: Legend) -> Legend:
    """A symbol stands for both cases, so the other case must be named to keep its role."""
    other_cases = {symbol: role for role, symbol in reading.legend if symbol.swapcase() in change}
    return {**other_cases, **reading.given, **change}


def _readings(legends: Iterable[Legend], read: Reader, tries: int = _MAX_TRIES) -> Iterator[Reread]:
    """The legends that read the file, with the answers to any further question added."""

    def attempts(legends: Iterable[Legend]) -> Iterator[Reread | None]:
        for legend in legends:
            try:
                yield legend, read(legend)
            except AmbiguityError as error:
                yield None
                yield from attempts(each for each in error.answers if each != legend)
            except InputError:
                yield None

    return filter(None, islice(attempts(legends), tries))


def regions(map: Map) -> NDArray[np.int32]:
    """By cell, a number that is shared by cells with a safe walk between them, or 0 if unsafe."""
    is_safe = np.array([tile.role in (Role.FLOOR, Role.GOAL) for tile in map.tiles])
    is_open = (is_safe & [not tile.teleport for tile in map.tiles])[map.grid]
    if map.thin_walls is None:
        return np.asarray(label(is_open)[0])
    # Cells take the even rows and columns, and their edges lie between.
    lattice = np.zeros((2 * map.rows, 2 * map.cols), np.bool_)
    lattice[::2, ::2] = is_open
    lattice[::2, 1::2] = map.thin_walls >> 1 & 1 == 0
    lattice[1::2, ::2] = map.thin_walls >> 2 & 1 == 0
    return np.asarray(label(lattice)[0][::2, ::2])


def is_walkable(map: Map) -> bool:
    """Whether there are starts, and a safe walk leads from each of them to a goal."""
    if not map.starts:
        return False
    region = regions(map)
    rows, cols = np.array(map.starts).T
    return bool(np.isin(region[rows, cols], region[map.roles == Role.GOAL]).all())
