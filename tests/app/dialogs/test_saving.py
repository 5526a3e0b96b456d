import os

import numpy as np
import pytest

from tests.app.driver import using
from tests.disks import full_disk
from tests.helpers import COMMAND
from tests.terminals import Terminal

LATIN = os.fsdecode(b"caf\xe9")
C_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


async def test_export_writes_the_table_and_asks_before_replacing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with using(pace="max") as user:
        await user.finish()
        await user.press("x")
        await user.enter("q.npy")
        await user.see("Wrote q.npy, tutorial-5x5-episodes.csv")
        assert np.array_equal(np.load("q.npy"), user.snapshot.q)
        await user.press("x", "enter")
        await user.see("This exists already: tutorial-5x5-episodes.csv")


async def test_an_export_that_fails_says_why_and_writes_nothing(tmp_path, monkeypatch):
    (folder := tmp_path / "folder").mkdir()
    monkeypatch.chdir(folder)
    async with using(pace="max") as user:
        await user.finish()
        await user.press("x")
        await user.enter("~nouser/q.npy")
        await user.see("there is no folder ~nouser")
        with full_disk():
            await user.enter("q.npy")
            await user.until(lambda: user.errors)
        assert user.errors == ["Nothing was written. tutorial-5x5-episodes.csv: File too large"]
    assert [*folder.iterdir()] == []


@pytest.mark.parametrize("env", [{}, C_LOCALE], ids=["UTF-8", "C"])
def test_a_map_in_a_folder_that_is_not_utf8_is_opened_and_saved(tmp_path, env):
    (tmp_path / LATIN).mkdir()
    (path := tmp_path / LATIN / f"{LATIN}.txt").write_text("S..G\n")
    with Terminal([*COMMAND, "--pace", "max"], env=env, cwd=tmp_path) as terminal:
        terminal.see("Optimal.")
        for keys, shown in [
            ("ocaf", "Enter lists this folder"),
            ("\r", "read as"),
            ("\r", "3 steps"),
            ("w\r", "Save the map"),
            ("\r", "exists already"),
            ("y", "Wrote"),
        ]:
            terminal.type(keys)
            terminal.see(shown)
    assert [each.read_text() for each in path.parent.iterdir()] == ["S . . G\n"]
