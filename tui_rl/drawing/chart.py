"""What a chart shows, whether it is drawn in the terminal or as a figure."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tui_rl.support.text import brief, number
from tui_rl.worlds.dynamics import Floats


class Series(NamedTuple):
    """A named line, with its 95% interval from `low` to `high`.

    A `reference` is what the others aim at, such as the truth. It takes no colour. One that is
    not `joined` is dots alone, and may have several at one x.
    """

    label: str
    x: np.ndarray
    y: Floats
    low: Floats | None = None
    high: Floats | None = None
    dashed: bool = False
    reference: bool = False
    joined: bool = True

    def up_to(self, end: float) -> Series:
        """It ends exactly there."""
        x = np.append(self.x[self.x < end], end)

        def cut(values: Floats) -> Floats:
            return np.asarray(np.interp(x, self.x, values))

        low, high = (None if edge is None else cut(edge) for edge in (self.low, self.high))
        return self._replace(x=x, y=cut(self.y), low=low, high=high)


class Chart(NamedTuple):
    """`limits` are those of the vertical axis. By default they hold every finite value.

    `notes` say what was done to the data, and `marks` name places on the horizontal axis. With
    `points`, only the given x were measured. `x_names` stand for the x of 0, 1, 2 and so on.
    An axis from zero runs at least to `x_end`. With `log_if_coarse` a terminal, which has too few
    lines to show both large and small values, may draw them on a log scale.
    """

    y_title: str
    x_title: str
    series: Sequence[Series]
    limits: tuple[float, float] | None = None
    notes: Sequence[str] = ()
    marks: Sequence[tuple[float, str]] = ()
    percent: bool = False
    log_x: bool = False
    points: bool = False
    x_names: Sequence[str] = ()
    x_end: float = 0.0
    log_if_coarse: bool = False

    @property
    def xs(self) -> Floats:
        """Each x that any series has, in order."""
        return np.unique(np.concatenate([[], *(each.x for each in self.series)]))

    @property
    def y_range(self) -> tuple[float, float]:
        parts = [part for each in self.series for part in (each.y, each.low, each.high)]
        return self.limits or finite_range([part for part in parts if part is not None])

    @property
    def colours(self) -> list[int | None]:
        """The number of each series' colour."""
        numbers = iter(range(len(self.series)))
        return [None if each.reference else next(numbers) for each in self.series]

    def band(self, series: Series) -> tuple[Floats, Floats] | None:
        """It closes where its line is off the scale, or one that has diverged would shade all."""
        if series.low is None or series.high is None or series.reference:
            return None
        least, most = self.y_range
        shows = (series.y >= least) & (series.y <= most)
        return np.where(shows, series.low, series.y), np.where(shows, series.high, series.y)

    def placed(self, x: Any) -> Any:
        """A log axis has no zero, so that is put one usual step before the least other value."""
        if not self.log_x or self.xs[0] > 0:
            return x
        positive = self.xs[self.xs > 0]
        step = (positive[-1] / positive[0]) ** (1 / max(len(positive) - 1, 1))
        return np.maximum(x, positive[0] / step)

    def x_ticks(self) -> dict[float, str]:
        """Where the axis is labelled at the data, and not at round numbers."""
        if self.x_names:
            return dict(enumerate(self.x_names))
        ticks = self.xs.tolist() if self.log_x or len(self.xs) == 1 else []
        return {x: tick_label(x) for x in ticks}


def tick_label(x: float) -> str:
    return brief(x) if x >= 100_000 and float(f"{x:.3g}") == x else number(x, 6 if x < 1000 else 4)


def finite_range(parts: Sequence[Floats]) -> tuple[float, float]:
    values = np.concatenate([[], *parts])
    values = values[np.isfinite(values)]
    return (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
