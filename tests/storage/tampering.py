"""Edits saved runs and keeps their checksums right, as a user with NumPy would.

As a program it opens and uses many such files, so that a crash takes only its own process down.
"""

import io
import json
import random
import sys
import zipfile
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np

from tests.helpers import new_run
from tui_rl import api
from tui_rl.learning.registry import LEARNERS
from tui_rl.runs.events import Change, Edit
from tui_rl.runs.explaining import trace_lines
from tui_rl.runs.timeline import Timeline
from tui_rl.storage.archive import read_run, write_run
from tui_rl.storage.summary import HEADER, TRAINING
from tui_rl.support.errors import InputError

INTEGERS = [-(2**63), -2, -1, 0, 1, 2, 3, 4, 5, 24, 25, 99, 100, 101, 2**31, 2**32 - 1, 2**63 - 1]
FLOATS = [np.nan, np.inf, -np.inf, 1e308, -1.0, 0.0, 2.0]
VALUES = [None, True, "", "x", [], {}, [[]], 1.5, float("nan"), -1, 0, 7, 10**9, 10**30]


def members_of(run):
    content = io.BytesIO()
    write_run(content, run, "abc", TRAINING)
    with zipfile.ZipFile(content) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write_edited(path, members, name, edit):
    """`edit` changes the header or the array in place, or returns another."""
    if name == HEADER:
        edit(header := json.loads(members[name]))
        content = json.dumps(header)
    else:
        array = np.load(io.BytesIO(members[name]))
        other = edit(array)
        np.save(file := io.BytesIO(), array if other is None else other)
        content = file.getvalue()
    write_members(path, members | {name: content})


def write_members(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def mid_episode(name):
    """A learner's run with an edit and a change behind it, or the run of a Gymnasium table."""
    if name not in LEARNERS:
        run = new_run(name)
    else:
        run = new_run("tutorial-5x5", algorithm=name, steps=10**6, max_steps=40)
        run.advance(20)
        run.apply(Edit((2, 1), "wall"))
        run.apply(Change({"planning_steps": 1}))
    run.advance(150)
    while run.position.episode_steps < 3:
        run.advance(1)
    return run


def edit_an_element(array, draws):
    while array.dtype.names:
        array = array[draws.choice(array.dtype.names)]
    if not array.size:
        return
    # Most of an array is unused, and the entries that matter are seldom 0.
    used = np.flatnonzero(array)
    index = draws.choice(used if len(used) and draws.random() < 0.7 else range(array.size))
    value = draws.choice(FLOATS if array.dtype.kind == "f" else INTEGERS)
    with np.errstate(over="ignore"):
        array[np.unravel_index(index, array.shape)] = np.array(value).astype(array.dtype)


def edit_a_value(nest, draws):
    key = draws.choice(list(nest) if isinstance(nest, dict) else range(len(nest)))
    if isinstance(nest[key], dict | list) and nest[key] and draws.random() < 0.9:
        edit_a_value(nest[key], draws)
    else:
        nest[key] = draws.choice(VALUES)


def use(run):
    if run.last_update:
        trace_lines(run, run.last_update)
    json.dumps(api.Result(run.judge(), run).report(), allow_nan=False)
    list(islice(Timeline(run).seek(steps=100), 5))
    run.advance(300)
    assert np.isfinite(run.q).all()


def fuzz(path, edits, names):
    outcomes = Counter()
    for name in names:
        members, draws = members_of(mid_episode(name)), random.Random(name)
        targets = [each for each in members if each != "map.txt"]
        targets += [each for each in members if "memory" in each] * 3 + [HEADER] * 3
        for _ in range(edits):
            target = draws.choice(targets)
            edit = edit_a_value if target == HEADER else edit_an_element
            write_edited(
                path, members, target, lambda part, edit=edit, draws=draws: edit(part, draws)
            )
            try:
                run = read_run(path)
            except InputError:
                outcomes["refused"] += 1
            else:
                use(run)
                outcomes["used"] += 1
    return outcomes


if __name__ == "__main__":
    print(json.dumps(fuzz(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])))
