"""The time to describe a comparison's chart, to draw it in 80×24 characters, and as a PNG."""

from functools import partial

import tui_rl
from tests.benchmarks.tools import best, took
from tui_rl.comparing.charts import chart_of
from tui_rl.drawing.chart_picture import draw_chart
from tui_rl.drawing.picture import Display, Picture
from tui_rl.exporting.figures import comparison_figure, rendered

SIXTEEN = [n / 16 for n in range(1, 17)]
CASES = {
    "2 curves of 500 episodes": {"algorithm": "sarsa,q-learning", "episodes": 500},
    "2 curves of 100,000 episodes": {"algorithm": "sarsa,q-learning", "episodes": 100_000},
    "256 curves": {"alpha": SIXTEEN, "gamma": SIXTEEN, "episodes": 100},
    "a study of 10 lines": {
        "alpha": SIXTEEN,
        "gamma": SIXTEEN[6:],
        "study": "alpha",
        "episodes": 100,
    },
}


def measure(folder):
    yield "", "chart", "terminal", "figure"
    for name, settings in CASES.items():
        comparison = tui_rl.compare("tutorial-5x5", seeds=5, **settings)
        describe = partial(chart_of, comparison)
        draw = partial(draw_chart, Picture(80, 24), describe(), Display())
        yield name, *(took(best(work)) for work in (describe, draw, partial(png, comparison)))


def png(comparison):
    return rendered(comparison_figure(comparison), "png")
