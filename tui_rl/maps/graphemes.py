"""Symbols that look like one character but are several, as many emoji and accented letters are."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Container
from itertools import accumulate

import numpy as np

from tui_rl.maps.source import MAX_SYMBOLS, TOO_MANY_SYMBOLS, Row, Source

_JOINER = "\N{ZERO WIDTH JOINER}"
_UNSEEN = dict.fromkeys(map(ord, f"\N{VARIATION SELECTOR-15}\N{VARIATION SELECTOR-16}{_JOINER}"))
_SKIN_TONES = range(0x1F3FB, 0x1F400)
_TAGS = range(0xE0020, 0xE0080)
_FLAG_LETTERS = range(0x1F1E6, 0x1F200)
# A plane for private use, whose characters stand in for graphemes while a picture is cut up.
_FIRST_STAND_IN = 0x100000


def canonical(symbol: str) -> str:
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
    stand_ins: dict[str, str] = defaultdict(lambda: chr(_FIRST_STAND_IN + len(stand_ins)))
    short_rows = []
    for row in rows:
        graphemes = pattern.findall(row.text)
        spelling = {each: each if len(each) == 1 else stand_ins[each] for each in set(graphemes)}
        if len(stand_ins) > MAX_SYMBOLS:
            raise source.error(TOO_MANY_SYMBOLS)
        shifts = np.fromiter(accumulate(map(len, graphemes), initial=0), np.int32)
        short_rows.append(Row(row.offset, "".join(map(spelling.__getitem__, graphemes)), shifts))
    return short_rows, {stand_in: grapheme for grapheme, stand_in in stand_ins.items()}


def alphabet_of(text: str) -> list[str]:
    """The characters that occur in `text`. On a large map this is far quicker than a set."""
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    occurs = np.zeros(points.max(initial=0) + 1, np.bool_)
    occurs[points] = True
    return [chr(point) for point in np.flatnonzero(occurs)]


def _grapheme_pattern(text: str, given: Container[str]) -> re.Pattern[str] | None:
    """None if each character of `text` is a grapheme."""
    if text.isascii():
        return None
    alphabet = [char for char in alphabet_of(text) if char not in given]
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
