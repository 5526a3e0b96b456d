"""Readers for the values of settings. Each takes text or a ready value, or raises ValueError."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral
from typing import Any

from tui_rl.settings.schedules import Schedule, parse_schedule
from tui_rl.support.errors import suggestion

Parser = Callable[[Any], Any]
LEGEND_ROLES = ("wall", "floor", "start", "goal", "hole", "cliff")
LARGEST_REWARD = 1e12
LARGEST_COUNT = 10**15
_LEGEND_GAP = re.compile(rf",\s*(?=\w+=)|(?<=[^=\s])\s+(?=(?:{'|'.join(LEGEND_ROLES)})=)")
_CODE_POINT = re.compile(r"<U\+((?:10|[0-9A-F])?[0-9A-F]{4})>")


def as_float(value: Any) -> float:
    """NaN, which fails every range check, for what is not a number."""
    try:
        if isinstance(value, str) and "/" in value:
            above, below = value.split("/")
            return float(above) / float(below)
        return math.nan if isinstance(value, bool) else float(value)
    except TypeError, ValueError, ArithmeticError:
        return math.nan


def real(low: float, high: float) -> Parser:
    def parse(value: Any) -> float:
        if not low <= (parsed := as_float(value)) <= high:
            raise ValueError(f"must be a number from {low:g} to {high:g}")
        return parsed

    return parse


reward = real(-LARGEST_REWARD, LARGEST_REWARD)


def whole(low: int, high: int = LARGEST_COUNT, word: str = "") -> Parser:
    """A whole number, or `word`, which reads as None."""

    def parse(value: Any) -> int | None:
        if word and (value is None or str(value).strip().lower() == word):
            return None
        parsed = as_float(value)
        if not (low <= parsed <= high and parsed.is_integer()):
            otherwise = f", or {word}" if word else ""
            raise ValueError(f"must be a whole number from {low} to {high:,}{otherwise}")
        return int(parsed)

    return parse


def one_of(options: Iterable[str]) -> Parser:
    def parse(value: Any) -> str:
        name = str(value).strip().lower().replace("_", "-")
        if name not in options:
            raise ValueError(f"must be one of {', '.join(options)}.{suggestion(name, options)}")
        return name

    return parse


def switch(value: Any) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "false"):
        raise ValueError("must be true or false")
    return word == "true"


def schedule(high: float, *, may_be_zero: bool = False, per_visit: bool = False) -> Parser:
    def parse(value: Any) -> Schedule:
        parsed = parse_schedule(str(value))
        lowest, highest = sorted((parsed.start, parsed.end))
        if lowest < 0 or highest > high or (parsed.start == 0 and not may_be_zero):
            span = f"from 0 to {high:g}" if may_be_zero else f"above 0 and at most {high:g}"
            raise ValueError(f"must be {span}")
        if parsed.clock == "visit" and not per_visit:
            raise ValueError("cannot advance by /visit, which is for alpha")
        return parsed

    return parse


def pace(value: Any) -> float | None:
    """Steps a second: infinite for `max`, and None for `auto`."""
    word = str(value).strip().lower()
    if word in ("auto", "none"):
        return None
    if not (parsed := math.inf if word == "max" else as_float(value)) >= 0.1:
        raise ValueError("must be max, auto, or steps a second from 0.1 up")
    return parsed


def places(value: Any) -> tuple[str, ...]:
    """Cells as 'ROW,COL', or names. Takes one or a list, and (row, col) pairs."""
    if isinstance(value, Integral):
        return (str(value),)
    if isinstance(value, str):
        return tuple(re.sub(r"\s*,\s*", ",", value).replace(";", " ").split())
    if not isinstance(value, list | tuple):
        raise ValueError("must be ROW,COL or a name, or a list of them")
    if len(value) == 2 and all(isinstance(part, Integral) for part in value):
        return (f"{value[0]},{value[1]}",)
    return tuple(place for item in value for place in places(item))


def legend(value: Any) -> tuple[tuple[str, str], ...]:
    """(role, symbol) pairs, from 'wall=0,floor=1' or a mapping. A role may come twice."""
    if isinstance(value, str):
        items = _LEGEND_GAP.split(value) if value else []
        pairs = [item.partition("=")[::2] for item in items]
    elif isinstance(value, Mapping):
        pairs = [
            (role, symbol)
            for role, symbols in value.items()
            for symbol in (symbols if isinstance(symbols, list | tuple) else [symbols])
        ]
    elif isinstance(value, tuple):
        pairs = list(value)
    else:
        raise ValueError("must be written like wall=0,floor=1")
    for role, symbol in pairs:
        if role not in LEGEND_ROLES or symbol == "":
            raise ValueError(
                f"must be written like wall=0,floor=1, with the roles {', '.join(LEGEND_ROLES)}."
                + (suggestion(str(role), LEGEND_ROLES) if symbol != "" else "")
            )
    return tuple((role, _legend_symbol(str(symbol))) for role, symbol in pairs)


def _legend_symbol(written: str) -> str:
    """What cannot be typed has a spelling: `space`, or a code point such as `<U+E000>`."""
    if written == "space":
        return " "
    return _CODE_POINT.sub(lambda point: chr(int(point[1], 16)), written)
