"""The app on a terminal that stalls, is plain, or is shared with a shell and other programs."""

import re
import signal
import string
from contextlib import suppress

import psutil
import pytest

from tests.terminals import INSTALLED, Terminal, eventually
from tui_rl.storage.store import saved_runs

SHELL = ["bash", "--norc", "-i", "+o", "history"]


def damage(terminal):
    """As another program would, leaving its colour on."""
    terminal.received += b"\x1b[41m\x1b[2J\x1b[5;5HDAMAGE"
    terminal.see("DAMAGE")


def see_repainted(terminal):
    def is_whole():
        text, cells = terminal.text, terminal.screen.buffer
        is_red = any(cell.bg == "red" for row in cells.values() for cell in row.values())
        return "Optimal." in text and "q quit" in text and "DAMAGE" not in text and not is_red

    eventually(is_whole, lambda: terminal.text)


def test_ctrl_l_and_a_resize_repaint_everything_even_under_a_dialog():
    with Terminal([INSTALLED, "--pace", "max"], env={"NO_COLOR": "1"}) as terminal:
        terminal.see("Optimal.")
        terminal.type("J")
        terminal.see("Enter jump")
        # With no shell to return to, Ctrl+Z must not stop the app for good.
        for mend in ("\x0c", "\x1a"):
            damage(terminal)
            terminal.type(mend)
            see_repainted(terminal)
        damage(terminal)
        terminal.resize(100, 30)
        see_repainted(terminal)
        damage(terminal)
        terminal.process.send_signal(signal.SIGCONT)
        see_repainted(terminal)
        terminal.type("\x03")
        assert terminal.finish() == 0
        assert terminal.is_restored()


def test_ctrl_z_stops_the_whole_job_which_can_go_on_or_be_killed():
    with Terminal(SHELL) as terminal:
        # Behind another process, as with `uv run`.
        terminal.type(f"sh -c '{INSTALLED} --pace max; true'\n")
        terminal.see("Optimal.")
        app = psutil.Process(terminal.process.pid).children()[0].children()[0]
        try:
            terminal.type("\x1a")
            terminal.see("Stopped")
            damage(terminal)
            terminal.type("fg\n")
            see_repainted(terminal)
            terminal.type("\x1a")
            terminal.see("Stopped")
            terminal.type("kill %1\n")
            eventually(lambda: [run.status for run in saved_runs()] == ["interrupted"])
        finally:
            with suppress(psutil.NoSuchProcess):
                app.kill()


def test_the_app_shows_while_its_errors_go_to_a_file(tmp_path):
    command = ["sh", "-c", f"exec {INSTALLED} --pace max 2>err.log"]
    with Terminal(command, cwd=tmp_path) as terminal:
        terminal.see("Optimal.")
        terminal.type("q")
        assert terminal.finish() == 0
        assert terminal.is_restored()
    assert (tmp_path / "err.log").read_text().startswith("Saved.")


@pytest.mark.parametrize(
    ("flags", "env", "forbidden"),
    [
        (["--ascii"], {}, rb"[\x80-\xff]"),
        ([], {"LANG": "C"}, rb"[\x80-\xff]"),
        ([], {"PYTHONIOENCODING": "latin-1"}, rb"[\x80-\xff]|\\u2"),
        ([], {"TERM": "xterm", "COLORTERM": ""}, rb"[\[;][34]8;[25];"),
        ([], {"NO_COLOR": "1"}, rb"[\[;](3[0-8]|4[0-8]|9[0-7]|10[0-7])(;[\d;]*)?m"),
    ],
)
def test_a_plain_terminal_gets_only_what_it_can_show(flags, env, forbidden):
    with Terminal([INSTALLED, "--pace", "max", *flags], env=env) as terminal:
        terminal.see("Optimal.")
        terminal.type("v?")
        terminal.see("Take one step")
        assert not re.search(forbidden, terminal.received)


def test_keys_typed_ahead_reach_the_dialog_that_the_first_one_opens():
    with Terminal([INSTALLED, "--pace", "max"]) as terminal:
        terminal.see("Optimal.")
        terminal.type("omotor")
        terminal.see("Motorbike rider")
        terminal.type("\r")
        terminal.see("length 18")
        # Enough of them that some arrive before the dialog is up, and some after.
        terminal.type("o" + string.ascii_lowercase * 2)
        terminal.see(string.ascii_lowercase * 2)
