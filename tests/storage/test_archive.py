import json
import random
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tests.helpers import fingerprint, finished_run, maze, new_run
from tests.runs.stories import LAST_STEP, play_out, told
from tui_rl.learning.registry import CONTROLLERS
from tui_rl.runs.events import Change, Drive, Edit
from tui_rl.runs.timeline import Timeline
from tui_rl.storage.archive import read_run, write_run
from tui_rl.storage.migrations import FORMAT
from tui_rl.storage.summary import HEADER, STOPPED, TRAINING
from tui_rl.support.errors import InputError

# Written by 0.1.0, and never to be written again.
SAMPLE = Path(__file__).with_name("samples") / "story.run"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "saved.run"


def reopened(run, path):
    with path.open("wb") as file:
        write_run(file, run, "abc", STOPPED)
    return read_run(path)


def rewrite_sample(path, **changes):
    with zipfile.ZipFile(SAMPLE) as sample, zipfile.ZipFile(path, "w") as copy:
        for name in sample.namelist():
            content = sample.read(name)
            if name == HEADER:
                content = json.dumps(json.loads(content) | changes)
            copy.writestr(name, content)


@pytest.mark.parametrize("algorithm", CONTROLLERS)
def test_stopped_and_resumed_equals_never_stopped(algorithm, path):
    run = told(algorithm, steps=0)
    for stop in (3, 777, 1234, LAST_STEP):
        run = reopened(play_out(run, run, steps=stop), path)
    assert fingerprint(run) == fingerprint(told(algorithm))


@pytest.mark.parametrize("map", ["motorbike", "frozen-lake-4x4", "four-rooms", "patrol", "chase"])
def test_every_kind_of_world_resumes(map, path):
    run = new_run(map)
    run.advance(501)
    run = reopened(run, path)
    run.advance()
    assert fingerprint(run) == fingerprint(finished_run(map))


def test_a_long_history_resumes(path):
    run = new_run("treasure-hunt", episodes=9000)
    run.advance(to_episode=5000)
    run = reopened(run, path)
    run.advance()
    assert fingerprint(run) == fingerprint(finished_run("treasure-hunt", episodes=9000))


def test_a_rewound_run_is_saved_without_its_future(path):
    timeline = Timeline(told())
    list(timeline.seek(steps=600))
    assert fingerprint(reopened(timeline.run, path)) == fingerprint(told(steps=600))


def test_a_run_of_format_1_opens_rewinds_and_goes_on():
    run = read_run(SAMPLE)
    assert {type(logged.event) for logged in run.events} == {Edit, Change, Drive}
    assert fingerprint(run) == fingerprint(told(steps=1600))

    timeline = Timeline(run)
    list(timeline.seek(steps=1000))
    assert np.array_equal(timeline.run.q, told(steps=1000).q)
    run.advance()
    assert run.judge().optimal


def test_a_run_from_a_newer_release_says_so(path):
    rewrite_sample(path, format=FORMAT + 1)
    with pytest.raises(InputError, match="newer release"):
        read_run(path)


@pytest.mark.parametrize(
    "changes", [{"format": "one"}, {"events": [[1]]}, {"history_shift": 3}, {"settings": {}}]
)
def test_a_header_that_does_not_fit_is_damage(changes, path):
    rewrite_sample(path, **changes)
    with pytest.raises(InputError, match="damaged"):
        read_run(path)


def test_a_damaged_file_is_refused_or_else_reads_the_same(path):
    whole, draws, refused = fingerprint(reopened(told(), path)), random.Random(0), 0
    content = path.read_bytes()
    headers = [index for index in range(len(content)) if content.startswith(b"PK", index)]
    for _ in range(150):
        damaged, place = bytearray(content), draws.choice(headers[:-1]) + draws.randrange(100)
        damaged[place % len(content)] ^= 1 << draws.randrange(8)
        path.write_bytes(damaged if draws.random() < 0.9 else content[:place])
        try:
            assert fingerprint(read_run(path)) == whole
        except InputError:
            refused += 1
    assert refused > 50


def test_a_large_run_is_stored_small_and_whole(path):
    run = new_run(maze(201))
    run.advance(10_000)
    assert fingerprint(reopened(run, path)) == fingerprint(run)
    assert path.stat().st_size < (run.q.nbytes + run.tables.visits.nbytes) / 40


def test_a_save_along_the_way_spends_no_time_on_compressing(path):
    with path.open("wb") as file:
        write_run(file, told(), "abc", TRAINING)
    with zipfile.ZipFile(path) as archive:
        assert {info.compress_type for info in archive.infolist()} == {zipfile.ZIP_STORED}


def test_a_run_that_a_wrong_verdict_stopped_goes_on(path, monkeypatch):
    run = new_run("frozen-lake-8x8")
    with monkeypatch.context() as earlier:
        earlier.setattr(type(run), "assess", lambda self: (run.problem.optimum.performance, True))
        run.advance()
    assert (run.ending, run.judge().optimal) == ("optimal", False)
    run = reopened(run, path)
    run.advance()
    assert run.judge().optimal


def test_a_run_keeps_the_hole_reward_that_it_stored(path):
    run = new_run("S...........G\nHHHHHHHHHHHHH\n", slip=0.5, hole_reward=-100, steps=100)
    run.first_map = replace(run.first_map, settings={"slip": 0.5}, flags={})
    verdict = reopened(run, path).judge()
    assert verdict.problem.settings.hole_reward == -100
    assert verdict.findings[0].advice == {"hole_reward": -500}
