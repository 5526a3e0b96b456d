"""Work reaches its files whatever becomes of the output, and errors are never silent."""

import errno
import io
import os
import sys
from pathlib import Path

import pytest

from tests.helpers import fingerprint, finished_run
from tui_rl import api
from tui_rl.runs.run import Run
from tui_rl.storage.archive import read_run


class Failing(io.StringIO):
    """Takes `room` writes, and then fails."""

    def __init__(self, number, room):
        super().__init__()
        self.number, self.room = number, room

    def write(self, text):
        self.room -= 1
        if self.room < 0:
            raise OSError(self.number, os.strerror(self.number))
        return super().write(text)


@pytest.fixture(params=[(errno.EPIPE, 0), (errno.EPIPE, 2), (errno.ENOSPC, 0)], ids=str)
def unheard(request, tui_rl, monkeypatch):
    def call(arguments):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", Failing(*request.param))
            # Click replaces this too, when a pipe breaks.
            patch.setattr(sys, "stderr", sys.stderr)
            return tui_rl(*arguments.split())

    return call


@pytest.mark.parametrize("flags", ["", "--trace 50", "--trace 50 --json"])
def test_train_saves_the_whole_run(unheard, flags):
    assert unheard(f"train windy --out a.run {flags}").status == 1
    assert fingerprint(read_run(Path("a.run"))) == fingerprint(finished_run("windy"))


def test_resume_export_and_solve_write_their_files(unheard, tui_rl):
    tui_rl("train", "windy", "--episodes", "3")
    unheard("resume --episodes 9")
    unheard("export --episodes e.csv")
    unheard("solve windy --save-map map.txt")
    assert len(Path("e.csv").read_text().splitlines()) == 1 + 9
    assert api.solve("map.txt").value == api.solve("windy").value


def test_compare_writes_its_files(unheard):
    assert unheard("compare windy --alpha 0.5,1 --seeds 2 --episodes 9 --out c.csv").status == 1
    assert len(Path("c.csv").read_text().splitlines()) == 1 + 2
    assert Path("c-curves.csv").exists()


def test_a_json_trace_is_printed_as_it_is_made(tui_rl, monkeypatch):
    printed, advance, seen = io.StringIO(), Run.advance, []

    def noting(run, steps):
        seen.append(printed.getvalue().count('"episode_return"'))
        return advance(run, steps)

    monkeypatch.setattr(Run, "advance", noting)
    monkeypatch.setattr(sys, "stdout", printed)
    tui_rl("train", "windy", "--steps", "5", "--trace", "1000000000", "--json")
    assert seen == [0, 1, 2, 3, 4]


def test_a_json_trace_of_no_steps_is_an_empty_list(tui_rl):
    assert tui_rl("train", "windy", "--steps", "0", "--trace", "5", "--json").json["trace"] == []


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [(KeyboardInterrupt(), 130, ""), (EOFError("Ran out of input"), 1, "Ran out of input")],
)
def test_only_an_interrupt_ends_in_silence(tui_rl, monkeypatch, error, status, message):
    def fail(source, at_step):
        raise error

    monkeypatch.setattr(api, "solve", fail)
    ended = tui_rl("solve", "windy")
    assert (ended.status, bool(ended.err.strip())) == (status, bool(message))
    assert message in ended.err
