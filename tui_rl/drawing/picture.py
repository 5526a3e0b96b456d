"""A grid of characters and styles: what every pane draws on."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style as RichStyle

from tui_rl.drawing.styles import Style
from tui_rl.support.text import printable

# What a changed character and a change of colour come to on the wire.
CHARACTER_BYTES, COLOUR_BYTES = 5, 20

Span = tuple[str, int]
"""Text and its style."""


@dataclass(kw_only=True)
class Display:
    """What the terminal cannot show."""

    few_colours: bool = False
    ascii_only: bool = False


def width_of(spans: Iterable[Span]) -> int:
    return sum(cell_len(text) for text, _ in spans)


def clipped(text: str, width: int) -> str:
    """It keeps both ends, since long names often differ only at one of them."""
    if cell_len(text := printable(text)) <= width:
        return text
    tail = set_cell_size(text[::-1], (width - 1) // 3).rstrip()[::-1] if width > 3 else ""
    return f"{set_cell_size(text, max(width - 1 - cell_len(tail), 0)).rstrip()}…{tail}"


def wrapped(entries: Iterable[list[Span]], width: int) -> list[list[Span]]:
    """Lines of whole entries, two spaces apart. There is always one, which may be empty."""
    lines: list[list[Span]] = [[]]
    for entry in entries:
        if lines[-1] and width_of(lines[-1] + entry) + 2 > width:
            lines.append([])
        lines[-1] += [("  ", Style.PLAIN), *entry] if lines[-1] else entry
    return lines


class Picture:
    """The right half of a wide character is an empty string."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = max(width, 0), max(height, 0)
        self.chars = np.full((self.height, self.width), " ", "U1")
        self.styles = np.zeros((self.height, self.width), np.uint16)

    def text(self, x: int, y: int, text: str, style: int = Style.PLAIN) -> int:
        """Writes what fits of `text`, and returns the column after it."""
        cells = list(text := printable(text))
        if cell_len(text) != len(text):
            cells = [half for char in text for half in (char, "")[: cell_len(char)]]
        first, last = max(0, -x), min(len(cells), self.width - x)
        if 0 <= y < self.height and first < last:
            shown = cells[first:last]
            shown[0] = shown[0] or " "
            if cell_len(shown[-1]) > 1:
                shown[-1] = " "
            self.chars[y, x + first : x + last] = shown
            self.styles[y, x + first : x + last] = style
        return x + len(cells)

    def spans(self, x: int, y: int, spans: Iterable[Span]) -> int:
        for text, style in spans:
            x = self.text(x, y, text, style)
        return x

    def centred(self, y: int, text: str, style: int = Style.PLAIN) -> None:
        self.text(max(0, (self.width - cell_len(text)) // 2), y, text, style)

    def area(self, x: int, y: int, width: int, height: int) -> tuple[slice, slice]:
        """An index of `chars` and `styles`, clipped to the picture."""
        return slice(max(y, 0), max(y + height, 0)), slice(max(x, 0), max(x + width, 0))

    def paste(self, x: int, y: int, other: Picture) -> None:
        area = self.area(x, y, other.width, other.height)
        height, width = self.chars[area].shape
        self.chars[area], self.styles[area] = (
            other.chars[:height, :width],
            other.styles[:height, :width],
        )

    def changed_lines(self, other: Picture) -> list[int]:
        differs = (self.chars != other.chars) | (self.styles != other.styles)
        return [int(y) for y in np.flatnonzero(differs.any(axis=1))]

    def hold_back(self, shown: Picture, first: int, budget: int) -> int:
        """Undoes the changes since `shown` beyond about `budget` bytes, counting from line `first`
        and round again. Returns the line to begin with next time."""
        if self.chars.shape != shown.chars.shape:
            return 0
        differs = (self.chars != shown.chars) | (self.styles != shown.styles)
        recoloured = differs[:, 1:] & (self.styles[:, 1:] != self.styles[:, :-1])
        cost = differs.sum(axis=1) * CHARACTER_BYTES + recoloured.sum(axis=1) * COLOUR_BYTES
        order = np.roll(np.arange(self.height), -first)
        late = order[cost[order].cumsum() - cost[order] > budget]
        self.chars[late], self.styles[late] = shown.chars[late], shown.styles[late]
        return int(late[0]) if len(late) else first

    def segments(self, y: int, rich: dict[int, RichStyle]) -> list[Segment]:
        chars, styles = self.chars[y].tolist(), self.styles[y]
        edges = [0, *(np.flatnonzero(styles[1:] != styles[:-1]) + 1).tolist(), self.width]
        return [
            Segment("".join(chars[a:b]), rich[styles.item(a)]) for a, b in pairwise(edges) if a < b
        ]

    def __str__(self) -> str:
        return "\n".join("".join(line) for line in self.chars.tolist())
