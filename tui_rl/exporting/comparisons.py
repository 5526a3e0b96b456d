"""A comparison's table and curves as CSV."""

from typing import BinaryIO

from tui_rl.analysis.reports import finite
from tui_rl.comparing.comparison import Comparison
from tui_rl.comparing.study import study_of
from tui_rl.comparing.tally import Row
from tui_rl.exporting.spreadsheet import as_text, write_csv
from tui_rl.settings.choices import plain_value, public_name

# Each is a row's attribute. With "±", its interval follows it in two more columns.
FOR_PREDICTION = ("seeds", "score±", "rms_error±", "difference±", "final±")
FOR_CONTROL = (
    "seeds",
    "mean_return±",
    "mean_return_last_100",
    "optimal_share",
    "episodes_to_optimal",
    "greedy_return",
    "greedy_return_sd",
    "score±",
    "difference±",
    "final±",
)


def write_ranking(file: BinaryIO, comparison: Comparison) -> None:
    """A study is written line by line, so that a spreadsheet can draw it as it stands."""
    plan, rows = comparison.plan, comparison.rows()
    ranks = {row: rank for rank, row in enumerate(rows, 1)}
    if study := study_of(plan, rows):
        rows = list(dict.fromkeys([*(row for line in study.lines for row in line.rows), *rows]))
    names = FOR_PREDICTION if plan.maps[0].policy else FOR_CONTROL
    heading = [
        name.removesuffix("±") + part
        for name in names
        for part in (("", "_low", "_high") if name.endswith("±") else ("",))
    ]

    def figures(row: Row, name: str) -> list[float | None]:
        bounds = getattr(row, name.replace("±", "_ci")) if name.endswith("±") else ()
        values = (getattr(row, name.removesuffix("±")), *bounds)
        return [None if value is None else finite(value) for value in values]

    lines = (
        [
            ranks[row],
            *_identity(comparison, row),
            *(x for name in names for x in figures(row, name)),
        ]
        for row in rows
    )
    write_csv(file, ["rank", *_identity_heading(comparison), *heading], lines)


def write_curves(file: BinaryIO, comparison: Comparison) -> None:
    identities = [(_identity(comparison, row), row.curve) for row in comparison.rows()]
    rows = (
        [*identity, *point]
        for identity, curve in identities
        for point in zip(*curve.report().values(), strict=True)
    )
    write_csv(
        file, [*_identity_heading(comparison), comparison.plan.by, "mean", "low", "high"], rows
    )


def _identity_heading(comparison: Comparison) -> list[str]:
    return ["label", *map(public_name, comparison.plan.varied)]


def _identity(comparison: Comparison, row: Row) -> list[object]:
    values = (plain_value(name, getattr(row.settings, name)) for name in comparison.plan.varied)
    return [as_text(each) if isinstance(each, str) else each for each in (row.label, *values)]
