import zipfile
from pathlib import Path

import numpy as np
import pytest

from tui_rl.storage.saver import Saver
from tui_rl.storage.store import runs_folder


@pytest.fixture
def train(tui_rl):
    def call(map, *flags):
        return Path(tui_rl("train", map, "--episodes", "3", "--json", *flags).json["run"])

    return call


def zip_with_a_header_of_its_own(name):
    with zipfile.ZipFile(name, "w") as archive:
        archive.writestr("run.json", '{"format": 7}')


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("mine.npz", lambda name: np.savez(name, q=np.zeros(3))),
        ("mine.zip", zip_with_a_header_of_its_own),
        ("installer.run", lambda name: Path(name).write_text("#!/bin/sh")),
    ],
)
def test_another_file_is_refused_and_then_nothing_is_deleted(tui_rl, train, name, write):
    run = train("windy")
    write(name)
    status, _, err = tui_rl("runs", "--delete", str(run), name)
    assert (status, Path(name).exists(), run.exists()) == (2, True, True)
    assert "Nothing was deleted" in err


def test_a_file_that_took_a_runs_place_is_not_deleted_by_its_id(tui_rl, train):
    train("windy", "--out", "a.run").write_text("my notes")
    (listed,) = tui_rl("runs", "--json").json["runs"]
    assert tui_rl("runs", "--delete", listed["id"]).status == 2
    assert Path("a.run").read_text() == "my notes"


def test_a_map_means_its_latest_run_unless_all_are_asked_for(tui_rl, train):
    first, outside, latest = train("windy"), train("windy", "--out", "a.run"), train("windy")
    other = train("two-pits")
    assert tui_rl("runs", "--delete", "windy", "windy", "--json").json == {
        "deleted": str(latest),
        "all_deleted": [str(latest)],
    }
    report = tui_rl("runs", "--delete", "windy", "--all", "--json").json
    assert report["all_deleted"] == [str(outside), str(first)]
    assert [*runs_folder().iterdir(), *Path().iterdir()] == [other]


@pytest.mark.parametrize("between", [[], ["--delete"]])
def test_several_are_deleted_at_once(tui_rl, train, between):
    train("windy", "--out", "a.run")
    train("two-pits")
    out = tui_rl("runs", "--delete", "../folder/a.run", *between, "two-pits").out
    assert out.count("Deleted") == 2
    assert [*runs_folder().iterdir(), *Path().iterdir()] == []


@pytest.mark.parametrize("arguments", ["windy", "--all"])
def test_nothing_is_deleted_without_the_flag(tui_rl, train, arguments):
    run = train("windy")
    assert (tui_rl("runs", arguments).status, run.exists()) == (2, True)


def test_what_killed_processes_left_goes_too_and_a_live_ones_files_stay(tui_rl, train):
    run, starting = train("windy"), Saver.new("map")
    partial = runs_folder() / f".{starting.path.name}.0123456789ab.partial"
    partial.touch()
    for name in (run.name, "never-saved.run"):
        for suffix in ("lock", "partial", "0123456789ab.partial"):
            (runs_folder() / f".{name}.{suffix}").touch()
    assert tui_rl("runs", "--delete", "windy").status == 0
    starting.close()
    assert [*runs_folder().iterdir()] == [partial]


def test_the_list_ends_with_the_total(tui_rl):
    runs_folder().mkdir(parents=True)
    for name in ("a-1.run", "b-2.run"):
        (runs_folder() / name).write_bytes(bytes(1500))
    assert tui_rl("runs").err.startswith("2 saved runs, 3kB, in ")
