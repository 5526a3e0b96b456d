import json
import signal
import subprocess

from tests.agents.helpers import STARTER, before_update, written
from tests.helpers import COMMAND
from tests.terminals import Terminal, eventually
from tui_rl.storage.store import saved_runs


def run(*arguments):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True)


def test_the_starter_is_printed():
    assert run("agent").stdout == STARTER


def test_prints_go_to_a_log_and_the_json_stays_whole(tmp_path, state_home):
    path = before_update(tmp_path, "print('in', state)")
    done = run("train", "tutorial-5x5", "--agent", path, "--steps", 3, "--json")
    assert json.loads(done.stdout)["steps"] == 3
    (log,) = state_home.rglob("agent.log")
    assert str(log) in done.stderr
    assert log.read_text().splitlines()[:1] == ["in 20"]


def test_an_exception_has_status_2_and_the_mended_agent_goes_on(tmp_path):
    path = before_update(tmp_path, "assert not terminated")
    failed = run("train", "tutorial-5x5", "--agent", path)
    assert failed.returncode == 2
    assert "mine.py:22 (assert not terminated) raised AssertionError" in failed.stderr
    assert "name the agent again" in run("resume").stderr
    assert "Optimal." in run("resume", "--agent", written(tmp_path)).stdout
    assert [each.algorithm for each in saved_runs()] == ["mine.py"]


def endless(tmp_path):
    flag = tmp_path / "stuck"
    return before_update(tmp_path, f"while terminated: open({str(flag)!r}, 'w').close()"), flag


def test_ctrl_c_ends_an_endless_loop_and_saves(tmp_path):
    path, flag = endless(tmp_path)
    command = [*COMMAND, "train", "tutorial-5x5", "--agent", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        eventually(flag.exists)
        process.send_signal(signal.SIGINT)
        assert "was still running" in process.communicate()[0]
    assert process.returncode == 130
    assert len(saved_runs()) == 1


def test_the_app_answers_and_quits_during_an_endless_loop(tmp_path):
    path, _ = endless(tmp_path)
    with Terminal([*COMMAND, "--agent", str(path), "--pace", "max"]) as terminal:
        terminal.see("Waiting for your agent")
        terminal.type("v")
        terminal.see("Maze · values")
        terminal.type("q")
        assert terminal.finish() == 0
        assert terminal.is_restored()
