"""A small world as the textbook draws it: a box for each state, and an arrow for each move."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from rich.cells import cell_len

from tui_rl.app.panes.legend import Entry
from tui_rl.app.panes.names import marked_action
from tui_rl.app.panes.processes.diagram import (
    BARE,
    LOW,
    LOWEST,
    ROOMY,
    Detail,
    Diagram,
    Edge,
    Form,
    Move,
    Pair,
    fitted,
    moves_by_pair,
)
from tui_rl.app.panes.processes.drawing import (
    NO_ACTION,
    Drawing,
    Drawn,
    Looks,
    agent_in,
    cursor_in,
    key,
    no_spots,
    note,
    on_trail,
    view_entries,
)
from tui_rl.app.panes.processes.listing import Listing
from tui_rl.app.panes.processes.routing import STEPS, Box
from tui_rl.app.panes.views import VIEWS
from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.drawing.picture import Picture, clipped
from tui_rl.drawing.styles import REVERSED, Style
from tui_rl.maps.model import Direction
from tui_rl.support.text import number_within
from tui_rl.worlds.graph_layout import DENSEST
from tui_rl.worlds.world import World
lazy from tui_rl.analysis.narration import describe_outcomes

# Each by heading: up, right, down and left. A line is light or heavy.
HEADS, TEES = "▲►▼◄", ("┴├┬┤", "┸┝┰┥")
# By the headings as a line enters a character and as it leaves.
STROKES = (("│╭ ╮", "╯─╮ ", " ╰│╯", "╰ ╭─"), ("┃┏ ┓", "┛━┓ ", " ┗┃┛", "┗ ┏━"))
BORDER, CURSOR_BORDER, ENDING_BORDER = "╭─╮│╰╯", "┏━┓┃┗┛", "╔═╗║╚╝"
LOOP = "↺"
# So many labels would not all find room, and trying takes long.
MOST_LABELLED = 22
MOST_LISTED = 3
HEAVY_MEANS: dict[int, str] = {Style.GOOD: "optimal", Style.BAD: "wrong"}


class Graph(Drawing):
    def __init__(self, world: World, actions: tuple[Direction, ...]) -> None:
        super().__init__(world, actions)
        self._listing = Listing(world, actions)
        self._size, self._is_listed = (0, 0), False
        self._diagrams: dict[tuple[bool, int | None], Diagram | None] = {}

    @cached_property
    def moves(self) -> dict[Pair, list[Move]]:
        return moves_by_pair(self.world)

    def diagram(self, picture: Picture, is_bare: bool, source: int | None = None) -> Diagram | None:
        """The fullest that fits. With a `source`, it has only the edges from that state."""
        if (size := (picture.width, picture.height)) != self._size:
            self._size, self._diagrams = size, {}
        if (is_bare, source) not in self._diagrams:
            pairs = [pair for pair in self.moves if source in (None, pair[0])]
            neighbours = {frozenset(pair) for pair in pairs if pair[0] != pair[1]}
            # With a source, a label would move the boxes whenever that changed.
            has_labels = source is None and len(pairs) <= MOST_LABELLED
            attempts = (
                fitted(self.world, self.moves, pairs, (size[0], size[1] - below), form, detail)
                for form, detail, below in self._attempts(is_bare)
                if has_labels or detail == Detail.NONE
            )
            is_dense = len(neighbours) > DENSEST * len(self.names)
            self._diagrams[is_bare, source] = (
                None if is_dense else next(filter(None, attempts), None)
            )
        return self._diagrams[is_bare, source]

    def draw(self, picture: Picture, scene: Scene, options: ViewOptions, focus: int) -> Drawn:
        is_bare = scene.tables is None or options.view == "plain"
        whole = self.diagram(picture, is_bare)
        diagram = whole or self.diagram(picture, is_bare, focus)
        self._is_listed = diagram is None
        if diagram is None:
            drawn = self._listing.draw(picture, scene, options, focus)
            return drawn._replace(entries=[note("no room for the graph: try f"), *drawn.entries])
        states = np.arange(len(self.names))
        looks, sheet = self.looks(scene, options, states), Picture(picture.width, picture.height)
        spots = no_spots(sheet)
        for state, box in diagram.boxes.items():
            spots[box.area] = state
            self._draw_state(sheet, scene, options, diagram.form, looks, state, box)
        self._draw_edges(sheet, scene, diagram, looks, cursor_in(options))

        # The boxes stay where they are, whichever state's edges are shown.
        extent = diagram.extent if whole else Box(0, 0, sheet.width, _bottom(diagram))
        spare = picture.height - extent.height
        lists = scene.tables is not None and diagram.detail < Detail.FULL and spare > 0
        listed = min(self._most_actions, spare - (spare > 2)) * lists
        x, y = (picture.width - extent.width) // 2, max(0, spare - listed - 3) // 2
        area, shown = picture.area(x, y, extent.width, extent.height), no_spots(picture)
        picture.chars[area], picture.styles[area] = (
            sheet.chars[extent.area],
            sheet.styles[extent.area],
        )
        shown[area] = spots[extent.area]
        y += extent.height + (spare > listed + 2)
        self._list_moves(picture, scene, focus, range(y, y + listed))
        entries = view_entries(looks, options)
        entries += [note(f"arrows from {clipped(self.names[focus], 12)} only")] * (not whole)
        entries += self._keys(scene, options, diagram, looks)
        return Drawn(shown, entries, y + listed)

    def state_towards(self, state: int, down: int, right: int) -> int:
        if self._is_listed:
            return self._listing.state_towards(state, down, right)
        return super().state_towards(state, down, right)

    @cached_property
    def _most_actions(self) -> int:
        allowed = self.world.masked(np.zeros(self.world.dynamics.shape)) == 0
        return int(allowed[self.world.playable].sum(axis=1).max())

    def _attempts(self, is_bare: bool) -> Iterator[tuple[Form, Detail, int]]:
        """With the lines to keep free below, for the legend and the moves that have no label."""
        forms, listed = (BARE,) if is_bare else (ROOMY, LOW), min(self._most_actions, MOST_LISTED)
        for detail, below in ((Detail.FULL, 1), (Detail.FULL, 0), (Detail.ACTIONS, listed)):
            yield from ((form, detail, below) for form in forms)
        for below in (listed + 1, listed, 0):
            yield from ((form, Detail.NONE, below) for form in forms + (LOWEST,) * (not is_bare))

    def _draw_state(
        self,
        sheet: Picture,
        scene: Scene,
        options: ViewOptions,
        form: Form,
        looks: Looks,
        state: int,
        box: Box,
    ) -> None:
        world, inside, bottom = self.world, box.width - 2, box.y + box.height - 1
        is_agent, is_cursor = state == agent_in(scene), state == cursor_in(options)
        acts, own = world.playable[state], int(looks.styles[state])
        form = form if acts else BARE
        border = Style.KEY if is_agent else Style.BAD if own == Style.BAD else Style.DIM
        _draw_box(
            sheet, box, CURSOR_BORDER if is_cursor else BORDER if acts else ENDING_BORDER, border
        )

        def write(line: int | None, text: str, style: int) -> None:
            if line is not None and text:
                text = clipped(text, inside)
                is_inside = 0 < line < box.height - 1
                gap = inside - cell_len(text) if is_inside else min(2, inside - cell_len(text))
                text = " " * (gap // 2) + text + " " * (gap - gap // 2)
                sheet.text(box.x + 1 + (inside - cell_len(text)) // 2, box.y + line, text, style)

        named: int = Style.TRAIL if on_trail(scene, np.array(state)) else Style.BOLD
        named = Style.BOLD + REVERSED if is_cursor else Style.AGENT if is_agent else named
        write(form.name, self.names[state], named)
        if not np.isnan(value := looks.values[state]):
            style = own if looks.is_heat or own == Style.FAINT else Style.PLAIN
            write(form.value, number_within(value, min(inside, 7)), style)
        if (action := looks.actions[state]) != NO_ACTION:
            name = marked_action(self.actions[action].name)
            write(form.action, name, Style.ARROW if looks.is_heat else own)
        elif scene.tables and not scene.tables.has_choice and VIEWS[options.view].quantity == "V":
            exact = scene.tables.truth_at(np.array([state])).item()
            truth = number_within(exact, max(inside - 5, 4))
            write(form.action, f"true {truth}" if inside > 8 else truth, Style.GOOD)
        if is_agent:
            sheet.text(box.x, box.y, "@", Style.AGENT)
        if state in self._starts:
            sheet.text(box.x, bottom, "S", Style.KEY)

    @cached_property
    def _starts(self) -> list[int]:
        """None, if an episode starts anywhere."""
        starts = self.world.dynamics.starts
        return starts.tolist() if len(starts) < self.world.playable.sum() else []

    def _draw_edges(
        self, sheet: Picture, scene: Scene, diagram: Diagram, looks: Looks, cursor: int
    ) -> None:
        """Those of the view's actions are heavy, and the latest move is in the agent's colour.

        Those from the cursor's state stand out, so that they can be followed across the rest.
        """
        lit: dict[Pair, tuple[int, int]] = {}
        for (state, after), moves in self.moves.items():
            action, is_own = looks.actions[state], self.actions == self.world.actions
            if is_own and action in (move.action for move in moves):
                lit[state, after] = action, Style.ARROW if looks.is_heat else looks.styles[state]
            for action, *_ in moves:
                is_latest = scene.marks.get((state, action)) == Style.UPDATED
                if is_latest and scene.arrival in (None, after):
                    lit[state, after] = action, Style.KEY

        def is_chosen(edge: Edge) -> bool:
            return cursor in edge.pair[: 1 + edge.two_way]

        for edge in sorted(diagram.edges, key=lambda edge: (is_chosen(edge), edge.pair in lit)):
            onward, back = lit.get(edge.pair), lit.get(edge.pair[::-1]) if edge.two_way else None
            if edge.path:
                _draw_edge(sheet, edge, onward and onward[1], back and back[1], is_chosen(edge))
            else:
                box = diagram.boxes[edge.pair[0]]
                sheet.text(box.x + box.width - 1, box.y, LOOP, onward[1] if onward else Style.DIM)
            for line, (text, actions) in enumerate(edge.captions):
                assert edge.label
                style = onward[1] if onward and onward[0] in actions else Style.DIM
                sheet.text(edge.label.x, edge.label.y + line, text, style)

    def _list_moves(self, picture: Picture, scene: Scene, state: int, lines: range) -> None:
        if not (lines and scene.tables and self.world.playable[state]):
            return
        ranked, stars = scene.tables.ranked_at(state), scene.tables.stars_at(state)
        actions, name = sorted(ranked[: len(lines)]), clipped(self.names[state], 10)
        titles = [clipped(marked_action(self.world.actions[action].name), 10) for action in actions]
        name = name if name[:1].isalpha() else f"in {name}"
        left = picture.text(1, lines.start, name, Style.BOLD) + 1
        right = left + (max(map(cell_len, titles)) + 1) * scene.tables.has_choice
        for y, action, title in zip(lines, actions, titles, strict=False):
            picture.text(
                left, y, title * (right > left), Style.ARROW if stars[action] else Style.DIM
            )
            text = f"→ {'  '.join(describe_outcomes(self.world, state, action))}"
            more = f"  +{len(ranked) - len(actions)} more" * (
                action == actions[-1] and len(ranked) > len(actions)
            )
            if cell_len(text + more) > (room := picture.width - right):
                text = f"{text[: max(room - len(more) - 2, 0)].rpartition('  ')[0] or '→'} …"
            picture.spans(right, y, [(text, Style.PLAIN), (more, Style.DIM)])

    def _keys(
        self, scene: Scene, options: ViewOptions, diagram: Diagram, looks: Looks
    ) -> list[Entry]:
        keys = []
        shown = looks.styles[looks.actions != NO_ACTION]
        if shown.size and self.actions == self.world.actions:
            style = Style.ARROW if looks.is_heat else int(shown[0])
            whose = "policy" if scene.sweep and scene.sweep.followed is not None else "greedy"
            keys.append(key("━►", style, HEAVY_MEANS.get(style, whose)))
        keys += [key("@", Style.AGENT, "agent")] * (agent_in(scene) >= 0)
        keys += [key("S", Style.KEY, "start")] * bool(self._starts)
        keys += [key("╔╗", Style.DIM, "end")] * (not self.world.playable.all())
        keys += [key(LOOP, Style.DIM, "can stay")] * any(not edge.path for edge in diagram.edges)
        if any(edge.captions for edge in diagram.edges) and diagram.detail == Detail.FULL:
            is_marked = any(marked_action(each.name) != each.name for each in self.world.actions)
            action = f"{'▸' * is_marked}action, " * (len(self.world.actions) > 1)
            keys.append(note(f"arrows: {action}chance, reward"))
        return keys


def _bottom(diagram: Diagram) -> int:
    return diagram.extent.y + diagram.extent.height


def _draw_box(sheet: Picture, box: Box, border: str, style: int) -> None:
    top_left, level, top_right, upright, bottom_left, bottom_right = tuple(border)
    inside = box.width - 2
    lines = [top_left + level * inside + top_right]
    lines += [upright + " " * inside + upright] * (box.height - 2)
    for y, line in enumerate([*lines, bottom_left + level * inside + bottom_right], box.y):
        sheet.text(box.x, y, line, style)


def _draw_edge(
    sheet: Picture, edge: Edge, onward: int | None, back: int | None, is_chosen: bool
) -> None:
    """`onward` and `back` are the styles of the directions that are heavy."""
    styles = [style for style in (onward, back) if style]
    usual = Style.BOLD if is_chosen else styles[0] if styles else Style.FAINT
    style = Style.KEY if Style.KEY in styles else usual
    unlit = Style.BOLD if is_chosen else Style.FAINT
    for x, y, entering, leaving in edge.path:
        sheet.text(x, y, STROKES[bool(styles)][entering][leaving], style)
    first, last = edge.path[0], edge.path[-1]
    sheet.text(last.x, last.y, HEADS[last.leaving], onward or unlit)
    if edge.two_way:
        sheet.text(first.x, first.y, HEADS[first.entering ^ 2], back or unlit)
        return
    x, y = first.x - STEPS[first.entering][0], first.y - STEPS[first.entering][1]
    if sheet.chars[y, x] in "│─":
        sheet.chars[y, x] = TEES[bool(styles)][first.entering]
