"""Dynamic programming in words, the same for every front end."""

from tui_rl.analysis.planning import Stage
from tui_rl.settings.methods import Method
from tui_rl.solving.sweeps import Sweeps
from tui_rl.support.text import counted, number

MOST_IMPROVEMENTS = 10


def describe_method(sweeps: Sweeps, policy: str) -> str:
    """`policy` is what the user called it, such as "random"."""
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
        return "With gamma 1 the return has no bound or no sum, so these values have no limit."
    if stage.max_error == 0:
        return f"The values equal {truth_name(stage.sweeps)}."
    return f"The largest error against {truth_name(stage.sweeps)} is {number(stage.max_error, 3)}."


def describe_improvements(stage: Stage) -> list[str]:
    if stage.policy_changes is None:
        return []
    if not stage.policy_changes:
        return ["The policy has not changed."]
    listed = [
        f"{counted(states, 'state')} after sweep {sweep:,}"
        for sweep, states in stage.improvements[:MOST_IMPROVEMENTS]
    ]
    listed += ["and so on"] * (stage.policy_changes > MOST_IMPROVEMENTS)
    return [f"The policy changed {counted(stage.policy_changes, 'time')}: {', '.join(listed)}."]


def describe_standing(stage: Stage) -> str:
    """Empty where there is no optimum, or no choice."""
    standing, now = stage.standing, stage.sweep.number
    if standing is None or len(stage.sweeps.world.actions) == 1:
        return ""
    if standing.is_lucky:
        return "The greedy policy is not optimal: a worse action still ties with the best."
    if not standing.optimal:
        return "The greedy policy is not optimal."
    if standing.since is None:
        return f"The greedy policy is optimal now, but not at sweep {standing.lapse:,}."
    margin = "" if standing.exact else ", to within the margin"
    since = f"from sweep {standing.since:,}" + " or earlier" * (not standing.is_earliest)
    if not standing.stays:
        since += f", at least up to sweep {max(now, standing.checked_to):,}"
    return f"The greedy policy is optimal {since}{margin}."


def describe_context(stage: Stage) -> list[str]:
    """What keeps the verdict from misleading."""
    standing, sweeps = stage.standing, stage.sweeps
    if standing is None or len(sweeps.world.actions) == 1:
        return []
    if standing.since is not None:
        if standing.everywhere_since is None:
            return ["That is judged from the start. In some states its action is not a best one."]
        if standing.everywhere_since > standing.since:
            return [f"From sweep {standing.everywhere_since:,} it is best in every state."]
        return []
    if standing.optimal or not stage.has_ended or sweeps.method == Method.POLICY_EVALUATION:
        return []
    if standing.circles:
        return ["With gamma 1, going round for free looks as good as finishing. Set gamma below 1."]
    if sweeps.tolerance and stage.residuals[-1]:
        return ["The tolerance stopped it too soon. Try a smaller one, or 0."]
    if sweeps.discount == 1:
        return ["With gamma 1, a free loop can hold values that are not V*. Set gamma below 1."]
    return ["Floating point cannot tell these values apart. Try a gamma nearer to 1."]
