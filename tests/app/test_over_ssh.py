"""Through a real OpenSSH server on 127.0.0.1, with throwaway keys."""

import getpass
import os
import shlex
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

import psutil
import pytest

import tui_rl
from tests.helpers import fingerprint, finished_run
from tests.terminals import INSTALLED, Terminal, eventually
from tui_rl.storage.store import saved_runs

SSHD = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
HANGUP_SECONDS = 2


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def server(tmp_path):
    """Yields the server's process, and the command that logs in to it."""
    if not SSHD:
        if os.environ.get("TUI_RL_REQUIRE_SSHD"):
            pytest.fail("there is no sshd")
        pytest.skip("needs OpenSSH's server, sshd")
    for name in ("host", "user"):
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / name], check=True
        )
    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        port = spare.getsockname()[1]
    (tmp_path / "known").write_text(f"[127.0.0.1]:{port} {(tmp_path / 'host.pub').read_text()}")
    options = {
        "ListenAddress": f"127.0.0.1:{port}",
        "HostKey": tmp_path / "host",
        "AuthorizedKeysFile": tmp_path / "user.pub",
        "PidFile": "none",
        "StrictModes": "no",
        "PasswordAuthentication": "no",
        "KbdInteractiveAuthentication": "no",
        "UsePAM": "yes" if os.geteuid() == 0 else "no",
    }
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)
    flags = [f"-o{name}={value}" for name, value in options.items()]
    with subprocess.Popen([SSHD, "-D", "-e", "-f", os.devnull, *flags]) as process:
        try:
            eventually(lambda: is_listening(port), seconds=20)
            trust = [
                f"-oUserKnownHostsFile={tmp_path / 'known'}",
                "-oBatchMode=yes",
                "-oIdentitiesOnly=yes",
            ]
            login = ["-p", str(port), "-i", tmp_path / "user", f"{getpass.getuser()}@127.0.0.1"]
            yield psutil.Process(process.pid), ["ssh", "-tt", "-F", os.devnull, *trust, *login]
        finally:
            process.terminate()


def remotely(*arguments):
    passed = [
        f"{name}={os.environ[name]}"
        for name in ("XDG_STATE_HOME", "NUMBA_CACHE_DIR")
        if name in os.environ
    ]
    return shlex.join(["env", "LANG=C.UTF-8", *passed, INSTALLED, *arguments])


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("stalls", [False, True], ids=["abruptly", "after a stall"])
def test_a_cut_connection_leaves_no_process_and_loses_nothing(server, stalls):
    sshd, ssh = server
    with Terminal([*ssh, remotely("tutorial-8x8", "--pace", "300")]) as terminal:
        terminal.see("mean of")
        terminal.type("g")
        terminal.see("frame 0/")
        terminal.type("\x1b[C")
        terminal.see("frame 1/")
        terminal.type("gv")
        terminal.see("Maze · values")
        session = sshd.children(recursive=True)
        assert any(INSTALLED in process.cmdline() for process in session)
        if stalls:
            terminal.process.send_signal(signal.SIGSTOP)
            time.sleep(3)
        terminal.process.kill()
        eventually(lambda: all(map(is_gone, session)), seconds=HANGUP_SECONDS)

    (saved,) = saved_runs()
    assert saved.status == "interrupted"
    assert 0 < saved.episodes < 2000
    with Terminal([*ssh, remotely("resume", "--pace", "max")]) as terminal:
        terminal.see("Greedy route: 14 steps, return 7. Optimal.")
        terminal.type("q")
        assert terminal.finish() == 0
    resumed, never_stopped = tui_rl.open_run().run, finished_run("tutorial-8x8", pace=300)
    assert fingerprint(resumed) == fingerprint(never_stopped)
