"""From any source to a table in our order, with a sentence on how it was read."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tui_rl.analysis.accuracy import reachable
from tui_rl.analysis.arrangements import (
    Arrangement,
    better_arrangements,
    can_transpose,
    look_ahead,
    transpose,
)
from tui_rl.exporting.actions import Order, parse_order, spelling, written_order
from tui_rl.exporting.reading.delimited import named_order
from tui_rl.exporting.reading.entries import Entries
from tui_rl.exporting.reading.files import read_file, unwrapped
from tui_rl.exporting.reading.keyed import from_dict
from tui_rl.exporting.reading.shapes import (
    NO_ACTION,
    by_state,
    named_policy,
    q_values,
    state_numbers,
)
from tui_rl.problems.problem import Problem
from tui_rl.solving.evaluation import evaluate
from tui_rl.support.errors import InputError, Place
from tui_rl.support.files import user_path
from tui_rl.support.text import counted
from tui_rl.worlds.dynamics import Floats
from tui_rl.worlds.world import World

TableSource = str | Path | ArrayLike | Mapping[Any, Any]
LARGEST = 1e300


class Table(NamedTuple):
    """`q` is finite, in our order, and its greedy policy is the table's.

    `kind` is "q", "values" or "policy". `numbers` are the table's own Q-values or state values,
    in our order; a policy has none. It `assumes_order` if nothing said which action is which.
    """

    q: Floats
    kind: str
    reading: str
    numbers: Floats | None
    assumes_order: bool


def read_table(
    source: TableSource, problem: Problem, actions: Order | None = None, transposed: bool = False
) -> Table:
    """Without `actions`, a table that decisively fits another arrangement is refused."""
    world = problem.world
    check_arrangement(world, actions, transposed)
    if not isinstance(source, str | Path):
        return _table(_of_object(source, world), problem, actions, transposed)
    try:
        return _table(read_file(user_path(source), world), problem, actions, transposed)
    except InputError as error:
        place = Place(str(source), error.place.line if error.place else 0)
        raise InputError(error.cause, place) from None


def check_arrangement(world: World, actions: Order | None, transposed: bool) -> None:
    parse_order(actions, world)
    if transposed and not can_transpose(world):
        raise InputError(f"--transposed needs states that are cells, unlike {world.map.name}'s")


def _of_object(source: Any, world: World) -> Entries:
    if hasattr(source, "columns"):
        # A data frame, whose columns may name the actions.
        named = named_order([spelling(str(name)) for name in source.columns], world)
        if named:
            return Entries(np.asarray(source)[:, list(named)], tuple(named.values()))
    return unwrapped(source, world)


def _table(entries: Entries, problem: Problem, actions: Order | None, transposed: bool) -> Table:
    world = problem.world
    order = entries.order or parse_order(actions, world)
    if isinstance(entries.content, Mapping):
        entries = from_dict(entries, world, order, transposed)
    table = by_state(entries.content, world, transposed)
    table = transpose(world, table) if transposed else table
    is_named, order, notes = entries.order is not None, entries.order or order, [*entries.notes]
    listed = written_order(order, world).replace(",", ", ")
    numbers: Floats | None = None
    own: np.ndarray

    if table.ndim > 1:
        kind, given = "q", q_values(table, world)
        numbers = own = given if _is_ours(order) else given[:, np.argsort(order)]
        q = _finite(own)
        if not is_named and not _is_ours(order):
            # The table's own argmax takes the first of its columns that tie.
            q = _preferring(q, np.array(order)[given.argmax(axis=1)])
        what = f"Q-values for {listed}" + ", as it names them" * is_named
    elif (named := named_policy(table, world, reachable(world))) is not None:
        kind, own, is_named, what = "policy", named, True, "a policy of named actions"
    else:
        own = state_numbers(table, world, reachable(world))
        missing = np.isnan(own)
        is_action = np.isin(own, order)
        is_policy = (is_action | missing)[reachable(world)].all()
        if entries.declared == "policy" and not is_policy:
            raise InputError(f"a policy's numbers must be actions, from 0 to {len(order) - 1}")
        if is_policy and entries.declared != "values":
            numbered = ", ".join(f"{at} {world.actions[a].name}" for at, a in enumerate(order))
            kind, what = "policy", f"a policy, with {numbered}"
            own = np.where(is_action, np.array(order)[np.where(is_action, own, 0).astype(int)], -1)
        else:
            kind, what = "values", "state values, which act by looking one step ahead"
            numbers = own = np.where(missing, 0.0, own)
            q = _finite(look_ahead(problem, _finite(own)))
            if count := int((missing & reachable(world)).sum()):
                notes.append(f"It lacks {counted(count, 'value')}, taken as 0.")
    if kind == "policy":
        silent = (own == NO_ACTION) & reachable(world)
        own = np.maximum(own, 0)
        q = np.eye(len(order))[own]

    if actions is None:
        found = better_arrangements(problem, own, kind, not is_named, not transposed)
        if found:
            raise InputError(_refusal(found, world, transposed))
    if kind == "policy":
        notes += _check_policy(problem, own, silent)
    turned = ", with the states counted column by column" * transposed
    reading = " ".join([f"The table was read as {what}{turned}.", *notes])
    return Table(q, kind, reading, numbers, actions is None and not is_named and kind != "values")


def _is_ours(order: tuple[int, ...]) -> bool:
    return not Arrangement(order, False).reorders


def _finite(table: Floats) -> Floats:
    """With each infinity just beyond the other entries."""
    if (is_finite := np.isfinite(table)).all():
        return table
    rest = table[is_finite]
    beyond = 2 * min(float(np.abs(rest).max(initial=0)), LARGEST) + 1
    return np.nan_to_num(table, nan=-beyond, posinf=beyond, neginf=-beyond)


def _preferring(q: Floats, policy: np.ndarray) -> Floats:
    """With the policy's action one last digit ahead, where a tie would hide it."""
    q, hidden = q.copy(), np.flatnonzero(q.argmax(axis=1) != policy)
    q[hidden, policy[hidden]] = np.nextafter(q[hidden, policy[hidden]], np.inf)
    return q


def _check_policy(problem: Problem, policy: np.ndarray, silent: np.ndarray) -> list[str]:
    """A policy must have an allowed action wherever it goes."""
    world = problem.world
    permitted = world.permitted(policy.astype(np.uint32))
    silent = silent | ((permitted != policy) & reachable(world))
    if not silent.any():
        return []
    visited = evaluate(world.dynamics, permitted, problem.optimum.discount).states
    if silent[visited].any():
        state = world.space.name(int(visited[silent[visited].argmax()]))
        raise InputError(f"the policy comes to {state}, and has no action that is allowed there")
    count = counted(int(silent.sum()), "state")
    return [f"It has no action for {count} off its route, where the first action stands in."]


def _refusal(found: list[Arrangement], world: World, transposed: bool) -> str:
    def flags(each: Arrangement) -> str:
        order = [f"--actions {written_order(each.order, world)}"] * each.reorders
        return " ".join(order + ["--transposed"] * (each.transposed or transposed))

    what = ["its actions in another order"] * found[0].reorders
    what += ["its states counted column by column, as in Q[x][y]"] * found[0].transposed
    return (
        f"the table fits {world.map.name} with {' and '.join(what)}. "
        f"Read it with {', or on this symmetric map with '.join(map(flags, found))}"
    )
