"""The many spellings of one symbol: quoted, padded, or several characters that look like one."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Container
from itertools import accumulate

import numpy as np

from tui_rl.maps.source import MAX_SYMBOLS, TOO_MANY_SYMBOLS, Row, Source
from tui_rl.maps.symbols import QUOTES, Legend, alphabet_of, code_points, value_of

_JOINER = "\N{ZERO WIDTH JOINER}"
_UNSEEN = dict.fromkeys(map(ord, f"\N{VARIATION SELECTOR-15}\N{VARIATION SELECTOR-16}{_JOINER}"))
_SKIN_TONES = range(0x1F3FB, 0x1F400)
_TAGS = range(0xE0020, 0xE0080)
_FLAG_LETTERS = range(0x1F1E6, 0x1F200)
# A plane for private use, whose characters stand in for graphemes while a picture is cut up.
_FIRST_PLACEHOLDER = 0x100000


def spell(given: Legend, token: str) -> str:
    if token.strip() in given:
        return token.strip()
    symbol = plain_symbol(token)
    # A custom symbol keeps the spelling of its header.
    spellings = () if symbol.isascii() or symbol in given else given
    return next((each for each in spellings if _canonical(each) == symbol), symbol)


def plain_symbol(token: str) -> str:
    """A cell without its padding and quotes: `"1.0"` is `1`, and an empty one is a space."""
    symbol = _canonical(token).strip()
    if len(symbol) >= 2 and symbol[0] in QUOTES and symbol[-1] in QUOTES:
        symbol = symbol[1:-1].strip()
    # Digits alone stay as they are, because 0110 may be a row of four cells.
    if symbol.isdigit() or (value := value_of(symbol)) is None:
        return symbol or " "
    return format(value, "+" if symbol.startswith("+") else "").removesuffix(".0")


def is_signed(symbol: str) -> bool:
    return symbol.startswith(("+", "-")) and value_of(symbol) is not None


def _canonical(symbol: str) -> str:
    """One spelling for all that look alike, with or without a selector or a composed accent."""
    if symbol.isascii():
        return symbol
    return unicodedata.normalize("NFC", symbol.translate(_UNSEEN)) or symbol


def is_one_grapheme(text: str) -> bool:
    pattern = _grapheme_pattern(text, ())
    return bool(pattern.fullmatch(text)) if pattern else len(text) == 1


def condensed(
    source: Source, rows: list[Row], given: Container[str]
) -> tuple[list[Row], dict[str, str]]:
    """`rows` with one character to each grapheme, and the graphemes that new ones stand for.

    A character that is `given` a role is a cell by itself.
    """
    if not (pattern := _grapheme_pattern("".join([row.text for row in rows]), given)):
        return rows, {}
    placeholders: dict[str, str] = defaultdict(lambda: chr(_FIRST_PLACEHOLDER + len(placeholders)))
    short_rows = []
    for row in rows:
        graphemes = pattern.findall(row.text)
        spelling = {each: each if len(each) == 1 else placeholders[each] for each in set(graphemes)}
        if len(placeholders) > MAX_SYMBOLS:
            raise source.error(TOO_MANY_SYMBOLS)
        shifts = np.fromiter(accumulate(map(len, graphemes), initial=0), np.int32)
        short_rows.append(Row(row.offset, "".join(map(spelling.__getitem__, graphemes)), shifts))
    return short_rows, {placeholder: grapheme for grapheme, placeholder in placeholders.items()}


def _grapheme_pattern(text: str, given: Container[str]) -> re.Pattern[str] | None:
    """None if each character of `text` is a grapheme."""
    if text.isascii():
        return None
    alphabet = [char for char in alphabet_of(code_points(text)) if char not in given]
    marks = "".join(char for char in alphabet if _extends(char))
    letters = "".join(char for char in alphabet if ord(char) in _FLAG_LETTERS)
    if not (marks or letters):
        return None
    flag = f"[{letters}]{{2}}|" if letters else ""
    extension = f"(?:{_JOINER}[^\\x00-\\x7f]|[{marks}])*+" if marks else ""
    return re.compile(f"(?:{flag}.){extension}")


def _extends(char: str) -> bool:
    is_mark = unicodedata.category(char).startswith("M")
    return is_mark or char == _JOINER or ord(char) in _SKIN_TONES or ord(char) in _TAGS
