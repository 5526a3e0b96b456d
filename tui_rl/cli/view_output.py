"""What `--show` prints: grids side by side, or charts along a chain."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count, zip_longest

import numpy as np
from rich.cells import cell_len

from tui_rl.cli.output import show
from tui_rl.cli.value_tables import value_lines
from tui_rl.exporting.view_shapes import (
    Grid,
    acting,
    action_key,
    action_marks,
    chain_charts,
    choosing,
    grids_of,
    is_chain,
    number_form,
    symbol_of,
    titled,
)
from tui_rl.exporting.views import View, shown_values
from tui_rl.exporting.wrapping import lines_of
from tui_rl.support.text import columns, number
lazy from tui_rl.cli.plotting import show_chart

GAP = 3
MOST_ROWS, WIDEST_TEXT = 60, 100
# A policy with more columns than this has no spaces between them, and labels every fifth.
MOST_SPACED, LABEL_EVERY = 12, 5

type Block = list[str]


def show_views(views: Sequence[View]) -> None:
    """Each comes after an empty line."""
    if views and is_chain(views[0].world):
        for chart in chain_charts(views):
            show_chart(chart)
    elif views:
        show(*view_lines(views, shutil.get_terminal_size().columns))


def wrapped(*paragraphs: str) -> list[str]:
    width = min(shutil.get_terminal_size().columns, WIDEST_TEXT)
    return [line for each in paragraphs for line in lines_of(each, width)]


def view_lines(views: Sequence[View], width: int) -> list[str]:
    world, marks = views[0].world, action_marks(views[0].world)
    grids = grids_of(world)
    if not grids or world.map.junctions or max(grids[0].states.shape) > MOST_ROWS:
        return [line for view in views for line in ("", *_tabled(view))]
    groups = [_blocks(view, grid, marks, width) for view in views for grid in grids]
    # Like views line up in columns.
    if all(len(group) == 2 for group in groups):
        widths = [max(map(_width, blocks)) for blocks in zip(*groups, strict=True)]
        if sum(widths) + GAP <= width:
            groups = [[_beside(group, widths)] for group in groups]
    rows = _rows([block for group in groups for block in group], width)
    lines = [line.rstrip() for row in rows for line in ("", *_beside(row, map(_width, row)))]
    key = action_key(views, marks)
    return lines + ["", f"Actions: {key}."] * bool(key)


def _tabled(view: View) -> list[str]:
    choice = view.actions_title.lower().removesuffix(" policy")
    return value_lines(view.world, view.values, view.actions, title=view.title, choice=choice)


def _blocks(view: View, grid: Grid, marks: Sequence[str], width: int) -> list[Block]:
    blocks = [] if view.values is None else [_fitted_values(view, grid, width)]
    return blocks + ([] if view.actions is None else [_policy(view, grid, marks)])


def _fitted_values(view: View, grid: Grid, width: int) -> Block:
    """A labelled grid that is too wide keeps every second row and column, or every third."""
    for step in count(1):
        part = Grid(grid.title, grid.states[::step, ::step], *(each[::step] for each in grid[2:]))
        block = _values(view, part)
        if _width(block[1:]) <= width or not any(grid.col_labels) or part.states.shape[1] == 1:
            break
    return block


def _values(view: View, grid: Grid) -> Block:
    world, values, form = view.world, view.values, number_form(shown_values(view))
    assert values is not None
    acts = acting(world)

    def cell(state: int) -> str:
        if state < 0 or not acts[state]:
            return symbol_of(world, state)
        return format(values[state], form) if np.isfinite(values[state]) else number(values[state])

    cells = [[cell(state) for state in row] for row in grid.states.tolist()]
    return [f"{titled(view.title, grid)}:", *_labelled(grid, cells)]


def _policy(view: View, grid: Grid, marks: Sequence[str]) -> Block:
    world, actions, chooses = view.world, view.actions, choosing(view.world)
    assert actions is not None

    def cell(state: int) -> str:
        if state < 0 or not chooses[state]:
            return symbol_of(world, state) or " "
        return "".join(compress(marks, actions[state])).strip()

    cells = [[cell(state) for state in row] for row in grid.states.tolist()]
    is_narrow = all(cell_len(text) == 1 for row in cells for text in row)
    if is_narrow and any(grid.col_labels) and len(cells[0]) > MOST_SPACED:
        labels = "".join(each.ljust(LABEL_EVERY) for each in grid.col_labels[:-1:LABEL_EVERY])
        if max(map(len, grid.col_labels)) < LABEL_EVERY:
            grid = grid._replace(col_labels=[labels[: len(cells[0])].ljust(len(cells[0]))])
            cells = [["".join(row)] for row in cells]
    return [f"{titled(view.actions_title, grid)}:", *_labelled(grid, cells)]


def _labelled(grid: Grid, cells: list[list[str]]) -> Block:
    widest = max(cell_len(text) for row in cells for text in row)
    rows = [[" " * (widest - cell_len(text)) + text for text in row] for row in cells]
    if any(grid.col_labels):
        rows.insert(0, [*grid.col_labels])
    if any(grid.row_labels):
        labels = [""] * any(grid.col_labels) + [*grid.row_labels]
        rows = [[label, *row] for label, row in zip(labels, rows, strict=True)]
    return columns(rows, left=(), gap=1)


def _width(block: Block) -> int:
    return max(map(cell_len, block))


def _rows(blocks: list[Block], width: int) -> Iterator[list[Block]]:
    row: list[Block] = []
    for block in blocks:
        if row and sum(_width(each) + GAP for each in row) + _width(block) > width:
            yield row
            row = []
        row.append(block)
    yield row


def _beside(blocks: Sequence[Block], widths: Iterable[int]) -> Block:
    widths = list(widths)
    return [
        (" " * GAP).join(
            text + " " * (width - cell_len(text)) for text, width in zip(line, widths, strict=True)
        )
        for line in zip_longest(*blocks, fillvalue="")
    ]
