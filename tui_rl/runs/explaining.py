"""A run's latest update, explained in the notation of its task."""

from typing import NamedTuple

from tui_rl.analysis.formula import formula_lines
from tui_rl.analysis.narration import describe_update
from tui_rl.analysis.value_updates import ValueUpdate
from tui_rl.learning.position import LastUpdate
from tui_rl.runs.run import Run


class Explanation(NamedTuple):
    """`words` are the move, its target and the change. `formula` has symbols over numbers.

    `state` is the one whose entry they are about.
    """

    words: tuple[str, ...] = ()
    formula: tuple[str, ...] = ()
    state: int = 0


def explain(run: Run, update: LastUpdate) -> Explanation:
    problem, steps = run.problem, run.position.steps
    if problem.prediction:
        made = ValueUpdate.of(problem, update, run.tables.memory)
        return Explanation(made.words(steps), made.formula(run.q), (made.credit or update).state)
    words = describe_update(problem, update, steps)
    return Explanation(words, formula_lines(problem, update, run.q), update.state)


def as_taken(run: Run, update: LastUpdate) -> LastUpdate:
    """In a prediction, with the action that the policy took."""
    if not run.problem.prediction:
        return update
    action, outcome = run.problem.prediction.choice(update.state, update.outcome)
    return update._replace(action=action, outcome=outcome)
