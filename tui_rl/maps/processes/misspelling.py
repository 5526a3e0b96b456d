"""A slip in a name makes a new state or action, and the rows are still valid, so it gets a note."""

import re
from collections.abc import Iterator
from itertools import chain, compress, islice

import numpy as np
from numpy.typing import NDArray

from tui_rl.maps.model import Transitions
from tui_rl.maps.processes.names import are_whole, misspellings, numbers_of
from tui_rl.maps.processes.rows import Blame

_MOST_NOTES = 3
# Nobody types more names than this.
_MOST_STATES = 100_000
_MOST_LONE = 10_000
_MOST_UNREACHED = 200
_MOST_RARE = 200
# The words of `go_north`, `goNorth` or `go N`.
_WORD = re.compile(r"[A-Z]?[^\W\dA-Z_]++|[A-Z]++|\d++")


def misspelt(rows: Transitions, blame: Blame) -> list[str]:
    if len(rows.states) > _MOST_STATES:
        return []
    return list(islice(chain(_states(rows, blame), _actions(rows, blame)), _MOST_NOTES))


def misspelt_action(rows: Transitions, row: int) -> str:
    """Another action in the state of `row` that is spelled like its own, if there is one."""
    names = [rows.actions[each] for each in np.unique(rows.action[rows.state == rows.state[row]])]
    pairs = misspellings([rows.actions[rows.action[row]]], names)
    return next((other for word, other in pairs if not _are_series(word, other)), "")


def _line_of(column: NDArray[np.uint32], number: int, blame: Blame) -> str:
    place = blame("", int((column == number).argmax())).place
    return f" on line {place.line}" if place and place.line else ""


def _actions(rows: Transitions, blame: Blame) -> Iterator[str]:
    # A matrix names its actions after its states.
    if rows.actions == rows.states or are_whole(rows.actions):
        return
    uses, numbers = np.bincount(rows.action, minlength=len(rows.actions)), numbers_of(rows.actions)
    # Of two that are as rare, the later one is taken for the slip.
    rarest = sorted(np.flatnonzero(uses).tolist(), key=lambda each: (uses[each], -each))
    names = [rows.actions[each] for each in rarest]
    for word, other in misspellings(names[:_MOST_RARE], names):
        own, usual = numbers[word], numbers[other]
        if rarest.index(own) > rarest.index(usual):
            continue
        if word.casefold() == other.casefold() or _is_slip(rows, own, usual):
            line = _line_of(rows.action, own, blame)
            yield f"the name {word}{line} makes an action of its own (did you mean {other}?)"


def _is_slip(rows: Transitions, own: int, usual: int) -> bool:
    """It is made in one state. Two actions that are only found side by side are both meant."""
    if _are_series(rows.actions[own], rows.actions[usual]):
        return False
    here, there = (rows.state[rows.action == action] for action in (own, usual))
    return bool((here == here[0]).all() and (there != here[0]).any())


def _are_series(word: str, other: str) -> bool:
    """As `go_N` and `go_NE` are, which differ only in a label."""
    first, second = (set(map(str.casefold, _WORD.findall(each))) for each in (word, other))
    return first != second and all(len(each) < 3 for each in first ^ second)


def _states(rows: Transitions, blame: Blame) -> Iterator[str]:
    if are_whole(rows.states):
        return iter(())
    arrivals, playable = np.bincount(rows.next, minlength=len(rows.states)), rows.playable

    def named(flags: NDArray[np.bool_], most: int) -> dict[str, int]:
        return {rows.states[each]: each for each in np.flatnonzero(flags)[:most].tolist()}

    noted: set[tuple[str, str]] = set()

    def endings() -> Iterator[str]:
        lone = named(~playable & (arrivals == 1), _MOST_LONE)
        for word, other in misspellings(lone, rows.states) if lone else ():
            noted.add((other, word))
            yield (
                f"the name {word} appears only once, as a next state"
                f"{_line_of(rows.next, lone[word], blame)}, so it ends the episode "
                f"(did you mean {other}?)"
            )

    def strays() -> Iterator[str]:
        unreached = named(playable & (arrivals == 0), _MOST_UNREACHED)
        reached = list(compress(rows.states, arrivals)) if unreached else []
        for word, other in misspellings(unreached, reached):
            if (word, other) not in noted and _is_stray(word, other, unreached[word] == 0):
                line = _line_of(rows.state, unreached[word], blame)
                yield f"no move leads to {word}, which has a row{line} (did you mean {other}?)"

    return chain(endings(), strays())


def _is_stray(word: str, other: str, is_first: bool) -> bool:
    """No move need lead to a start, whose name may be one of a series, as in `room A`."""
    word, other = word.casefold(), other.casefold()
    is_changed = len(word) == len(other) and sorted(word) != sorted(other)
    return word == other or not (is_first or is_changed)
