"""What symbols mean: a table of dialects, and the choice of one for a whole picture."""

import shlex
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from tui_rl.errors import InputError
from tui_rl.maps.picture import Picture
from tui_rl.maps.source import Source, quoted
from tui_rl.maps.symbols import is_signed, value_of
from tui_rl.parsers import LEGEND_ROLES

Legend = Mapping[str, str]
"""Roles by symbol. Beside LEGEND_ROLES, a number's is "reward" and a custom symbol's is "cell"."""


class Dialect(NamedTuple):
    """Each role's symbols, in upper case.

    A picture must hold one symbol from each string in `needs`. With `one_each`, it may not hold
    two symbols for one role. `rewards` says which numbers are rewards: "signed" or "all".
    """

    name: str
    wall: str = ""
    floor: str = ""
    start: str = ""
    goal: str = ""
    hole: str = ""
    cliff: str = ""
    needs: tuple[str, ...] = ()
    one_each: bool = False
    rewards: str = ""
    remarks: tuple[tuple[str, str], ...] = ()

    def role_of(self, symbol: str, separated: bool = False) -> str | None:
        for role in LEGEND_ROLES:
            if symbol.upper() in tuple(getattr(self, role)):
                return role
        pays = value_of(symbol) is not None if self.rewards == "all" else is_signed(symbol)
        return "reward" if separated and self.rewards and pays else None

    def suits(self, symbols: Iterable[str]) -> bool:
        alphabet = {symbol.upper() for symbol in symbols}
        return all(alphabet.intersection(group) for group in self.needs)


_GHOSTS = (("G", "G is a ghost, read as floor"), ("O", "o is a capsule, read as floor"))
_LAVA = (("L", "l is lava, read as a hole"),)
OURS = Dialect("tui-rl", "X#", ".", "S", "G", "H", "C", rewards="signed")

# The first that knows every symbol wins.
DIALECTS = (
    OURS,
    Dialect("FrozenLake", "", "F", "S", "G", "H"),
    Dialect("Pacman", "%", " GO", "P", ".", needs=("%",), remarks=_GHOSTS),
    Dialect("CS50", "#█", " .", "A", "B", needs=("AB",), one_each=True),
    Dialect("simple_rl", "W", "-", "A", "G", "L", needs=("WAL",), remarks=_LAVA),
    Dialect("MushroomRL", "#", ".", "S", "G", "*", needs=("#", "*", ".")),
    Dialect("common maze", "#X*+W█", "._- ", "S", "GEFT", "H", "C", one_each=True),
    Dialect("numbers", "1", "0", "2", "3", "4", needs=("2", "3")),
    Dialect("numbers", "1", "0", "", "2", needs=("012",)),
    Dialect("reward grid", "X#", "0", "S", "G", "H", "C", needs=("SX#",), rewards="all"),
)
# These are known by their layout, not by their symbols.
LAYOUTS = {
    dialect.name: dialect
    for dialect in (
        Dialect("Moving AI", "@OTW", ".GS"),
        Dialect("thin walls", "X#", " .", "S", "GE", "H", "C", rewards="signed"),
    )
}


def choose_legend(source: Source, picture: Picture, given: Legend) -> tuple[Dialect, Legend]:
    """The picture's dialect and every symbol's role. Those that are `given` are not in doubt."""
    settled = {symbol: role for symbol in picture.symbols if (role := given_role(given, symbol))}
    open_symbols = [symbol for symbol in picture.symbols if symbol not in settled]
    if picture.dialect:
        dialects = [LAYOUTS[picture.dialect]]
    else:
        dialects = [dialect for dialect in DIALECTS if dialect.suits(picture.symbols)]

    def unknown_to(dialect: Dialect) -> list[str]:
        return [each for each in open_symbols if not dialect.role_of(each, picture.separated)]

    dialect = min(dialects, key=lambda dialect: len(unknown_to(dialect)))
    if unknown := unknown_to(dialect):
        raise _unknown_symbol(source, picture, unknown, settled)
    inferred = {each: dialect.role_of(each, picture.separated) or "" for each in open_symbols}
    doubt = (
        _two_for_a_role(picture, dialect, inferred)
        or _displaced_digit(dialect, inferred, settled)
        or _number_may_be_wall(picture, dialect, inferred)
        or _zero_may_be_wall(picture, inferred)
    )
    if doubt:
        symbol, cause = doubt
        raise source.error(cause, picture.first_offset(symbol))
    return dialect, settled | inferred


def given_role(given: Legend, symbol: str) -> str | None:
    """A legend's symbol stands for both cases, unless the other is named too."""
    other_case = given.get(symbol.swapcase())
    return given.get(symbol, None if other_case == "cell" else other_case)


def _flag(*pairs: tuple[str, str]) -> str:
    items = (f"{role}={'space' if symbol == ' ' else symbol}" for role, symbol in pairs)
    return f"--legend {shlex.quote(','.join(items))}"


def _unknown_symbol(
    source: Source, picture: Picture, unknown: list[str], settled: Legend
) -> InputError:
    first = int(np.array([each in unknown for each in picture.symbols])[picture.codes].argmax())
    symbol = picture.symbols[picture.codes.flat[first]]
    kept = [(role, each) for each, role in settled.items() if role in LEGEND_ROLES]
    others = [each for each in unknown if each != symbol][:5]
    flag = _flag(*kept, *(("ROLE", each[:12]) for each in (symbol, *others)))
    cause = (
        f"{quoted(symbol)} has no known meaning in this picture. "
        f"Add {flag}, where ROLE is one of {', '.join(LEGEND_ROLES)}."
    )
    if value_of(symbol) is not None:
        cause += " A reward needs a sign, like +5, in a spaced picture with . for floor."
    elif symbol == " " and picture.separated:
        cause = f"this cell is empty. Fill it in, or add {_flag(*kept, ('floor', ' '))}."
    return source.error(cause, picture.first_offset(symbol))


Doubt = tuple[str, str] | None
"""A symbol, and the question about it."""


def _two_for_a_role(picture: Picture, dialect: Dialect, inferred: Legend) -> Doubt:
    for role in LEGEND_ROLES if dialect.one_each else ():
        rivals = {each.upper(): each for each in inferred if inferred[each] == role}
        if len(rivals) > 1:
            usual, rare, *_ = sorted(rivals.values(), key=lambda each: -picture.where(each).sum())
            if rare.upper() == "G":
                usual, rare = rare, usual
            return rare, (
                f"both {quoted(usual)} and {quoted(rare)} could be the {role}. "
                f"Add {_flag((role, usual), ('ROLE', rare))}, "
                f"where ROLE is one of {', '.join(LEGEND_ROLES)}."
            )
    return None


def _displaced_digit(dialect: Dialect, inferred: Legend, settled: Legend) -> Doubt:
    """After `wall=0`, 1 is hardly a wall too."""
    for symbol, role in settled.items():
        if symbol.isdigit() and dialect.role_of(symbol) not in (None, role):
            for digit in inferred:
                if digit.isdigit() and inferred[digit] == role:
                    flag = _flag((role, symbol), (dialect.role_of(symbol) or role, digit))
                    return digit, f"if {symbol} is the {role}, what is {digit}? Perhaps {flag}."
    return None


def _number_may_be_wall(picture: Picture, dialect: Dialect, inferred: Legend) -> Doubt:
    numbers = [each for each in inferred if inferred[each] == "reward"]
    has_goal = "G" in map(str.upper, picture.symbols)
    if dialect.rewards == "all" and numbers and (numbers == ["1"] or has_goal):
        symbol = "1" if "1" in numbers else numbers[0]
        return symbol, (
            f"{symbol} could be a wall or a reward. For a wall, add {_flag(('wall', symbol))}. "
            "For rewards, write . for the floor and give each number a sign, like +1."
        )
    return None


def _zero_may_be_wall(picture: Picture, inferred: Legend) -> Doubt:
    if (inferred.get("0"), inferred.get("1")) != ("floor", "wall") or min(picture.codes.shape) < 3:
        return None
    zeros = picture.where("0")
    gaps = np.count_nonzero(~zeros) - np.count_nonzero(~zeros[1:-1, 1:-1])
    corners = zeros[:: len(zeros) - 1, :: zeros.shape[1] - 1]
    # A maze's outer wall may have a way in and a way out.
    has_doors = gaps <= 2 and corners.all() and picture.where("1")[1:-1, 1:-1].mean() > 0.5
    if gaps == 0 or has_doors:
        return "0", (
            "0 runs around the border, so it may be the wall. "
            "Add --legend wall=0,floor=1 or --legend wall=1,floor=0."
        )
    return None
