"""A run's episodes as CSV."""

import itertools
from typing import BinaryIO

import numpy as np

from tui_rl.exporting.spreadsheet import write_csv
from tui_rl.learning.history import EPSILON, KEPT_EPISODES, RETURN, STEPS
from tui_rl.runs.run import Run

HEADING = ("episode", "return", "steps", "epsilon")
SPAN_COLUMN = "mean_of_episodes"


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
    kept = run.history.episodes[:count]
    # As text, ε has the digits of the float32 that it is kept in, and no more.
    singly = [
        range(1, len(kept) + 1),
        kept["return"].tolist(),
        kept["steps"].tolist(),
        kept["epsilon"].astype(str).tolist(),
    ]
    if count <= KEPT_EPISODES:
        write_csv(file, HEADING, zip(*singly, strict=True))
        return
    ends, means = run.history.summary(count)
    columns = (ends, *means.T[[RETURN, STEPS, EPSILON]], np.diff(ends, prepend=0))
    later = zip(*(column[ends > KEPT_EPISODES].tolist() for column in columns), strict=True)
    rows = itertools.chain(zip(*singly, itertools.repeat(1)), later)
    write_csv(file, (*HEADING, SPAN_COLUMN), rows)
