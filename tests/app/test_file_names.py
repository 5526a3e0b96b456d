"""Names that a terminal cannot show, and writes that fail, in the dialogs."""

import os
from pathlib import Path

import pytest

from tests.app.driver import using
from tests.disks import full_disk
from tests.helpers import COMMAND
from tests.terminals import Terminal
from tui_rl.session.files import FileWatch
from tui_rl.session.typed_paths import as_typed, typed_path

LATIN = os.fsdecode(b"caf\xe9")
C_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.mark.parametrize(
    "name", [LATIN, "a\x1b[2J\n", "\u200b", r"a\xe9", r"a\b", "Łódź"], ids=ascii
)
def test_any_name_can_be_shown_and_read_back(name):
    assert as_typed(name).isprintable()
    assert typed_path(as_typed(name)) == Path(name)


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


def test_a_map_that_this_locale_cannot_name_is_not_followed():
    assert not FileWatch(Path("\ud800.txt")).has_changed()
