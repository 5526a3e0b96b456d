"""Pictures whose floor is the space, so that their margins are in doubt."""

from itertools import pairwise

from tui_rl.maps.picture import Picture, blank_line, split_characters
from tui_rl.maps.source import Row, Source


def read_spacious(source: Source, lines: list[Row], rows: list[Row], indent: int) -> Picture:
    """`rows` is the visible part of `lines`, without their common indent.

    Blanks beyond an outer wall are a margin. Beside an open edge they are floor.
    """
    width = max(len(row.text) for row in rows)
    source.check_size(len(rows), width)
    visible = [index for index, line in enumerate(lines) if line.text.strip()]
    first, last = visible[0], visible[-1]
    texts = [
        line.text[indent:][:width].ljust(width) for line in lines[first : last + 1] if line.text
    ]
    closed_top, closed_bottom = _is_closed(texts[0]), _is_closed(texts[-1])
    closed_left, closed_right = (_is_closed("".join(text[at] for text in texts)) for at in (0, -1))

    def is_floor_row(index: int) -> bool:
        return 0 <= index < len(lines) and 2 * (len(lines[index].text) - indent) > width

    # An empty line is a row of floor that an editor has trimmed, unless it follows a whole maze.
    for above, line in pairwise(lines[first : last + 1] if closed_left and closed_right else ()):
        if not line.text and _is_closed(above.text[indent:].ljust(width)):
            raise blank_line(source, line.offset)
    while not closed_top and is_floor_row(first - 1):
        first -= 1
    while not closed_bottom and is_floor_row(last + 1):
        last += 1
    # Nobody indents by one space.
    if indent == 1 and not closed_left and lines[first].text[0] == " ":
        indent, width = 0, width + 1
    kept = [line.cut(min(indent, len(line.text))) for line in lines[first : last + 1]]
    widest = max(len(row.text) for row in kept)
    has_floor_beside = widest > width and not closed_right
    width = widest if has_floor_beside else width

    picture = split_characters(source, kept, width)
    if has_floor_beside:
        picture = picture.noting("the spaces at the ends of rows are floor")
    if any(len(row.text) < width for row in kept):
        picture = picture.noting("short rows end in floor")
    if indent or widest > width or is_floor_row(first - 1) or is_floor_row(last + 1):
        picture = picture.noting("skipped the spaces around the picture")
    return picture


def _is_closed(edge: str) -> bool:
    """Whether an edge is an outer wall, which may have a way in and a way out."""
    return edge.count(" ") <= min(4, len(edge) // 4)
