"""A comparison's table and curves as CSV."""

from typing import BinaryIO

from tui_rl.analysis.reports import finite
from tui_rl.comparing.comparison import Comparison
from tui_rl.comparing.tally import Row
from tui_rl.exporting.spreadsheet import as_text, write_csv
from tui_rl.settings.choices import plain_value, public_name

FOR_PREDICTION = (
    "seeds",
    *(f"{name}{part}" for name in ("score", "rms_error") for part in ("", "_low", "_high")),
)
FOR_CONTROL = (
    "seeds",
    "mean_return",
    "mean_return_low",
    "mean_return_high",
    "mean_return_last_100",
    "optimal_share",
    "episodes_to_optimal",
)


def write_ranking(file: BinaryIO, comparison: Comparison) -> None:
    def figures(row: Row) -> list[float | None]:
        if row.rms_error_ci:
            scores = map(finite, (row.score, *row.score_ci))
            return [row.seeds, *scores, row.rms_error, *row.rms_error_ci]
        returns = map(finite, (row.mean_return, *row.mean_return_ci, row.mean_return_last_100))
        return [row.seeds, *returns, row.optimal_share, row.episodes_to_optimal]

    rows = (
        [rank, *_identity(comparison, row), *figures(row)]
        for rank, row in enumerate(comparison.rows(), 1)
    )
    names = FOR_PREDICTION if comparison.plan.maps[0].policy else FOR_CONTROL
    write_csv(file, ["rank", *_identity_heading(comparison), *names], rows)


def write_curves(file: BinaryIO, comparison: Comparison) -> None:
    identities = [(_identity(comparison, row), row.curve) for row in comparison.rows()]
    rows = (
        [*identity, *point]
        for identity, curve in identities
        for point in zip(*(column.tolist() for column in curve), strict=True)
    )
    write_csv(file, [*_identity_heading(comparison), "episode", "mean", "low", "high"], rows)


def _identity_heading(comparison: Comparison) -> list[str]:
    return ["label", *map(public_name, comparison.plan.varied)]


def _identity(comparison: Comparison, row: Row) -> list[object]:
    values = (plain_value(name, getattr(row.settings, name)) for name in comparison.plan.varied)
    return [as_text(each) if isinstance(each, str) else each for each in (row.label, *values)]
