"""Whether rows can be ranked at all. It goes by the values in force, and by what the runs did."""

from collections.abc import Sequence

from tui_rl.analysis.changes import which_world
from tui_rl.comparing.plan import Plan
from tui_rl.comparing.tally import Row
from tui_rl.maps.changes import later_maps
from tui_rl.runs.metrics import EPISODES, ERROR, STEP, STEPS
from tui_rl.settings.choices import public_name
from tui_rl.settings.declarations import SETTINGS, Group
from tui_rl.support.text import percent

# Shares of the episodes that end short of the goal: a difference that matters, and a share at which
# the metric mostly times the falls.
MORE_FALLS, MOSTLY_FALLS = 0.05, 0.5


def why_unfair(rows: Sequence[Row], plan: Plan) -> str:
    """Why the first row's lead would mean nothing, and what to do. Empty if it would not."""
    return _other_task(rows, plan) or _other_length(rows, plan) or _falls(rows)


def rewards_differ(rows: Sequence[Row]) -> list[str]:
    return _differing(
        rows, [name for name, each in SETTINGS.items() if each.group == Group.REWARDS]
    )


def worlds_of(rows: Sequence[Row], plan: Plan) -> list[str]:
    """The names of those in which runs ended, the earliest first. A fixed map's is empty."""
    first, ended = plan.maps[0], {step for row in rows for step in row.ended_in}
    return [which_world(map) for map in (first, *later_maps(first)) if map.changed_at in ended]


def _differing(rows: Sequence[Row], names: Sequence[str]) -> list[str]:
    return [name for name in names if len({getattr(row.settings, name) for row in rows}) > 1]


def _other_task(rows: Sequence[Row], plan: Plan) -> str:
    metric = plan.metric
    moves = _differing(rows, [name for name, each in SETTINGS.items() if each.group == Group.MOVES])
    rewards = rewards_differ(rows)
    if moves:
        return f"the rows are in different worlds, as {_they_differ(moves, plan)}"
    if metric == ERROR:
        names = rewards + _differing(rows, ["gamma"])
        return f"the true values themselves differ, as {_they_differ(names, plan)}" if names else ""
    if rewards and metric not in (STEPS, EPISODES):
        return f"the rewards themselves differ, as {_they_differ(rewards, plan)}"
    if _differing(rows, ["max_steps"]):
        return (
            f"max-steps cuts the rows' episodes at different lengths, which by itself changes the "
            f"{metric.noun}. Try --metric error."
        )
    return ""


def _they_differ(names: Sequence[str], plan: Plan) -> str:
    """A default can differ too, where it follows from a setting that varies."""
    if listed := [name for name in names if name in plan.varied]:
        return f"{public_name(listed[0])} varies."
    flag = public_name(names[0])
    return f"the default of {flag} varies. Give --{flag} one value."


def _other_length(rows: Sequence[Row], plan: Plan) -> str:
    settings = rows[0].settings
    if len({step for row in rows for step in row.ended_in}) > 1:
        first, *_, last = worlds_of(rows, plan)
        return f"some runs ended in {first}, and others in {last}. Set --steps alone."
    if not plan.metric.is_total or len({length for row in rows for length in row.lengths}) == 1:
        return ""
    changes = ["Set --steps alone"] * bool(settings.episodes) + ["use --by step"] * (
        plan.by != STEP
    )
    advice = ", and ".join(changes)
    return f"the runs differ in their number of {plan.by}s. {advice[0].upper()}{advice[1:]}."


def _falls(rows: Sequence[Row]) -> str:
    """An episode that ends in a hole is a short one."""
    best, *others = rows
    if best.metric not in (STEPS, EPISODES) or not best.fall_share > 0:
        return ""
    fact = f"{best.label} ends {percent(best.fall_share)} of its episodes short of the goal"
    advice = "Try --metric return." if not rewards_differ(rows) else 'See the column "optimal".'
    for row in sorted(others, key=lambda row: row.fall_share):
        more = best.fall_share - row.fall_share
        # In steps for each episode that did not end so.
        is_slower = best.mean_steps * (1 - row.fall_share) >= row.mean_steps * (1 - best.fall_share)
        if more > MORE_FALLS or (more > 0 and is_slower):
            theirs = f"against {percent(row.fall_share)} for {row.label}"
            return f"{fact}, {theirs}, and that saves steps. {advice}"
    return f"{fact}, so its steps say little. {advice}" * (best.fall_share > MOSTLY_FALLS)
