"""The Reward pane."""

import math
from dataclasses import dataclass

import numpy as np
from textual import events
from textual.message import Message

from tui_rl.app.canvas import Canvas
from tui_rl.app.panes.plot import PlotArea, Series, plot, round_up, thinned
from tui_rl.app.scene import ViewOptions
from tui_rl.app.snapshot import Curves, Snapshot
from tui_rl.app.styles import Style
from tui_rl.support.text import brief, number
from tui_rl.worlds.dynamics import Floats

CHARTS = {
    "return": "Each episode's return, its average and the optimum",
    "steps": "The length of each episode",
    "epsilon": "The chance of exploring, or the temperature",
    "greedy policy": "The greedy policy's exact expected return, beside the score while exploring",
}
LONGEST_AVERAGE = 100
# The worst episodes of all are drawn at the edge, so that they do not flatten the rest.
OUTLIERS = 0.01


@dataclass
class EpisodeChosen(Message):
    episode: int


class RewardPane(Canvas, can_focus=True):
    def __init__(self, id: str) -> None:
        super().__init__(id)
        self._area: PlotArea | None = None

    def draw(self, snapshot: Snapshot | None, options: ViewOptions) -> None:
        picture, self._area = self.blank(), None
        if snapshot and (len(snapshot.curves.episodes) or snapshot.reference):
            last = _last_episode(snapshot)
            series, low, high = chart_series(snapshot, options.chart, last, picture.width)
            self._area = area = plot(picture, series, last, low, high, options.ascii_only)
            marks = dict.fromkeys(snapshot.marks, "▲") | (
                {snapshot.position.episodes: "●"} if snapshot.rewound else {}
            )
            for episode, symbol in marks.items():
                picture.text(area.column(episode), area.top + area.height, symbol, Style.KEY)
        elif snapshot:
            picture.centred(picture.height // 2, "Waiting for the first episode to end", Style.DIM)
        self.show(picture)
        agents = snapshot.problem.world.space.agents if snapshot else 1
        whose = (
            ""
            if agents == 1
            else "for @; & gets the opposite"
            if snapshot and snapshot.problem.world.competing
            else "shared by @ and &"
        )
        self.label("Reward" if options.chart == "return" else f"Reward · {options.chart}", whose)

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if self._area and at and at.x >= self._area.left and at.y:
            self.post_message(EpisodeChosen(round(self._area.x_at(at.x))))


def moving_average(curves: Curves, values: Floats) -> tuple[Floats, int]:
    """And the number of episodes that it spans, which grows with the run."""
    if not len(values):
        return values, 1
    bucket, episodes = int(curves.episodes[0]), int(curves.episodes[-1])
    window = max(1, int(min(LONGEST_AVERAGE, round_up(max(episodes / 25, 5)))) // bucket)
    sums = np.convolve(values, np.ones(window))[: len(values)]
    return sums / np.minimum(np.arange(1, len(values) + 1), window), window * bucket


def _last_episode(snapshot: Snapshot) -> float:
    reference, planned = snapshot.reference, snapshot.problem.settings.episodes
    seen = max(
        snapshot.tip_episodes,
        int(reference.episodes[-1]) if reference and len(reference.episodes) else 0,
        1,
    )
    if snapshot.ending or snapshot.rewound:
        return seen
    # The axis grows in jumps, so that between them only the newest points are sent.
    return min(round_up(max(seen, 10)), max(planned, seen) if planned else math.inf)


def chart_series(
    snapshot: Snapshot, chart: str, last: float, width: int
) -> tuple[list[Series], float, float]:
    """With the lowest and the highest value to show."""
    curves, problem = snapshot.curves, snapshot.problem
    column = chart if chart in ("steps", "epsilon") else "returns"
    values: Floats = getattr(curves, column)

    def bins(curves: Curves) -> int:
        return int(2 * width * curves.episodes[-1] / last) if len(curves.episodes) else 1

    def line(curves: Curves, style: int, label: str) -> Series:
        smooth, window = moving_average(curves, getattr(curves, column))
        if column == "epsilon":
            return Series(
                *thinned(curves.episodes, curves.epsilon, bins(curves)),
                style,
                label.partition("average")[0] or chart,
            )
        return Series(
            *thinned(curves.episodes, smooth, bins(curves)), style, label.format(brief(window))
        )

    series = []
    if chart in ("return", "steps"):
        extremes = (curves.lowest, curves.highest) if chart == "return" else (values, values)
        for points, reduce, label in zip(
            extremes, (np.minimum, np.maximum), ("", "episodes"), strict=True
        ):
            series.append(
                Series(
                    *thinned(curves.episodes, points, bins(curves), reduce),
                    Style.FAINT,
                    label,
                    joined=False,
                )
            )
    best = {
        "returns": problem.optimum.performance.expected_return,
        "steps": problem.optimum.performance.steps,
    }.get(column, math.nan)
    if math.isfinite(best):
        series.append(
            Series(
                np.array([0, last]),
                np.array([best, best]),
                Style.GOOD,
                f"optimal {number(best, 3)}",
                marker="┄",
            )
        )
    if snapshot.reference:
        series.append(
            line(snapshot.reference, Style.SERIES + 3, "to come" if snapshot.rewound else "before")
        )
        values = np.concatenate([values, getattr(snapshot.reference, column)])
    series.append(
        line(curves, Style.SERIES, "exploring" if chart == "greedy policy" else "average of {}")
    )
    if chart == "greedy policy":
        episodes = np.array(
            [check.episodes for check in snapshot.checks] + [snapshot.position.episodes]
        )
        returns = np.array([check.expected_return for check in snapshot.checks])
        series.append(
            Series(episodes.repeat(2)[1:-1], returns.repeat(2), Style.SERIES + 1, "greedy")
        )

    known = [best] if math.isfinite(best) else []
    if not len(values):
        return series, min(known, default=0.0), max(known, default=1.0)
    if column == "epsilon":
        return series, 0.0, float(values.max()) or 1.0
    low = float(np.quantile(values, OUTLIERS if column == "returns" else 0, method="higher"))
    high = float(np.quantile(values, 1 - OUTLIERS if column == "steps" else 1, method="lower"))
    return series, min([low, *known]), max([high, *known])
