"""Fits a small world's states, edges and labels into a given room."""

from collections import defaultdict
from collections.abc import Collection
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

from tui_rl.app.panes.names import marked_action
from tui_rl.app.panes.processes.routing import DOWN, LEFT, RIGHT, STEPS, UP, Box, Point, Sheet
from tui_rl.drawing.picture import clipped
from tui_rl.support.text import number
from tui_rl.worlds.world import World

WIDEST_NAME, VALUE_WIDTH, LEAST_INSIDE = 16, 6, 5
MOST_LINES_IN_LABEL = 3
WIDEST_GAP, TALLEST_GAP = 10, 4

Pair = tuple[int, int]
"""A state, and one that can follow it."""


class Detail(IntEnum):
    NONE = 0
    ACTIONS = 1
    FULL = 2


class Form(NamedTuple):
    """Of a state's box: its height, and the lines of its name, value and action, if it has them."""

    height: int
    name: int
    value: int | None = None
    action: int | None = None


ROOMY, LOW, LOWEST, BARE = Form(5, 1, 2, 3), Form(4, 1, 2, 3), Form(3, 0, 1, 2), Form(3, 1)


class Move(NamedTuple):
    action: int
    chance: float
    reward: float
    deviation: float


class Caption(NamedTuple):
    """A line of an edge's label, and the actions that it is about."""

    text: str
    actions: frozenset[int]


class Edge(NamedTuple):
    """One that is `two_way` stands for its reverse too. A loop that found no room has no `path`."""

    pair: Pair
    path: list[Point]
    two_way: bool
    captions: list[Caption]
    label: Box | None = None


class Diagram(NamedTuple):
    """`extent` holds all of it."""

    form: Form
    detail: Detail
    boxes: dict[int, Box]
    edges: list[Edge]
    extent: Box


def moves_by_pair(world: World) -> dict[Pair, list[Move]]:
    chances: dict[tuple[int, int, int, float, float], float] = defaultdict(float)
    for state, action in np.argwhere(world.masked(np.zeros(world.dynamics.shape)) == 0).tolist():
        following, reward, _, chance, deviation = world.dynamics.outcomes_of(state, action)
        for at in np.flatnonzero(chance * world.playable[state]):
            chances[state, int(following[at]), action, reward[at], deviation[at]] += chance[at]
    moves = defaultdict(list)
    for (state, after, action, pays, spread), total in chances.items():
        moves[state, after].append(Move(action, total, pays, spread))
    return dict(moves)


def fitted(
    world: World,
    moves: dict[Pair, list[Move]],
    pairs: Collection[Pair],
    size: tuple[int, int],
    form: Form,
    detail: Detail,
) -> Diagram | None:
    """With an edge for each of `pairs`. None where they, or their labels, do not all fit."""
    is_plain = len(world.actions) == 1 or all(
        world.actions[move.action].name == world.placement.names[after]
        for (_, after), its in moves.items()
        for move in its
    )
    captions = {pair: _captions(world, moves[pair], detail, is_plain) for pair in pairs}
    if (boxes := _boxes(world, captions, size, form)) is None:
        return None
    sheet, cells = Sheet(*size, [*boxes.values()]), world.placement.cells
    edges = [
        Edge(pair, _loop(sheet, world, pair[0], boxes[pair[0]], pairs, form), False, captions[pair])
        for pair in pairs
        if pair[0] == pair[1]
    ]
    for pair in sorted(pairs, key=lambda pair: (np.hypot(*cells[pair[0]] - cells[pair[1]]), pair)):
        source, target = pair
        # With nothing written on either, one line with two heads is plainer than two lines.
        two_way = captions[pair] == captions.get((target, source)) == []
        if source == target or (two_way and source > target):
            continue
        if (path := sheet.route(boxes[source], boxes[target])) is None:
            return None
        edges.append(Edge(pair, path, two_way, captions[pair]))
    labelled = []
    for edge in sorted(edges, key=lambda edge: edge.pair[0] == edge.pair[1]):
        label = sheet.label(edge.path, *_size_of(edge.captions)) if edge.captions else None
        if edge.captions and label is None:
            edge = edge._replace(captions=_folded(edge.captions))
            if (label := sheet.label(edge.path, *_size_of(edge.captions))) is None:
                return None
        labelled.append(edge._replace(label=label))
    rows, cols = (np.flatnonzero(sheet.used.any(axis=axis)).tolist() for axis in (1, 0))
    extent = Box(cols[0], rows[0], cols[-1] - cols[0] + 1, rows[-1] - rows[0] + 1)
    return Diagram(form, detail, boxes, labelled, extent)


def _captions(world: World, moves: list[Move], detail: Detail, is_plain: bool) -> list[Caption]:
    """What goes without saying is left out: a chance of 1, and no reward.

    So is the action, where it `is_plain`: there is one, or each is named after where it leads.
    """
    if detail == Detail.NONE:
        return []
    alike: dict[str, set[int]] = defaultdict(set)
    for action, chance, reward, deviation in moves:
        pays = f"{'+' * bool(reward > 0)}{number(reward, 3)}" if reward or deviation else ""
        pays += f"±{number(deviation, 2)}" if deviation else ""
        odds = "" if chance > 1 - 1e-9 else f"{number(100 * chance, 3 if chance > 0.99 else 2)}%"
        alike[f"{odds} {pays}".strip() * (detail == Detail.FULL)].add(action)
    captions = []
    for numbers, actions in alike.items():
        names = ", ".join(_action_name(world, each) for each in sorted(actions))
        if is_plain:
            names = ""
        elif len(actions) > 1 and cell_len(names) > WIDEST_NAME:
            names = f"{len(actions)} actions"
        captions += [Caption(f"{names} {numbers}".strip(), frozenset(actions))]
    if len(captions) > MOST_LINES_IN_LABEL:
        taken = frozenset(move.action for move in moves)
        if len(taken) > 1:
            return [Caption(f"{len(taken)} actions", taken)]
        name = "" if is_plain else _action_name(world, min(taken))
        return [Caption(f"{name} ({len(moves)} rewards)".strip(), taken)]
    return [caption for caption in captions if caption.text]


def _action_name(world: World, action: int) -> str:
    return clipped(marked_action(world.actions[action].name), WIDEST_NAME)


def _folded(captions: list[Caption]) -> list[Caption]:
    """Narrower, with each one's first word on a line of its own."""
    return [each._replace(text=part) for each in captions for part in each.text.split(" ", 1)]


def _size_of(captions: list[Caption]) -> tuple[int, int]:
    return max((cell_len(caption.text) for caption in captions), default=0), len(captions)


def _boxes(
    world: World, captions: dict[Pair, list[Caption]], size: tuple[int, int], form: Form
) -> dict[int, Box] | None:
    """In the placement's rows and columns, as far apart as their labels need."""
    places, cells, (width, height) = world.placement.places, world.placement.cells, size
    rows, cols = places.shape
    across = [_size_of(each) for (a, b), each in captions.items() if cells[a, 1] != cells[b, 1]]
    wanted = max((wide + 2 for wide, _ in across if wide), default=0)
    least_gap = max(wanted, 2 if form == BARE else 3)
    natural = {state: _inside(world, state, form) for state in places[places >= 0].tolist()}
    for most in range(max(natural.values()) + 2, 0, -1):
        widths = {state: min(inside + 2, most) + 2 for state, inside in natural.items()}
        columns = [max(widths.get(state, 0) for state in column) for column in places.T.tolist()]
        if sum(columns) + (cols - 1) * least_gap <= width:
            break
        # Labels are not worth a name that is cut short.
        if most <= min(max(natural.values()), WIDEST_NAME if wanted else LEAST_INSIDE):
            return None
    heights = {state: form.height if world.playable[state] else BARE.height for state in widths}
    lines = [max(heights.get(state, 0) for state in row) for row in places.tolist()]
    loops = [(cells[a, 0], len(each)) for (a, b), each in captions.items() if a == b]
    above, below = (
        max((1 + tall for row, tall in loops if row == edge), default=0) * has_room
        for edge, has_room in ((0, form != LOWEST), (rows - 1, form == ROOMY and rows > 1))
    )
    tallest = max((len(each) for each in captions.values()), default=0)
    spare_x, spare_y = width - sum(columns), height - sum(lines) - above - below
    gap_x = min((spare_x - 2) // max(cols - 1, 1), max(wanted + 4, WIDEST_GAP))
    gap_x = max(gap_x, least_gap)
    gap_y = min(spare_y // max(rows - 1, 1), max(tallest + 2, TALLEST_GAP))
    if spare_y < (3 if form == ROOMY else 2) * (rows - 1):
        return None
    xs = np.cumsum([(spare_x - (cols - 1) * gap_x) // 2, *np.add(columns, gap_x)]).tolist()
    ys = np.cumsum([above + (spare_y - (rows - 1) * gap_y) // 2, *np.add(lines, gap_y)]).tolist()
    boxes = {}
    for state, wide in widths.items():
        (row, col), tall = cells[state], heights[state]
        x, y = xs[col] + (columns[col] - wide) // 2, ys[row] + (lines[row] - tall) // 2
        boxes[state] = Box(x, y, wide, tall)
    return boxes


def _inside(world: World, state: int, form: Form) -> int:
    texts = [world.placement.names[state]]
    if form != BARE and world.playable[state]:
        actions = [each.name for n, each in enumerate(world.actions) if world.allows(state, n)]
        texts += ["0" * VALUE_WIDTH, *(actions if len(world.actions) > 1 else ["true 0.00"])]
    return max(1, min(WIDEST_NAME, max(map(cell_len, texts))))


def _loop(
    sheet: Sheet, world: World, state: int, box: Box, pairs: Collection[Pair], form: Form
) -> list[Point]:
    """On a side that faces none of the state's neighbours, if there is one, and outwards."""
    cells, places = world.placement.cells, world.placement.places
    offsets = [cells[a + b - state] - cells[state] for a, b in pairs if state in (a, b) and a != b]

    def crowding(side: int) -> tuple[int, bool]:
        step = STEPS[side][::-1]
        row, col = cells[state] + step
        faces_inwards = 0 <= row < places.shape[0] and 0 <= col < places.shape[1]
        return sum(offset @ step > 0 for offset in offsets), bool(faces_inwards)

    # The name and the action of a low box are written in its border.
    sides = [UP] * (form != LOWEST) + [DOWN] * (form in (ROOMY, BARE)) + [LEFT, RIGHT]
    return next(filter(None, (sheet.loop(box, side) for side in sorted(sides, key=crowding))), [])
