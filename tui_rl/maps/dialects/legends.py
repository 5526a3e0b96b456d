"""What symbols mean: a table of dialects, and legends as users write them."""

import shlex
from collections.abc import Iterable
from typing import NamedTuple

from tui_rl.maps.dialects.spelling import is_signed
from tui_rl.maps.model import PACMAN
from tui_rl.maps.symbols import Legend, spelt_out, value_of
from tui_rl.settings.choices import written_value
from tui_rl.settings.parsers import LEGEND_ROLES


class Dialect(NamedTuple):
    """Each role's symbols, in upper case.

    A picture must hold one symbol from each string in `needs`. With `one_each`, it may not hold
    two symbols for one role. `rewards` says which numbers are rewards: "signed" or "all".
    Each of the `remarks` is noted if the picture holds one of its symbols.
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
    diagonal_note: str = ""

    @property
    def layout(self) -> str:
        """Its name for `--layout`."""
        return self.name.lower().replace(" ", "-").replace("_", "-")

    def role_of(self, symbol: str, separated: bool = False) -> str | None:
        for role in LEGEND_ROLES:
            if symbol.upper() in tuple(getattr(self, role)):
                return role
        pays = value_of(symbol) is not None if self.rewards == "all" else is_signed(symbol)
        return "reward" if separated and self.rewards and pays else None

    def matches(self, symbols: Iterable[str]) -> bool:
        alphabet = {symbol.upper() for symbol in symbols}
        return all(alphabet.intersection(group) for group in self.needs)


_GHOSTS = (
    ("G", "G is a ghost, read as floor"),
    ("1234", "the digits are ghosts, read as floor"),
    ("O", "o is a capsule, read as floor"),
)
_LAVA = (("L", "l is lava, read as a hole"),)
OURS = Dialect("tui-rl", "X#", ".", "S", "G", "H", "C", rewards="signed")
NUMBERS = Dialect("numbers", "1", "0", "2", "3", "4", needs=("2", "3"))

# The first that knows every symbol wins.
DIALECTS = (
    OURS,
    Dialect("FrozenLake", "", "F", "S", "G", "H"),
    Dialect(PACMAN, "%", " GO", "P", ".", needs=("%",), remarks=_GHOSTS),
    Dialect("CS50", "#█", " .", "A", "B", needs=("AB",), one_each=True),
    Dialect("simple_rl", "W", "-", "A", "G", "L", needs=("WAL",), remarks=_LAVA),
    Dialect("MushroomRL", "#", ".", "S", "G", "*", needs=("#", "*", ".")),
    Dialect("common maze", "#X*+W█", "._- ", "S", "GEFT", "H", "C", one_each=True),
    NUMBERS,
    Dialect("numbers", "1", "0", "", "2", needs=("012",)),
    Dialect("reward grid", "X#", "0", "S", "G", "H", "C", needs=("SX#",), rewards="all"),
    # Below the dialects of numbers, whose digits these must not claim.
    Dialect(PACMAN, "%", " GO1234", "P", ".", needs=("%", "P."), remarks=_GHOSTS),
)
THIN_WALLS = Dialect("thin walls", "X#", " .", "S", "GE", "H", "C", rewards="signed")
# What looks like thin walls may be a frame around walls that fill whole cells.
FRAME = dict.fromkeys("+-|", "wall")


def given_role(given: Legend, symbol: str) -> str | None:
    """A legend's symbol stands for both cases, unless the other is named too. ## stands for #."""
    other_case = given.get(symbol.swapcase())
    if symbol not in given and given.get(symbol * 2) == "wall":
        return "wall"
    return given.get(symbol, None if other_case == "cell" else other_case)


def legend_text(legend: Legend) -> str:
    """`legend` as one would type it, in the order of the roles."""
    pairs = ((role, each) for role in LEGEND_ROLES for each in legend if legend[each] == role)
    return written_value("legend", [(role, spelt_out(symbol)) for role, symbol in pairs])


def legend_flag(legend: Legend) -> str:
    """The flag for a shell. Put no punctuation after it, which would be copied as a symbol."""
    return f"--legend {shlex.quote(legend_text(legend))}"
