"""A comparison's table, in as many parts as the terminal's width needs."""

import itertools
import math
import shutil
import sys
import textwrap
from collections.abc import Iterator

from rich.cells import cell_len

from tui_rl.comparing import wording
from tui_rl.comparing.comparison import Comparison
from tui_rl.support.text import columns

PIPE_WIDTH = 80

Table = list[list[str]]


def comparison_tables(comparison: Comparison) -> Iterator[str]:
    """Each part follows an empty line, and repeats the first column."""
    study = comparison.study()
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else PIPE_WIDTH
    if study and len(study.lines) > 1:
        metric = comparison.plan.metric
        yield from ("", *textwrap.wrap(wording.describe_study(study, metric), width))
        tables = [wording.study_rows(study, metric)]
    else:
        tables = _rankings(comparison, width)
    for table in tables:
        for part in _split(table, width):
            yield from ("", *columns(part))


def _rankings(comparison: Comparison, width: int) -> list[Table]:
    """Where room is short, the seeds are left to the first line of the output."""
    rows = comparison.rows()
    whole, ended = wording.column_groups(rows, comparison.plan.metric)
    is_complete = comparison.done == comparison.total
    short = [column for column in whole if not (is_complete and column is wording.SEEDS)]
    for groups in ([whole + ended], [short + ended], [whole, ended], [short, ended]):
        tables = [wording.cells(rows, group) for group in groups]
        if _fit(tables, width):
            break
    return tables


def _split(table: Table, width: int) -> list[Table]:
    """Into the fewest that fit, with about as many columns in each. A margin stays by its mean."""
    heading = table[0]
    starts = [at for at in range(1, len(heading)) if heading[at] != wording.MARGIN]
    for pieces in range(1, len(starts) + 1):
        edges = [*starts[:: math.ceil(len(starts) / pieces)], len(heading)]
        parts = [[[row[0], *row[a:b]] for row in table] for a, b in itertools.pairwise(edges)]
        if _fit(parts, width):
            return parts
    return [table]


def _fit(tables: list[Table], width: int) -> bool:
    return all(cell_len(line) <= width for table in tables for line in columns(table))
