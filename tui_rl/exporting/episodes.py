"""A run's episodes as CSV."""

import itertools
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np

from tui_rl.exporting.spreadsheet import write_csv
from tui_rl.learning.history import EPSILON, KEPT_EPISODES, RETURN, STEPS
from tui_rl.runs.run import Run
from tui_rl.support.progress import pieces

HEADING: tuple[str, ...] = ("episode", "return", "steps", "epsilon")
SPAN_COLUMN = "mean_of_episodes"
EPISODES_AT_ONCE = 2**13


def episodes_note(run: Run) -> str:
    """What to tell the user, if the file cannot have a row for each episode."""
    if run.position.episodes <= KEPT_EPISODES:
        return ""
    return (
        f"A run keeps its first {KEPT_EPISODES:,} episodes one by one. Each later row is the mean "
        f"of as many as its column {SPAN_COLUMN} says."
    )


def write_episodes(file: BinaryIO, run: Run) -> None:
    """Past the episodes kept one by one, a row is a mean, and a last column says of how many."""
    count = run.position.episodes
    heading, rows = HEADING, _singly(run.history.episodes[:count])
    if count > KEPT_EPISODES:
        ends, means = run.history.summary(count)
        columns = (ends, *means.T[[RETURN, STEPS, EPSILON]], np.diff(ends, prepend=0))
        later = zip(*(column[ends > KEPT_EPISODES].tolist() for column in columns), strict=True)
        heading, rows = (*HEADING, SPAN_COLUMN), itertools.chain(((*row, 1) for row in rows), later)
    if run.problem.prediction:
        # A given policy does not explore.
        at = HEADING.index("epsilon")
        heading, rows = heading[:at] + heading[at + 1 :], (row[:at] + row[at + 1 :] for row in rows)
    write_csv(file, heading, rows)


def _singly(episodes: np.ndarray) -> Iterator[tuple[Any, ...]]:
    for piece in pieces(len(episodes), EPISODES_AT_ONCE):
        some = episodes[piece]
        yield from zip(
            range(piece.start + 1, piece.stop + 1),
            some["return"].tolist(),
            some["steps"].tolist(),
            # As text, ε has the digits of the float32 that it is kept in, and no more.
            some["epsilon"].astype(str).tolist(),
            strict=True,
        )
