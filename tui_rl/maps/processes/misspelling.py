"""A slip in a name makes a new state, and the rows are still valid, so it gets a note."""

from collections.abc import Iterator
from itertools import chain, compress, islice

import numpy as np
from numpy.typing import NDArray

from tui_rl.maps.model import Transitions
from tui_rl.maps.processes.names import are_whole, misspellings
from tui_rl.maps.processes.rows import Blame

_MOST_NOTES = 3
# Nobody types more names than this.
_MOST_STATES = 100_000
_MOST_LONE = 10_000
_MOST_UNREACHED = 200


def misspelt(rows: Transitions, blame: Blame) -> list[str]:
    if len(rows.states) > _MOST_STATES or are_whole(rows.states):
        return []
    arrivals, playable = np.bincount(rows.next, minlength=len(rows.states)), rows.playable

    def named(flags: NDArray[np.bool_], most: int) -> dict[str, int]:
        return {rows.states[each]: each for each in np.flatnonzero(flags)[:most].tolist()}

    def line_of(column: NDArray[np.uint32], state: int) -> str:
        place = blame("", int((column == state).argmax())).place
        return f" on line {place.line}" if place and place.line else ""

    noted: set[tuple[str, str]] = set()

    def endings() -> Iterator[str]:
        lone = named(~playable & (arrivals == 1), _MOST_LONE)
        for word, other in misspellings(lone, rows.states) if lone else ():
            noted.add((other, word))
            yield (
                f"the name {word} appears only once, as a next state"
                f"{line_of(rows.next, lone[word])}, so it ends the episode (did you mean {other}?)"
            )

    def strays() -> Iterator[str]:
        unreached = named(playable & (arrivals == 0), _MOST_UNREACHED)
        reached = list(compress(rows.states, arrivals)) if unreached else []
        for word, other in misspellings(unreached, reached):
            if (word, other) not in noted and _is_stray(word, other, unreached[word] == 0):
                line = line_of(rows.state, unreached[word])
                yield f"no move leads to {word}, which has a row{line} (did you mean {other}?)"

    return list(islice(chain(endings(), strays()), _MOST_NOTES))


def _is_stray(word: str, other: str, is_first: bool) -> bool:
    """No move need lead to a start, whose name may be one of a series, as in `room A`."""
    word, other = word.casefold(), other.casefold()
    is_changed = len(word) == len(other) and sorted(word) != sorted(other)
    return word == other or not (is_first or is_changed)
