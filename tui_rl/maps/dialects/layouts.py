"""The ways in which a file can be laid out, each with its reader."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tui_rl.maps.dialects import literals, moving_ai, rows, transitions
from tui_rl.maps.dialects.document import Document
from tui_rl.maps.dialects.guessing import guess_map
from tui_rl.maps.dialects.legends import Dialect
from tui_rl.maps.model import Map, Reading
from tui_rl.maps.native import read_body
from tui_rl.maps.picture import Picture
from tui_rl.maps.roads import read_roads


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


# The first that matches reads the file, so a new one goes above `rows`.
LAYOUTS = (
    Layout("transitions", lambda f: f.has_transitions, transitions.read),
    Layout("roads", lambda f: f.header.has_roads, lambda f: read_roads(f.header, f.body)),
    Layout("tui-rl", _is_plain, _read_plain),
    Layout("moving-ai", moving_ai.find_heading, moving_ai.read, moving_ai.DIALECT),
    Layout("literal", lambda f: literals.find_opening(f.body), literals.read),
    Layout("rows", lambda f: True, rows.read),
)


def read_layout(file: Document) -> Map:
    layout = next(layout for layout in LAYOUTS if layout.matches(file))
    result = layout.read(file)
    return result if isinstance(result, Map) else guess_map(file, result, layout.dialect)


def stated_dialect(reading: Reading) -> Dialect | None:
    """The dialect of `reading`, if it came with the layout and so was no guess."""
    dialects = (layout.dialect for layout in LAYOUTS if layout.dialect)
    return next((each for each in dialects if each.name == reading.dialect), None)
