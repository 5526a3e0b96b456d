"""Text that was captured from a terminal, with its colour codes."""

import re
from collections import Counter
from typing import Any

from tui_rl.maps.source import Source

# Colours, clearing, the cursor's home and visibility, and the character set. None shifts a cell.
_CODES = re.compile(r"((?:\x1b\[[0-9;:]*+[mKJ]|\x1b\[H|\x1b\[\?25[hl]|\x1b\(B)++)")
_BLOCK = "█"


def without_colours(source: Source) -> tuple[Source, list[str]]:
    """`source` as plain text, and a note if that changed it."""
    if "\x1b" not in source.text:
        return source, []
    pieces = _CODES.split(source.text)
    plain = source._replace(text="".join(pieces[::2]))
    if _colour_makes_cells(pieces):
        raise source.error(
            "only colour tells some of these cells apart, and colours are not read. "
            "Draw each kind of cell with its own symbol, such as # for a wall."
        )
    return plain, ["skipped the colour codes"] if len(pieces) > 1 else []


def _colour_makes_cells(pieces: list[str]) -> bool:
    """Whether blocks come in several colours, or the picture is mostly painted spaces."""
    from rich.console import Console
    from rich.text import Text

    console = Console()
    spaces: Counter[Any] = Counter()
    block_colours, visible = set(), 0
    for (codes, text), times in Counter(zip(["", *pieces[1::2]], pieces[::2], strict=True)).items():
        visible += times * len("".join(text.split()))
        if " " in text or _BLOCK in text:
            style = Text.from_ansi(f"{codes} ").get_style_at_offset(console, 0)
            colours = style.color, style.bgcolor
            ink, paper = (None if each and each.is_default else each for each in colours)
            spaces[(ink, "reverse") if style.reverse else paper] += times * text.count(" ")
            block_colours |= {ink} if _BLOCK in text else set()
    painted = spaces.total() - spaces[None]
    return len(block_colours) > 1 or (len(+spaces) > 1 and painted > visible)
