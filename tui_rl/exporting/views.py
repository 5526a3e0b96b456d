"""The values and the policies that `--show` names, for the terminal and for a figure."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from tui_rl.analysis.planning import Stage
from tui_rl.exporting.grid_views import visits_of
from tui_rl.problems.building import build_problem
from tui_rl.problems.problem import Problem
from tui_rl.runs.run import Run
from tui_rl.settings.parsers import whole
from tui_rl.support.errors import InputError, suggestion
from tui_rl.support.text import counted, shortened
from tui_rl.worlds.dynamics import Flags, Floats
from tui_rl.worlds.world import World

VALUES, POLICY, POLICIES, TRUTH = WORDS = ("values", "policy", "policies", "truth")
MOST_VIEWS = 12

type Wanted = list[int | str]


class View(NamedTuple):
    """Values by state, or actions flagged by state, or both of one moment.

    Actions alone come with `hidden_values`, for the drawings that cannot do without. A picture
    leaves blank the states of a learned table that have not been `updated`.
    """

    world: World
    title: str
    values: Floats | None = None
    actions: Flags | None = None
    actions_title: str = "Greedy policy"
    is_truth: bool = False
    hidden_values: Floats | None = None
    updated: Flags | None = None


def read_wanted(typed: Any) -> Wanted:
    """A comma list as text, or a sequence, of WORDS and of numbers of sweeps or episodes."""
    is_list = isinstance(typed, Iterable) and not isinstance(typed, str)
    items = [str(each).strip() for each in (typed if is_list else str(typed).split(","))]
    wanted = list(dict.fromkeys(_item(item) for item in items if item))
    if not 0 < len(wanted) <= MOST_VIEWS:
        raise InputError(f"show takes from 1 to {MOST_VIEWS} items, such as 1,2,values,policy")
    return wanted


def _item(text: str) -> int | str:
    try:
        return text if text in WORDS else int(whole(0)(text))
    except ValueError:
        raise InputError(
            f"show takes whole numbers and the words {', '.join(WORDS)}, but not "
            f"{shortened(text, 40)}.{suggestion(text, WORDS)}"
        ) from None


def plan_views(stage: Stage, wanted: Wanted) -> list[View]:
    sweeps, last = stage.sweeps, stage.sweep.number
    world = sweeps.world

    def after(number: int) -> View:
        if number > last:
            raise InputError(
                f"there is no sweep {number:,} to show, since it stopped after {last:,}. "
                f"Add --sweeps {number}."
            )
        sweep, is_last = sweeps.at(number), number == last
        values = stage.values if is_last else sweep.values
        greedy = stage.best_actions if is_last else sweeps.look_ahead(sweep).greedy
        return _moment(world, f"V after {counted(number, 'sweep')}", values, greedy)

    def others(word: str) -> Iterator[View]:
        if word == TRUTH:
            if sweeps.is_endless:
                raise InputError("the return has no bound, so there is no truth to show")
            yield View(world, "Exact values", sweeps.truth, is_truth=True)
            return
        if stage.sweep.policy is None:
            raise InputError("value iteration follows no policies. Show its greedy `policy`.")
        made = [0, *(each.sweep for each in stage.improvements)]
        # Of very many, the first few and the last.
        for place in sorted({*range(len(made))[: MOST_VIEWS - 1], len(made) - 1}):
            chances = sweeps.at(made[place]).policy
            assert chances is not None
            title = "Policy" if stage.policy_changes is None else f"Policy {place}"
            reached = sweeps.at([*made, last][place + 1]).values
            yield View(world, "", None, chances > 0, title, hidden_values=reached)

    return _views(wanted, last, after, others)


def wanted_of_run(typed: Any, problem: Problem) -> Wanted:
    """Refuses before the training what could not be shown after it."""
    wanted = read_wanted(typed)
    if POLICIES in wanted:
        raise InputError("only `plan` has policies to show. A run has its greedy `policy`.")
    if POLICY in wanted and len(problem.world.actions) == 1:
        raise InputError("this run has no actions to choose from, so it has no policy to show")
    if not (numbers := [item for item in wanted if isinstance(item, int)]):
        return wanted
    if problem.author:
        raise InputError("your own agent's run keeps no past, so show takes only words here")
    if (most := max(numbers)) > (problem.settings.episodes or 0):
        raise InputError(f"to show episode {most:,}, give --episodes {most} or more")
    return wanted


def run_views(run: Run, wanted: Wanted) -> list[View]:
    """Earlier episodes are trained again, from the same seed. One that never came is left out."""
    last = run.position.episodes
    moments = {last: _learned(run)}
    if earlier := sorted(item for item in wanted if isinstance(item, int) and item < last):
        is_same = run.problem.map is run.first_map
        again = Run(run.problem if is_same else build_problem(run.first_map))
        for episodes in earlier:
            again.advance(to_episode=episodes)
            moments[episodes] = _learned(again)

    def truth(word: str) -> Iterator[View]:
        prediction = run.problem.prediction
        title = "True values" if prediction else "V*"
        yield View(moments[last].world, title, run.problem.optimum.values, is_truth=True)

    reached = [item for item in wanted if isinstance(item, str) or item <= last]
    return _views(reached, last, moments.__getitem__, truth)


def _learned(run: Run) -> View:
    after, prediction = f"after {counted(run.position.episodes, 'episode')}", run.problem.prediction
    updated = None if (visits := visits_of(run)) is None else visits.any(axis=1)
    if prediction:
        return View(prediction.world, f"V {after}", run.q[:, 0].copy(), updated=updated)
    q = run.problem.world.masked(run.q)
    values = q.max(axis=1)
    view = _moment(run.problem.world, f"Max Q {after}", values, q == values[:, None])
    return view._replace(updated=updated)


def _moment(world: World, title: str, values: Floats, greedy: Flags) -> View:
    if len(world.actions) == 1:
        return View(world, title, values)
    return View(world, title, values, greedy if world.allowed is None else greedy & world.allowed)


def _views(
    wanted: Wanted, last: int, after: Callable[[int], View], others: Callable[[str], Iterable[View]]
) -> list[View]:
    """`values` and then `policy` make one view, as a number does."""
    views: list[View] = []
    for before, item in zip([None, *wanted], wanted, strict=False):
        if isinstance(item, int):
            views.append(after(item))
        elif item == VALUES:
            views.append(after(last)._replace(actions=None))
        elif item != POLICY:
            views += others(item)
        elif (view := after(last)).actions is None:
            raise InputError(f"{view.world.map.name} has one action, so it has no policy to show")
        elif before == VALUES:
            views[-1] = view
        else:
            title = f"Greedy after {view.title.partition(' after ')[2]}"
            views.append(view._replace(values=None, actions_title=title, hidden_values=view.values))
    return views


def shown_values(view: View) -> Floats:
    """NaN for the states in which nobody acts, and for those whose value has no bound."""
    assert view.values is not None
    return np.where(view.world.playable & np.isfinite(view.values), view.values, np.nan)
