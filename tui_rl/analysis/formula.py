"""An update as the book writes it, with each of the loop's own numbers under its symbol."""

from tui_rl.learning.position import LastUpdate
from tui_rl.problems.problem import Problem
from tui_rl.support.text import apart, bracketed, number
from tui_rl.worlds.dynamics import ENDS, Floats


def formula_lines(problem: Problem, update: LastUpdate, q: Floats | None = None) -> tuple[str, ...]:
    """The symbols and the numbers, or nothing where the step has updated nothing.

    An earlier visit's return, or planning, can move the entry again within the same step. The
    lines then end with what the table `q` holds now.
    """
    learner, discount = problem.learner, problem.optimum.discount
    if problem.author or (learner.waits_for_return and not update.last):
        return ()
    old, new = apart(update.old, update.new)
    # Nothing follows an ending. In competition the next state's value is the opponent's.
    ahead = bracketed("0" if update.event >= ENDS else number(update.ahead))
    sign, entry = "−" if discount < 0 else "+", f"{learner.table_symbol}(S,A)"
    terms = [
        (entry, new),
        ("←", "←"),
        (entry, old),
        ("+ α", f"+ {number(update.alpha)}"),
        ("[R", f"[{number(update.reward)}"),
        (f"{sign} γ", f"{sign} {abs(discount):g} ×"),
        (learner.estimate.symbol, ahead),
        (f"− {entry}]", f"− {bracketed(old)}]"),
    ]
    if q is not None and learner.updates_others:
        result, now = apart(update.new, float(q[update.state, update.action]))
        terms += [(" updated again", f" to {now}")] * (now != result)
    return aligned(terms)


def aligned(terms: list[tuple[str, str]]) -> tuple[str, ...]:
    """Two lines, with each term's number under its symbol."""
    return tuple(
        " ".join(term[line].ljust(max(map(len, term))) for term in terms).rstrip()
        for line in (0, 1)
    )
