"""What the panes draw with. A style is a meaning, and the theme gives it a colour."""

from enum import IntEnum, auto
from typing import Any

HEAT_STEPS = 8
# Okabe and Ito's, which stay apart for the colour-blind, and then four more.
SERIES_COLOURS = (
    *("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#b8ad20"),
    *("#5a6ff0", "#8fd694", "#a0a0a0", "#f0506e"),
)
ANSI_SERIES = (
    *("cyan", "yellow", "green", "magenta", "red", "blue"),
    *("bright_cyan", "bright_green", "bright_magenta", "bright_red"),
)
SERIES_COUNT = len(SERIES_COLOURS)
# Added to a style for the cursor. Reversed text shows on every terminal.
REVERSED = 256
# From light blue through grey to light pink, for actions that go from less to more.
ACTION_COLOURS = (
    *("#d1f0ff", "#92cdf5", "#56a0e0", "#3672b8", "#2c4a7c", "#45454a"),
    *("#6e3452", "#a33f6c", "#d45a8a", "#f08fb2", "#ffd0e0"),
)


class Style(IntEnum):
    PLAIN = 0
    DIM = auto()
    FAINT = auto()
    BOLD = auto()
    WALL = auto()
    ARROW = auto()
    GOOD = auto()
    BAD = auto()
    WARNING = auto()
    KEY = auto()
    TRAIL = auto()
    AGENT = auto()
    SECOND_AGENT = auto()
    PATROL = auto()
    GOAL = auto()
    HOLE = auto()
    UPDATED = auto()
    LOOKED_AT = auto()
    GOOD_ON_TRAIL = auto()
    DIM_ON_TRAIL = auto()
    ITEM = auto()
    DOOR = auto()
    DOOR_FRAME = auto()
    SERIES = 32
    HEAT = SERIES + SERIES_COUNT
    ACTION = HEAT + HEAT_STEPS
    BAND = 64


class Pixel(IntEnum):
    """Half of a character in an overview. The later ones matter more."""

    FLOOR = 0
    MIXED = 1
    WALL = 2
    VISITED = 3
    HEAT = 4
    BAD = HEAT + HEAT_STEPS
    ROUTE = BAD + 1
    ACTION = ROUTE + 1


PIXEL_PAIRS, PIXELS = 2 * REVERSED, Pixel.ACTION + len(ACTION_COLOURS)


def pixel_pair(foreground: Any, background: Any) -> Any:
    """The style with the colours of these two pixels."""
    return PIXEL_PAIRS + foreground * PIXELS + background


def on_trail(style: int) -> int:
    return Style.GOOD_ON_TRAIL if style == Style.GOOD else Style.DIM_ON_TRAIL


# What can lie on each series' band, after the band's own shade.
ON_BANDS = (None, Style.FAINT, Style.GOOD, *range(Style.SERIES, Style.SERIES + SERIES_COUNT))
BANDS = range(Style.BAND, Style.BAND + SERIES_COUNT * len(ON_BANDS))


def on_band(below: int, style: int | None) -> int:
    """With None, the band of the series `below`. Otherwise `style`, on any band that is `below`."""
    if style is None:
        return Style.BAND + (below - Style.SERIES) * len(ON_BANDS)
    if below not in BANDS:
        return style
    return below - (below - Style.BAND) % len(ON_BANDS) + ON_BANDS.index(style)
