"""The unit of work that an executor gets: a few seeds of one combination."""

import hashlib
import os
import pickle
import socket
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, cast

from tui_rl.comparing.trial import AgentTrial, Outcome, Trial
from tui_rl.maps.model import Map
from tui_rl.problems.problem import Problem, build_problem
from tui_rl.runs.batches import Batches
from tui_rl.runs.run import NEVER
from tui_rl.runs.training import train_to_end
from tui_rl.settings.declarations import SETTINGS, Scope
from tui_rl.support.errors import InputError

UPDATES_PER_JOB = 100_000
MOST_SEEDS_PER_JOB = 10
# A run opens with many checks and little compiled work. Threads that do that side by side spend
# their time handing the GIL to each other, so they take turns.
OPENING_SECONDS = 0.002
_opening_turn = threading.Lock()

still_wanted: ContextVar[Callable[[], bool]] = ContextVar("still_wanted", default=lambda: True)
"""How a job in another process, which the `stop` event cannot reach, learns of being cancelled."""

Packed = tuple[str, bytes]
"""The sender's source digest, and a pickled map that only the same code may open."""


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

    map: Map | Packed = field(compare=False)
    built: Problem | None = field(default=None, compare=False)
    stop: threading.Event = field(default_factory=threading.Event, compare=False)
    key: str = field(default_factory=lambda: uuid.uuid4().hex)

    def __reduce__(self) -> tuple[Any, ...]:
        if self.built and self.built.author:
            raise InputError("your own agent runs only in this process, and not on other workers")
        map = self.map
        packed = (source_digest(), pickle.dumps(map)) if isinstance(map, Map) else map
        return _arrived, (packed, self.key)

    @property
    def problem(self) -> Problem:
        return self.built or _built_here(self)


def _arrived(packed: Packed, key: str) -> Combination:
    """Checks nothing yet, since Dask reports an error in a job and not one in unpickling it."""
    return Combination(packed, key=key)


@lru_cache(maxsize=16)
def _built_here(combination: Combination) -> Problem:
    digest, pickled = cast(Packed, combination.map)
    if digest != source_digest():
        worker = f"the worker with process id {os.getpid()} on {socket.gethostname()}"
        raise OtherCodeError(describe_other_code(worker))
    return build_problem(pickle.loads(pickled))


def build_problems(maps: Iterable[Map]) -> Iterator[Problem]:
    """Combinations that differ only in how they learn share one world and its optimum."""
    shaping = [name for name, setting in SETTINGS.items() if setting.scope == Scope.WORLD]
    known: dict[tuple[Any, ...], Problem] = {}
    for map in maps:
        key = tuple(map.settings.get(name) for name in shaping)
        if like := known.get(key):
            yield in_same_world(like, map)
        else:
            known[key] = build_problem(map)
            yield known[key]


def in_same_world(like: Problem, map: Map) -> Problem:
    """`map` differs from that of `like` only in settings that shape no world."""
    settings = like.resolved_with(map.settings)
    optimum = replace(like.optimum, max_steps=settings.max_steps)
    return replace(like, map=map, settings=settings, optimum=optimum)


def seeds_per_job(problem: Problem) -> int:
    """Short runs go several to a job, so that handing jobs out costs little beside them."""
    settings = problem.settings
    steps = settings.steps or (settings.episodes or 0) * problem.distance
    updates = steps * problem.learner.step_cost(settings) + problem.world.dynamics.states
    return max(1, min(MOST_SEEDS_PER_JOB, UPDATES_PER_JOB // updates))


def run_seeds(combination: Combination, seeds: range) -> list[Outcome]:
    """The outcomes in order of seed. A job that is stopped returns those that it had finished."""
    problem, wanted, opening = combination.problem, still_wanted.get(), Batches(OPENING_SECONDS)

    def carry_on() -> bool:
        return not combination.stop.is_set() and wanted()

    outcomes = []
    for seed in seeds:
        if problem.author:
            if not (outcome := _agents_outcome(problem.with_live({"seed": seed}), carry_on)):
                break
            outcomes.append(outcome)
            continue
        with _opening_turn:
            if not carry_on():
                break
            run = Trial(problem.with_live({"seed": seed}))
            until = time.perf_counter() + OPENING_SECONDS
            while not run.ending and time.perf_counter() < until:
                opening.run(run.advance, NEVER)
            if run.ending:
                outcomes.append(run.outcome())
                continue
        train_to_end(run, carry_on)
        if not run.ending:
            break
        outcomes.append(run.outcome())
    return outcomes


def _agents_outcome(problem: Problem, carry_on: Callable[[], bool]) -> Outcome | None:
    """A run that a fault has cut short would spoil the means, so that ends the comparison."""
    run = AgentTrial(problem, carry_on)
    train_to_end(run, carry_on)
    if run.fault and carry_on():
        who = f"{problem.learner.title} with seed {problem.settings.seed}"
        raise InputError(f"{who}: {run.fault.message}")
    return run.outcome() if run.ending and not run.fault else None
