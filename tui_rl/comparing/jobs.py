"""The unit of work that an executor gets: a few seeds of one combination."""

import hashlib
import os
import pickle
import socket
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, cast

from tui_rl.comparing.scoring import Outcome
from tui_rl.comparing.setup import Setup, likely_updates
from tui_rl.comparing.trial import AgentTrial, MeasuredRun, Trial
from tui_rl.maps.model import Map
from tui_rl.problems.building import build_problem
from tui_rl.problems.problem import Problem
from tui_rl.runs.batches import Batches
from tui_rl.runs.metrics import parse_metric
from tui_rl.runs.run import NEVER
from tui_rl.runs.training import BATCH_SECONDS
from tui_rl.settings.declarations import SETTINGS, Scope
from tui_rl.support.errors import InputError

UPDATES_PER_JOB = 500_000
MOST_SEEDS_PER_JOB = 100
# A run this short is mostly Python. Threads that do that side by side spend their time handing the
# GIL to each other, so they take turns.
SHORT_RUN = 2000
_short_runs_turn = threading.Lock()

still_wanted: ContextVar[Callable[[], bool]] = ContextVar("still_wanted", default=lambda: True)
"""How a job in another process, which the `stop` event cannot reach, learns of being cancelled."""

Packed = tuple[str, bytes]
"""The sender's source digest, and a pickled map, metric and axis for the same code to open."""


class OtherCodeError(InputError):
    """A worker could give other numbers, since its tui-rl is not the sender's."""


@cache
def source_digest() -> str:
    """The same for a clone and for a wheel of it, on any system."""
    package, digest = Path(__file__).parent.parent, hashlib.sha256()
    for name in sorted(path.relative_to(package).as_posix() for path in package.rglob("*.py")):
        # Only a wheel has the bundled maps here, and an editor's backups are not modules.
        if not name.startswith("bundled/") and Path(name).stem.isidentifier():
            digest.update(f"{name}\0{(package / name).read_text('utf-8')}\0".encode())
    return digest.hexdigest()


# Now, because a worker goes on running the code that it loaded even when the files are updated.
source_digest()


def describe_other_code(worker: str) -> str:
    return (
        f"{worker} has other tui-rl code than this program, so its results could differ. "
        "Install the same code there, and restart it."
    )


@dataclass(frozen=True)
class Combination:
    """A combination. Only its map travels, since a world is far larger and quick to rebuild."""

    source: Setup | Packed = field(compare=False)
    stop: threading.Event = field(default_factory=threading.Event, compare=False)
    key: str = field(default_factory=lambda: uuid.uuid4().hex)

    def __reduce__(self) -> tuple[Any, ...]:
        if not isinstance(source := self.source, Setup):
            return _arrived, (source, self.key)
        if source.problem.author:
            raise InputError("your own agent runs only in this process, and not on other workers")
        pickled = pickle.dumps((source.problem.map, source.metric.written, source.by))
        return _arrived, ((source_digest(), pickled), self.key)

    @property
    def setup(self) -> Setup:
        return self.source if isinstance(self.source, Setup) else _built_here(self)


def _arrived(packed: Packed, key: str) -> Combination:
    """Checks nothing yet, since Dask reports an error in a job and not one in unpickling it."""
    return Combination(packed, key=key)


@lru_cache(maxsize=16)
def _built_here(combination: Combination) -> Setup:
    digest, pickled = cast(Packed, combination.source)
    if digest != source_digest():
        worker = f"the worker with process id {os.getpid()} on {socket.gethostname()}"
        raise OtherCodeError(describe_other_code(worker))
    map, metric, by = pickle.loads(pickled)
    return Setup.of(build_problem(map), parse_metric(metric), by)


def world_settings(map: Map) -> tuple[Any, ...]:
    """Those that were chosen, of all that shape a world or its optimum."""
    shaping = (name for name, setting in SETTINGS.items() if setting.scope == Scope.WORLD)
    return tuple(map.settings.get(name) for name in shaping)


def build_problems(maps: Iterable[Map]) -> Iterator[Problem]:
    """Combinations that differ only in how they learn share one world and its optimum."""
    known: dict[tuple[Any, ...], Problem] = {}
    for map in maps:
        key = world_settings(map)
        if like := known.get(key):
            yield in_same_world(like, map)
        else:
            known[key] = build_problem(map)
            yield known[key]


def in_same_world(like: Problem, map: Map) -> Problem:
    """`map` differs from that of `like` only in settings that shape no world."""
    return replace(like, map=map).with_resolved(like.resolved_with(map.settings))


def seeds_per_job(problem: Problem) -> int:
    """Short runs go several to a job, so that handing jobs out costs little beside them."""
    most = MOST_SEEDS_PER_JOB // 10 if problem.author else MOST_SEEDS_PER_JOB
    return max(1, min(most, UPDATES_PER_JOB // likely_updates(problem)))


def run_seeds(combination: Combination, seeds: range) -> list[Outcome]:
    """The outcomes in order of seed. A job that is stopped returns those that it had finished."""
    setup, wanted = combination.setup, still_wanted.get()

    def carry_on() -> bool:
        return not combination.stop.is_set() and wanted()

    if setup.problem.author:
        return list(_agents_outcomes(setup, seeds, carry_on))
    with _short_runs_turn if likely_updates(setup.problem) < SHORT_RUN else nullcontext():
        return list(_outcomes(setup, seeds, carry_on)) if carry_on() else []


def _outcomes(setup: Setup, seeds: range, carry_on: Callable[[], bool]) -> Iterator[Outcome]:
    trial, batches = Trial(setup), Batches(BATCH_SECONDS)
    for seed in seeds:
        trial.restart(seed)
        if not _finish(trial, batches, carry_on):
            return
        yield trial.outcome()


def _agents_outcomes(setup: Setup, seeds: range, carry_on: Callable[[], bool]) -> Iterator[Outcome]:
    """A run that a fault has cut short would spoil the means, so that ends the comparison."""
    for seed in seeds:
        trial = AgentTrial(setup, seed, carry_on)
        has_ended = _finish(trial, Batches(BATCH_SECONDS), carry_on)
        if trial.fault and carry_on():
            raise InputError(
                f"{trial.problem.learner.title} with seed {seed}: {trial.fault.message}"
            )
        if trial.fault or not has_ended:
            return
        yield trial.outcome()


def _finish(run: MeasuredRun, batches: Batches, carry_on: Callable[[], bool]) -> bool:
    """Returns whether the run has ended."""
    while carry_on():
        if batches.run(run.go_on, NEVER):
            return True
    return False
