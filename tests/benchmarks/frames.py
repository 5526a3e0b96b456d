"""What the states pane and the Q-table cost on a decision process, at 120×40: the time to lay it
out once, the time to draw the slowest view, and the most that the real app sends at `max`.
"""

import time
from functools import partial
from pathlib import Path

from tests.app.panes.processes.helpers import LARGE, Pane, random_process, solved
from tests.benchmarks.apps import app
from tests.benchmarks.link import traffic
from tests.benchmarks.tools import median, took
from tests.terminals import eventually
from tui_rl.app.panes.table_layouts import layout_for
from tui_rl.app.panes.views import views_of
from tui_rl.drawing.picture import Picture
from tui_rl.maps.writing import write_map

TABLE = (50, 12)


def measure(folder):
    sources = {name: name for name in ("gambler", "car-rental")}
    for states in (12, 100_000):
        path = sources[f"Random, {states:,} states"] = Path(folder, f"random-{states}.txt")
        path.write_text(write_map(random_process(states)))
    yield "", "Drawing", "First frame", "Later frames", "Most sent"
    for name, source in sources.items():
        scene, began = solved(source), time.perf_counter()
        frame(pane := Pane(scene, LARGE), "policy")
        first = time.perf_counter() - began
        later = max(median(partial(frame, pane, view)) for view in views_of(scene.tables))
        sent = f"{most_sent(source) / 1000:.1f} kB/s"
        yield name, pane.drawing.placement.kind, took(first), took(later), sent


def frame(pane, view):
    pane.draw(view)
    picture, tables = Picture(*TABLE), pane.scene.tables
    layout = layout_for(pane.scene, tables, picture.width, with_optimum=False)
    for y, state in enumerate(tables.problem.world.playable.nonzero()[0][: picture.height]):
        layout.draw_row(picture, y, state)


def most_sent(source):
    rates = []
    with app(str(source), pace="max", steps=10**15) as terminal:
        eventually(lambda: "episode 0 " not in terminal.text.partition("\n")[0])
        for keys in ("", "v"):
            terminal.type(keys)
            time.sleep(0.3)
            rates.append(traffic(terminal))
    return max(rates)
