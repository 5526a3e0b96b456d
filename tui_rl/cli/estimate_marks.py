"""How far other people's estimates of a policy's values are off, as lines of plain text."""

from tui_rl.analysis.reports import Report
from tui_rl.analysis.verdict_text import describe_verdict
from tui_rl.cli import printing
from tui_rl.exporting.marking import Marked
from tui_rl.support.text import columns, number


def table_lines(marked: Marked) -> list[str]:
    problem = marked.verdict.problem
    verdict = [describe_verdict(marked.verdict), *printing.remarks(problem, [])]
    return [*printing.heading(problem), marked.reading, "", *verdict]


def summary_lines(reports: list[Report]) -> list[str]:
    def figure(report: Report, name: str) -> str:
        if "error" in report:
            return "not judged"
        return "-" if report[name] is None else number(report[name])

    rows = [
        [each["table"], figure(each, "rms_error"), figure(each, "max_error")] for each in reports
    ]
    return columns([["table", "RMS error", "max error"], *rows])
