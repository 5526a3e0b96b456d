"""The ways in which a file can be laid out, each with its reader."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tui_rl.maps.dialects import literals, moving_ai, num_states, reward_matrix, rows, transitions
from tui_rl.maps.dialects.document import Document
from tui_rl.maps.dialects.guessing import guess_map
from tui_rl.maps.dialects.legends import DIALECTS, OURS, THIN_WALLS, Dialect
from tui_rl.maps.model import Map, Reading
from tui_rl.maps.native import read_body
from tui_rl.maps.picture import Picture
from tui_rl.maps.roads import read_roads
from tui_rl.settings.layouts import GUESS
from tui_rl.support.errors import InputError


class Layout(NamedTuple):
    """`read` gives a map, or a picture. Its legend is guessed, unless `dialect` states it."""

    name: str
    matches: Callable[[Document], object]
    read: Callable[[Document], Picture | Map]
    dialect: Dialect | None = None


def _is_plain(file: Document) -> bool:
    """Whether the body is a full grid of our six symbols, with single spaces between them."""
    text = file.body.cut(0 if file.is_bare else 1).text
    if file.given or file.notes or text[1:2] != " " or not re.fullmatch("[.XSGHC]*+", text[::2]):
        return False
    gaps = " " * (text.find("\n") // 2) + "\n"
    return text.endswith("\n") and text[1::2] == gaps * (len(text) // (2 * len(gaps)))


def _read_plain(file: Document) -> Map:
    return read_body(file.header, file.body.cut(0 if file.is_bare else 1))


def _read_roads(file: Document) -> Map:
    if not file.header.has_roads:
        raise file.source.error("a map of roads lists them above [map], like roads = { A-B = 2 }")
    return read_roads(file.header, file.body)


def _never(file: Document) -> bool:
    return False


# The first that matches reads the file, so a new one goes above `rows`.
PROCESS_LAYOUTS = (
    Layout("numstates", num_states.matches, num_states.read),
    Layout("transitions", transitions.matches, transitions.read),
    Layout("csv", _never, transitions.read),
    Layout("tsv", _never, transitions.read),
    Layout("reward-matrix", _never, reward_matrix.read),
)
LAYOUTS = (
    *PROCESS_LAYOUTS,
    Layout("roads", lambda f: f.header.has_roads, _read_roads),
    Layout("tui-rl", _is_plain, _read_plain),
    Layout("moving-ai", moving_ai.find_heading, moving_ai.read, moving_ai.DIALECT),
    Layout("literal", lambda f: literals.find_opening(f.body), literals.read),
    Layout("rows", lambda f: True, rows.read),
)


def read_layout(file: Document) -> Map:
    layout = layout_of(file)
    if file.layout != GUESS or file.given or layout in PROCESS_LAYOUTS:
        return _read(file, layout)
    try:
        map = _read(file, layout)
    except InputError:
        reward_matrix.refuse(file)
        transitions.refuse_unmarked(file)
        raise
    legend = map.reading.legend
    has_only_rewards = file.is_bare and {role for role, _ in legend} == {"reward"}
    if has_only_rewards or any(symbol.startswith("-1") for _, symbol in legend):
        reward_matrix.refuse(file)
    return map


def layout_of(file: Document) -> Layout:
    """A dialect of symbols, such as `pacman`, leaves open whether its rows are lines or a list."""
    if file.layout == "npz":
        raise file.source.error("this is text, and not an archive from numpy.savez")
    if file.layout in (GUESS, OURS.layout):
        return next(layout for layout in LAYOUTS if layout.matches(file))
    named = (layout for layout in LAYOUTS if layout.name == file.layout)
    found = next(named, None) or next(layout for layout in LAYOUTS[-2:] if layout.matches(file))
    if file.has_transitions and found not in PROCESS_LAYOUTS:
        raise file.source.error(f"the layout {file.layout} is for grids, not for [transitions]")
    return found


def _read(file: Document, layout: Layout) -> Map:
    result = layout.read(file)
    if isinstance(result, Map):
        return result
    if file.layout == THIN_WALLS.layout and result.thin_walls is None:
        raise file.source.error("thin walls are drawn between posts, like +---+, and these are not")
    named = [each for each in DIALECTS if each.layout == file.layout and result.thin_walls is None]
    return guess_map(file, result, named or ([layout.dialect] if layout.dialect else []))


def stated_dialect(reading: Reading) -> Dialect | None:
    """The dialect of `reading`, if it came with the layout and so was no guess."""
    dialects = (layout.dialect for layout in LAYOUTS if layout.dialect)
    return next((each for each in dialects if each.name == reading.dialect), None)
