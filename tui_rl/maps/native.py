"""Our own format, read with no guessing. Saved runs depend on it, and dialects build on it."""

from contextlib import nullcontext
from dataclasses import replace

import numpy as np

from tui_rl.maps.changes import change_fault
from tui_rl.maps.features import custom_symbols, with_features
from tui_rl.maps.header import ORDER_KEYS, Header
from tui_rl.maps.lattice import is_lattice, read_lattice
from tui_rl.maps.model import PLAIN_TILES, Map, Reading, Role, Tile, Transitions
from tui_rl.maps.picture import Picture, split_cells
from tui_rl.maps.places import find_fault, with_goals, with_starts
from tui_rl.maps.processes.placing import with_process_header
from tui_rl.maps.roads import read_roads
from tui_rl.maps.source import Row, Source, quoted
from tui_rl.maps.symbols import Legend, number_tile, spelt_out, value_of
from tui_rl.settings.choices import Choices, overlay
from tui_rl.settings.parsers import LEGEND_ROLES
from tui_rl.support.errors import InputError
from tui_rl.support.text import printable

_ROLES = {"X": "wall", "S": "start", "G": "goal", "H": "hole", "C": "cliff"}


class MisplacedError(InputError):
    """A start, a goal or a feature that does not fit the picture as it was read."""


def read_native(text: str, name: str = "map") -> Map:
    """The map in a text from `write_map`. Any other way to draw a picture is refused."""
    source = Source(printable(name), text)
    top, divider, _ = text.partition("\n[map]\n")
    header = Header(source, Row(0, top if divider else ""))
    if "legend" in header.values:
        raise header.error("tui-rl's own format has no legend", "legend")
    body = Row(0, text).cut(len(top + divider) if divider else 0)
    return with_header(read_body(header, body), header, {}, text)


def read_native_header(text: str, rows: Transitions, name: str = "map") -> Map:
    """The map of `rows`, with the title and settings in a text from `write_header`."""
    source = Source(printable(name), text)
    header = Header(source, Row(0, text), "transitions")
    return with_process_header(Map.of_table(source.name, rows), header, {})


def read_body(header: Header, body: Row) -> Map:
    """The map in the lines below `[map]`."""
    source = header.source
    *lines, rest = source.lines(body)
    if rest.text or not body.text.strip():
        raise source.error("expected a picture whose every row ends in a newline", rest.offset)
    for line in lines:
        if not line.text.isprintable() or line.text.endswith(" "):
            raise source.error("this row has a control code or a trailing space", line.offset)
    map = read_roads(header, body) if header.has_roads else _read_grid(source, lines, header)
    # Spaces in any other places could be cells.
    pitch = 1 + max(len(each) for each in map.junctions.values() or [t.symbol for t in map.tiles])
    for line in lines if map.thin_walls is None else ():
        firsts, gaps = line.text[::pitch], line.text[pitch - 1 :: pitch]
        if len(firsts) != map.cols or " " in firsts or gaps.strip():
            raise source.error(f"expected a cell every {pitch} characters in this row", line.offset)
    return map


def _read_grid(source: Source, lines: list[Row], header: Header) -> Map:
    custom = dict.fromkeys(custom_symbols(header), "cell")
    if lines[0].text.startswith(("+---", "+   ")) and is_lattice(lines):
        picture, dialect, floor = read_lattice(source, lines, str), "thin walls", " "
    else:
        picture, dialect, floor = split_cells(source, lines, None, str), "tui-rl", "."
    roles = {**_ROLES, floor: "floor", **custom}
    for symbol in picture.symbols:
        value = value_of(symbol)
        if symbol not in roles and (value is None or number_tile(value).symbol != symbol):
            cause = f"{quoted(symbol)} is not a cell in tui-rl's own format"
            raise source.error(cause, picture.first_offset(symbol))
    legend = {symbol: roles.get(symbol, "reward") for symbol in picture.symbols}
    return map_of(source.name, picture, legend, custom, dialect)


def map_of(name: str, picture: Picture, legend: Legend, given: Legend, dialect: str) -> Map:
    """`legend` has the picture's symbols. `given` has the custom ones, even those unused."""
    custom = [Tile(symbol, Role.FLOOR) for symbol, role in given.items() if role == "cell"]
    rewards = {symbol: float(symbol) + 0.0 for symbol in legend if legend[symbol] == "reward"}
    numbers = [number_tile(reward) for reward in sorted(set(rewards.values()))]
    tiles = (*PLAIN_TILES, *custom, *(tile for tile in numbers if given.get(tile.symbol) != "cell"))
    indices = {tile.symbol: index for index, tile in enumerate(tiles)}

    def index_of(symbol: str) -> int:
        if legend[symbol] in LEGEND_ROLES:
            return Role.FLOOR if legend[symbol] == "start" else Role[legend[symbol].upper()]
        return indices[number_tile(rewards[symbol]).symbol if symbol in rewards else symbol]

    grid = np.array([index_of(symbol) for symbol in picture.symbols], np.uint16)[picture.codes]
    start_codes = [code for code, each in enumerate(picture.symbols) if legend[each] == "start"]
    starts = np.flatnonzero(np.isin(picture.codes, start_codes, kind="sort")).tolist()
    order = (*LEGEND_ROLES, "cell", "reward")
    pairs = sorted(legend.items(), key=lambda pair: (order.index(pair[1]), pair[0]))
    listed = tuple((role, spelt_out(symbol)) for symbol, role in pairs)
    cells = tuple(divmod(index, grid.shape[1]) for index in starts)
    reading = Reading(dialect, listed, picture.notes)
    return Map(name, grid, cells, tiles, picture.thin_walls, reading=reading)


def with_header(map: Map, header: Header, choices: Choices, text: str) -> Map:
    """`map` with all that the header of `text` says. `choices` beat its settings."""
    if map.transitions:
        return replace(with_process_header(map, header, choices), text=text)
    for key in (key for key in ORDER_KEYS if key in header.values):
        raise header.error(f"{key} lists the names in [transitions], and this map is a grid", key)
    map = with_features(map, header)
    settings = overlay(header.settings, choices)
    for key in ("legend", "layout"):
        settings.pop(key, None)
    try:
        for key, put in (("start", with_starts), ("goal", with_goals)):
            with nullcontext() if key in choices else header.errors_at(key):
                map = put(map, settings.pop(key, ()))
        placed = replace(map, settings=settings)
        if fault := find_fault(placed) or change_fault(placed):
            # A start that is drawn is on floor, so only a goal can have covered it.
            keys = fault.keys if fault.keys[0] in header.values else ("goal",)
            if keys[0] in header.values and keys[0] not in choices:
                raise header.error(fault.cause, *keys)
            raise header.source.error(fault.cause)
    except InputError as error:
        raise MisplacedError(error.cause, error.place) from None
    map = replace(map, title=header.text("title"), description=header.text("description"))
    return replace(map, settings=settings, flags=dict(choices), text=text)
