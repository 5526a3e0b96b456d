"""Marks on a grid for what its tiles do not show: the wind, and where the patrols go."""

import numpy as np
from matplotlib.axes import Axes

from tui_rl.maps.model import DIRECTIONS, Map

WIND_COLOUR, PATROL_COLOUR = "#1d4fa3", "#a3186b"
MOST_STRENGTHS = 20


def label_wind(axes: Axes, map: Map) -> None:
    """As in the textbook, each column or row has the wind's strength in place of its number."""
    if not map.wind:
        return
    _, arrow, down, _ = DIRECTIONS[map.wind.direction]
    strengths, axis = np.array(map.wind.strengths), axes.xaxis if down else axes.yaxis
    lines = np.arange(len(strengths))[:: -(-len(strengths) // MOST_STRENGTHS)]
    labels = [f"{arrow}{each}" if each else "0" for each in strengths[lines].tolist()]
    axis.set_ticks(lines, labels, color=WIND_COLOUR, fontsize=9 if len(lines) <= 12 else 7)
    gusts = ", with gusts of ±1" if map.settings.get("gusts") else ""
    axis.set_label_text(f"Wind{gusts}", color=WIND_COLOUR, fontsize=9)
    axis.labelpad = 2


def draw_wind(axes: Axes, map: Map) -> None:
    """A pale arrow along each windy column or row, wider where it is stronger."""
    if not map.wind:
        return
    _, _, down, right = DIRECTIONS[map.wind.direction]
    strongest, length = max(map.wind.strengths), 0.7 * (map.rows if down else map.cols)
    for line, strength in enumerate(map.wind.strengths):
        if not strength:
            continue
        row, col = ((map.rows - 1) / 2, line) if down else (line, (map.cols - 1) / 2)
        width = 0.45 * strength / strongest
        axes.arrow(
            col - right * length / 2, row - down * length / 2, right * length, down * length,
            width=width, head_width=width + 0.35, head_length=min(0.6, length / 2),
            length_includes_head=True, color=WIND_COLOUR, alpha=0.14, lw=0, zorder=1,
        )  # fmt: skip


def draw_patrols(axes: Axes, map: Map) -> None:
    for patrol in map.patrols:
        # There and back along one line would fill the gaps between the dashes.
        steps = zip(patrol.cells, (*patrol.cells[1:], patrol.cells[0]), strict=True)
        ends = [(*pair, (np.nan, np.nan)) for pair in {tuple(sorted(step)) for step in steps}]
        rows, cols = np.reshape(ends, (-1, 2)).T
        axes.plot(cols, rows, ls=(0, (2, 2)), lw=1.6, color=PATROL_COLOUR, zorder=1.5)
