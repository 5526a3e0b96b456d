"""Text to a map: the header, the picture, its legend, and then the starts and goals."""

import re
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from types import MappingProxyType

import numpy as np

from tui_rl.maps.advice import AmbiguityError, advised, misplaced_hint
from tui_rl.maps.checking import find_fault
from tui_rl.maps.colours import without_colours
from tui_rl.maps.features import custom_symbols, with_features
from tui_rl.maps.guessing import choose_legend
from tui_rl.maps.header import Header
from tui_rl.maps.layouts import read_picture
from tui_rl.maps.legends import Legend, given_role, legend_text, spelt_out
from tui_rl.maps.model import GIVEN_NOTE, PLAIN_TILES, Map, Reading, Role, Tile
from tui_rl.maps.picture import Picture
from tui_rl.maps.places import with_goals, with_starts
from tui_rl.maps.prose import refuse_settings, skipped
from tui_rl.maps.roads import ROAD_KEYS, read_roads
from tui_rl.maps.source import Row, Source, quoted
from tui_rl.maps.symbols import narrowed, number_tile, plain_symbol, without_invisibles
from tui_rl.settings.choices import Choices, overlay, parse_choices
from tui_rl.settings.parsers import LEGEND_ROLES
from tui_rl.support.errors import InputError
from tui_rl.support.text import printable

NO_CHOICES: Choices = MappingProxyType({})
_MAP_LINE = re.compile(r"^[ \t]*+\[ *+map *+\][ \t]*+(?:#.*)?$", re.I | re.M)
# A code fence, or the quotes of a Python string that holds the picture.
_FENCE = re.compile(r"""^[ \t]*+(?:(```|~~~)[\w-]*+|(?:\w++ *+= *+)?r?("{3}|'{3})\\?) *+\n""", re.M)
_SEARCHED = 2**21


class _MisplacedError(InputError):
    """A start, a goal or a feature that does not fit `map`, the picture as it was read."""

    def __init__(self, error: InputError, map: Map) -> None:
        super().__init__(error.cause, error.place)
        self.map = map


def read_map(text: str, name: str = "map", choices: Choices = NO_CHOICES) -> Map:
    """The map in `text`, in any dialect. `choices` beat the file's own settings."""
    read = partial(read_with, text, name, choices)
    try:
        return _read(text, name, choices)
    except AmbiguityError as error:
        raise InputError(advised(error, read, len(text)), error.place) from None
    except _MisplacedError as error:
        hint = misplaced_hint(error.map, read)
        cause = f"{error.cause.removesuffix('.')}. {hint}" if hint else error.cause
        raise InputError(cause, error.place) from None


def read_with(text: str, name: str, choices: Choices, legend: Legend) -> Map:
    """The map as the flag for `legend` would read it, with no advice in a refusal."""
    return _read(text, name, {**choices, **parse_choices({"legend": legend_text(legend)})})


def _read(text: str, name: str, choices: Choices) -> Map:
    source, remarks = without_colours(Source(printable(name), without_invisibles(text)))
    if "\0" in source.text:
        raise source.error("this is not UTF-8 text. If it is a map, save it as UTF-8.")
    if not source.text or source.text.isspace():
        raise source.error("the file is empty")
    top, body, notes = _parts(source)
    header = Header(source, top or Row(0, ""))
    settings = overlay(header.settings(), choices)
    legend = settings.pop("legend", ())
    if not body.text.strip():
        raise source.error("there is no picture here", body.offset)

    if any(key in header.values for key in ROAD_KEYS):
        if legend:
            raise source.error("a map of roads has no legend: its symbols name junctions")
        map = read_roads(source, body, header)
    else:
        given = dict.fromkeys(custom_symbols(header), "cell") | _by_symbol(legend)
        picture = read_picture(source, body, given, is_bare=top is None).noting(*remarks, *notes)
        map = with_features(_interpret(source, picture, given), header)

    places = {key: settings.pop(key, ()) for key in ("start", "goal")}
    try:
        map = _placed(source, header, map, places, choices)
    except InputError as error:
        raise _MisplacedError(error, map) from None
    return replace(
        map,
        title=header.text("title"),
        description=header.text("description"),
        settings=settings,
        flags=dict(choices),
        text=text,
    )


def _placed(source: Source, header: Header, map: Map, places: Choices, choices: Choices) -> Map:
    for key, put in (("start", with_starts), ("goal", with_goals)):
        with nullcontext() if key in choices else header.blaming(key):
            map = put(map, places[key])
    if fault := find_fault(map):
        # A start that is drawn is on floor, so only a goal can have covered it.
        keys = fault.keys if fault.keys[0] in header.values else ("goal",)
        is_in_file = keys[0] in header.values and keys[0] not in choices
        raise header.error(fault.cause, *keys) if is_in_file else source.error(fault.cause)
    return map


def _parts(source: Source) -> tuple[Row | None, Row, list[str]]:
    """The header if there is one, the picture, and notes on what lies outside a code fence."""
    whole, notes = Row(0, source.text), []
    divider = _MAP_LINE.search(whole.text, 0, _SEARCHED)
    fence = _FENCE.search(whole.text, 0, divider.start() if divider else _SEARCHED)
    # Above [map], triple quotes are TOML's. Tildes with nothing to close them are cells.
    if fence and not (divider and fence[2]):
        mark = fence[1] or fence[2]
        end = whole.text.find(mark, fence.end())
        if mark != "~~~" or (end >= 0 and fence.start() == 0):
            end = end if end >= 0 else len(whole.text)
            for outside in (whole.cut(0, fence.start()), whole.cut(end + len(mark))):
                refuse_settings(source, outside)
                notes += skipped(source, outside)
            whole = whole.cut(fence.end(), end)
            divider = _MAP_LINE.search(whole.text, 0, _SEARCHED)
    body = whole.cut(divider.end() if divider else 0)
    top = whole.cut(0, divider.start()) if divider else None
    return top, Row(body.offset, narrowed(body.text)), notes


def _by_symbol(legend: tuple[tuple[str, str], ...]) -> dict[str, str]:
    roles: dict[str, str] = {}
    for role, written in legend:
        symbol = plain_symbol(narrowed(written))
        if roles.setdefault(symbol, role) != role:
            raise InputError(f"the legend makes {quoted(symbol)} both {roles[symbol]} and {role}")
    return roles


def _interpret(source: Source, picture: Picture, given: Legend) -> Map:
    dialect, legend = choose_legend(source, picture, given)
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
    inferred = {symbol.upper() for symbol in legend if not given_role(given, symbol)}
    spellings = {each for symbol in legend for each in (symbol, symbol.swapcase(), symbol * 2)}
    used = {symbol: role for symbol, role in given.items() if symbol in spellings}
    notes = (
        *picture.notes,
        *(remark for symbols, remark in dialect.remarks if inferred.intersection(symbols)),
        *(
            f"the legend names {quoted(symbol)}, which is not in the picture"
            for symbol, role in given.items()
            if role != "cell" and symbol not in used
        ),
        *([GIVEN_NOTE + written] if (written := legend_text(used)) else []),
    )
    return Map(
        source.name,
        grid,
        starts=tuple(divmod(index, grid.shape[1]) for index in starts),
        tiles=tiles,
        thin_walls=picture.thin_walls,
        reading=Reading(
            dialect.name, tuple((role, spelt_out(symbol)) for symbol, role in pairs), notes
        ),
    )
