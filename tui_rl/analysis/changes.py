"""What is said of a map with `[[changes]]`, so that no figure is taken for another world's."""

import math
from itertools import chain
from typing import Any

from tui_rl.maps.changes import later_maps
from tui_rl.maps.model import Map, Role
from tui_rl.problems.problem import Problem
from tui_rl.support.text import cell_name, counted, number

LISTED = 3


def which_world(map: Map) -> str:
    """Such as "the world after the change at step 1,000". Empty for a map that never changes."""
    if not map.changes:
        return f"the world after the change at step {map.changed_at:,}" * bool(map.changed_at)
    if not map.changed_at:
        return f"the world before the change at step {map.changes[0].step:,}"
    return f"the world between the changes at steps {map.changed_at:,} and {map.changes[0].step:,}"


def in_which_world(sentences: str, map: Map) -> str:
    world = which_world(map)
    return f"{sentences} That is in {world}." if world else sentences


def describe_changes(problem: Problem) -> str:
    """What each change that is to come does to the optimum."""
    later = list(problem.phases())[1:]
    sentences = [f"From step {each.map.changed_at:,}, {_best(each)}." for each in later[:LISTED]]
    if more := len(later[LISTED:]):
        last = later[-1].map.changed_at
        sentences.append(f"The map has {counted(more, 'more change')}, up to step {last:,}.")
    return " ".join(sentences)


def describe_idle_change(map: Map) -> str:
    """The first cell that a change leaves as it is, which is likely a slip of row and column."""
    for before, change in zip(chain([map], later_maps(map)), map.changes, strict=False):
        for cell, role in change.cells:
            if before.grid[cell] == role:
                return (
                    f"The change at step {change.step:,} leaves {cell_name(cell)} as it is, since "
                    f"it is {'a ' * (role != Role.FLOOR)}{role.name.lower()} already. A place is "
                    "ROW,COL, counting from 0,0 at the top left."
                )
    return ""


def changes_report(problem: Problem) -> dict[str, Any]:
    """`changed_at` is the step of the last change made, and `changes` are those to come."""
    if not (problem.later or problem.map.changed_at):
        return {}
    changes = [
        {
            "step": each.map.changed_at,
            "shortest_steps": each.shortest_steps,
            "optimal_value": value if math.isfinite(value := each.optimum.uncapped.value) else None,
        }
        for each in list(problem.phases())[1:]
    ]
    return {"changed_at": problem.map.changed_at or None, "changes": changes}


def _best(problem: Problem) -> str:
    if problem.cut_off:
        return "there is no way to finish"
    if problem.shortest_steps is not None and not problem.prediction:
        return f"the shortest route has {counted(problem.shortest_steps, 'step')}"
    whose = "policy's" if problem.prediction else "optimal"
    return f"the {whose} value is {number(problem.optimum.uncapped.value)}"
