"""What needs a process of its own: signals, pipes and imports."""

import os
import pty
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.helpers import COMMAND, fingerprint, finished_run, new_run, run_python
from tui_rl.storage.archive import read_run
from tui_rl.storage.summary import INTERRUPTED, read_summary

ENDLESS = 10**14
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


def wait_until(process, condition):
    while not condition():
        assert process.poll() is None
        time.sleep(0.02)


@contextmanager
def endless_training(out, ignoring=None, **streams):
    """Yields the process once it has saved."""

    def set_signals():
        for number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_IGN if number == ignoring else signal.SIG_DFL)

    command = [*COMMAND, "train", "tutorial-5x5", "--steps", str(ENDLESS), "--out", out]
    with subprocess.Popen(command, preexec_fn=set_signals, **PIPES | streams) as process:
        try:
            wait_until(process, out.exists)
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_and_exits_with_its_number(number, tmp_path):
    out = tmp_path / "a.run"
    with endless_training(out) as process:
        process.send_signal(number)
        _, err = process.communicate()
    summary = read_summary(out)
    assert (process.returncode, summary.status) == (128 + number, INTERRUPTED)
    assert f"tui-rl resume {summary.id}" in err


def test_a_hangup_saves_although_the_terminal_has_gone(tmp_path):
    out, (screen, terminal) = tmp_path / "a.run", pty.openpty()
    with endless_training(out, stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        os.close(screen)
        process.send_signal(signal.SIGHUP)
        assert process.wait() == 128 + signal.SIGHUP
    fresh = new_run("tutorial-5x5", steps=ENDLESS)
    fresh.advance(read_summary(out).steps)
    assert read_summary(out).status == INTERRUPTED
    assert fingerprint(read_run(out)) == fingerprint(fresh)


def test_under_nohup_training_goes_on_and_nobody_else_may_write_its_file(tmp_path, tui_rl):
    out = tmp_path / "a.run"
    with endless_training(out, ignoring=signal.SIGHUP) as process:
        process.send_signal(signal.SIGHUP)
        for rival in (["resume", str(out)], ["train", "windy", "--force", "--out", str(out)]):
            status, _, err = tui_rl(*rival)
            assert status == 2
            assert "in use by another process" in err
        steps = read_summary(out).steps
        wait_until(process, lambda: read_summary(out).steps > steps)
        assert tui_rl("runs", "--json").json["runs"][0]["status"] == "training"


@pytest.mark.parametrize(
    "arguments",
    [
        "train windy --trace 5000",
        f"train windy --trace {ENDLESS} --steps {ENDLESS} --no-save",
        "generate --size 501",
    ],
)
def test_a_closed_pipe_ends_quietly(arguments, state_home):
    reader, writer = os.pipe()
    os.close(reader)
    ended = subprocess.run([*COMMAND, *arguments.split()], **PIPES | {"stdout": writer})
    os.close(writer)
    assert ended.returncode == 1
    assert "Error" not in ended.stderr
    assert list(state_home.rglob("*.lock")) == []


def test_a_reader_that_leaves_after_one_line_costs_no_run(tmp_path):
    command = [*COMMAND, "train", "tutorial-5x5", "--trace", "5000", "--out", tmp_path / "a.run"]
    with subprocess.Popen(command, **PIPES) as process:
        assert process.stdout.readline().startswith("tutorial-5x5")
        process.stdout.close()
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 1
    assert fingerprint(read_run(tmp_path / "a.run")) == fingerprint(finished_run("tutorial-5x5"))


def test_output_to_a_full_disk_gets_one_line():
    with Path("/dev/full").open("w") as full:
        ended = subprocess.run([*COMMAND, "maps"], **PIPES | {"stdout": full})
    assert (ended.returncode, ended.stderr) == (1, "tui-rl: No space left on device\n")


def test_ascii_output():
    shown = subprocess.run([*COMMAND, "solve", "tutorial-5x5", "--ascii"], check=True, **PIPES)
    assert shown.stdout.isascii()
    assert "> > > > G" in shown.stdout


def test_help_imports_nothing_heavy():
    script = """
import sys
from tui_rl.cli import commands
for arguments in [[], *([name] for name in commands.commands)]:
    commands.main([*arguments, "--help"], standalone_mode=False)
print(sorted({"numpy", "numba", "textual"} & set(sys.modules)))
"""
    printed = run_python(script)
    assert "--planning-steps" in printed
    assert printed.splitlines()[-1] == "[]"
