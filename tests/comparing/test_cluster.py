"""Against a real scheduler and real workers, each a process of its own on 127.0.0.1."""

import json
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import Client

import tui_rl
from tests.comparing.support import everything
from tests.helpers import run_python
from tui_rl import InputError, api, compare
from tui_rl.comparing import cluster
from tui_rl.comparing.cluster import cluster_executor
from tui_rl.comparing.comparison import Comparison
from tui_rl.comparing.jobs import source_digest

PATIENCE = 120


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


@pytest.fixture
def dask(tmp_path):
    """Yields a client to look in with, the scheduler's process, and a way to start a worker."""
    processes, contact = [], tmp_path / "scheduler.json"

    def start(*arguments, folder=tmp_path):
        private = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *private, "--scheduler-file", contact]
        with (tmp_path / f"{len(processes)}.log").open("w") as log:
            processes.append(subprocess.Popen(command, stdout=log, stderr=log, cwd=folder))
        return processes[-1]

    def start_worker(name, **where):
        alone = ["--nthreads=1", "--no-nanny", f"--local-directory={tmp_path}"]
        return start("worker", f"--name={name}", *alone, **where)

    try:
        scheduler = start("scheduler", "--port=0")
        wait_for(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        with Client(json.loads(contact.read_text())["address"], set_as_default=False) as client:
            yield client, scheduler, start_worker
    finally:
        for process in processes:
            process.kill()
            process.wait()


def running(client):
    """How many jobs each worker is in the middle of, by its name."""
    counts = client.run(lambda dask_worker: (dask_worker.name, len(dask_worker.active_threads)))
    return dict(counts.values())


def test_a_cluster_survives_a_worker_heeds_a_stop_and_reports_a_lost_scheduler(dask):
    client, scheduler, start_worker = dask
    workers = {name: start_worker(name) for name in "ab"}
    client.wait_for_workers(2, timeout=PATIENCE)
    address = client.scheduler.address
    settings = {"alpha": "0.1,0.5", "episodes": 100_000, "seeds": 20}
    comparison, killed_at = Comparison(api.comparison_plan("tutorial-5x5", **settings)), []

    def kill_a_busy_worker():
        if comparison.done and not killed_at and running(client)["a"]:
            workers["a"].kill()
            killed_at.append(comparison.done)
        return True

    with cluster_executor(address) as executor:
        comparison.run(executor, kill_a_busy_worker)
    assert 0 < killed_at[0] < comparison.total
    assert everything(comparison) == everything(compare("tutorial-5x5", **settings))

    endless = Comparison(api.comparison_plan("tutorial-5x5", steps=10**14, seeds=3))
    with cluster_executor(address) as executor:
        endless.run(executor, lambda: not running(client)["b"])
    wait_for(lambda: running(client) == {"b": 0})

    def kill_the_scheduler():
        if scheduler.poll() is None and running(client)["b"]:
            client.close()
            scheduler.kill()
            scheduler.wait()
        return True

    with pytest.raises(ConnectionError, match="has gone"), cluster_executor(address) as executor:
        endless.run(executor, kill_the_scheduler)


@pytest.fixture
def copy(tmp_path):
    """The package elsewhere. Python prefers it when it runs in the folder above."""
    package, compiled = Path(tui_rl.__file__).parent, shutil.ignore_patterns("__pycache__")
    return shutil.copytree(package, tmp_path / "elsewhere" / "tui_rl", ignore=compiled)


def test_a_worker_with_other_code_is_refused_by_name_even_if_it_joins_late(dask, copy):
    client, _, start_worker = dask
    with (copy / "runs" / "defaults.py").open("a") as source:
        source.write("SMALLEST_CAP = 5\n")
    start_worker("early")
    endless, late = Comparison(api.comparison_plan("tutorial-5x5", steps=10**14, seeds=4)), []
    deadline = time.monotonic() + PATIENCE

    def join_late():
        if not late and running(client).get("early"):
            late.append(start_worker("late", folder=copy.parent))
        return time.monotonic() < deadline

    refusal = pytest.raises(
        ConnectionError, match=r"^the worker late at tcp://\S+ has other tui-rl"
    )
    with refusal, cluster_executor(client.scheduler.address) as executor:
        endless.run(executor, join_late)

    with pytest.raises(InputError, match=f"id {late[0].pid} on {socket.gethostname()} has other"):
        compare("tutorial-5x5", executor=client.get_executor(pure=False, workers=["late"]))


def test_the_same_code_is_known_in_a_wheel_and_with_other_line_ends(copy):
    (copy / "bundled").mkdir(exist_ok=True)
    (copy / "bundled" / "__init__.py").touch()
    (copy / "__init__.py").write_bytes((copy / "__init__.py").read_bytes().replace(b"\n", b"\r\n"))
    script = "from tui_rl.comparing import jobs; print(jobs.__file__, jobs.source_digest())"
    assert run_python(script, cwd=copy.parent) == f"{copy}/comparing/jobs.py {source_digest()}\n"


def test_a_closed_port_gets_a_clear_message(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    # Bound and not listening: closed, and nobody else can take it meanwhile.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        message = f"no Dask scheduler answered at {address}"
        with pytest.raises(InputError, match=message), cluster_executor(address):
            pass


@pytest.mark.parametrize("address", ["", "tcp://127.0.0.1:port"])
def test_what_is_no_address_is_refused(address):
    with pytest.raises(InputError, match="tcp://HOST:8786"), cluster_executor(address):
        pass
