"""The header's keys that add to a grid: custom cells, wind, patrols, a second agent, changes."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import Any
from unicodedata import normalize

from tui_rl.maps.changes import read_changes
from tui_rl.maps.header import Header, Key
from tui_rl.maps.model import STRAIGHT, Cell, Map, Patrol, Role, SecondAgent, Tile, Wind
from tui_rl.maps.places import find_cell
from tui_rl.maps.source import MAX_SYMBOL_LENGTH, MAX_SYMBOLS, quoted
from tui_rl.maps.symbols import QUOTES, narrowed
from tui_rl.settings import parsers
from tui_rl.support.text import cell_name

GAMES = ("team", "chase")
MAX_WIND = 2048
MAX_ITEMS, MAX_ITEM_NAME = 10, 24
MAX_PATROLS = 16
MAX_PATROL_STEPS = 10_000
_CELL_EXAMPLE = 'M = { reward = -5, ends = true } or T = { teleport = "0,2" }, below [cells]'
_TAKEN = {
    ".": "floor",
    "X": "a wall",
    "#": "a wall",
    "S": "the start",
    "G": "a goal",
    "H": "a hole",
    "C": "a cliff",
}
_ITEM = re.compile(rf"(?! )(?:[^\s,;:|=*?()\[\]{{}}{QUOTES}]| (?=\S))+")
_SYMBOL = re.compile(rf"[^\s,;|`=()\[\]{{}}{QUOTES}]{{1,{MAX_SYMBOL_LENGTH}}}")


def custom_symbols(header: Header) -> tuple[str, ...]:
    """The symbols of `[cells]`, which the picture needs before their meanings can be checked."""
    cells = header.table(header.values.get("cells", {}), _CELL_EXAMPLE, "cells")
    if len(cells) > MAX_SYMBOLS:
        raise header.error(f"a map may have at most {MAX_SYMBOLS:,} kinds of cell", "cells")
    for symbol in cells:
        if meaning := _TAKEN.get(symbol):
            cause = f'{symbol} is {meaning} already. Choose another symbol, such as "$" or M.'
            raise header.error(cause, "cells", symbol)
        if not (_SYMBOL.fullmatch(symbol) and symbol.isprintable() and narrowed(symbol) == symbol):
            raise header.error(
                f"{quoted(symbol)} cannot be a symbol. Use up to {MAX_SYMBOL_LENGTH} ordinary "
                "characters, with no spaces, separators, brackets or quotes.",
                "cells",
                symbol,
            )
    return tuple(cells)


def with_features(map: Map, header: Header) -> Map:
    """`map`, whose custom tiles are still mere symbols, with all that the header adds."""
    cells = header.values.get("cells", {})
    tiles = tuple(_tile(map, header, t.symbol) if t.symbol in cells else t for t in map.tiles)
    if len({tile.item for tile in tiles if tile.item}) > MAX_ITEMS:
        raise header.error(f"a map may have at most {MAX_ITEMS} different items", "cells")
    return replace(
        map,
        tiles=tiles,
        wind=_wind(map, header) if "wind" in header.values else None,
        patrols=_patrols(map, header),
        second_agent=_second_agent(map, header) if "second-agent" in header.values else None,
        changes=read_changes(map, header),
    )


def _cells(map: Map, header: Header, value: Any, subject: str, *keys: Key) -> list[Cell]:
    names = header.parsed(parsers.places, value, *keys)
    with header.errors_at(*keys):
        return [find_cell(map, name, subject) for name in names]


def _one_cell(map: Map, header: Header, value: Any, subject: str, *keys: Key) -> Cell:
    cells = _cells(map, header, value, subject, *keys)
    if len(cells) != 1:
        raise header.error(f'{subject} must be one cell, such as "0,2"', *keys)
    return cells[0]


def _reward(header: Header, entry: dict[str, Any], *keys: Key) -> float | None:
    value = entry.get("reward")
    return None if value is None else float(header.parsed(parsers.reward, value, *keys, "reward"))


def _tile(map: Map, header: Header, symbol: str) -> Tile:
    keys = ("cells", symbol)
    known = ("reward", "ends", "teleport", "item", "needs", "once")
    entry = header.table(header.values["cells"][symbol], _CELL_EXAMPLE, *keys, known=known)
    reward = _reward(header, entry, *keys)
    ends, once = (
        header.parsed(parsers.switch, entry.get(key, False), *keys, key) for key in ("ends", "once")
    )
    item, needs = (
        header.parsed(_item_name, entry[key], *keys, key) if key in entry else ""
        for key in ("item", "needs")
    )
    effects = {
        "end the episode": ends,
        "teleport": "teleport" in entry,
        "hold an item" if item else "pay once": item or once,
    }
    if len(done := [effect for effect in effects if effects[effect]]) > 1:
        raise header.error(f"{symbol} cannot both {done[0]} and {done[1]}", *keys)
    if once and not item and reward is None:
        cause = f"{symbol} pays once, so it needs a reward, like {{ reward = 5, once = true }}"
        raise header.error(cause, *keys)
    tile = Tile(symbol, Role.FLOOR, reward, item=item, needs=needs, once=once and not item)
    if ends:
        return tile._replace(role=Role.GOAL if reward is not None and reward > 0 else Role.HOLE)
    if "teleport" not in entry:
        return tile
    target = _one_cell(map, header, entry["teleport"], "the target", *keys, "teleport")
    return tile._replace(teleport=target)


def _item_name(value: Any) -> str:
    """It becomes part of the names of states, which people type."""
    name = normalize("NFC", value) if isinstance(value, str) else ""
    if not (len(name) <= MAX_ITEM_NAME and name.isprintable() and _ITEM.fullmatch(name)):
        raise ValueError(
            f'must be one name in quotes, such as "red key", of up to {MAX_ITEM_NAME} characters '
            "with no separators or brackets"
        )
    return name


def _wind(map: Map, header: Header) -> Wind:
    names = tuple(direction.name for direction in STRAIGHT)
    example = "wind = { up = [0, 1, 2, 0] }"
    entry = header.table(header.values["wind"], example, "wind", known=names)
    if len(entry) != 1:
        raise header.error(f"wind blows in one direction, like {example}", "wind")
    [(name, strengths)] = entry.items()
    count, line = (map.cols, "column") if name in ("up", "down") else (map.rows, "row")
    if not isinstance(strengths, list) or len(strengths) != count:
        cause = f"wind that blows {name} needs a list of {count} strengths, one for each {line}"
        raise header.error(cause, "wind", name)
    parsed = (header.parsed(parsers.whole(0, MAX_WIND), each, "wind") for each in strengths)
    return Wind(names.index(name), tuple(parsed))


def _patrols(map: Map, header: Header) -> tuple[Patrol, ...]:
    entries = header.values.get("patrols", [])
    example = 'route = ["0,2", "4,2"], below [[patrols]]'
    if not isinstance(entries, list):
        raise header.error(f"patrols must be written like {example}", "patrols")
    if len(entries) > MAX_PATROLS:
        raise header.error(f"a map may have at most {MAX_PATROLS} patrols", "patrols")
    patrols = []
    for index, value in enumerate(entries):
        keys = ("patrols", index)
        entry = header.table(value, example, *keys, known=("route", "reward", "ends"))
        corners = _cells(map, header, entry.get("route", []), "the corner", *keys, "route")
        if not corners:
            raise header.error(f"a patrol needs a route, like {example}", *keys)
        cells = _route_cells(header, corners, *keys, "route")
        ends = header.parsed(parsers.switch, entry.get("ends", True), *keys, "ends")
        patrols.append(Patrol(cells, _reward(header, entry, *keys), ends))
    return tuple(patrols)


def _route_cells(header: Header, corners: list[Cell], *keys: Key) -> tuple[Cell, ...]:
    """Each step of one round. A corner that is repeated is a step spent waiting."""
    if corners[-1] != corners[0]:
        corners = corners + corners[-2::-1]
    cells: list[Cell] = []
    for here, there in pairwise(corners):
        down, right = there[0] - here[0], there[1] - here[1]
        if down and right:
            raise header.error(
                f"{cell_name(here)} and {cell_name(there)} share no row or column. "
                f"Add a corner between them, such as {here[0]},{there[1]}.",
                *keys,
            )
        steps = abs(down + right) or 1
        if len(cells) + steps > MAX_PATROL_STEPS:
            cause = f"a patrol's round may take at most {MAX_PATROL_STEPS:,} steps"
            raise header.error(cause, *keys)
        cells += [(here[0] + down * n // steps, here[1] + right * n // steps) for n in range(steps)]
    return tuple(cells or corners)


def _second_agent(map: Map, header: Header) -> SecondAgent:
    key = "second-agent"
    example = f'{key} = {{ start = "0,2", game = "team" }}'
    entry = header.table(header.values[key], example, key, known=("start", "game"))
    if len(entry) != 2:
        raise header.error(f"a second agent needs a start and a game, like {example}", key)
    return SecondAgent(
        _one_cell(map, header, entry["start"], "the second agent's start", key, "start"),
        header.parsed(parsers.one_of(GAMES), entry["game"], key, "game"),
    )
