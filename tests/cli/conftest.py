import gc
import io
import json
import sys
from typing import NamedTuple

import pytest

from tui_rl import cli


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def tui_rl(capsys, monkeypatch, tmp_path):
    """Calls the command in this process, in an empty folder."""
    folder = tmp_path / "folder"
    folder.mkdir()
    monkeypatch.chdir(folder)
    # The command tunes the collector for a process of its own.
    monkeypatch.setattr(gc, "freeze", lambda: None)
    monkeypatch.setattr(gc, "set_threshold", lambda threshold: None)

    def call(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["tui-rl", *arguments])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as exit:
            cli.main()
        return Outcome(exit.value.code, *capsys.readouterr())

    return call
