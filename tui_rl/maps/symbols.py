"""The many spellings of one symbol."""

import re

from tui_rl.maps.graphemes import alphabet_of, canonical
from tui_rl.maps.model import Role, Tile
from tui_rl.settings.parsers import LARGEST_REWARD

QUOTES = "\"'\u2018\u2019\u201c\u201d"
_NUMBER = re.compile(r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")
_NARROW = {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)} | {
    "\u3000": " ",
    "\u00a0": " ",
    "\u202f": " ",
    "\u2212": "-",
}
_TRANSLATION = str.maketrans(_NARROW)
# A byte order mark, and the zero-width characters that come with text from a web page.
_INVISIBLES = "\ufeff\u200b\u200e\u200f\u2060"


def without_invisibles(text: str) -> str:
    """`text` with plain line ends, and with nothing that takes no room."""
    for char in _INVISIBLES:
        text = text.replace(char, "")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def narrowed(text: str) -> str:
    """`text` with full-width and typographic characters in ASCII, each in its place."""
    is_narrow = text.isascii() or _NARROW.keys().isdisjoint(alphabet_of(text))
    return text if is_narrow else text.translate(_TRANSLATION)


def value_of(symbol: str) -> float | None:
    """The number that a symbol spells, if it is one that could be a reward."""
    if _NUMBER.fullmatch(symbol) and abs(value := float(symbol)) <= LARGEST_REWARD:
        return value + 0.0
    return None


def is_signed(symbol: str) -> bool:
    return symbol.startswith(("+", "-")) and value_of(symbol) is not None


def plain_symbol(token: str) -> str:
    """A cell without its padding and quotes: `"1.0"` is `1`, and an empty one is a space."""
    symbol = canonical(token).strip()
    if len(symbol) >= 2 and symbol[0] in QUOTES and symbol[-1] in QUOTES:
        symbol = symbol[1:-1].strip()
    # Digits alone stay as they are, because 0110 may be a row of four cells.
    if symbol.isdigit() or (value := value_of(symbol)) is None:
        return symbol or " "
    return format(value, "+" if symbol.startswith("+") else "").removesuffix(".0")


def number_tile(reward: float) -> Tile:
    """The cell that a number in a picture stands for."""
    return Tile(f"{reward:+}".removesuffix(".0"), Role.GOAL if reward > 0 else Role.HOLE, reward)
