"""Draws the values and the policy of a world with named states, as its placement suggests."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.patches import ConnectionStyle, FancyArrowPatch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator

from tui_rl.analysis.narration import action_label
from tui_rl.exporting.names import whole_number
from tui_rl.exporting.policy_map import AS_TYPED, ROUTE_COLOUR, VALUE_COLOURS, add_scale, write
from tui_rl.support.text import number, shortened
from tui_rl.worlds.dynamics import Floats, Indices
from tui_rl.worlds.placement import Shape, moves
from tui_rl.worlds.world import World

LONGEST_NAME = 14
# Past these, labels would be specks.
MOST_LABELS, LARGEST_WITH_ACTIONS, MOST_BARS = 25, 45, 40
ENDING_COLOUR, OTHER_MOVES = "0.88", "0.75"
BENDS = (0.18, 0.26, 0.34, 0.42, 0.5, 0.1, 0.02, -0.1, -0.26, -0.34, 0.6, -0.5)
# As a share of the size of a box.
CLEARANCE = 1.15
STAYS = "↻"


def draw_values(
    axes: Axes, world: World, values: Floats, policy: Indices | None = None, label: str = "value"
) -> None:
    """`label` says what the values are."""
    shown = np.where(world.playable & np.isfinite(values), values, np.nan)
    chosen = policy if len(world.actions) > 1 else None
    DRAWINGS[world.placement.kind](axes, world, shown, chosen, label)


def _name(world: World, state: int) -> str:
    return shortened(world.space.name(state), LONGEST_NAME)


def _action(world: World, action: int) -> str:
    return shortened(world.actions[action].name, LONGEST_NAME)


class _Detour(ConnectionStyle.Arc3):
    """An arc that passes the `boxes`, whose sizes are known only once they are drawn."""

    def __init__(self, boxes: list[Any]) -> None:
        super().__init__()
        self._boxes = boxes

    def connect(self, *ends: Any) -> Path:
        extents = [box.get_window_extent().expanded(CLEARANCE, CLEARANCE) for box in self._boxes]

        def crossings(arc: Path) -> int:
            return sum(arc.intersects_bbox(extent, filled=False) for extent in extents)

        return min((ConnectionStyle.Arc3(bend).connect(*ends) for bend in BENDS), key=crossings)


def _graph(axes: Axes, world: World, values: Floats, policy: Indices | None, label: str) -> None:
    cells, (rows, cols) = world.placement.cells, world.placement.places.shape
    scale = ScalarMappable(Normalize(), VALUE_COLOURS)
    scale.norm.autoscale(values[~np.isnan(values)])
    boxes, size = [], min(10.0, 40 / cols)
    for state, (row, col) in enumerate(cells.tolist()):
        lines, colour = [_name(world, state)], ENDING_COLOUR
        if world.playable[state]:
            lines += [number(values[state])]
            if policy is not None:
                lines += [shortened(action_label(world, policy[state]), LONGEST_NAME)]
            lines[-1] += f" {STAYS}" * _may_lead(world, policy, state, state)
            colour = scale.to_rgba(values[state])  # type: ignore[assignment]
        box = {"boxstyle": "round,pad=0.5", "fc": colour, "lw": 0.8}
        boxes.append(write(axes, (row, col), "\n".join(lines), size, bbox=box).get_bbox_patch())
    for state, following in moves(world.dynamics).tolist():
        is_taken = _may_lead(world, policy, state, following)
        others = [box for at, box in enumerate(boxes) if at not in (state, following)]
        arrow = FancyArrowPatch(
            tuple(cells[state, ::-1]),
            tuple(cells[following, ::-1]),
            patchA=boxes[state],
            patchB=boxes[following],
            arrowstyle="-|>",
            connectionstyle=_Detour(others),
            mutation_scale=14,
            color=ROUTE_COLOUR if is_taken else OTHER_MOVES,
            lw=1.8 if is_taken else 1,
            zorder=6 if is_taken else 5,
        )
        axes.add_artist(arrow).set_in_layout(False)
    axes.set(xlim=(-0.5, cols - 0.5), ylim=(rows - 0.5, -0.5), xticks=[], yticks=[])
    add_scale(axes, scale, label)


def _may_lead(world: World, policy: Indices | None, state: int, following: int) -> bool:
    actions = range(len(world.actions)) if policy is None else [policy[state]]
    return any(following in world.dynamics.outcomes_of(state, action).next for action in actions)


def _chain(axes: Axes, world: World, values: Floats, policy: Indices | None, label: str) -> None:
    states = world.placement.places[0]
    places, acts = np.arange(len(states)), world.playable[states]
    axes.plot(places, values[states], marker="o" * (len(states) <= MOST_LABELS), ms=4, color="C0")
    step = next(n for n in (1, 2, 5, 10, 20, 50, 100, 200) if len(states) <= n * 11)
    names = [_name(world, state) for state in states[::step]]
    axes.set_xticks(places[::step], names, fontsize=8, **AS_TYPED)
    axes.set(xlabel="State", ylabel=label)
    axes.yaxis.label.set_color("C0")
    axes.grid(alpha=0.25)
    if policy is None:
        return
    twin = axes.twinx()
    numbers = [whole_number(action.name) for action in world.actions]
    heights = np.arange(len(numbers)) if None in numbers else np.array(numbers)
    twin.plot(places[acts], heights[policy[states[acts]]], ".", ms=5, color=ROUTE_COLOUR)
    twin.set_ylabel("Action", color=ROUTE_COLOUR)
    if None in numbers:
        used = np.unique(policy[states[acts]])[:MOST_LABELS]
        twin.set_yticks(used, [_action(world, action) for action in used], fontsize=8, **AS_TYPED)
    else:
        twin.yaxis.set_major_locator(MaxNLocator(integer=True))


def _grid(axes: Axes, world: World, values: Floats, policy: Indices | None, label: str) -> None:
    places, panels = world.placement.places, world.placement.panels
    by_cell = np.where(places >= 0, values[places], np.nan)
    add_scale(axes, axes.imshow(by_cell, cmap=VALUE_COLOURS), label)
    if policy is not None and max(places.shape) <= LARGEST_WITH_ACTIONS:
        marks = _marks(world)
        for row, col in np.argwhere(~np.isnan(by_cell)).tolist():
            mark = marks[policy[places[row, col]]]
            write(axes, (row, col), mark, min(11.0, 140 / max(places.shape)))
        key = ", ".join(
            f"{marks[action]} {_action(world, action)}"
            for action in np.unique(policy[world.playable])[:MOST_LABELS]
            if marks[action] != world.actions[action].name and marks[action].isascii()
        )
        axes.set_xlabel(key, fontsize=9, **AS_TYPED)
    step = max(places.shape) // MOST_LABELS + 1
    labels = [pair for each in panels for pair in zip(each.cols, each.col_labels, strict=True)]
    axes.set_xticks(*zip(*labels[::step], strict=True), fontsize=7, **AS_TYPED)
    axes.set_yticks(
        range(len(places))[::step], panels[0].row_labels[::step], fontsize=7, **AS_TYPED
    )
    axes.tick_params(length=0)
    if any(each.title for each in panels):
        above = axes.secondary_xaxis("top")
        middles = [np.mean(each.cols) for each in panels]
        above.set_xticks(middles, [each.title for each in panels], fontsize=9, **AS_TYPED)
        above.tick_params(length=0)


def _marks(world: World) -> list[str]:
    """Arrows or initials, unless two would be alike, or the names are short anyway."""
    arrows, names = [each.arrow for each in world.actions], [each.name for each in world.actions]
    if max(map(len, names)) <= 3:
        return [a if not a.isascii() else name for a, name in zip(arrows, names, strict=True)]
    return arrows if len(set(arrows)) == len(arrows) else list(map(str, range(len(names))))


def _list(axes: Axes, world: World, values: Floats, policy: Indices | None, label: str) -> None:
    states = np.flatnonzero(~np.isnan(values))
    if len(states) > MOST_BARS:
        axes.hist(values[states], bins=40, color="C0")
        axes.set(xlabel=label, ylabel="Number of states")
        return
    bars = axes.barh(range(len(states)), values[states], color=VALUE_COLOURS(0.7))
    size = min(9.0, 230 / max(len(states), 1))
    names = [_name(world, state) for state in states.tolist()]
    axes.set_yticks(range(len(states)), names, fontsize=size, **AS_TYPED)
    if policy is not None:
        actions = [_action(world, action) for action in policy[states]]
        axes.bar_label(bars, actions, fontsize=size, padding=2, **AS_TYPED)
    axes.set(xlabel=label, ylim=(len(states) - 0.5, -0.5), xmargin=0.15)


DRAWINGS = {Shape.GRAPH: _graph, Shape.CHAIN: _chain, Shape.GRID: _grid, Shape.LIST: _list}
