"""A Dask cluster behind the same Executor interface as local threads."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from typing import Any

lazy from distributed import Client, get_worker

from tui_rl.comparing.jobs import OtherCodeError, describe_other_code, source_digest, still_wanted
from tui_rl.support.errors import InputError
from tui_rl.support.extras import require_extra

CONNECT_SECONDS = 3


class ClusterExecutor(Executor):
    """Dask cannot interrupt a task, so this gives each a way to see that it was cancelled."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._executor = client.get_executor(pure=False)

    @property
    def threads(self) -> int:
        return sum(self._client.nthreads().values())

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        job: Future[Any] = self._executor.submit(_on_worker, fn, args, kwargs)
        return job


@contextmanager
def cluster_executor(address: str) -> Iterator[ClusterExecutor]:
    """Whatever goes wrong on the cluster is raised as ConnectionError."""
    require_extra("cluster")
    # With no address, Dask would start a cluster of its own.
    if not address.strip():
        raise InputError("the scheduler's address is empty; write it like tcp://HOST:8786")
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except ValueError:
        raise InputError(f"{address} is not an address; write it like tcp://HOST:8786") from None
    except OSError:
        raise InputError(
            f"no Dask scheduler answered at {address} within {CONNECT_SECONDS} s. "
            "Check the address that `dask scheduler` printed."
        ) from None
    try:
        yield ClusterExecutor(client)
    except Exception as error:
        if isinstance(error, InputError) and not isinstance(error, OtherCodeError):
            raise
        if isinstance(error, CancelledError) or client.status != "running":
            raise ConnectionError(f"the scheduler at {address} has gone") from error
        if workers := _workers_with_other_code(client):
            raise ConnectionError("\n".join(map(describe_other_code, workers))) from error
        cause = f"{type(error).__name__}: {error}".splitlines()[0][:200]
        raise ConnectionError(
            f"the cluster at {address} failed ({cause}). "
            "The scheduler and every worker need this version of tui-rl."
        ) from error
    finally:
        client.close()


def _workers_with_other_code(client: Any) -> list[str]:
    """A worker that lacks the function to answer with counts, and one that has gone does not."""
    try:
        answers = client.run(source_digest, on_error="return")
        names = {at: worker["name"] for at, worker in client.scheduler_info()["workers"].items()}
    except OSError:
        return []
    return [
        f"the worker {at}" if names.get(at, at) == at else f"the worker {names[at]} at {at}"
        for at, answer in answers.items()
        if answer != source_digest() and not isinstance(answer, OSError)
    ]


def _on_worker(work: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    token = still_wanted.set(lambda: task.state != "cancelled")
    try:
        return work(*args, **kwargs)
    finally:
        still_wanted.reset(token)
