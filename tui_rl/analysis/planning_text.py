"""Dynamic programming in words, the same for every front end."""

from itertools import pairwise

import numpy as np

from tui_rl.analysis.planning import Stage
from tui_rl.settings.methods import Method
from tui_rl.solving.sweep_verdicts import Standing
from tui_rl.solving.sweeps import Sweeps, free_loop, usual_tolerance
from tui_rl.support.text import counted, number, printable, shortened

MOST_IMPROVEMENTS, LONGEST_NAME = 10, 24
# In tolerances: more than slow convergence is likely to leave.
FAR_OFF = 1e6
TOO_SOON = "The tolerance stopped it too soon. Try a smaller one, or 0."


def describe_method(sweeps: Sweeps) -> str:
    policy = sweeps.policy_name
    called = {"random": "the random policy", "": "the given policy"}.get(policy)
    called = called or f"the policy {policy}"
    subject = {
        Method.VALUE_ITERATION: "Value iteration",
        Method.POLICY_ITERATION: f"Policy iteration from {called}",
        Method.POLICY_EVALUATION: f"Policy evaluation of {called}",
    }[sweeps.method]
    order = "in place" if sweeps.in_place else "synchronous"
    return f"{subject}, {order}, with gamma {abs(sweeps.discount):g}."


def truth_name(sweeps: Sweeps) -> str:
    return "the policy's exact values" if sweeps.method == Method.POLICY_EVALUATION else "V*"


def describe_stop(stage: Stage) -> str:
    made, tolerance = counted(stage.sweep.number, "sweep"), f"{stage.sweeps.tolerance:g}"
    if stage.stopped_by == "tolerance":
        stable = ", with a stable policy" * (stage.sweeps.method == Method.POLICY_ITERATION)
        return f"Converged to the tolerance of {tolerance} after {made}{stable}."
    if stage.stopped_by == "limit":
        return f"Gave up at the limit of {made}, short of the tolerance of {tolerance}."
    if stage.stopped_by == "request":
        return f"Interrupted after {made}."
    met = f" It had converged by sweep {stage.sweeps.end:,}." if stage.has_ended else ""
    return f"Stopped after {made}.{met}"


def describe_error(stage: Stage) -> str:
    """A small change in a sweep proves nothing, so this gives the distance that is left."""
    if stage.max_error is None:
        whose, truth = "the best", "is no V*"
        if stage.sweeps.method == Method.POLICY_EVALUATION:
            whose, truth = "this policy's", "are no exact values"
        return f"With gamma 1 {whose} return has no bound or no sum, so there {truth} to reach."
    if stage.max_error == 0:
        return f"The values equal {truth_name(stage.sweeps)}."
    return f"The largest error against {truth_name(stage.sweeps)} is {number(stage.max_error, 3)}."


def describe_improvements(stage: Stage) -> list[str]:
    if stage.policy_changes is None:
        return []
    if not stage.policy_changes:
        return ["The first policy needed no improvement."] * stage.has_ended
    listed = [
        f"{counted(states, 'state')} after sweep {sweep:,}"
        for sweep, states in stage.improvements[:MOST_IMPROVEMENTS]
    ]
    listed += ["and so on"] * (stage.policy_changes > MOST_IMPROVEMENTS)
    lines = [f"The policy changed {counted(stage.policy_changes, 'time')}: {', '.join(listed)}."]
    longest = stage.sweeps.longest_round
    rounds = pairwise([0, *(each.sweep for each in stage.improvements)])
    if any((last - first) % longest == 0 for first, last in rounds):
        lines.append(f"A policy was improved after {longest:,} sweeps, before its values settled.")
    return lines


def describe_unfinished(stage: Stage) -> list[str]:
    """Homework counts policy iteration's iterations, and each of those is many sweeps."""
    if stage.policy_changes is None or stage.has_ended:
        return []
    state = "The first evaluation is unfinished, so the policy has not been improved yet."
    if stage.improvements:
        has_begun = stage.improvements[-1].sweep < stage.sweep.number
        progress = "is unfinished" if has_begun else "has not begun"
        state = f"The evaluation of policy {stage.policy_changes:,} {progress}."
    if stage.stopped_by != "sweeps":
        return [state]
    remedy = "Give more" if stage.sweeps.is_endless else "Leave it out"
    return [state, f"--sweeps counts sweeps, not iterations. {remedy} to see each iteration."]


def describe_standing(stage: Stage) -> str:
    """Empty where there is no optimum, or no choice."""
    standing, now = stage.standing, stage.sweep.number
    if standing is None or len(stage.sweeps.world.actions) == 1:
        return ""
    it_is, it_is_not = "The greedy policy is", "The greedy policy is not"
    if stage.is_evaluating:
        # Or else it would pass for a verdict on the policy that is being evaluated.
        it_is, it_is_not = (
            f"Acting greedily on these values would {be}" for be in ("be", "not be")
        )
    if standing.is_lucky:
        return f"{it_is} right only by luck: a worse action still ties with the best."
    if not standing.optimal:
        return f"{it_is_not} optimal."
    if standing.since is None:
        return f"{it_is} optimal now, but not at sweep {standing.lapse:,}."
    since = f"from sweep {standing.since:,}" + " or earlier" * (not standing.is_earliest)
    if not standing.stays:
        since += f", at least up to sweep {max(now, standing.checked_to):,}"
    if standing.exact_since == standing.since:
        return f"{it_is} optimal {since}."
    exactly = "" if standing.exact_since is None else f", and exactly from {standing.exact_since:,}"
    return f"{it_is} optimal to within the margin {since}{exactly}."


def optimal_marks(stage: Stage) -> list[tuple[int, str]]:
    """For a chart: the sweeps from which the greedy policy is optimal, and in which sense."""
    standing = stage.standing
    if standing is None or standing.since is None or len(stage.sweeps.world.actions) == 1:
        return []
    marks = [(standing.since, "within the margin")] * (standing.exact_since != standing.since)
    if standing.exact_since is not None and standing.exact_since <= stage.sweep.number:
        marks.append((standing.exact_since, "optimal"))
    return marks


def describe_context(stage: Stage) -> list[str]:
    """What keeps the verdict from misleading."""
    standing, sweeps = stage.standing, stage.sweeps
    if standing is None or len(sweeps.world.actions) == 1:
        return []
    lines = []
    if standing.since is not None and standing.everywhere_since is None:
        lines.append("That is judged from the start. Some states' greedy action is not a best one.")
    elif standing.since is not None and standing.everywhere_since != standing.exact_since:
        verb = "would be" if stage.is_evaluating else "is"
        lines.append(f"From sweep {standing.everywhere_since:,} it {verb} best in every state.")
    is_over = stage.has_ended or stage.stopped_by == "limit"
    if is_over and sweeps.method != Method.POLICY_EVALUATION:
        lines += _causes(stage, standing)
    return lines


def _causes(stage: Stage, standing: Standing) -> list[str]:
    """Why a method that has run its course has missed V*, or an optimal policy."""
    sweeps, usual = stage.sweeps, usual_tolerance(stage.sweeps.world)
    is_off = (stage.max_error or 0) > FAR_OFF * usual
    if standing.optimal and not is_off:
        return []
    if stage.has_ended and sweeps.tolerance > usual and stage.residuals[-1]:
        return [] if standing.optimal else [TOO_SOON]
    if sweeps.may_circle and (is_off or not standing.is_lucky):
        fault = "can hold values that are not V*" if is_off else "looks as good as finishing"
        loop = f"a loop that costs nothing{_example_of_loop(stage)}"
        return [
            f"With gamma 1, {loop} {fault}. Set gamma below 1, or make the loop cost something."
        ]
    if standing.optimal or not stage.has_ended:
        return []
    if sweeps.tolerance and stage.residuals[-1]:
        return [TOO_SOON]
    return ["Floating point cannot tell these values apart. Try a gamma nearer to 1."]


def _example_of_loop(stage: Stage) -> str:
    """One that the greedy policy takes, if it takes any."""
    world = stage.sweeps.world
    taken = np.arange(len(world.actions)) == stage.policy[:, None]
    if not (loop := free_loop(world, taken) or free_loop(world, np.ones_like(taken))):
        return ""
    names = world.space.name(loop[0]), world.actions[loop[1]].name
    state, action = (shortened(printable(name), LONGEST_NAME) for name in names)
    return f", such as the action {action} in the state {state},"
