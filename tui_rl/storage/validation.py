"""Refuses a saved run that training could not have produced. The compiled loop checks no bounds."""

from types import NoneType
from typing import Any

import numpy as np

from tui_rl.learning.history import EMPTY_BUCKET, History
from tui_rl.learning.parameters import tick_of
from tui_rl.learning.position import NOTHING, LastUpdate, Position
from tui_rl.runs.events import Change, Drive, Edit, Scripted
from tui_rl.runs.run import NEVER, Run
from tui_rl.settings.declarations import SETTINGS, Scope
from tui_rl.storage.damage import is_count, require
from tui_rl.support.arrays import LARGEST_VALUE, are_below, are_numbers, is_q_table
from tui_rl.worlds.dynamics import Dynamics, Event

# An edit moves the start or a goal, so the settings of reading are not among these.
FIXED = [name for name, each in SETTINGS.items() if each.scope in (Scope.WORLD, Scope.RESTART)]
CHANGEABLE = {name for name, each in SETTINGS.items() if each.scope in (Scope.LIVE, Scope.DISPLAY)}


def validate_run(run: Run) -> None:
    at, tables, problem = run.position, run.tables, run.problem
    learner = problem.learner
    require(bool(learner.predictor) if problem.prediction else learner.controls, "algorithm")
    require(_is_valid_position(at, run), "position")
    require(is_q_table(tables.q, problem.world.allowed), "Q-table")
    require(are_below(tables.visits, at.steps + 1), "visit counts")
    memory, dynamics = learner.memory, problem.world.dynamics
    is_valid = memory.is_valid(tables.memory, tables.q, at) and memory.fits(tables.memory, dynamics)
    require(is_valid, "learner's memory")
    require(_are_valid_origins(run), "schedules")
    update = LastUpdate(*tables.last_update.item())
    require(_is_valid_update(update, dynamics), "last update")
    require(_is_valid_history(run.history, at.episodes), "episodes")
    require(_are_valid_events(run), "events")
    require(_are_valid_checks(run), "checks")


def _is_valid_position(at: Position, run: Run) -> bool:
    return (
        is_count(at.steps)
        and at.steps <= run.next_change
        and 0 <= at.goals <= at.episodes <= at.steps - at.episode_steps
        and 0 <= at.episode_steps < run.settings.max_steps
        and 0 <= at.state < len(run.q)
        and (at.action == NOTHING or run.problem.world.allows(at.state, at.action))
        and are_numbers(np.array(at.episode_return))
    )


def _are_valid_origins(run: Run) -> bool:
    return all(
        is_count(origin) and origin <= tick_of(getattr(run.settings, name), run.position)
        for name, origin in run.origins._asdict().items()
    )


def _is_valid_update(update: LastUpdate, world: Dynamics) -> bool:
    return (
        are_below(np.array([update.state, update.next_state]), world.states)
        and are_below(np.array([update.action, update.next_action]), world.actions)
        and 0 <= update.outcome < len(world.outcomes_of(update.state, update.action).next)
        and 0 <= update.event < len(Event)
        and are_numbers(np.array(update))
    )


def _is_valid_history(history: History, episodes: int) -> bool:
    filled = -(-episodes >> history.shift)
    columns = (history.episodes[name] for name in ("return", "epsilon"))
    return all(map(are_numbers, (*columns, history.recent, history.buckets[:filled]))) and bool(
        (history.buckets[filled:] == EMPTY_BUCKET).all()
    )


def _are_valid_events(run: Run) -> bool:
    """Rewinding replays them from the first settings, and must arrive at the present ones."""
    may_be_driven = not run.problem.learner.on_policy
    script = iter(run.first_map.changes)
    for steps, _, event in run.events:
        match event:
            case Drive(action):
                is_valid = may_be_driven and is_count(action) and action < run.q.shape[1]
            case Edit(cell, _):
                is_valid = all(map(is_count, cell))
            case Change(choices):
                is_valid = set(choices) <= CHANGEABLE
            case Scripted(step):
                is_valid = steps == step == next(script).step
        if not is_valid:
            return False
    return _are_in_order(run.events, run.position) and all(
        getattr(run.first_settings, name) == getattr(run.settings, name) for name in FIXED
    )


def _are_valid_checks(run: Run) -> bool:
    stage = run.stage
    return (
        all(isinstance(check.expected_return, int | float) for check in run.checks)
        and all(isinstance(check.optimal, bool) for check in run.checks)
        and _have_errors(run)
        and _are_in_order(run.checks, run.position)
        and _are_in_order([*run.past_worlds], run.position)
        and all(is_count(past.lost_steps) for past in run.past_worlds)
        and all(isinstance(past.lost_reward, float) for past in run.past_worlds)
        and are_numbers(np.array([past.lost_reward for past in run.past_worlds]))
        and _are_in_order([stage], run.position)
        and isinstance(stage.next_check, int)
        and 0 <= stage.next_check <= NEVER
        and stage.ending.isprintable()
    )


def _have_errors(run: Run) -> bool:
    """The checks of a prediction, which begin with its first moment."""
    errors = [check.error for check in run.checks]
    if not run.problem.prediction:
        kept = float | None if run.problem.author else NoneType
        others = [each for c in run.checks for each in (c.start_value, c.capped_return)]
        return all(isinstance(each, kept) for each in errors + others)
    return bool(errors) and all(isinstance(e, float) and 0 <= e <= LARGEST_VALUE for e in errors)


def _are_in_order(moments: list[Any], at: Position) -> bool:
    """Each has `steps` and `episodes`, and none is later than `at`."""
    columns = ([getattr(each, name) for each in [*moments, at]] for name in ("steps", "episodes"))
    return all(all(map(is_count, column)) and column == sorted(column) for column in columns)
