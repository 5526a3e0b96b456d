"""What a session opens first."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tui_rl.maps.model import Map
from tui_rl.settings.choices import Choices
from tui_rl.storage.saving import Saving
lazy from tui_rl.runs.metrics import parse_axis, parse_metric

if TYPE_CHECKING:
    from tui_rl.runs.metrics import Metric

NO_MAP = Map("tui-rl", np.zeros((1, 1), np.uint16), ())


class TableFile(NamedTuple):
    path: Path
    actions: str | None = None
    transposed: bool = False


class ChartChoice(NamedTuple):
    metric: Metric | None = None
    by: str = "episode"


USUAL_CHART = ChartChoice()


def chart_choice(metric: str | None, by: str | None) -> ChartChoice:
    """From `--metric` and `--by`."""
    return ChartChoice(
        None if metric is None else parse_metric(metric),
        USUAL_CHART.by if by is None else parse_axis(by),
    )


@dataclass(frozen=True)
class Launch:
    """A `map`, or else a saved `run` to play, to watch, or to go on with under `choices`."""

    map: Map = NO_MAP
    choices: Choices = field(default_factory=dict)
    saving: Saving = field(default_factory=Saving)
    offers_any_run: bool = False
    run: Path | None = None
    plays: bool = False
    watches: bool = False
    agent: str | None = None
    check: str | None = None
    policy: str | None = None
    table: TableFile | None = None
    paused: bool = False
    chart: ChartChoice = USUAL_CHART
