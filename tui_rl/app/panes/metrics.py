"""Which metrics the chart on show stands for, and which of them a replay must measure."""

from typing import NamedTuple

from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.runs.curves import needs_replay
from tui_rl.runs.metrics import METRICS, Metric, parse_metric
from tui_rl.session.snapshot import Snapshot

SHARE = "action-share"


class Question(NamedTuple):
    """A share has a metric for each action in a `place`, and none where the agent never acts."""

    metrics: tuple[Metric, ...]
    labels: tuple[str, ...] = ("",)
    place: str = ""
    note: str = ""


def question_for(scene: Scene, snapshot: Snapshot, options: ViewOptions) -> Question | None:
    """None for a chart that the run's own records give."""
    if options.chart == SHARE:
        return _shares(scene, options)
    metric = METRICS.get(options.chart)
    return Question((metric,)) if metric and needs_replay(metric, snapshot.problem) else None


def metric_shown(scene: Scene, options: ViewOptions) -> Metric | None:
    """Of several shares, the one that was asked for, or else that of a best action."""
    if options.chart == SHARE:
        return next(iter(_shares(scene, options).metrics), None)
    return METRICS.get(options.chart)


def _shares(scene: Scene, options: ViewOptions) -> Question:
    """In the cursor's state; or while that follows the agent, in the one asked for or the start."""
    assert scene.tables
    world = scene.tables.problem.world
    if options.following and options.share:
        place, _, action = options.share.rpartition(":")
        return Question((parse_metric(f"{SHARE}:{options.share}"),), (action,), place)
    state = int(world.dynamics.starts[0]) if options.following else scene.state_at(options.cursor)
    if state is None:
        return Question(())
    place, actions = world.space.name(state), scene.tables.best_few_at(state)
    metrics = (parse_metric(f"{SHARE}:{place}:{world.actions[each].name}") for each in actions)
    # The name of a cell alone means all of its states.
    is_any = len(world.space.axes) > 1 and not world.space.situation(state)
    labels = tuple(world.actions[each].name for each in actions)
    return Question(tuple(metrics), labels, place, "with any holding" * is_any)
