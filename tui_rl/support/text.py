"""Numbers and users' text, as every front end shows them."""

import itertools
import math
from collections.abc import Container, Sequence

lazy from rich.cells import cell_len


def printable(text: str) -> str:
    """`text` on one line, character for character, with control codes made harmless."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else " " if char.isspace() else "?" for char in text)


def number(value: float, digits: int = 4) -> str:
    """A value with `digits` significant figures, or with all of its whole part."""
    if not math.isfinite(value):
        return "-inf" if value < 0 else "inf" if value > 0 else "none"
    if 10 ** (digits - 1) <= abs(value) < 1e12:
        return f"{value:,.0f}"
    return f"{value + 0.0:.{digits}g}"


def apart(one: float, other: float) -> tuple[str, str]:
    """Both with enough figures to differ. Where that takes too many to read, they are alike."""
    for digits in range(4, 9):
        if number(one, digits) != number(other, digits):
            return number(one, digits), number(other, digits)
    return number(one), number(one)


def bracketed(written: str) -> str:
    """A number as it stands after an operator: in brackets if it is negative."""
    return f"({written})" if written.startswith("-") else written


def percent(chance: float) -> str:
    return f"{chance:.1%}"


def brief(amount: float) -> str:
    """A count in at most five characters: 950, 12.3k, 110M."""
    for unit in ("", "k", "M", "G", "T"):
        if abs(amount) < 999.5:
            return f"{amount:.3g}{unit}"
        amount /= 1000
    return f"{amount:.0f}P"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some(names: Sequence[str], most: int = 5) -> str:
    """The first few, and how many more there are."""
    more = f" and {len(names) - most:,} more" * (len(names) > most)
    return ", ".join(shortened(name, 40) for name in names[:most]) + more


def sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:].rstrip('.')}."


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: max(length - 1, 0)]}…"


def cell_name(cell: tuple[int, int]) -> str:
    return f"{cell[0]},{cell[1]}"


def columns(rows: Sequence[Sequence[str]], left: Container[int] = (0,), gap: int = 2) -> list[str]:
    """Lines of a table. The columns in `left` are aligned left, and the others right."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(text: str, index: int) -> str:
        spaces = " " * (widths[index] - _width(text))
        return text + spaces if index in left else spaces + text

    return [(" " * gap).join(map(padded, row, itertools.count())).rstrip() for row in rows]


def _width(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def number_within(value: float, width: int, decimals: int | None = None) -> str:
    """A value in at most `width` characters. With `decimals`, zeros stay, so points line up."""
    if not math.isfinite(value):
        return number(value)[:width]
    value += 0.0
    wanted = decimals or (2 if abs(value) >= 1 else 3)
    if abs(value) >= 0.1**wanted / 2 or not value:
        for places in range(wanted, -1, -1):
            text = f"{value:z.{places}f}"
            text = text.rstrip("0").rstrip(".") if places and not decimals else text
            if len(text) <= width:
                return text
    short = f"{value:.0e}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")
    fitting = [brief(value), brief(float(f"{value:.1g}")), short] if abs(value) >= 1 else [short]
    return next(
        (text for text in fitting if len(text) <= width), "~0" if abs(value) < 1 else "#" * width
    )
