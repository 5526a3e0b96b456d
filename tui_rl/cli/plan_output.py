"""What `plan` prints."""

import numpy as np

from tui_rl.analysis import planning_text
from tui_rl.analysis.backup_text import Backup
from tui_rl.analysis.changes import in_which_world
from tui_rl.analysis.narration import describe_reading
from tui_rl.analysis.planning import Stage
from tui_rl.api.planning import Plan
from tui_rl.cli.output import show
from tui_rl.cli.value_tables import value_lines
from tui_rl.cli.view_output import show_views, wrapped
from tui_rl.exporting.views import View
from tui_rl.maps.doubts import guessed_legend
from tui_rl.support.text import columns, counted, number

# So few sweeps of so few states could be done by hand, so each is shown.
FEW_SWEEPS, FEW_STATES = 10, 36
MOST_RESIDUALS = 12


def plan_lines(plan: Plan, backup: Backup | None) -> list[str]:
    stage = plan.stage
    parts = [
        _heading(stage),
        *(_earlier_values(stage) if stage.policy_changes is None else _rounds(stage)),
        _last_values(stage),
        (backup or _backup(plan)).lines() if plan.sweeps else [],
        [*_residual_lines(stage), *_conclusion(stage)],
    ]
    return [line for part in parts if part for line in ("", *part)][1:]


def show_briefly(plan: Plan, views: list[View], backup: Backup | None) -> None:
    """With the views in place of the sweeps, and only a backup that was asked for."""
    show(*_heading(plan.stage))
    show_views(views)
    show(*(["", *backup.lines()] if backup else []), "", *wrapped(*_conclusion(plan.stage)))


def _heading(stage: Stage) -> list[str]:
    map = stage.sweeps.world.map
    return [
        f"{map.name}: {map.title}" if map.title else map.name,
        describe_reading(map),
        in_which_world(planning_text.describe_method(stage.sweeps), map),
    ]


def _conclusion(stage: Stage) -> list[str]:
    lines = [
        *planning_text.describe_improvements(stage),
        *planning_text.describe_unfinished(stage),
        f"{planning_text.describe_stop(stage)} {planning_text.describe_error(stage)}",
        planning_text.describe_standing(stage),
        *planning_text.describe_context(stage),
        guessed_legend(stage.sweeps.world.map),
    ]
    return [line for line in lines if line]


def _earlier_values(stage: Stage) -> list[list[str]]:
    sweeps, world = stage.sweeps, stage.sweeps.world
    if not 1 < stage.sweep.number <= FEW_SWEEPS or world.playable.sum() > FEW_STATES:
        return []
    if world.map.has_picture and world.dynamics.states == world.map.grid.size:
        return [
            value_lines(world, sweeps.at(made).values, title=_title(made))
            for made in range(1, stage.sweep.number)
        ]
    each = [sweeps.at(made).values for made in range(stage.sweep.number + 1)]
    rows = [
        [world.space.name(state), *(number(values[state], 5) for values in each)]
        for state in np.flatnonzero(world.playable).tolist()
    ]
    return [columns([["sweep", *map(str, range(len(each)))], *rows])]


def _rounds(stage: Stage) -> list[list[str]]:
    """Each policy that policy iteration has left behind, with the values that it came to."""
    sweeps, world = stage.sweeps, stage.sweeps.world
    if not stage.improvements:
        return _earlier_values(stage)
    if len(stage.improvements) > FEW_SWEEPS or world.playable.sum() > FEW_STATES:
        return []
    rounds = []
    for place, (made, _) in enumerate(stage.improvements):
        before, values = sweeps.at(made - 1), sweeps.at(made).values
        assert before.policy is not None
        name = f"policy {place}"
        lines = value_lines(world, values, before.policy > 0, title=_title(made), choice=name)
        if endless := int(np.count_nonzero(sweeps.counted & ~before.bounded)):
            lines.append(
                f"It may never end from {counted(endless, 'state')}, whose values would not settle."
            )
        rounds.append(lines)
    return rounds


def _last_values(stage: Stage) -> list[str]:
    """Beside the policy that they are the values of."""
    world, title, policy = stage.sweeps.world, _title(stage.sweep.number), stage.sweep.policy
    greedy = stage.best_actions if len(world.actions) > 1 else None
    is_new = bool(stage.improvements) and stage.improvements[-1].sweep == stage.sweep.number
    if policy is None or stage.followed is None or is_new or not stage.is_evaluating:
        return value_lines(world, stage.values, greedy, title=title, choice="greedy")
    name = "policy" if stage.policy_changes is None else f"policy {stage.policy_changes}"
    return [
        *value_lines(world, stage.values, policy > 0, title=title, choice=name),
        "",
        *value_lines(world, None, greedy, choice="greedy"),
    ]


def _title(sweep: int) -> str:
    return f"V after {counted(sweep, 'sweep')}"


def _backup(plan: Plan) -> Backup:
    """Of the state that the last sweep changed most, or of the start once all have settled."""
    stage, sweeps = plan.stage, plan.stage.sweeps
    before, start = sweeps.at(plan.sweeps - 1), int(sweeps.world.dynamics.starts[0])
    changes = np.where(sweeps.counted, np.abs(stage.sweep.values - before.values), -1.0)
    state = start if stage.has_ended and sweeps.counted[start] else int(changes.argmax())
    return Backup.of(sweeps, before, stage.sweep, state)


def _residual_lines(stage: Stage) -> list[str]:
    residuals = stage.residuals
    if len(residuals) <= MOST_RESIDUALS:
        listed = [number(each) for each in residuals]
    else:
        listed = [*map(number, residuals[:6]), "…", *map(number, residuals[-2:])]
    return [f"The largest change in each sweep: {', '.join(listed)}."] * bool(listed)
