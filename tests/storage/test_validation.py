import json
import subprocess
import sys
import zipfile
from functools import cache

import numpy as np
import pytest

from tests.storage.tampering import members_of, mid_episode, write_edited, write_members
from tui_rl.learning.registry import CONTROLLERS
from tui_rl.storage import archive
from tui_rl.storage.archive import read_run
from tui_rl.storage.store import DAMAGED, describe
from tui_rl.storage.summary import HEADER
from tui_rl.support.errors import InputError

LAKE, SWEEPER = "gym:FrozenLake-v1", "prioritized-sweeping"
FAR = 2**31


@cache
def members(name):
    return members_of(mid_episode(name))


def put(value, *keys):
    def edit(part):
        for key in keys[:-1]:
            part = part[key]
        part[keys[-1]] = value

    return edit


def repeat_the_first(array):
    array[1] = array[0]


@pytest.mark.parametrize(
    ("name", "member", "edit", "part"),
    [
        ("sarsa", "tables.position", put(-2, "action", 0), "position"),
        ("sarsa", "tables.position", put(40, "episode_steps", 0), "position"),
        ("sarsa", "tables.position", put(np.nan, "episode_return", 0), "position"),
        ("sarsa", "tables.q", put(np.nan, 0, 0), "Q-table"),
        ("sarsa", "tables.q", lambda q: q[1:], "tables.q"),
        ("sarsa", "tables.visits", put(-1, 0, 0), "visit counts"),
        ("sarsa", HEADER, put(FAR, "origins", 0), "schedules"),
        ("sarsa", "tables.last_update", put(FAR, "next_state", 0), "last update"),
        ("sarsa", "history.buckets", put(np.inf, 0, 0), "episodes"),
        ("double-q", "tables.memory.tables", put(np.inf, 0, 0, 0), "memory"),
        ("monte-carlo", "tables.memory.used", put(39, 0), "memory"),
        ("monte-carlo", "tables.memory.moves", put(FAR, "state", 0), "memory"),
        ("sarsa-lambda", "tables.memory.used", put(-1, 0), "memory"),
        ("sarsa-lambda", "tables.memory.entries", repeat_the_first, "memory"),
        ("q-lambda", "tables.memory.entries", put(4, "action", 0), "memory"),
        ("dyna-q", "tables.memory.tried", repeat_the_first, "memory"),
        ("dyna-q", "tables.memory.seen", put(25, "next", 0), "memory"),
        (SWEEPER, "tables.memory.first", put(FAR, 0), "memory"),
        (SWEEPER, "tables.memory.queue.size", put(101, 0), "memory"),
        (SWEEPER, "tables.memory.queue.slots", put(FAR, 0), "memory"),
        (LAKE, "table.next", put(16, 0, 0, 0), "transitions"),
        (LAKE, "table.next", lambda table: table.astype(np.int8), "transitions"),
        (LAKE, "table.reward", lambda table: table[:3], "transitions"),
        (LAKE, "table.chance", put(np.nan, 0, 0, 0), "transitions"),
        (LAKE, "table.start_chance", np.zeros_like, "transitions"),
        (LAKE, HEADER, put(0, "table", "stride"), "transitions"),
        ("q-learning", HEADER, put({"action": 4}, "events", 0, 2), "events"),
        ("q-learning", HEADER, put(FAR, "events", 0, 0), "events"),
        ("q-learning", HEADER, put([99, 0], "events", 0, 2, "cell"), "off the map"),
        ("q-learning", HEADER, put(True, "first_settings", "diagonal"), "events"),
        ("q-learning", HEADER, put("soon", "stage", 2), "checks"),
    ],
)
def test_an_edited_run_is_refused_and_the_part_is_named(name, member, edit, part, tmp_path):
    path = tmp_path / "a.run"
    write_edited(path, members(name), member if member == HEADER else f"{member}.npy", edit)
    with pytest.raises(InputError, match=f"a.run: this run is damaged: .*{part}"):
        read_run(path)


def test_a_chain_that_runs_in_a_circle_is_refused(tmp_path):
    run = mid_episode(SWEEPER)
    sweeper = run.tables.memory
    state = np.flatnonzero(sweeper.first)[0]
    link = head = sweeper.first[state]
    while earlier := sweeper.model.seen["earlier"][link - 1]:
        link = earlier
    sweeper.model.seen["earlier"][link - 1], sweeper.first[state] = head, 0
    write_members(tmp_path / "a.run", members_of(run))
    with pytest.raises(InputError, match="memory"):
        read_run(tmp_path / "a.run")


def test_a_member_that_is_too_large_is_not_unpacked(tmp_path, monkeypatch):
    write_members(tmp_path / "a.run", members("sarsa") | {"tables.q.npy": bytes(10**5)})
    opened, open_member = [], zipfile.ZipFile.open
    monkeypatch.setattr(
        zipfile.ZipFile, "open", lambda zip, info: opened.append(info) or open_member(zip, info)
    )
    with pytest.raises(InputError, match=r"tables\.q"):
        read_run(tmp_path / "a.run")
    assert [info.filename for info in opened] == [HEADER, "map.txt"]


@pytest.mark.parametrize("edit", [put(1e99, "saved"), put(np.inf, "steps"), put(7, "path")])
def test_an_edited_header_is_listed_as_unreadable(edit, tmp_path):
    write_edited(tmp_path / "a.run", members("sarsa"), HEADER, edit)
    assert describe(tmp_path / "a.run").status == DAMAGED


def test_a_failure_of_the_solver_is_not_blamed_on_the_file(tmp_path, monkeypatch):
    def fail(map, settings):
        raise EOFError

    write_members(tmp_path / "a.run", members("sarsa"))
    monkeypatch.setattr(archive, "build_problem", fail)
    with pytest.raises(EOFError):
        read_run(tmp_path / "a.run")


def test_a_run_edited_at_random_is_refused_or_goes_on_without_a_crash(tmp_path, request):
    names, edits = [*CONTROLLERS, LAKE], 40
    command = [
        sys.executable,
        "-m",
        "tests.storage.tampering",
        tmp_path / "a.run",
        str(edits),
        *names,
    ]
    ended = subprocess.run(command, cwd=request.config.rootpath, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    outcomes = json.loads(ended.stdout)
    assert outcomes["refused"] + outcomes["used"] == edits * len(names)
    assert min(outcomes.values()) > edits
