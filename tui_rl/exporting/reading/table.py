"""From any source to a table in our order, with a sentence on how it was read."""

from typing import NamedTuple

import numpy as np

from tui_rl.analysis.accuracy import has_choice, reachable
from tui_rl.analysis.arrangements import (
    Arrangement,
    better_arrangements,
    can_transpose,
    look_ahead,
)
from tui_rl.exporting.actions import Order, parse_order, written_order
from tui_rl.exporting.reading.contents import Contents, TableSource, naming, read_contents
from tui_rl.exporting.reading.entries import not_allowed
from tui_rl.problems.problem import Problem
from tui_rl.solving.evaluation import evaluate
from tui_rl.support.errors import InputError
from tui_rl.support.text import counted, number, shortened
from tui_rl.worlds.dynamics import Flags, Floats
from tui_rl.worlds.world import World

LONGEST_LIST = 120
LARGEST = 1e300
# Rows of Q* whose sums are this near to 1 may be learned as rows that sum to 1.
ALIKE = 0.25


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
    with naming(source):
        contents = read_contents(source, world, actions, transposed)
        if contents.kind == "q" and _is_policy(contents, problem):
            return _mixed_policy(contents, problem, actions, transposed)
        return _table(contents, problem, actions, transposed)


def check_arrangement(world: World, actions: Order | None, transposed: bool) -> None:
    parse_order(actions, world)
    if transposed and not can_transpose(world):
        raise InputError(f"--transposed needs states that are cells, unlike {world.map.name}'s")


def _are_chances(table: Floats, world: World, slack: float = 0.01) -> bool:
    rows = world.masked(table)[reachable(world) & has_choice(world)]
    rows = np.where(rows == -np.inf, 0.0, rows)
    return bool(rows.size and (rows >= 0).all() and np.allclose(rows.sum(1), 1, slack))


def _is_policy(contents: Contents, problem: Problem) -> bool:
    """Rows of chances are one, except in a world whose right Q-values would look the same."""
    if contents.declared in ("policy", "q"):
        return contents.declared == "policy"
    world = problem.world
    return _are_chances(contents.array, world) and not _are_chances(problem.optimum.q, world, ALIKE)


def _mixed_policy(
    contents: Contents, problem: Problem, actions: Order | None, transposed: bool
) -> Table:
    """The verdict is on its likeliest actions, and is optimal only if each of them would be."""
    if contents.declared != "policy":
        notes = (*contents.notes, "Its rows sum to 1, so they are chances.")
        contents = contents._replace(array=problem.world.masked(contents.array), notes=notes)
    world, chances = problem.world, contents.array
    taken = (chances > 0) & (chances == chances.max(axis=1, keepdims=True))
    refused = (chances > 0) & (world.masked(chances) < 0) & world.playable[:, None]
    if refused.any():
        raise not_allowed(world, *np.argwhere(refused)[0].tolist())
    worst = np.where(taken, problem.optimum.gaps(slice(None)), -1).argmax(axis=1)
    is_mixed = (taken.sum(axis=1) > 1)[reachable(world)].any()
    note = "Where it has several actions, the worst of them is judged."
    is_uneven = ((chances > 0) & ~taken)[reachable(world)].any()
    greedy = "Only its likeliest actions are judged, and not the mixed policy."
    notes = (*contents.notes, *[greedy] * bool(is_uneven), *[note] * bool(is_mixed))
    policy = contents._replace(kind="policy", array=worst, absent=~taken.any(axis=1), notes=notes)
    # The worst actions would fit another order, however right this one is.
    return _table(policy, problem, actions, transposed, likeliest=contents.array.argmax(axis=1))


def _table(
    contents: Contents,
    problem: Problem,
    actions: Order | None,
    transposed: bool,
    likeliest: np.ndarray | None = None,
) -> Table:
    world, notes = problem.world, [*contents.notes]
    kind, own, absent, order, is_named, declared, _ = contents
    names = [world.actions[action].name for action in order]
    numbers: Floats | None = None
    if kind == "q":
        if declared != "q" and _are_chances(own, world):
            notes.append("If its rows are chances, only the likeliest actions are judged.")
        numbers = own = world.masked(own)
        q = _finite(own)
        if not is_named and not _is_ours(order):
            # The table's own argmax takes the first of its columns that tie.
            q = _preferring(q, np.array(order)[own[:, order].argmax(axis=1)])
        what = f"Q-values for {shortened(', '.join(names), LONGEST_LIST)}"
        what += ", as it names them" * is_named
        notes += _scaling(problem, own)
    elif kind == "values":
        numbers, what = own, "state values, which act by looking one step ahead"
        q = _finite(look_ahead(problem, _finite(own)))
        if count := int((absent & reachable(world)).sum()):
            notes.append(f"It lacks {counted(count, 'value')}, taken as 0.")
    else:
        meaning = " " if world.map.has_picture else " for "
        numbered = ", ".join(f"{at}{meaning}{name}" for at, name in enumerate(names))
        are_alike = names == list(map(str, range(len(names))))
        what = "a policy" + f", with {shortened(numbered, LONGEST_LIST)}" * (not are_alike)
        what = "a policy of named actions" if is_named else what
        own = np.maximum(own, 0)
        q = (own[:, None] == np.arange(len(order))).astype(np.float64)

    if actions is None:
        telling = own if likeliest is None else likeliest
        found = better_arrangements(problem, telling, kind, not is_named, not transposed)
        if found:
            raise InputError(_refusal(found, world, transposed))
    if kind == "policy":
        notes += _check_policy(problem, own, absent)
    turned = ", with the states counted column by column" * transposed
    reading = " ".join([f"The table was read as {what}{turned}.", *notes])
    assumes_order = actions is None and not is_named and kind != "values" and len(order) > 1
    return Table(q, kind, reading, numbers, assumes_order)


def _scaling(problem: Problem, q: Floats) -> list[str]:
    """Tutorials print Q as percentages of its largest entry, often cut to whole numbers."""
    if problem.world.map.has_picture or q[reachable(problem.world)].max() != 100:
        return []
    counts = reachable(problem.world)[:, None] & np.isfinite(problem.optimum.q)
    own, truth = q[counts], problem.optimum.q[counts]
    largest = truth.max(initial=0)
    if not largest or abs(largest - 100) < 1 or np.abs(own - truth * 100 / largest).max() > 1:
        return []
    return [f"It is Q* scaled from {number(largest)} to 100, which accounts for its errors."]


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


def _check_policy(problem: Problem, policy: np.ndarray, absent: Flags) -> list[str]:
    """A policy must have an allowed action wherever it goes."""
    world = problem.world
    permitted = world.permitted(policy.astype(np.uint32))
    silent = (absent | (permitted != policy)) & reachable(world) & has_choice(world)
    if not silent.any():
        return []
    visited = evaluate(world.dynamics, permitted, problem.optimum.discount).states
    if silent[visited].any():
        state = int(visited[silent[visited].argmax()])
        if not absent[state]:
            raise not_allowed(world, state, int(policy[state]))
        raise InputError(f"the policy comes to {world.space.name(state)}, and has no action there")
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
