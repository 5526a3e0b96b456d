"""CSV that a spreadsheet reads as it was meant."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

from tui_rl.support.text import printable

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# What does not begin with a letter may be a formula, a number or a date. So may a few words.
_CONVERTIBLE = re.compile(rf"[\W\d_]|(true|false)$|{_MONTH}[-/., ]*\d", re.IGNORECASE)
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,10}")


def as_text(text: str) -> str:
    """With an apostrophe in front, where a spreadsheet would take it for something else."""
    text = printable(text)
    return f"'{text}" if _CONVERTIBLE.match(text) else text


def as_name(name: str) -> str:
    """As `as_text`, except for a whole number that a spreadsheet leaves as it is."""
    return name if _WHOLE_NUMBER.fullmatch(name) else as_text(name)


def write_csv(file: BinaryIO, heading: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    """Text that a user wrote must have been through `as_text`."""
    text = io.TextIOWrapper(file, "utf-8", newline="")
    writer = csv.writer(text, lineterminator="\n")
    try:
        writer.writerow(heading)
        writer.writerows(rows)
    finally:
        text.detach()
