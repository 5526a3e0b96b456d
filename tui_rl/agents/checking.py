"""Holds an agent's update against the book's rule, applied to the agent's own table."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tui_rl.agents.faults import FaultError
from tui_rl.analysis.findings import Finding
from tui_rl.analysis.narration import entry_name
from tui_rl.learning.learner import LooksAt
from tui_rl.learning.registry import LEARNERS
from tui_rl.support.text import apart, bracketed, number
from tui_rl.worlds.world import World

UPDATE_DIFFERS = "update-differs"
# An error of this many last digits of the table's type is only another order of the arithmetic.
ROUNDING = 64


class Seen(NamedTuple):
    """One call of `learn`. The rows hold the allowed actions' values from before it.

    `whole_next_row` has those of all actions.
    """

    step: int
    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool
    truncated: bool
    alpha: float
    gamma: float
    epsilon: float
    row: dict[int, float]
    next_row: dict[int, float]
    whole_next_row: list[float]
    new: float
    has_changed_next_row: bool
    resolution: float

    @property
    def old(self) -> float:
        return self.row[self.action]

    def result(self, ahead: float) -> float:
        return self.old + self.alpha * (self.reward + self.gamma * ahead - self.old)

    def is_actual(self, value: float) -> bool:
        size = max(map(abs, (self.old, self.reward, self.new, *self.next_row.values())))
        return abs(value - self.new) <= ROUNDING * self.resolution * size


def waits_for_next_action(seen: Seen, rule: str) -> bool:
    needs_it = LEARNERS[rule].estimate.looks_at == LooksAt.NEXT_ACTION
    return needs_it and not (seen.terminated or seen.truncated)


def check_update(seen: Seen, rule: str, next_action: int | None, world: World) -> None:
    """Under SARSA with no `next_action`, as after the last step of an episode, any one will do."""
    values, looks_at = list(seen.next_row.values()), LEARNERS[rule].estimate.looks_at
    if seen.terminated:
        aheads, source = [0.0], "0, since the episode ended"
    elif looks_at == LooksAt.NEXT_ACTION and next_action is not None:
        aheads = [seen.next_row[next_action]]
        source = f"Q of the next action, {world.actions[next_action].name}"
    elif looks_at == LooksAt.NEXT_ACTION:
        aheads, source = sorted(values, reverse=True), "Q of the next action, if that is the best"
    elif looks_at == LooksAt.ALL:
        aheads, source = [_expected(seen, values)], f"its expected Q under ε {number(seen.epsilon)}"
    else:
        aheads, source = [max(values)], "its highest Q"
    if not any(seen.is_actual(seen.result(ahead)) for ahead in aheads):
        raise FaultError(_finding(seen, rule, aheads[0], source, world))


def _expected(seen: Seen, values: list[float]) -> float:
    return (1 - seen.epsilon) * max(values) + seen.epsilon * sum(values) / len(values)


def _finding(seen: Seen, rule: str, ahead: float, source: str, world: World) -> Finding:
    expected = seen.result(ahead)
    right, wrong = apart(expected, seen.new)
    old, alpha, reward, gamma, then = (
        bracketed(number(each)) for each in (seen.old, seen.alpha, seen.reward, seen.gamma, ahead)
    )
    entry = entry_name(world, world.space.name(seen.state), seen.action)
    message = (
        f"At step {seen.step:,}, {rule} makes {entry} {old} + {alpha} × ({reward} + {gamma} × "
        f"{then} − {old}) = {right}, but your agent made it {wrong}. The next state, "
        f"{world.space.landing_name(seen.next_state)}, counts as {source}."
    )
    likely = [slip for slip in _slips(seen, ahead, rule) if seen.is_actual(slip.value)][:2]
    if likely:
        message += f" Your number is what comes of {', or of '.join(s.cause for s in likely)}:"
        arithmetic = likely[0].arithmetic
        message += f" {arithmetic} = {wrong}." if arithmetic else f" it is still {wrong}."
    details = {"step": seen.step, "expected": expected, "actual": seen.new}
    return Finding(UPDATE_DIFFERS, message, {}, details)


class Slip(NamedTuple):
    cause: str
    value: float
    arithmetic: str


def _slips(seen: Seen, ahead: float, rule: str) -> Iterator[Slip]:
    """The usual mistakes, the most telling first."""
    values, q, r = list(seen.next_row.values()), seen.old, seen.reward

    def slip(
        cause: str,
        form: str = "{q} + {a} × ({r} + {g} × {v} − {q})",
        compute: Callable[..., float] = lambda a, g, v: q + a * (r + g * v - q),
        **changed: float,
    ) -> Slip:
        terms = {"a": seen.alpha, "g": seen.gamma, "v": ahead} | changed
        shown = {k: bracketed(number(x)) for k, x in (terms | {"q": q, "r": r}).items()}
        return Slip(cause, compute(**terms), form.format(**shown))

    if seen.new == q:
        elsewhere = "updating the next state's row in place of this state's"
        cause = elsewhere if seen.has_changed_next_row else "not storing the update in this entry"
        yield Slip(cause, q, "")
        if seen.has_changed_next_row:
            return
    if seen.terminated:
        for value in (max(values), _expected(seen, values), *values):
            if seen.is_actual(seen.result(value)):
                yield slip("adding the next state's value although the episode ended", v=value)
                break
    else:
        if seen.truncated:
            yield slip("taking an episode that was only cut short for one that ended", v=0.0)
        if len(whole := seen.whole_next_row) > len(values):
            counting = "counting actions that are not allowed in the next state"
            yield slip(
                counting,
                v=max(whole)
                if LEARNERS[rule].estimate.looks_at == LooksAt.BEST
                else _expected(seen, whole),
            )
        if waits_for_next_action(seen, rule):
            for value in set(values):
                yield slip("learning from another action than `act` then returned", v=value)
        yield slip("taking max, as Q-learning does", v=max(values))
        yield slip("taking min in place of max", v=min(values))
        yield slip("looking at this state in place of the next", v=max(seen.row.values()))
        for value in set(values) - {max(values)}:
            yield slip("taking the value of an action that is not the best, as SARSA can", v=value)
        yield slip("leaving out γ", g=1.0)
    yield slip(
        "subtracting the error", "{q} − {a} × ({r} + {g} × {v} − {q})",
        lambda a, g, v: q - a * (r + g * v - q),
    )  # fmt: skip
    yield slip(
        "subtracting the next state's value", "{q} + {a} × ({r} − {g} × {v} − {q})",
        lambda a, g, v: q + a * (r - g * v - q),
    )  # fmt: skip
    yield slip(
        "adding the old value in the bracket", "{q} + {a} × ({r} + {g} × {v} + {q})",
        lambda a, g, v: q + a * (r + g * v + q),
    )  # fmt: skip
    yield slip(
        "not subtracting the old value", "{q} + {a} × ({r} + {g} × {v})",
        lambda a, g, v: q + a * (r + g * v),
    )  # fmt: skip
    yield slip(
        "writing = for +=", "{a} × ({r} + {g} × {v} − {q})", lambda a, g, v: a * (r + g * v - q)
    )
    yield slip(
        "discounting the old value too", "{q} + {a} × ({r} + {g} × ({v} − {q}))",
        lambda a, g, v: q + a * (r + g * (v - q)),
    )  # fmt: skip
    error, change = r + seen.gamma * ahead - q, seen.new - q
    if error and 0 < (alpha := _round(change / error)) <= 1:
        yield slip(f"a step size of {alpha:g} in place of settings.alpha", a=alpha)
    if ahead and 0 <= (gamma := _round((change / seen.alpha + q - r) / ahead)) <= 1:
        yield slip(f"a discount of {gamma:g} in place of settings.gamma", g=gamma)


def _round(value: float) -> float:
    """To as many figures as people type. If that fits, it is hardly by chance."""
    return float(f"{value:.3g}") if math.isfinite(value) else -1.0
