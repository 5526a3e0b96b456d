"""A run's latest step and its updates, explained in the notation of its task."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from tui_rl.analysis.formula import Arithmetic
from tui_rl.analysis.narration import describe_call, describe_step, describe_waiting
from tui_rl.analysis.reports import finite
from tui_rl.learning.position import LastUpdate
from tui_rl.runs.run import Run
from tui_rl.support.text import counted

# What a line of a screen of 80 columns holds.
LINE = 78


class Explanation(NamedTuple):
    """`words` are the move, a target and the change. `formula` has symbols over numbers.

    They are about the entry of `state` and `action`, the earliest move that the step has updated.
    """

    words: tuple[str, ...] = ()
    formula: tuple[str, ...] = ()
    state: int = 0
    action: int = 0


def explain(run: Run, step: LastUpdate) -> Explanation:
    problem = run.problem
    moved = describe_step(problem, step, run.position.steps)
    made = next(_updates(run, step), None)
    if made is None:
        instead = describe_call if problem.author else describe_waiting
        return Explanation((moved, *instead(problem, step)), (), step.state, step.action)
    change, credit = made.change(), made.credit
    if credit.others and problem.learner.afterwards:
        change += f"; {problem.learner.afterwards}"
    if now := made.held_since(run.q):
        change += f", which leaves it at {now}"
    words = (moved, made.target(is_brief=len(made.target()) > LINE), change)
    return Explanation(words, made.formula(run.q), credit.state, credit.action)


def trace_lines(run: Run, step: LastUpdate) -> list[str]:
    """The move, and under it each update that has a target of its own, in the order made."""
    moved, *lines = explain(run, step).words
    updates = _in_order(run, step)
    earliest = max((made.credit.back for made in updates), default=0)
    if updates:
        lines[0] = updates[0].target()
    if step.last and earliest:
        lines = []
        for made in updates:
            taken = run.position.steps - made.credit.back
            lines += [f"for step {taken:,}: {made.target()}", f"    {made.change()}"]
        if left := earliest + 1 - len(updates):
            lines.insert(2, f"the updates of {counted(left, 'step')} before it are not written out")
    return [moved, *(f"    {line}" for line in lines)]


def trace_record(run: Run, step: LastUpdate) -> dict[str, Any]:
    """As plain data. `updates` name their entries, which may be those of earlier moves."""
    updates = [
        {"state": credit.state, "action": None if run.problem.prediction else credit.action}
        | _plain(credit.update._asdict())
        for *_, credit in _in_order(run, step)
        if not credit.is_repeat
    ]
    return _plain(_as_taken(run, step)._asdict()) | {"updates": updates}


def _as_taken(run: Run, update: LastUpdate) -> LastUpdate:
    """In a prediction, with the action that the policy took."""
    if not run.problem.prediction:
        return update
    action, outcome = run.problem.prediction.choice(update.state, update.outcome)
    return update._replace(action=action, outcome=outcome)


def _updates(run: Run, step: LastUpdate) -> Iterator[Arithmetic]:
    """From the earliest move. Those of a user's agent are not known."""
    problem = run.problem
    credits = () if problem.author else problem.learner.credits(run.tables.memory, step)
    return (Arithmetic(problem, step, credit) for credit in credits)


def _in_order(run: Run, step: LastUpdate) -> list[Arithmetic]:
    """Returns are added up from the episode's end."""
    return list(_updates(run, step))[:: -1 if run.problem.learner.waits_for_return else 1]


def _plain(numbers: dict[str, float]) -> dict[str, Any]:
    return {name: finite(value) for name, value in numbers.items()}
