"""Asks how to plan."""

from collections.abc import Callable
from functools import partial

from tui_rl.app.dialogs.form import Field, Form, Values
from tui_rl.exporting.plans import TOLERANCE, parse_option
from tui_rl.session.planning import PlanChoice
from tui_rl.settings.methods import Method

POLICY_HELP = "The policy to evaluate or to start from: random, an action's name, or a file."
TOLERANCE_HELP = "It stops once a sweep changes no value by this much."


def plan_form(now: PlanChoice, has_choice: bool, choose: Callable[[PlanChoice], None]) -> Form:
    def submit(values: Values) -> None:
        method, policy = Method(values["method"]), values["policy"]
        if method == now.method == Method.VALUE_ITERATION and policy != now.policy:
            # Value iteration would ignore the policy that has just been named.
            method = Method.POLICY_EVALUATION
        choose(now._replace(method=method, policy=policy, tolerance=values["tolerance"]))

    check = partial(parse_option, "tolerance", TOLERANCE)
    fields = [
        Field("policy", now.policy, POLICY_HELP, "random"),
        Field("method", now.method, "Each starts from values of 0.", options=(*map(str, Method),)),
        Field("tolerance", now.tolerance, TOLERANCE_HELP, "1e-9", check=check),
    ]
    return Form("Plan", "start", fields, submit, lambda name, _: has_choice or name == "tolerance")
