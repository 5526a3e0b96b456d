"""The policy that `--policy` names, as the chance of each action in each state."""

import re
import shlex
from collections.abc import Callable
from itertools import compress
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from tui_rl.analysis.accuracy import has_choice, reachable
from tui_rl.exporting.actions import action_finder, state_finder
from tui_rl.exporting.names import UNKNOWN, whole_number
from tui_rl.exporting.reading.contents import Contents, TableSource, naming, read_contents
from tui_rl.exporting.reading.entries import Entries, Pairs, not_allowed
from tui_rl.exporting.reading.files import PICKLES, READERS
from tui_rl.exporting.reading.named_lines import read_lines
from tui_rl.problems.defaults import gamma_of
from tui_rl.support.errors import InputError, suggestion
from tui_rl.support.files import user_path
from tui_rl.support.text import counted, number, shortened, some
from tui_rl.worlds.dynamics import Flags, Floats
from tui_rl.worlds.world import World

RANDOM = "random"
# For each action, as in three times 0.333.
ROUNDING = 0.001
# Numbers with no more decimals than these may have been typed as chances.
TYPED_DECIMALS = 3
MOST_LISTED = 10
AS_Q = 'If they are Q-values, say so: give {"q": table}, or begin each heading with q_'

PolicySource = TableSource | Callable[[str], Any]


class Policy(NamedTuple):
    """`greedy_on` is "Q-values" or "state values", where the source was taken for those."""

    chances: Floats
    greedy_on: str = ""

    def named(self, source_name: str) -> str:
        """What follows "the policy". `source_name` is empty for an object."""
        if not self.greedy_on:
            # A bare number would read as one of policy iteration's rounds.
            return source_name if whole_number(source_name) is None else f'"always {source_name}"'
        where = f"in {source_name}" if source_name else "given"
        return f"greedy on the {self.greedy_on} {where}"


def policy_from(source: PolicySource, world: World) -> Policy:
    """Besides any table, `source` may be "random", the name of an action to take everywhere,
    rules such as "20,*=stick *=hit", or a function of a state's name.

    Q-values and state values act greedily, with ties going to the first action.
    """
    allowed = np.ones(world.dynamics.shape, bool) if world.allowed is None else world.allowed
    evenly: Floats = allowed / allowed.sum(axis=1, keepdims=True)
    if isinstance(source, str) and source == RANDOM:
        return Policy(evenly)
    given = _written_out(source, world)
    with naming(given):
        contents = read_contents(given, world)
        _require_every_state(contents, world)
        chances, greedy_on = READINGS[contents.kind](contents, world, allowed)
    is_given = has_choice(world) & chances.any(axis=1)
    return Policy(np.where(is_given[:, None], chances, evenly), greedy_on)


def _written_out(source: PolicySource, world: World) -> TableSource | Entries:
    """The policies that are not tables."""
    if callable(source):
        names = compress(state_finder(world).names, has_choice(world))
        return Entries(Pairs((name, source(name)) for name in names), None, "policy")
    if isinstance(source, Integral):
        source = str(source)
    if not isinstance(source, str):
        return source
    if "\n" in source:
        return read_lines(source.splitlines(), world)
    actions = action_finder(world)
    if actions.find(source) != UNKNOWN:
        return Entries(Pairs([("*", source)]), None, "policy")
    if user_path(source).suffix.lower() in (*READERS, *PICKLES):
        return source
    if "=" in source:
        return Entries(_rules(source, world), None, "policy")
    hint = suggestion(source, [RANDOM, *actions.names])
    hint = hint or f" The actions are {some(actions.names, MOST_LISTED)}."
    raise InputError(
        f"policy {source[:60]} is neither random, an action of {world.map.name}, rules such as "
        f"'STATE=ACTION *=ACTION', nor a file that ends in {', '.join(READERS)}.{hint}"
    )


def _rules(text: str, world: World) -> Pairs:
    try:
        rules = [rule.rpartition("=") for rule in shlex.split(text)]
    except ValueError:
        raise InputError("the policy's rules have a quotation mark that is not closed") from None
    for state, _, action in rules:
        if not state or not action:
            raise InputError(f"each rule of a policy is STATE=ACTION, unlike {state + action:.60}")
        if "=" in state and not any("=" in name for name in state_finder(world).names):
            spaced = re.sub(r"(=[^=,;]*+)[,;]\s*+", r"\1 ", text)
            raise InputError(
                "separate the policy's rules with spaces, since a name may hold a comma"
                + f": {shlex.quote(shortened(spaced, 100))}" * (spaced != text)
            )
    return Pairs((state, action) for state, _, action in rules)


def _needed(world: World) -> Flags:
    """A grid's picture may have a closed room, in which nobody writes an action."""
    return has_choice(world) & (reachable(world) if world.map.has_picture else True)


def _require_every_state(contents: Contents, world: World) -> None:
    needed = _needed(world) if contents.kind != "values" else reachable(world)
    if len(left_out := np.flatnonzero(contents.absent & needed)):
        more = f" and {counted(len(left_out) - 1, 'other state')}" * (len(left_out) > 1)
        what = "no value" if contents.kind == "values" else "no action"
        raise InputError(f"the policy has {what} for {world.space.name(int(left_out[0]))}{more}")


def _of_actions(contents: Contents, world: World, allowed: Flags) -> Policy:
    chances = contents.array[:, None] == np.arange(len(world.actions))
    _require_allowed(chances, world, allowed)
    return Policy(np.asarray(chances, np.float64))


def _require_allowed(taken: Flags, world: World, allowed: Flags) -> None:
    if (refused := taken & ~allowed & has_choice(world)[:, None]).any():
        raise not_allowed(world, *np.argwhere(refused)[0].tolist())


def _greedy(q: Floats, world: World, on: str = "Q-values") -> Policy:
    policy = world.permitted(world.masked(q).argmax(axis=1).astype(np.uint32))
    return Policy(np.asarray(policy[:, None] == np.arange(q.shape[1]), np.float64), on)


def _of_values(contents: Contents, world: World, allowed: Flags) -> Policy:
    values, actions = contents.array, action_finder(world)
    states = np.flatnonzero(_needed(world))
    if contents.declared != "values" and len(states) and (values[states] % 1 == 0).all():
        is_action = np.isin(values[states], range(len(world.actions)))
        is_named = np.array([actions.find(value) != UNKNOWN for value in values[states].tolist()])
        if (likeliest := max(is_named, is_action, key=np.sum)).mean() >= 0.5:
            state = int(states[likeliest.argmin()])
            raise InputError(
                f"{values[state]:g} at {world.space.name(state)} is not an action. If these are "
                'state values, say so: give {"values": table}, or the heading `value`'
            )
    gamma = gamma_of(world.map.settings, world)
    with np.errstate(all="ignore"):
        q = world.dynamics.action_values(values, -gamma if world.competing else gamma)
        return _greedy(q, world, "state values")


def _of_rows(contents: Contents, world: World, allowed: Flags) -> Policy:
    """Rows that sum to 1 are chances. Those that look as if they should are refused."""
    rows, needed = contents.array, _needed(world)
    if contents.declared == "q" or not needed.any():
        return _greedy(rows, world)
    chances = np.where(rows == -np.inf, 0.0, rows)
    with np.errstate(all="ignore"):
        sums, slack = chances.sum(axis=1), ROUNDING * np.count_nonzero(chances, axis=1)
    is_whole = (np.abs(sums - 1) <= slack) & (chances >= 0).all(axis=1)
    if contents.declared != "policy" and not _resemble_chances(chances[needed], is_whole[needed]):
        return _greedy(rows, world)
    if (needed & ~is_whole).any():
        state = int((needed & ~is_whole).argmax())
        fault = f"sum to {number(sums[state])}, not 1"
        fault = "include one below 0" if chances[state].min() < 0 else fault
        doubt = f". {AS_Q}" * (contents.declared != "policy")
        raise InputError(f"the chances in {world.space.name(state)} {fault}{doubt}")
    _require_allowed(chances > 0, world, allowed)
    kept = np.where(is_whole[:, None], chances, 0.0)
    return Policy(kept / np.where(is_whole, sums, 1.0)[:, None])


def _resemble_chances(rows: Floats, is_whole: Flags) -> bool:
    """Q-values may lie between 0 and 1 too, but they have many digits and seldom sum to 1."""
    with np.errstate(all="ignore"):
        sums, are_typed = rows.sum(axis=1), np.array_equal(rows.round(TYPED_DECIMALS), rows)
    are_percentages = (rows >= 0).all() and np.allclose(sums, 100, rtol=0.01)
    are_shares = ((rows >= 0) & (rows <= 1)).all()
    are_even = are_shares and np.ptp(rows[rows > 0] if rows.any() else rows) == 0
    mostly_whole = max(is_whole.mean(), np.isclose(sums, 1).mean()) >= 0.5
    return bool(mostly_whole or are_percentages or are_even or (are_shares and are_typed))


READINGS = {"q": _of_rows, "values": _of_values, "policy": _of_actions}
