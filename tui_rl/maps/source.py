"""A map's text, positions in it, and the limits on its size."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.maps.model import MAX_CELLS
from tui_rl.support.errors import InputError, Place

MAX_BYTES = 32 * 2**20
MAX_ROWS = 50_000
MAX_SYMBOLS = 4096
MAX_SYMBOL_LENGTH = 32
TOO_MANY_CELLS = (
    f"a map may have at most {MAX_CELLS:,} cells, such as 2048 by 2048, and {MAX_ROWS:,} rows"
)
TOO_MANY_SYMBOLS = f"a picture may have at most {MAX_SYMBOLS:,} different symbols"


class Row(NamedTuple):
    """A piece of the text, and where it begins.

    Where a character of `text` stands for several, `shifts` has each one's distance from `offset`.
    """

    offset: int
    text: str
    shifts: NDArray[np.int32] | None = None

    def at(self, index: int) -> int:
        """The offset of a character, or of the row's end if it has no such character."""
        index = min(index, len(self.text))
        return self.offset + (index if self.shifts is None else int(self.shifts[index]))

    def cut(self, first: int, last: int | None = None) -> Row:
        if self.shifts is None:
            return Row(self.offset + first, self.text[first:last])
        return Row(self.offset, self.text[first:last], self.shifts[first:])


class Source(NamedTuple):
    """A file's text. Readers keep offsets into it, which become lines only for a message."""

    name: str
    text: str

    def place(self, offset: int) -> Place:
        first = self.text.rfind("\n", 0, offset) + 1
        last = self.text.find("\n", offset)
        line = self.text[first : last if last >= 0 else None]
        return Place(self.name, self.text.count("\n", 0, first) + 1, offset - first + 1, line)

    def error(self, cause: str, offset: int | None = None) -> InputError:
        return InputError(cause, Place(self.name) if offset is None else self.place(offset))

    def lines(self, part: Row) -> list[Row]:
        # Thin walls take two lines to a row, and there may be blank lines too.
        if part.text.count("\n") > 3 * MAX_ROWS:
            raise self.error(TOO_MANY_CELLS)
        texts = part.text.split("\n")
        offsets = accumulate((len(text) + 1 for text in texts), initial=part.offset)
        return list(map(Row, offsets, texts, strict=False))

    def check_size(self, rows: int, cols: int) -> None:
        if rows * cols > MAX_CELLS or rows > MAX_ROWS:
            raise self.error(TOO_MANY_CELLS)


def without_blank_ends(rows: list[Row], blanks: str | None = None) -> list[Row]:
    filled = [index for index, row in enumerate(rows) if row.text.strip(blanks)]
    return rows[filled[0] : filled[-1] + 1] if filled else []


def quoted(text: str) -> str:
    """A short quotation of a user's text."""
    return "a space" if text == " " else repr(text if len(text) <= 40 else f"{text[:37]}...")
