"""Where compiled code finds an action's outcomes in the flattened arrays of `Dynamics`.

A pair is state × actions + action. Without `ragged`, each has the same number of `outcomes`.
"""

from tui_rl.jit.kernels import inlined
from tui_rl.jit.primitives import signed
from tui_rl.worlds.dynamics import Ragged


@inlined
def span(ragged: Ragged | None, outcomes: int, pair: int) -> tuple[int, int]:
    """The pair's first entry, and how many it has."""
    if ragged is None:
        return signed(pair) * outcomes, outcomes
    row = signed(ragged.row.flat[pair])
    first = signed(ragged.first[row])
    return first, signed(ragged.first[row + 1]) - first


@inlined
def pair_of(ragged: Ragged | None, outcomes: int, entry: int) -> int:
    if ragged is None:
        return signed(entry) if outcomes == 1 else signed(entry) // outcomes
    return signed(ragged.pair[entry])
