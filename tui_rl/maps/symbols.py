"""A picture's symbols: their characters, and the numbers that they spell."""

import re
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from tui_rl.maps.model import Role, Tile
from tui_rl.settings.parsers import LARGEST_REWARD

Legend = Mapping[str, str]
"""Roles by symbol. Beside LEGEND_ROLES, a number's is "reward" and a custom symbol's is "cell"."""
QUOTES = "\"'\u2018\u2019\u201c\u201d"
_NUMBER = re.compile(r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")
_NARROW = {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)} | {
    "\u3000": " ",
    "\u00a0": " ",
    "\u202f": " ",
    "\u2212": "-",
}
_TRANSLATION = str.maketrans(_NARROW)
_WIDE = re.compile(f"[{''.join(_NARROW)}]")


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)


def alphabet_of(points: NDArray[np.uint32]) -> list[str]:
    """The characters that occur, in order. On a large map this is far quicker than a set."""
    occurs = np.zeros(points.max(initial=0) + 1, np.bool_)
    occurs[points] = True
    return [chr(point) for point in np.flatnonzero(occurs)]


def narrowed(text: str) -> str:
    """`text` with full-width and typographic characters in ASCII, each in its place."""
    return text if text.isascii() or not _WIDE.search(text) else text.translate(_TRANSLATION)


def value_of(symbol: str) -> float | None:
    """The number that a symbol spells, if it is one that could be a reward."""
    if _NUMBER.fullmatch(symbol) and abs(value := float(symbol)) <= LARGEST_REWARD:
        return value + 0.0
    return None


def number_tile(reward: float) -> Tile:
    """The cell that a number in a picture stands for."""
    return Tile(f"{reward:+}".removesuffix(".0"), Role.GOAL if reward > 0 else Role.HOLE, reward)


def spelt_out(symbol: str) -> str:
    """`symbol` with a code point in place of each character that cannot be printed."""
    return "".join(char if char.isprintable() else f"<U+{ord(char):04X}>" for char in symbol)
