"""The verdicts on other people's tables, as lines of plain text."""

import numpy as np

from tui_rl.analysis.accuracy import has_one_policy
from tui_rl.analysis.reports import Report
from tui_rl.cli import printing
from tui_rl.cli.route_pictures import WIDEST_PICTURE, picture
from tui_rl.exporting.marking import Marked, finding_codes
from tui_rl.support.text import columns, counted, number

WRONG = "✗"
NAMED_STATES = 12


def table_lines(marked: Marked) -> list[str]:
    verdict = marked.verdict
    lines = [*printing.heading(verdict.problem), marked.reading, ""]
    lines += printing.verdict_lines(verdict, has_q=marked.kind == "q")
    kind = "true" if has_one_policy(verdict.problem.world) else marked.kind
    lines += marked.accuracy.describe_errors(kind)
    if marked.assumes_order and not verdict.optimal:
        lines.append("If your actions are in another order than was read, give it with --actions.")
    return lines + _wrong_states(marked)


def _wrong_states(marked: Marked) -> list[str]:
    verdict, wrong = marked.verdict, marked.accuracy.wrong
    world = verdict.problem.world
    if has_one_policy(world):
        return ["With only one policy, any table is optimal. Go by the error."]
    if not len(wrong):
        return ["The greedy action is a best one in every state that can be reached."]
    names = [world.space.name(state) for state in wrong[:NAMED_STATES].tolist()]
    sentence = f"The greedy action is not a best one in {counted(len(wrong), 'state')}: "
    sentence += " ".join(names) + (" …" if len(wrong) > len(names) else ".")
    if verdict.optimal:
        cost = "nothing" if verdict.assessment.exact else "less than the margin"
        sentence += f" From the start, that costs {cost}."
    if not world.map.has_picture or max(world.map.grid.shape) > WIDEST_PICTURE:
        return [sentence]
    places = np.unique(world.space.place(wrong)).tolist()
    marks = {divmod(place, world.map.cols): WRONG for place in places}
    return [sentence, "", *picture(world.map, marks)[:-1]]


def summary_lines(reports: list[Report]) -> list[str]:
    def figure(value: float | None) -> str:
        return "-" if value is None else number(value)

    rows = [["table", "verdict", "value", "max error", "wrong states", "findings"]]
    for report in reports:
        if "error" in report:
            rows.append([report["table"], "not judged", "-", "-", "-", ""])
            continue
        verdict = "optimal" if report["optimal"] else "not optimal"
        verdict = "within the margin" if report["within_margin"] else verdict
        verdict += "" if report["certain"] else " (unproven)"
        figures = [figure(report[name]) for name in ("greedy_value", "max_error", "wrong_states")]
        rows.append([report["table"], verdict, *figures, finding_codes(report)])
    optimal = sum(report.get("optimal", False) for report in reports)
    near = sum(report.get("within_margin", False) for report in reports)
    total = f"Optimal: {optimal:,} of {len(reports):,}"
    total += f", but {near:,} of those only to within the margin" * bool(near)
    lines = [*columns(rows, left=(0, 1, 5)), "", f"{total}."]
    is_doubtful = any(each.get("assumes_order") and not each["optimal"] for each in reports)
    hint = "A table that does not name its actions is read in our order. --actions gives another."
    return lines + [hint] * is_doubtful
