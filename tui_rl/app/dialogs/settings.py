"""The settings dialog. Its fields come from the settings' one declaration."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from tui_rl.analysis.findings import idle_settings
from tui_rl.app.dialogs.form import Field, Form, Values
from tui_rl.maps.model import ANYWHERE, GivenPolicy, Map, Role
from tui_rl.problems.given_policy import for_training
from tui_rl.problems.problem import Problem
from tui_rl.session.snapshot import Snapshot
from tui_rl.session.worker import Worker
from tui_rl.settings.algorithms import ALGORITHMS
from tui_rl.settings.choices import Choices, parse_setting, public_name, python_name, written_value
from tui_rl.settings.declarations import (
    SETTINGS,
    Group,
    Scope,
    Setting,
    lets_run_go_on,
)

LONGEST_DEFAULT = 50
NOT_FOR_AGENTS = ("algorithm", "explore", "ties")
POLICY = "policy"
PREDICTION_HELP = frozendict(
    algorithm="The rule that updates V.",
    alpha="The step size α: how far an update moves V towards its target. A number up to 1, or a "
    "schedule such as inverse:1:10/visit.",
    initial_q="The value that every state's estimate starts at.",
    episodes="Train this many episodes; auto trains until the RMS error is within 1% of the "
    "largest true value.",
)
PROCESS_HELP = frozendict(
    start="The names of the states to start in, in place of the file's own; or anywhere.",
    goal="The names of states that are to end an episode.",
)


def settings_form(snapshot: Snapshot, worker: Worker) -> Form:
    problem = snapshot.problem
    chosen = {name: value for name, value in problem.map.settings.items() if name != "pace"}
    if not snapshot.pace_is_automatic:
        chosen["pace"] = snapshot.pace
    # Reading has applied these. A grid's starts and goals can also be moved by editing.
    for name in ("layout", "start", "goal") if problem.map.transitions else ("layout",):
        if name in problem.map.flags:
            chosen[name] = problem.map.flags[name]
    in_force = {**vars(problem.settings), "pace": None, **_places(problem.map)}
    fields = []
    for name, setting in settings_for(problem.map).items():
        if problem.author and name in NOT_FOR_AGENTS:
            continue
        note = "An empty field takes its default. " * (not setting.options) + _effect(
            name, snapshot
        )
        value = written_value(name, chosen[name]) if name in chosen else ""
        default = written_value(name, in_force[name])[:LONGEST_DEFAULT]
        if not setting.options:
            default = "the default" if value else f"{default} (the default)" if default else ""
        check, group = partial(parse_setting, name), setting.group.value
        fields.append(
            Field(
                public_name(name), value, setting.help, default, setting.options, check, group, note
            )
        )

    given = problem.prediction.name if problem.prediction else ""
    policy_fields = [] if problem.author else [_policy_field(given)]

    def apply(values: Values) -> None:
        changed = {
            python_name(field.name): values[field.name]
            for field in fields
            if values[field.name] != field.value
        }
        parsed = dict(parse_setting(name, text) for name, text in changed.items() if text)
        dropped, typed = set(changed) - set(parsed), values.get(POLICY, given)
        if not problem.author:
            # A learner that does not go with the policy is refused while the form is still open.
            draft = replace(problem.map, policy=GivenPolicy(typed) if typed else None)
            for_training(draft.with_settings({n: v for n, v in parsed.items() if n == "algorithm"}))
        policy = None if typed == given else typed
        worker.ask(lambda session: session.change_settings(parsed, dropped, policy=policy))

    first = sum(field.group == Group.LEARNER.value for field in fields)
    shown = [*fields[:first], *policy_fields, *fields[first:]]
    return Form("Settings", "apply", shown, apply, used_by_learner(problem))


def _places(map: Map) -> Choices:
    """A process's starts and goals, which its settings do not hold."""
    if not (rows := map.transitions):
        return {}
    start, goal = (tuple(rows.states[s] for s in each) for each in (rows.starts, rows.goals))
    return {"start": start or (ANYWHERE,), "goal": goal}


def _policy_field(given: str) -> Field:
    return Field(
        POLICY,
        given,
        "To estimate a policy's state values: random, or the policy's file.",
        "none",
        group=Group.LEARNER.value,
        note="With none the learner looks for the best policy. A change starts a new run.",
    )


def _effect(name: str, snapshot: Snapshot) -> str:
    if SETTINGS[name].scope == Scope.DISPLAY:
        return "The run goes on after a change."
    if not lets_run_go_on({name}, is_over=False):
        return "A change starts a new run."
    if snapshot.rewound:
        return "A change starts a new run from this moment, with its Q-table."
    if lets_run_go_on({name}, bool(snapshot.ending)):
        return "The run goes on after a change."
    return "A change starts a new run, unless you also make this one longer."


def settings_for(map: Map) -> dict[str, Setting]:
    """Those that can have an effect on this map, group by group."""
    has_use = {
        "hole_reward": map.patrols or (map.roles == Role.HOLE).any(),
        "cliff_reward": (map.roles == Role.CLIFF).any(),
        "gusts": map.wind,
        "all_goals": len(map.goals) > 1 and not map.second_agent,
        "legend": map.path is not None and not map.table,
        "layout": map.path is not None,
    }
    # A table brings its own moves and rewards.
    groups = [Group.LEARNER, Group.EXPLORING, Group.RUN] if map.table else list(Group)
    if map.transitions:
        groups.append(Group.MAP)
    helps = {**(PREDICTION_HELP if map.policy else {}), **(PROCESS_HELP if map.transitions else {})}
    return {
        name: setting._replace(help=helps.get(name, setting.help))
        for group in groups
        for name, setting in SETTINGS.items()
        if setting.group == group and (has_use.get(name, True) or name in map.settings)
    }


def used_by_learner(problem: Problem) -> Callable[[str, Values], bool]:
    """Whether a field is of use to any of the learners that the form names."""
    now, actions = problem.settings, (problem.prediction or problem).world.actions

    def is_used(field: str, values: Values) -> bool:
        algorithms, ways = (
            [each.strip() for each in (values.get(name) or getattr(now, name)).split(",")]
            for name in ("algorithm", "explore")
        )
        predicts = bool(values.get(POLICY, problem.prediction)) or len(actions) == 1
        return any(
            algorithm not in ALGORITHMS
            or field not in map(public_name, idle_settings(algorithm, way, predicts))
            for algorithm in algorithms
            for way in ways
        )

    return is_used
