"""Draws the values and the policy of a world with named states, as its placement suggests."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.patches import ConnectionStyle, FancyArrowPatch, Rectangle
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator

from tui_rl.analysis.narration import action_label
from tui_rl.exporting.grid_views import NO_UPDATE
from tui_rl.exporting.names import whole_number
from tui_rl.exporting.policy_map import (
    AGENT_COLOUR,
    AS_TYPED,
    ROUTE_COLOUR,
    VALUE_COLOURS,
    Limits,
    add_scale,
    stamp,
    write,
)
from tui_rl.support.text import number, shortened
from tui_rl.worlds.dynamics import Flags, Floats, Indices
from tui_rl.worlds.placement import Shape, moves
from tui_rl.worlds.world import World

LONGEST_NAME = 14
# Past these, labels would be specks.
MOST_LABELS, LARGEST_WITH_ACTIONS, MOST_BARS = 25, 45, 40
MOST_TIES = 3
ENDING_COLOUR, OTHER_MOVES = "0.88", "0.75"
BENDS = (0.18, 0.26, 0.34, 0.42, 0.5, 0.1, 0.02, -0.1, -0.26, -0.34, 0.6, -0.5)
# As a share of the size of a box.
CLEARANCE = 1.15
STAYS = "↻"


type Choice = Indices | Flags | None


class Scale(NamedTuple):
    label: str
    limits: Limits | None


def draw_values(
    axes: Axes,
    world: World,
    values: Floats,
    policy: Indices | None = None,
    label: str = "value",
    limits: Limits | None = None,
    best: Flags | None = None,
) -> None:
    """`label` says what the values are, and `limits` are the ends of their scale.

    A value is NaN where there has been no update. A graph or a list names all of the `best`
    actions, in place of the policy's one.
    """
    shown = np.where(world.playable & np.isfinite(values), values, np.nan)
    kind, has_choice = world.placement.kind, len(world.actions) > 1
    has_blanks = kind == Shape.GRID and bool(np.isnan(values[world.playable]).any())
    scale = Scale(label + NO_UPDATE * has_blanks, limits)
    if kind in (Shape.GRAPH, Shape.LIST):
        chosen = policy if best is None else best
        draw_named = _graph if kind == Shape.GRAPH else _list
        draw_named(axes, world, shown, chosen if has_choice else None, scale)
    else:
        draw = _chain if kind == Shape.CHAIN else _grid
        draw(axes, world, shown, policy if has_choice else None, scale)


def mark_state(axes: Axes, world: World, values: Floats, state: int) -> None:
    """Shows where the agent is, once `draw_values` is drawn. A state may have no place there."""
    kind, (row, col) = world.placement.kind, world.placement.cells[state].tolist()
    if kind == Shape.GRAPH:
        box: Any = axes.texts[state].get_bbox_patch()
        x, y, width, height = box.get_window_extent().padded(2).bounds
        style: dict[str, Any] = {"fill": False, "ec": AGENT_COLOUR, "lw": 3.5, "clip_on": False}
        axes.add_artist(Rectangle((x, y), width, height, transform=None, **style))
        return
    at = (col, row)
    if kind == Shape.CHAIN:
        height = np.nan_to_num(values[state]) if world.playable[state] else 0
        at = (col, np.clip(height, *axes.get_ylim()))
    elif kind == Shape.LIST:
        bars = np.flatnonzero(world.playable & np.isfinite(values)).tolist()
        at = (values[state], bars.index(state) if state in bars[:MOST_BARS] else -1)
        row = at[1] if len(bars) <= MOST_BARS else -1
    if row >= 0:
        ring: dict[str, Any] = {"ms": 16, "mfc": "none", "mec": AGENT_COLOUR, "mew": 3}
        axes.plot(*at, "o", clip_on=False, scalex=False, scaley=False, **ring)


def _padded(limits: Limits) -> Limits:
    margin = 0.05 * (limits[1] - limits[0])
    return limits[0] - margin, limits[1] + margin


def _name(world: World, state: int) -> str:
    return shortened(world.space.name(state), LONGEST_NAME)


def _action(world: World, action: int) -> str:
    return shortened(world.actions[action].name, LONGEST_NAME)


def _taken(policy: Indices | Flags, state: int) -> list[int]:
    return np.flatnonzero(policy[state]).tolist() if policy.ndim == 2 else [int(policy[state])]


def _listed(names: list[str]) -> list[str]:
    """Of many tied actions, the first few and a count of the rest."""
    if len(names) <= MOST_TIES:
        return names
    return [*names[: MOST_TIES - 1], f"{len(names) - MOST_TIES + 1} more"]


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


def _graph(axes: Axes, world: World, values: Floats, policy: Choice, scale: Scale) -> None:
    cells, (rows, cols) = world.placement.cells, world.placement.places.shape
    colours = ScalarMappable(Normalize(*scale.limits or ()), VALUE_COLOURS)
    colours.norm.autoscale_None(values[~np.isnan(values)])
    boxes, size = [], min(10.0, 40 / cols)
    for state, (row, col) in enumerate(cells.tolist()):
        lines, colour = [_name(world, state)], ENDING_COLOUR
        if world.playable[state]:
            is_blank = np.isnan(values[state])
            lines += ["–" if is_blank else number(values[state])]
            if policy is not None:
                labels = (action_label(world, action) for action in _taken(policy, state))
                lines += _listed([shortened(label, LONGEST_NAME) for label in labels])
            lines[-1] += f" {STAYS}" * _may_lead(world, policy, state, state)
            colour = "white" if is_blank else colours.to_rgba(values[state])  # type: ignore[assignment]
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
    add_scale(axes, colours, scale.label)


def _may_lead(world: World, policy: Choice, state: int, following: int) -> bool:
    actions = range(len(world.actions)) if policy is None else _taken(policy, state)
    return any(following in world.dynamics.outcomes_of(state, action).next for action in actions)


def _chain(axes: Axes, world: World, values: Floats, policy: Indices | None, scale: Scale) -> None:
    states = world.placement.places[0]
    places, acts = np.arange(len(states)), ~np.isnan(values[states])
    # The axis keeps its length while most states are blank.
    axes.set_xlim(_padded((0, max(len(states) - 1, 1))))
    axes.plot(places, values[states], marker="o" * (len(states) <= MOST_LABELS), ms=4, color="C0")
    step = next(n for n in (1, 2, 5, 10, 20, 50, 100, 200) if len(states) <= n * 11)
    names = [_name(world, state) for state in states[::step]]
    axes.set_xticks(places[::step], names, fontsize=8, **AS_TYPED)
    axes.set(xlabel="State", ylabel=scale.label)
    if scale.limits:
        axes.set_ylim(_padded(scale.limits))
    axes.yaxis.label.set_color("C0")
    axes.grid(alpha=0.25)
    if policy is None:
        return
    twin = axes.twinx()
    numbers = [whole_number(action.name) for action in world.actions]
    heights = np.arange(len(numbers)) if None in numbers else np.array(numbers)
    twin.plot(places[acts], heights[policy[states[acts]]], ".", ms=5, color=ROUTE_COLOUR)
    twin.set_ylabel("Action", color=ROUTE_COLOUR)
    if scale.limits:
        twin.set_ylim(_padded((float(heights.min()), float(heights.max()))))
    if None in numbers:
        used = np.unique(policy[states[acts]])[:MOST_LABELS]
        twin.set_yticks(used, [_action(world, action) for action in used], fontsize=8, **AS_TYPED)
    else:
        twin.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))


def _grid(axes: Axes, world: World, values: Floats, policy: Indices | None, scale: Scale) -> None:
    places, panels = world.placement.places, world.placement.panels
    by_cell = np.where(places >= 0, values[places], np.nan)
    image = axes.imshow(by_cell, cmap=VALUE_COLOURS, norm=Normalize(*scale.limits or ()))
    add_scale(axes, image, scale.label)
    if policy is not None and max(places.shape) <= LARGEST_WITH_ACTIONS:
        marks = _marks(world)
        chosen = np.where(np.isnan(by_cell), -1, policy[places].astype(int))
        for action in np.unique(chosen[chosen >= 0]).tolist():
            size = min(11.0, 160 / max(places.shape))
            stamp(axes, np.argwhere(chosen == action), marks[action], size)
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


def _list(axes: Axes, world: World, values: Floats, policy: Choice, scale: Scale) -> None:
    states = np.flatnonzero(~np.isnan(values))
    if len(states) > MOST_BARS:
        axes.hist(values[states], bins=40, range=scale.limits, color="C0")
        axes.set(xlabel=scale.label, ylabel="Number of states")
        return
    bars = axes.barh(range(len(states)), values[states], color=VALUE_COLOURS(0.7))
    size = min(9.0, 230 / max(len(states), 1))
    names = [_name(world, state) for state in states.tolist()]
    axes.set_yticks(range(len(states)), names, fontsize=size, **AS_TYPED)
    if policy is not None:
        taken = (_taken(policy, state) for state in states.tolist())
        tied = ([_action(world, each) for each in actions] for actions in taken)
        actions = [", ".join(_listed(each)) for each in tied]
        axes.bar_label(bars, actions, fontsize=size, padding=2, **AS_TYPED)
    axes.set(xlabel=scale.label, ylim=(max(len(states), 1) - 0.5, -0.5), xmargin=0.15)
    if scale.limits:
        axes.update_datalim([(limit, 0) for limit in scale.limits])
        axes.autoscale_view(scaley=False)
