"""What the worker reports, from its own thread."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple


class Activity(NamedTuple):
    """Something slow. `began` is the `time.monotonic()` at which the whole job was asked for."""

    text: str
    share: float | None
    began: float
    can_cancel: bool


@dataclass
class Published:
    """There is a new `snapshot` or `activity`. It is `asked_for` if it answers a request."""

    asked_for: bool


@dataclass
class Answered:
    """Whoever made the request runs `callback`, on their own thread."""

    callback: Callable[[], object]


@dataclass
class Remarked:
    text: str


@dataclass
class Failed:
    error: Exception
    is_fatal: bool = False


WorkerEvent = Published | Answered | Remarked | Failed
