"""The one error that users can mend, and help with wording it."""

from collections.abc import Iterable
from typing import NamedTuple
lazy import difflib

lazy from rich.cells import cell_len

from tui_rl.support.text import printable

QUOTE_WIDTH = 72


class Place(NamedTuple):
    """A position in a file, counted from 1. `text` is the line there."""

    file: str
    line: int = 0
    column: int = 0
    text: str = ""

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part)

    def quotation(self) -> str:
        """The line, cut to fit a terminal, with a caret under the column."""
        first = max(0, self.column - QUOTE_WIDTH * 3 // 4)
        shown = printable(self.text[first : first + QUOTE_WIDTH])
        return f"  {shown}\n  {' ' * cell_len(shown[: max(0, self.column - 1 - first)])}^"


class InputError(ValueError):
    """A file, a setting or a request that cannot be used. Its text is safe to print."""

    def __init__(self, cause: str, place: Place | None = None) -> None:
        super().__init__(cause, place)
        self.cause = cause
        self.place = place

    def __str__(self) -> str:
        headline = printable(f"{self.place}: {self.cause}" if self.place else self.cause)
        if self.place and self.place.text:
            return f"{headline}\n{self.place.quotation()}"
        return headline


def suggestion(word: str, known: Iterable[str]) -> str:
    """' Did you mean ...?' if one of `known` is close to `word`, else nothing."""
    close = difflib.get_close_matches(word.lower(), list(known), n=1)
    return f" Did you mean {close[0]}?" if close else ""
