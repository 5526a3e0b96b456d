"""Text above and below a picture, drawn by Pillow, which is many times as quick as Matplotlib."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

from tui_rl.support.text import printable

# In pixels.
LETTER, LINE, MARGIN = 14, 19, 8
MOST_CHARACTERS = 600


@cache
def _font() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(findfont("DejaVu Sans"), LETTER, layout_engine=ImageFont.Layout.BASIC)


def image_of(canvas: FigureCanvasAgg) -> Image.Image:
    """As it has been drawn."""
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")  # type: ignore[no-untyped-call]


def wrapped(text: str, width: int, most: int) -> list[str]:
    """At most so many lines that fit a picture of that width. What is left out is marked."""
    rest, lines, room = printable(text)[:MOST_CHARACTERS].strip(), list[str](), width - 2 * MARGIN
    while rest and len(lines) < most:
        ends = np.cumsum([_advance(character) for character in rest])
        fitting = max(1, int(ends.searchsorted(room - LETTER)))
        if fitting < len(rest) and (space := rest.rfind(" ", 0, fitting + 1)) > 0:
            fitting = space
        lines.append(rest[:fitting])
        rest = rest[fitting:].lstrip()
    return [*lines[:-1], f"{lines[-1]}…"] if rest else lines


@cache
def _advance(character: str) -> float:
    return _font().getlength(character)


def captioned(picture: Image.Image, above: Sequence[str], below: Sequence[str]) -> Image.Image:
    top, bottom = (MARGIN + LINE * len(lines) for lines in (above, below))
    image = Image.new("RGB", (picture.width, top + picture.height + bottom), "white")
    image.paste(picture, (0, top))
    for first, lines in ((MARGIN, above), (top + picture.height, below)):
        for index, line in enumerate(lines):
            image.paste(_line(line, picture.width), (0, first + LINE * index))
    return image


@lru_cache(16)
def _line(text: str, width: int) -> Image.Image:
    """Most lines are the same in every frame."""
    image = Image.new("L", (width, LINE), "white")
    ImageDraw.Draw(image).text((width // 2, 0), text, "black", _font(), "ma")
    return image
