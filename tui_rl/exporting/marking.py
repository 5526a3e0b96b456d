"""Judging other people's tables, one or a class's worth, and the spreadsheet of their marks."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from tui_rl.analysis.accuracy import Accuracy, measure_accuracy
from tui_rl.analysis.estimates import judge_estimates
from tui_rl.analysis.findings import Finding, finding
from tui_rl.analysis.outside import judge_outside
from tui_rl.analysis.prediction_report import prediction_report
from tui_rl.analysis.problem_findings import check_problem
from tui_rl.analysis.reports import Report, findings_report, finite, verdict_report
from tui_rl.analysis.verdict import Verdict
from tui_rl.exporting.actions import Order
from tui_rl.exporting.files import Kind, check_destinations
from tui_rl.exporting.reading import TableSource, check_arrangement, read_table
from tui_rl.exporting.reading.estimates import read_estimates
from tui_rl.exporting.spreadsheet import as_text, write_csv
from tui_rl.problems.prediction import Prediction
from tui_rl.problems.problem import Problem
from tui_rl.support.errors import InputError
from tui_rl.support.files import user_path, write_files
from tui_rl.worlds.dynamics import Floats

MARKS = Kind("a table of marks", (".csv",))
FIGURES = ("greedy_value", "optimal_value", "max_error", "rms_error", "wrong_states")


class Marked(NamedTuple):
    verdict: Verdict
    kind: str
    reading: str
    accuracy: Accuracy
    assumes_order: bool
    # The table's own Q-values or state values.
    numbers: Floats | None

    def report(self) -> Report:
        largest, rms, wrong = self.accuracy
        read = {
            "table_kind": self.kind,
            "table_reading": self.reading,
            "max_error": None if largest is None else finite(largest),
            "rms_error": None if rms is None else finite(rms),
        }
        if prediction := self.verdict.problem.prediction:
            return prediction_report(prediction, self.verdict) | read
        return (
            verdict_report(self.verdict)
            | read
            | {
                "within_margin": self.verdict.optimal and not self.verdict.assessment.exact,
                "assumes_order": self.assumes_order,
                "wrong_states": len(wrong),
            }
        )


@dataclass(frozen=True, eq=False)
class Marker:
    problem: Problem
    actions: Order | None = None
    transposed: bool = False

    @cached_property
    def _known(self) -> list[Finding]:
        return check_problem(self.problem)

    def mark(self, source: TableSource) -> Marked:
        problem = self.problem
        if prediction := problem.prediction:
            return self._mark_estimates(source, prediction)
        q, kind, reading, numbers, assumes = read_table(
            source, problem, self.actions, self.transposed
        )
        verdict = judge_outside(problem, q, kind, self._known, numbers)
        if kind == "q" and numbers is not None:
            verdict = verdict._replace(q=numbers)
        accuracy = measure_accuracy(problem, verdict.policy, numbers)
        return Marked(verdict, kind, reading, accuracy, assumes, numbers)

    def _mark_estimates(self, source: TableSource, prediction: Prediction) -> Marked:
        values, reading = read_estimates(source, prediction, self.actions, self.transposed)
        verdict = judge_estimates(self.problem, values[:, None], None)
        rms, largest = prediction.errors(verdict.q)
        accuracy = Accuracy(largest, rms, np.empty(0, np.uint32))
        return Marked(verdict, "values", reading, accuracy, False, values)

    def mark_all(
        self, sources: Iterable[str | Path], out: str | Path | None = None, force: bool = False
    ) -> list[Report]:
        """A report for each file, with an `error` if it cannot be judged."""
        world = (self.problem.prediction or self.problem).world
        check_arrangement(world, self.actions, self.transposed)
        paths, out = list(map(user_path, sources)), user_path(out) if out else None
        check_marks_destination(out, paths, force)
        reports = [self._report(file) for path in paths for file in _files(path, out)]
        _doubt_orders(reports)
        if out:
            export_marks(reports, out)
        return reports

    def _report(self, path: Path) -> Report:
        try:
            return {"table": str(path)} | self.mark(path).report()
        except InputError as error:
            return {"table": str(path), "error": str(error)}


def _doubt_orders(reports: list[Report]) -> None:
    """A class tends to share an order, which a table that has learned little may not show."""
    if not any(re.search("--(actions|transposed)", each.get("error", "")) for each in reports):
        return
    doubt = finding(
        "order-assumed",
        "Other tables here have another order. If this one has too, its verdict does not hold.",
    )
    for report in reports:
        if report.get("assumes_order") and not report["optimal"]:
            report["diagnosis"][:0] = findings_report([doubt])


def _files(path: Path, out: Path | None) -> list[Path]:
    """Those of a folder and the folders in it, by name, without the hidden ones."""
    if not path.is_dir():
        return [path]
    files = [
        each
        for each in sorted(path.rglob("*"))
        if not any(part.startswith((".", "__")) for part in each.relative_to(path).parts)
        and not each.is_dir()
        and not (out and each.name == out.name and each.resolve() == out.resolve())
    ]
    if not files:
        raise InputError(f"there is no file in the folder {path}")
    return files


def check_marks_destination(out: Path | None, tables: Iterable[Path], force: bool) -> None:
    if out and out.resolve() in map(Path.resolve, tables):
        raise InputError(f"{out} is one of the tables; the marks need a file of their own")
    check_destinations([(MARKS, out)] if out else [], force)


def export_marks(reports: list[Report], out: Path) -> None:
    write_files({out: partial(_write_marks, reports=reports)})


def finding_codes(report: Report) -> str:
    return " ".join(found["code"] for found in report.get("diagnosis", ()))


def _write_marks(file: BinaryIO, reports: list[Report]) -> None:
    rows = (
        [
            as_text(report["table"]),
            str(report.get("optimal", "")).lower(),
            *map(report.get, FIGURES),
            finding_codes(report),
            as_text(report.get("error", "")),
        ]
        for report in reports
    )
    write_csv(file, ["table", "optimal", *FIGURES, "findings", "error"], rows)
