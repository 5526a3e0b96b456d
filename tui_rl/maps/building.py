"""The steps that end every reading: a picture and its legend to a map, and the header on top."""

from contextlib import nullcontext
from dataclasses import replace

import numpy as np

from tui_rl.maps.features import with_features
from tui_rl.maps.header import Header
from tui_rl.maps.model import PLAIN_TILES, Map, Reading, Role, Tile
from tui_rl.maps.picture import Picture
from tui_rl.maps.places import find_fault, with_goals, with_starts
from tui_rl.maps.symbols import Legend, number_tile, spelt_out
from tui_rl.settings.choices import Choices, overlay
from tui_rl.settings.parsers import LEGEND_ROLES
from tui_rl.support.errors import InputError


class MisplacedError(InputError):
    """A start, a goal or a feature that does not fit the picture as it was read."""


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
    map = with_features(map, header)
    settings = overlay(header.settings, choices)
    settings.pop("legend", None)
    try:
        for key, put in (("start", with_starts), ("goal", with_goals)):
            with nullcontext() if key in choices else header.errors_at(key):
                map = put(map, settings.pop(key, ()))
        if fault := find_fault(map):
            # A start that is drawn is on floor, so only a goal can have covered it.
            keys = fault.keys if fault.keys[0] in header.values else ("goal",)
            if keys[0] in header.values and keys[0] not in choices:
                raise header.error(fault.cause, *keys)
            raise header.source.error(fault.cause)
    except InputError as error:
        raise MisplacedError(error.cause, error.place) from None
    map = replace(map, title=header.text("title"), description=header.text("description"))
    return replace(map, settings=settings, flags=dict(choices), text=text)
