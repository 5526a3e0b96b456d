"""A moment of a run, which can be counted in episodes or in steps."""

from typing import Protocol


class Moment(Protocol):
    @property
    def steps(self) -> int: ...
    @property
    def episodes(self) -> int: ...


def so_far(moment: Moment, by: str) -> int:
    return moment.steps if by == "step" else moment.episodes
