"""The forms that say what to compare. Their values are the flags of `compare`, as typed."""

import math
from collections.abc import Callable, Sequence

from tui_rl.app.dialogs.form import Field, Form, Values
from tui_rl.app.dialogs.settings import settings_for, used_by_learner
from tui_rl.comparing.limits import DEFAULT_SEEDS
from tui_rl.comparing.plan import Plan, number_of, usual_axis
from tui_rl.problems.problem import Problem
from tui_rl.runs.metrics import AXES, EPISODE, METRICS, STEP, default_metric
from tui_rl.settings.choices import public_name, written_value
from tui_rl.settings.declarations import LENGTHS, Group, Scope

Start = Callable[[Values], None]

MEASURE, NO_STUDY, CHOICE = "Measure", "none", "state:action"


def lists_form(problem: Problem, typed: Values, start: Start) -> Form:
    is_used = used_by_learner(problem)
    return Form(
        "Compare",
        "compare",
        [*_list_fields(problem, typed), *_measure_fields(problem, typed)],
        lambda values: start(_as_flags(values)),
        lambda name, values: is_used(name, values) and _applies(name, values),
    )


def measure_form(problem: Problem, plan: Plan, typed: Values, start: Start) -> Form:
    """The same lists again, measured in another way."""
    numeric = [
        public_name(name)
        for name in plan.varied
        if not any(math.isnan(number_of(each.settings.get(name))) for each in plan.maps)
    ]
    fields = _measure_fields(problem, typed, (NO_STUDY, *numeric))

    def submit(values: Values) -> None:
        start(_as_flags({**typed, **values}))

    return Form(MEASURE, "compare", fields, submit, _applies)


def _applies(name: str, values: Values) -> bool:
    return name != CHOICE or _takes_choice(values["metric"])


def _takes_choice(metric: str) -> bool:
    return metric in METRICS and bool(METRICS[metric].argument)


def _as_flags(values: Values) -> Values:
    flags = {name: text for name, text in values.items() if text and name != CHOICE}
    if _takes_choice(values["metric"]):
        flags["metric"] += f":{values[CHOICE]}"
    if flags.get("study") == NO_STUDY:
        del flags["study"]
    return flags


def _measure_fields(problem: Problem, typed: Values, studies: Sequence[str] = ()) -> list[Field]:
    """`studies` are the settings to choose from, if the lists are known."""
    metric, _, choice = typed.get("metric", "").partition(":")
    by = STEP * (usual_axis(problem.map) == STEP)
    predicts = problem.prediction is not None
    fields = [
        Field(
            "metric",
            metric,
            "What the curves show. The rows are ranked by its mean over the run.",
            default_metric(predicts).name,
            tuple(METRICS),
        ),
        Field(CHOICE, choice, "The action whose share is wanted, as in 3,0:up or A:left."),
        Field("by", typed.get("by", by), "What the horizontal axis counts.", EPISODE, AXES),
        Field(
            "study",
            typed.get("study", ""),
            "Draw the score against this setting, in place of the curves.",
            NO_STUDY,
            tuple(studies),
            note="It must be a setting with a list of numbers, such as alpha.",
        ),
        Field(
            "seeds",
            typed.get("seeds", ""),
            "How many runs each combination gets. All get the same seeds.",
            str(DEFAULT_SEEDS),
        ),
    ]
    return [field._replace(group=MEASURE) for field in fields]


def _list_fields(problem: Problem, typed: Values) -> list[Field]:
    fields = []
    for name, setting in settings_for(problem.map).items():
        if setting.scope in (Scope.READING, Scope.DISPLAY):
            continue
        listed = f" Of {', '.join(setting.options)}." * bool(setting.options)
        is_single = name in (*LENGTHS, "seed")
        note = "One value for all." if is_single else "Values to compare have commas: 0.1,0.5."
        now = written_value(name, getattr(problem.settings, name))
        fields.append(
            Field(
                public_name(name),
                typed.get(public_name(name), ""),
                setting.help + listed,
                f"{now} (as now)" if name in problem.map.settings else "the default",
                group=setting.group.value,
                note=f"{note} An empty field stays as it is.",
            )
        )
    return sorted(fields, key=lambda field: list(Group).index(Group(field.group)))
