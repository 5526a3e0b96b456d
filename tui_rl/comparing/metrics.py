"""What a comparison measures, draws and ranks by."""

from typing import NamedTuple


class Metric(NamedTuple):
    """`noun` is what a curve shows, and `score` is the name of its mean over a run."""

    name: str
    noun: str
    score: str
    lower_wins: bool = False

    @property
    def best(self) -> str:
        return "lowest" if self.lower_wins else "highest"

    @property
    def title(self) -> str:
        return self.score[0].upper() + self.score[1:]


RETURN = Metric("return", "return", "mean return")
ERROR = Metric("error", "error", "mean RMS error", lower_wins=True)
