import importlib

import pytest

from tests.session.helpers import left_behind
from tui_rl.cli import opening, training


@pytest.mark.parametrize("command", ["tutorial-5x5", "resume"])
def test_the_flag_reaches_the_app(tui_rl, monkeypatch, command):
    left_behind("stopped")[1].close()
    launches = []
    for module in (opening, training):
        monkeypatch.setattr(module, "has_terminal", lambda: True)
    monkeypatch.setattr(importlib.import_module("tui_rl.app.launch"), "launch", launches.append)
    tui_rl(command, "--paused")
    tui_rl(command)
    assert [launch.paused for launch in launches] == [True, False]


def test_without_a_terminal_the_flag_has_no_effect(tui_rl):
    status, out, _ = tui_rl("tutorial-5x5", "--paused")
    assert (status, "Greedy route: 8 steps" in out) == (0, True)
