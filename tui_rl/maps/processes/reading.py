"""Our own format: the rows below `[transitions]`, and any picture below `[map]`."""

import re
from collections.abc import Iterable

from tui_rl.maps.header import Header
from tui_rl.maps.model import Cell, Map, Transitions
from tui_rl.maps.processes.lines import Lines, spaced_fields, unquoted
from tui_rl.maps.processes.names import listed_names, name_of
from tui_rl.maps.processes.placing import with_picture
from tui_rl.maps.processes.rows import FIELDS, Batch, Namer, Order, gather, names_of
from tui_rl.maps.source import Row, Source
from tui_rl.support.errors import InputError

EMPTY_CELL = "."
_MAP_LINE = re.compile(r"\n[ \t]*+\[ *+map *+\][ \t]*+(?:#.*)?$", re.I | re.M)


def stated_order(header: Header) -> Order:
    keys = (key for key in Order._fields if key in header.values)
    return Order(**{key: header.parsed(listed_names, header.values[key], key) for key in keys})


def without_picture(body: Row) -> tuple[Row, Row | None]:
    """The rows, and what follows `[map]`."""
    divider = _MAP_LINE.search(body.text) if "[" in body.text else None
    return (body.cut(0, divider.start()), body.cut(divider.end())) if divider else (body, None)


def gathered(
    header: Header, batches: Iterable[Batch], lines: Lines, namer: Namer = names_of
) -> Transitions:
    if not (rows := gather(batches, lines, stated_order(header), namer)):
        raise header.source.error(f"there are no transitions. Each is a row of {FIELDS}.")
    return rows


def with_drawn_picture(map: Map, source: Source, part: Row | None) -> Map:
    if part is None:
        return map
    lines = Lines(source, part)

    def split(text: str) -> list[list[str]]:
        return [[field[0] for field in spaced_fields(line)] for line in text.split("\n")]

    def blame(cause: str, cell: Cell) -> InputError:
        hint = " A cell with no state is a dot."
        return lines.error(f"{cause}{'.' * (cause[-1] not in '.?')}{hint}", *cell)

    if not any(Lines(source, part).batches(split)):
        raise source.error("there is no picture below [map]", part.offset)
    picture = (
        [None if cell == EMPTY_CELL else name_of(unquoted(cell)) for cell in row]
        for batch in lines.batches(split)
        for row in batch
    )
    return with_picture(map, picture, blame)
