"""A parameter study: the score against one setting, with a line for each value of the others."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tui_rl.analysis.reports import Report
from tui_rl.comparing.curves import Curve
from tui_rl.comparing.plan import Plan, number_of
from tui_rl.comparing.tally import Row
from tui_rl.settings.choices import public_name


class Line(NamedTuple):
    """The `curve` has the setting's values, rising, and the scores of those `rows`."""

    label: str
    curve: Curve
    rows: tuple[Row, ...]


class Study(NamedTuple):
    """`setting` is named as a flag is. The lines are in the order of the plan."""

    setting: str
    lines: tuple[Line, ...]

    def report(self) -> Report:
        lines = [{"label": line.label} | line.curve.report() for line in self.lines]
        return {"setting": self.setting, "lines": lines}


def study_of(plan: Plan, rows: Sequence[Row]) -> Study | None:
    """Of the rows that have a score."""
    if not (name := plan.study):
        return None
    groups: dict[str, list[Row]] = {label: [] for label in plan.line_labels}
    for row in sorted(rows, key=lambda row: number_of(getattr(row.settings, name))):
        if not math.isnan(row.score):
            groups[plan.line_labels[row.index]].append(row)

    def line(label: str, group: list[Row]) -> Line:
        points = [
            (number_of(getattr(row.settings, name)), row.score, *row.score_ci) for row in group
        ]
        return Line(label, Curve(*np.array(points).T), tuple(group))

    return Study(public_name(name), tuple(line(*each) for each in groups.items() if each[1]))
