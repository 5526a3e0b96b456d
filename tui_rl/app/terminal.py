"""A model of the user's screen, so that only what differs from it goes down the wire."""

import re
import sys
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len

from tui_rl.support.glyphs import to_ascii

# Textual paints with cursor moves, line feeds, and text between a style and a reset.
_PIECES = re.compile(r"\x1b\[(\d+);(\d+)H|\x1b\[([\d;]*)m|([^\x1b\n]+)|\x1b\]8;[^\x1b]*\x1b\\")
_COLOURS = re.compile(r"[34]8;2;\d+;\d+;\d+|[34]8;5;\d+|\d+")
# Rewriting this many unchanged cells is cheaper than moving the cursor past them.
_SHORTEST_JUMP = 5
_RESET = "\x1b[m"


class CellStyle(NamedTuple):
    attributes: str = ""
    foreground: str = "39"
    background: str = "49"


Cell = tuple[str, CellStyle]


@lru_cache(maxsize=4096)
def _parse_style(parameters: str) -> CellStyle:
    attributes, foreground, background = [], "39", "49"
    for code in _COLOURS.findall(parameters):
        if len(code) > 1 and code[0] in "39":
            foreground = code
        elif len(code) > 1 and (code[0] == "4" or code.startswith("10")):
            background = code
        elif code != "0":
            attributes.append(code)
    return CellStyle(";".join(attributes), foreground, background)


@lru_cache(maxsize=4096)
def _change(old: CellStyle, new: CellStyle) -> str:
    codes = []
    if new.attributes != old.attributes:
        codes, old = ["0", new.attributes], CellStyle()
    codes += [code for code, before in zip(new[1:], old[1:], strict=True) if code != before]
    return f"\x1b[{';'.join(filter(None, codes))}m"


class Terminal:
    def __init__(self, ascii_only: bool) -> None:
        self._ascii_only = ascii_only
        self._lines: dict[int, list[Cell | None]] = {}
        self._width = self._height = sys.maxsize
        self._style_is_known = True

    def forget(self) -> None:
        """For when the screen holds something unknown, as after another program wrote on it."""
        self._lines.clear()
        self._style_is_known = False

    def resize(self, width: int, height: int) -> None:
        """A frame for the old size may still come. What lies outside would land on the edge."""
        self._width, self._height = width, height
        self.forget()

    def difference(self, frame: str) -> str:
        """The fewest bytes, near enough, that have the effect of `frame`."""
        before: dict[int, list[Cell | None]] = {}
        x = y = 0
        style = CellStyle()
        for line_feed, part in enumerate(frame.split("\n")):
            if line_feed:
                x, y = 0, y + 1
            for row, column, parameters, text in _PIECES.findall(part):
                if row:
                    x, y = int(column) - 1, int(row) - 1
                elif text and y < self._height and x < self._width:
                    line = self._lines.setdefault(y, [])
                    if y not in before:
                        before[y] = line.copy()
                    cells = self._cells(text, style)[: self._width - x]
                    line.extend([None] * (x - len(line)))
                    line[x : x + len(cells)] = cells
                    x += len(cells)
                elif parameters:
                    style = _parse_style(parameters)
        reset, self._style_is_known = "" if self._style_is_known else _RESET, True
        return reset + self._repaint(before)

    def _cells(self, text: str, style: CellStyle) -> list[Cell]:
        text = to_ascii(text) if self._ascii_only else text
        if text.isascii() or cell_len(text) == len(text):
            return [(char, style) for char in text]
        cells: list[Cell] = []
        for char in text:
            if width := cell_len(char):
                cells += [(char, style), ("", style)][:width]
            elif cells:
                cells[-1] = (cells[-1][0] + char, style)
        return cells

    def _repaint(self, before: dict[int, list[Cell | None]]) -> str:
        output, style = [], CellStyle()
        for y, old in before.items():
            line = self._lines[y]
            if line == old:
                continue
            old += [None] * (len(line) - len(old))
            cursor = -_SHORTEST_JUMP
            for x in [
                x for x, (now, then) in enumerate(zip(line, old, strict=True)) if now != then
            ]:
                if x - cursor >= _SHORTEST_JUMP or None in line[cursor:x]:
                    cursor = x - 1 if x and (cell := line[x]) and not cell[0] else x
                    output.append(f"\x1b[{y + 1};{cursor + 1}H")
                for char, wanted in filter(None, line[cursor : x + 1]):
                    unseen = char == " " and wanted[::2] == style[::2] == ("", style.background)
                    if wanted != style and not unseen:
                        output.append(_change(style, wanted))
                        style = wanted
                    output.append(char)
                cursor = x + 1
        return "".join(output) + (_RESET if style != CellStyle() else "")
