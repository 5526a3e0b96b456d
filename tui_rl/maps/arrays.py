"""A decision process from arrays of chances and rewards, laid out as pymdptoolbox has them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.maps.model import Map, Reading, Transitions
from tui_rl.maps.processes.checking import absorbing, ending_at, noting, process_map
from tui_rl.maps.processes.limits import excess
from tui_rl.maps.processes.names import whole_names
from tui_rl.maps.processes.rows import Field, Order
from tui_rl.maps.transitions import Names, Picture, described, order_of
from tui_rl.support.errors import InputError
from tui_rl.support.text import counted, some

_LAYOUT = "P[action, state, next]"


class Stack(NamedTuple):
    """A matrix for each action: one dense array, or a list of which any may be SciPy's."""

    matrices: Any
    shape: tuple[int, ...]


def from_arrays(
    P: Any,  # noqa: N803
    R: Any,  # noqa: N803
    *,
    name: str = "process",
    title: str = "",
    description: str = "",
    states: Names = None,
    actions: Names = None,
    picture: Picture = None,
    **settings: Any,
) -> Map:
    """The map with the chances `P[action, state, next]`, which may be sparse.

    `R` is `R[state, action]`, `R[state]`, or shaped as `P`. An action whose chances are all 0 is
    not allowed in that state. `states` and `actions` name the indices, and the other keywords are
    those of `from_transitions`.
    """
    map = array_map(str(name), P, R, order_of(states, actions))
    return described(map, title, description, picture, settings)


def array_map(name: str, chances: Any, rewards: Any, order: Order) -> Map:
    p, r = _stack(chances, "P"), _stack(rewards, "R")
    if len(p.shape) == 2:
        r = _of_one_action(r) if r.shape == p.shape else r
        p = _of_one_action(p)
    actions, states = _size(p.shape, order)
    state, action, following, chance = _entries(p)
    reward = _rewards(r, p.shape, state, action, following)
    names = order.states or whole_names(states), order.actions or whole_names(actions)
    rows = Transitions(*names, state, action, following, chance, reward)

    def blame(cause: str, row: int, field: Field = Field.STATE, /) -> InputError:
        at: Sequence[Any] = action[row], state[row], following[row]
        if field == Field.REWARD:
            at = at if len(r.shape) == 3 else (state[row], action[row])[: len(r.shape)]
            if reward[row] == -np.inf:
                cause += ". To disallow an action in a state, make all its chances 0."
        elif 0 <= chance[row] <= 1:
            at, own = at[:2], action == action[row]
            if np.allclose(np.bincount(following[own], chance[own], states), 1):
                cause += " Its matrix's columns do sum to 1, so it may need transposing."
        index = ", ".join(map(str, at))
        return InputError(f"{'R' if field == Field.REWARD else 'P'}[{index}]: {cause}")

    notes = []
    if states == actions > 1 and not (order.states and order.actions):
        also = " and R[state, action]" * (len(r.shape) == 2)
        notes.append(f"with as many actions as states, the order is taken to be {_LAYOUT}{also}")
    return _ending_where_absorbed(process_map(name, rows, blame, Reading("arrays", (), (*notes,))))


def _is_sparse(value: Any) -> bool:
    return hasattr(value, "tocoo")


def _stack(value: Any, label: str) -> Stack:
    is_list = isinstance(value, list | tuple) or (
        isinstance(value, np.ndarray) and value.dtype == object and value.ndim == 1
    )
    if is_list and any(map(_is_sparse, value)):
        matrices = [_numeric(each, label) for each in value]
        if len({each.shape for each in matrices}) > 1 or matrices[0].ndim != 2:
            raise InputError(f"the matrices in {label} must all have one shape, states by states")
        return Stack(matrices, (len(matrices), *matrices[0].shape))
    array = _numeric(list(value) if is_list else value, label)
    if _is_sparse(array) and array.ndim == 3:
        _size(array.shape, Order())
        return _stack([array[action] for action in range(array.shape[0])], label)
    return Stack(array, array.shape)


def _numeric(value: Any, label: str) -> Any:
    try:
        array = value if _is_sparse(value) else np.asarray(value)
        array = array.astype(np.float64) if array.dtype == object else array
    except TypeError, ValueError, OverflowError:
        array = np.array("")
    if array.dtype.kind not in "biuf":
        raise InputError(f"{label} must be an array of real numbers, with rows of equal length")
    return array


def _of_one_action(matrix: Stack) -> Stack:
    return Stack([matrix.matrices], (1, *matrix.shape))


def _size(shape: tuple[int, ...], order: Order) -> tuple[int, int]:
    """The numbers of actions and states."""
    if len(shape) != 3 or shape[1] != shape[2] or not all(shape):
        hint = ""
        if len(shape) == 3 and shape[0] == shape[2] > 0 < shape[1]:
            hint = " If it is P[state, action, next], use P.transpose(1, 0, 2)."
        elif len(shape) == 3 and shape[0] == shape[1] > 0 < shape[2]:
            hint = " If it is P[state, next, action], use P.transpose(2, 0, 1)."
        shape = shape[1:] if len(shape) == 3 and shape[0] == 1 else shape
        raise InputError(f"P has the shape {shape}, which does not fit {_LAYOUT}.{hint}")
    actions, states = shape[:2]
    if cause := excess(states, actions):
        raise InputError(cause)
    for key, names, count in zip(Order._fields, order, (states, actions), strict=True):
        if names and len(names) != count:
            raise InputError(f"{key} has {counted(len(names), 'name')}, but P has {count:,}")
    return actions, states


def _entries(p: Stack) -> tuple[Any, ...]:
    """The state, action, next state and chance of each entry that is not 0."""
    actions, states, _ = p.shape
    count = sum(each.nnz if _is_sparse(each) else np.count_nonzero(each) for each in p.matrices)
    if cause := excess(states, actions, int(count)):
        raise InputError(f"{cause}, and each entry of P that is not 0 is one")
    if isinstance(p.matrices, np.ndarray):
        by_state = p.matrices.transpose(1, 0, 2)
        is_used = np.not_equal(by_state, 0, order="C")
        sizes = np.count_nonzero(is_used, axis=2).ravel()
        state, action = np.indices((states, actions), np.uint32).reshape(2, -1).repeat(sizes, 1)
        following = np.broadcast_to(np.arange(states, dtype=np.uint32), is_used.shape)[is_used]
        chance = by_state[is_used]
    else:
        parts = [_nonzero(each) for each in p.matrices]
        state, following, chance = (np.concatenate(each) for each in zip(*parts, strict=True))
        action = np.arange(actions).repeat([len(part[0]) for part in parts])
        order = state.argsort(kind="stable")
        state, action, following = (
            each[order].astype(np.uint32) for each in (state, action, following)
        )
        chance = chance[order]
    if not len(chance):
        raise InputError("every chance in P is 0")
    return state, action, following, chance.astype(np.float64, copy=False)


def _nonzero(matrix: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    if not _is_sparse(matrix):
        row, col = matrix.nonzero()
        return row, col, matrix[row, col]
    entries = matrix.tocsr().tocoo()
    is_used = entries.data != 0
    return entries.row[is_used], entries.col[is_used], entries.data[is_used]


def _rewards(
    r: Stack, shape: tuple[int, ...], state: np.ndarray, action: np.ndarray, following: np.ndarray
) -> NDArray[np.float64]:
    actions, states, _ = shape
    if r.shape in ((states,), (states, actions)):
        table = r.matrices.toarray() if _is_sparse(r.matrices) else r.matrices
        return np.asarray(table[state] if table.ndim == 1 else table[state, action], np.float64)
    if r.shape != shape:
        hint = " If it is R[action, state], use R.T." * (r.shape == (actions, states))
        raise InputError(
            f"R has the shape {r.shape}, but with {counted(states, 'state')} and "
            f"{counted(actions, 'action')} it must be {(states, actions)}, {(states,)} or {shape}."
            + hint
        )
    if isinstance(r.matrices, np.ndarray):
        return np.asarray(r.matrices[action, state, following], np.float64)
    reward, order = np.empty(len(state)), action.argsort(kind="stable")
    cuts = np.searchsorted(action[order], np.arange(1, actions))
    for matrix, at in zip(r.matrices, np.split(order, cuts), strict=True):
        if len(at):
            indexable = matrix.tocsr() if _is_sparse(matrix) else matrix
            reward[at] = np.asarray(indexable[state[at], following[at]]).ravel()
    return reward


def _ending_where_absorbed(map: Map) -> Map:
    """Arrays spell an ending as a state that is never left and pays nothing. No value changes."""
    rows = map.transitions
    assert rows
    if not (ends := absorbing(rows)).any():
        return map
    shown = some([rows.states[each] for each in np.flatnonzero(ends).tolist()])
    note = f"a state that is never left and pays nothing ends the episode: {shown}"
    return noting(ending_at(map, ends), note)
