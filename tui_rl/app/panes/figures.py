"""A run's present figures, in one line."""

import math

from tui_rl.drawing.picture import Span
from tui_rl.drawing.styles import Style
from tui_rl.session.snapshot import Snapshot
from tui_rl.support.text import apart, brief, number


def figures(snapshot: Snapshot) -> list[list[Span]]:
    """Each is a name and a value. Those that the header has too come last."""
    at, problem, settings = snapshot.position, snapshot.problem, snapshot.problem.settings
    named = {}
    if problem.prediction:
        named["RMS error"] = number(snapshot.rms_error or 0.0, 3)
    elif snapshot.verdict:
        named["greedy policy"] = "optimal" if snapshot.optimal else "not optimal"
    elif check := snapshot.last_check:
        best = problem.optimum.performance.expected_return
        named["greedy policy"] = (
            "optimal" if check.optimal else _shortfall(check.expected_return, best)
        )
    if problem.map.changes:
        named["map changes"] = f"at step {problem.map.changes[0].step:,}"
    if snapshot.last_return is not None and snapshot.mean_return is not None:
        named["last return"] = number(snapshot.last_return, 3)
        named[f"mean of {min(at.episodes, 100)}"] = number(snapshot.mean_return, 3)
        if problem.world.has_goal:
            # Rounded down, so that 100% means all of them.
            named["goals"] = f"{100 * at.goals // at.episodes}% of episodes"
    if not snapshot.is_table:
        named["steps"] = brief(at.steps)
    if snapshot.knows_rates:
        if not problem.prediction:
            named["T" if settings.explore == "softmax" else "ε"] = number(snapshot.exploration, 2)
        named["α"] = "by visit" if settings.alpha.clock == "visit" else number(snapshot.alpha, 2)
    return [[(f"{name}: ", Style.DIM), (value, Style.PLAIN)] for name, value in named.items()]


def _shortfall(earned: float, best: float) -> str:
    ours, theirs = apart(earned, best)
    # Under a discount, a policy can return as much as the optimal one and still be worse.
    is_below = math.isfinite(earned) and earned < best and ours != theirs
    return f"returns {ours}, not {theirs}" if is_below else "not optimal"
