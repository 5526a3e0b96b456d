"""The maps of Moving AI's pathfinding benchmarks, which give their size in a heading."""

import re

from tui_rl.maps.dialects.document import Document
from tui_rl.maps.dialects.legends import Dialect
from tui_rl.maps.dialects.prose import refuse_settings, skipped
from tui_rl.maps.dialects.rows import wrong_size
from tui_rl.maps.picture import Picture, require_equal, split_characters
from tui_rl.maps.source import Row, without_blank_ends

_DIAGONALS = (
    "Here a diagonal move is one step and may cut a corner, so lengths differ from Moving AI's "
    "own, where it counts 1.41 and cuts none."
)
DIALECT = Dialect("Moving AI", "@OTW", ".GS", diagonal_note=_DIAGONALS)
_HEADING = re.compile(
    r"^[ \t]*+(?:type .*+\s++)?height +(?P<rows>\d{1,9})\s++width +(?P<cols>\d{1,9})\s++map\s*?\n",
    re.I | re.M,
)
_SEARCHED = 2000


def find_heading(file: Document) -> re.Match[str] | None:
    return _HEADING.search(file.body.text, 0, _SEARCHED)


def read(file: Document) -> Picture:
    source, body = file.source, file.body
    if not (heading := find_heading(file)):
        raise source.error("a Moving AI map begins with the lines height, width and map")
    above = body.cut(0, heading.start())
    refuse_settings(source, above, any_key=True)
    size = int(heading["rows"]), int(heading["cols"])
    source.check_size(*size)
    lines = without_blank_ends(source.lines(body.cut(heading.end())))
    rows = [Row(row.at(len(row.text) - len(row.text.lstrip())), row.text.strip()) for row in lines]
    require_equal(source, [len(row.text) for row in rows], lambda at: rows[at[0]].offset + at[1])
    found = len(rows), len(rows[0].text) if rows else 0
    if found != size or not rows:
        raise wrong_size(source, size, found, body.offset + heading.start("rows"))
    return split_characters(source, rows, size[1]).noting(*skipped(source, above))
