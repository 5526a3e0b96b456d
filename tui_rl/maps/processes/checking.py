"""The checks that the rows of every decision process pass, whatever they were read from."""

from dataclasses import replace
from typing import cast

import numpy as np
from numpy.typing import NDArray

from tui_rl.maps.model import Map, Reading, Transitions
from tui_rl.maps.processes.limits import excess
from tui_rl.maps.processes.misspelling import misspelt, misspelt_action
from tui_rl.maps.processes.rows import Blame, Field
from tui_rl.settings.parsers import LARGEST_REWARD
from tui_rl.support.errors import InputError, Place
from tui_rl.support.text import counted, printable

# What rounding may take from the sum of an action's chances: for each of them, and in all.
ROUNDING = 0.001
MOST_ROUNDING = 0.01
# Single precision loses less than this, which deserves no note.
_UNSEEN = 1e-6
_EPSILON = float(np.finfo(np.float64).eps)
_RANGES = {
    Field.CHANCE: (0.0, 1 + ROUNDING),
    Field.REWARD: (-LARGEST_REWARD, LARGEST_REWARD),
    Field.DEVIATION: (0.0, LARGEST_REWARD),
}


def process_map(name: str, rows: Transitions, blame: Blame, reading: Reading) -> Map:
    """The map of `rows`, once they are all that `Transitions` promises."""
    if cause := excess(len(rows.states), len(rows.actions), len(rows.state)):
        raise InputError(cause, Place(name))
    _check_ranges(rows, blame)
    pair = rows.state * np.uint32(len(rows.actions)) + rows.action
    order, repeats = _sorted(pair, rows)
    chance, scaling = _normalised(rows, pair, order, blame)
    notes = (*reading.notes, *scaling, *misspelt(rows, blame))
    rows = _merged(rows._replace(chance=chance), repeats)
    if len(rows.state) < len(pair):
        rows = _exact(rows)
    deviation = rows.deviation if rows.deviation is not None and rows.deviation.any() else None
    map = Map.of_table(printable(name), rows._replace(deviation=deviation))
    return replace(map, reading=reading._replace(notes=notes))


def noting(map: Map, *notes: str) -> Map:
    return replace(map, reading=map.reading._replace(notes=(*map.reading.notes, *notes)))


def absorbing(rows: Transitions) -> NDArray[np.bool_]:
    """By state: whether it is never left and pays nothing. None is, if all that have rows are."""
    matters = (rows.next != rows.state) | (rows.reward != 0)
    if rows.deviation is not None:
        matters |= rows.deviation != 0
    goes_on, playable = np.zeros(len(rows.states), bool), rows.playable
    goes_on[rows.state[matters]] = True
    return playable & ~goes_on & (playable & goes_on).any()


def ending_at(map: Map, ends: NDArray[np.bool_]) -> Map:
    """`map` without the rows of the states that are flagged, which then end the episode."""
    rows = cast(Transitions, map.transitions)
    return replace(map, table=_kept(rows, ~ends[rows.state]))


def _kept(rows: Transitions, keep: NDArray[np.bool_]) -> Transitions:
    columns = ("state", "action", "next", "chance", "reward", "deviation")
    values = {name: getattr(rows, name) for name in columns}
    return rows._replace(**{name: each[keep] for name, each in values.items() if each is not None})


def _check_ranges(rows: Transitions, blame: Blame) -> None:
    for field, (low, high) in _RANGES.items():
        values = getattr(rows, field.name.lower())
        if values is not None and not low <= values.min() <= values.max() <= high:
            row = int(((low <= values) & (values <= high)).argmin())
            cause = f"the {field.name.lower()} is {values[row]:g}, but must be a number from"
            raise blame(f"{cause} {low:g} to {high:.0g}", row, field)


def _sorted(
    pair: NDArray[np.uint32], rows: Transitions
) -> tuple[NDArray[np.intp] | slice, NDArray[np.intp]]:
    """The order by state, action and next state, and the rows that share all three with another."""
    key = pair * np.int64(len(rows.states))
    key += rows.next
    if (key[1:] > key[:-1]).all():
        return slice(None), np.zeros(0, np.intp)
    order = key.argsort(kind="stable")
    key = key[order]
    same = key[1:] == key[:-1]
    return order, order[np.append(same, False) | np.append(False, same)]


def _normalised(
    rows: Transitions, pair: NDArray[np.uint32], order: NDArray[np.intp] | slice, blame: Blame
) -> tuple[NDArray[np.float64], list[str]]:
    """Chances that sum to 1, and a note if that shows. Doing it twice changes nothing more."""
    in_order, chance = pair[order], rows.chance[order]
    first = np.flatnonzero(np.append(True, in_order[1:] != in_order[:-1]))
    sums, sizes = np.add.reduceat(chance, first), np.diff(first, append=len(pair))
    missed = np.abs(sums - 1)

    def earliest(groups: NDArray[np.bool_]) -> tuple[int, str]:
        row = int(np.arange(len(pair))[order][np.repeat(groups, sizes)].min())
        total = sums[np.searchsorted(in_order[first], pair[row])]
        state, action = rows.states[rows.state[row]], rows.actions[rows.action[row]]
        return row, f"the chances of action {action} in state {state} sum to {total:.6g}"

    if (is_wrong := missed > np.minimum(sizes * ROUNDING, MOST_ROUNDING) - 1e-9).any():
        row, cause = earliest(is_wrong)
        raise blame(f"{cause}, not 1.{_hint(rows, pair, row)}", row, Field.CHANCE)
    is_off = missed > np.where(sizes > 1, 2 * _EPSILON * sizes, 0)
    if not is_off.any():
        return rows.chance, []
    scaled = np.empty_like(chance)
    scaled[order] = chance / np.repeat(np.where(is_off, sums, 1), sizes)
    if not (shown := int(np.count_nonzero(missed > _UNSEEN))):
        return scaled, []
    others = f", like those of {counted(shown - 1, 'other action')}" * (shown > 1)
    return scaled, [f"{earliest(missed > _UNSEEN)[1]}, and are scaled to 1{others}"]


def _hint(rows: Transitions, pair: NDArray[np.uint32], row: int) -> str:
    own = pair == pair[row]
    total = rows.chance[own].sum()
    if abs(total - 1) < 0.005 * own.sum():
        return " If they are rounded, give more digits, or fractions such as 1/3."
    if other := misspelt_action(rows, row):
        return f" The state has an action {other} too, so one of them may be misspelt."
    if abs(rows.reward[own].sum() - 1) < MOST_ROUNDING:
        return " Its rewards do, so the two columns may be exchanged."
    return ""


def _merged(rows: Transitions, repeats: NDArray[np.intp]) -> Transitions:
    """Without rows of no chance, and with one row for all that differ in nothing but chance."""
    chance = rows.chance
    if len(repeats):
        columns = (rows.deviation, rows.reward, rows.next, rows.action, rows.state)
        keys = [column[repeats] for column in columns if column is not None]
        order = np.lexsort(keys)
        differs = np.logical_or.reduce([key[order][1:] != key[order][:-1] for key in keys])
        first, repeats = np.flatnonzero(np.append(True, differs)), repeats[order]
        sums, chance = np.add.reduceat(chance[repeats], first), chance.copy()
        chance[repeats] = 0
        chance[repeats[first]] = sums
    rows = rows._replace(chance=chance)
    return rows if chance.all() else _kept(rows, chance > 0)


def _exact(rows: Transitions) -> Transitions:
    """Adding rounds too: ten rows of 0.1 must make a sure move."""
    pair = rows.state * np.uint32(len(rows.actions)) + rows.action
    chance, _ = _normalised(rows, pair, _sorted(pair, rows)[0], lambda cause, *_: InputError(cause))
    return rows._replace(chance=chance)
