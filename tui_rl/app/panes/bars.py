"""The lines above and below the panes: the run's state, and what is going on."""

import math
import textwrap
import time
from collections.abc import Sequence

from tui_rl.app.panes.changes import changes_due
from tui_rl.app.panes.figures import figures
from tui_rl.drawing.picture import Picture, Span, width_of, wrapped
from tui_rl.drawing.styles import Style
from tui_rl.maps.model import Map
from tui_rl.problems.author import LOOP_NOTE
from tui_rl.session.events import Activity
from tui_rl.session.snapshot import Snapshot
from tui_rl.support.text import brief, number, sentence, shortened
lazy from tui_rl.problems.problem import Problem

BAR_WIDTH = 10
# A screen of this many lines has one for the figures.
LOWEST_WITH_FIGURES = 28


def draw_header(
    picture: Picture, name: str, snapshot: Snapshot | None, badge: str, about: Sequence[Span] = ()
) -> None:
    """Where it is narrow, the bar goes first, then the learner's name, then the numbers.

    What a mode says `about` itself takes the place of the run's.
    """
    left: list[Span] = [(f" {shortened(name, picture.width // 4)}", Style.BOLD), *about]
    right: list[Span] = [(f"{badge} ", Style.KEY)]
    if snapshot:
        settings, at = snapshot.problem.settings, snapshot.position
        alpha = "by visit" if settings.alpha.clock == "visit" else number(snapshot.alpha, 2)
        explore = (
            f"{'T' if settings.explore == 'softmax' else 'ε'} {number(snapshot.exploration, 2)}"
        )
        if prediction := snapshot.problem.prediction:
            explore = f"π {shortened(prediction.name, 16)}" if prediction.name else ""
        gamma = f"γ {settings.gamma:g}"
        left += [
            (f" · {snapshot.problem.learner.title}", Style.PLAIN),
            (
                f" · α {alpha} {gamma} {explore}".rstrip()
                if snapshot.knows_rates
                else f" · {gamma}",
                Style.DIM,
            ),
        ]
        total = f"/{_count(settings.episodes)}" if settings.episodes is not None else ""
        filled = round(snapshot.share_done * BAR_WIDTH)
        right = [
            (f"episode {_count(at.episodes)}{total} ", Style.PLAIN),
            ("━" * filled, Style.ARROW),
            ("─" * (BAR_WIDTH - filled) + " ", Style.FAINT),
        ]
        right.append((f" {badge} ", Style.KEY) if badge else _state(snapshot))
        if snapshot.is_table:
            right[:3] = [("", Style.PLAIN)] * 3
        if width_of(left + right) + 2 >= picture.width:
            del right[1:3]
        if width_of(left + right) + 2 >= picture.width:
            right[0] = (right[0][0].replace("episode", "ep"), Style.PLAIN)
    while len(left) > 1 and width_of(left + right) + 2 >= picture.width:
        del left[1]
    picture.spans(0, 0, left)
    picture.spans(picture.width - width_of(right) - 1, 0, [(" ", Style.PLAIN), *right])


def draw_status(picture: Picture, paragraphs: Sequence[Span]) -> None:
    lines = [
        (line, style)
        for text, style in paragraphs
        for line in textwrap.wrap(text, max(picture.width - 2, 10))
    ]
    if len(lines) > picture.height and lines[-2:-1] and lines[-2][1] == Style.ARROW:
        # A formula's symbols would be of no use without their numbers, so what is above gives way.
        lines = [*lines[: max(0, picture.height - 2)], *lines[-2:]]
    for y, (line, style) in enumerate(lines[: picture.height]):
        cut = y == picture.height - 1 < len(lines) - 1 and lines[y + 1][1] == style
        picture.text(
            1, y, f"{line[: picture.width - 5].rpartition(' ')[0]} ..." if cut else line, style
        )


def activity_line(activity: Activity) -> str:
    line, seconds = f"{activity.text}…", time.monotonic() - activity.began
    if activity.share is not None:
        filled = int(activity.share * BAR_WIDTH)
        line += f" {'━' * filled}{'─' * (BAR_WIDTH - filled)} {activity.share:.0%}"
    return f"{line} {seconds:.0f} s" if seconds >= 1 else line


def live_status(snapshot: Snapshot, screen: tuple[int, int]) -> list[Span]:
    width, height = screen
    failure = (
        [(f"{snapshot.save_error} Training goes on.", Style.BAD)] if snapshot.save_error else []
    )
    findings = [(found.explanation, Style.WARNING) for found in snapshot.findings]
    if snapshot.fault:
        return [*failure, (snapshot.fault, Style.BAD)]
    if snapshot.ending == "cut-off":
        return [*failure, *findings]
    if snapshot.explanation and not snapshot.ending:
        return [*failure, *explanation_lines(snapshot, width)]
    if snapshot.verdict:
        headline = (snapshot.verdict, verdict_style(snapshot.problem, snapshot.optimal))
    elif snapshot.watching and snapshot.paused:
        headline = ("No process is training this run now. Press o to open it and go on.", Style.BAD)
    elif snapshot.watching:
        headline = (
            f"Another process trains this run; here it is only shown. {_progress(snapshot)}",
            Style.PLAIN,
        )
    else:
        headline = (_progress(snapshot), Style.PLAIN)
    guess = [(snapshot.guess, Style.WARNING)] if snapshot.verdict and snapshot.guess else []
    doubts = _reading_notes(snapshot.problem.map)
    # Under "Optimal", a finding is the first thing to know. Under "Not optimal", the best is.
    notes = [*findings]
    notes.insert(len(notes) * snapshot.optimal, (snapshot.context, Style.PLAIN))
    notes += [] if findings or doubts else [(snapshot.reading, Style.DIM)]
    if height < LOWEST_WITH_FIGURES and not snapshot.verdict and not findings:
        spans, *_ = wrapped(figures(snapshot), width - 2)
        notes.insert(0, ("".join(text for text, _ in spans), Style.PLAIN))
    return [*failure, headline, *guess, *doubts, *notes]


def _reading_notes(map: Map) -> list[Span]:
    """Those of a decision process are warnings: a misspelt state, for one, is read as an ending."""
    notes = (note for note in map.reading.notes if not note.startswith(LOOP_NOTE))
    text = " ".join(sentence(note) for note in notes)
    return [(text, Style.WARNING)] if text and map.transitions else []


def verdict_style(problem: Problem, optimal: bool) -> Style:
    """A prediction's error is neither good nor bad."""
    return Style.BOLD if problem.prediction else Style.GOOD if optimal else Style.BAD


def explanation_lines(snapshot: Snapshot, width: int) -> list[Span]:
    """The formula where it fits on a line, and otherwise words."""
    lines = snapshot.explanation
    if snapshot.formula and max(map(len, snapshot.formula)) <= width - 2:
        afterwards = snapshot.problem.learner.afterwards
        moved = f"{lines[0]}; {afterwards}" if afterwards and afterwards in lines[-1] else lines[0]
        lines = (
            moved if len(moved) <= width - 2 else shortened(lines[0], width - 2),
            *snapshot.formula,
        )
    return list(zip(lines, (Style.PLAIN, Style.ARROW, Style.WARNING), strict=False))


def _progress(snapshot: Snapshot) -> str:
    settings, steps = snapshot.problem.settings, brief(snapshot.position.steps)
    open_ended = settings.episodes is None and settings.steps is None and snapshot.knows_rates
    so_far = (
        f"Step {steps} of at most {brief(snapshot.problem.budget)}."
        if open_ended
        else f"Step {steps}."
    )
    so_far = f"{so_far} {changes_due(snapshot.problem.map)}".rstrip()
    if prediction := snapshot.problem.prediction:
        return f"{so_far} It estimates the state values of {prediction.called}."
    if not snapshot.last_check:
        return so_far
    judged = "optimal" if snapshot.last_check.optimal else "not optimal yet"
    return f"{so_far} At the last check the greedy policy was {judged}."


def _state(snapshot: Snapshot) -> Span:
    if snapshot.fault:
        return (" stopped ", Style.BAD)
    if snapshot.is_table:
        return (" table ", Style.KEY)
    if snapshot.ending:
        return (" stuck ", Style.BAD) if snapshot.ending == "cut-off" else (" done ", Style.GOOD)
    if snapshot.paused and snapshot.watching:
        return (" stopped ", Style.BAD)
    if snapshot.paused:
        return (" rewound " if snapshot.rewound else " paused ", Style.KEY)
    measured = snapshot.pace > 1000 and snapshot.speed > 0
    rate = brief(float(f"{snapshot.speed if measured else snapshot.pace:.2g}"))
    if math.isinf(snapshot.pace):
        return (
            f" {'watching' if snapshot.watching else 'max'} {f'{rate}/s ' if measured else ''}",
            Style.ARROW,
        )
    return (f" {rate} steps/s ", Style.ARROW)


def _count(count: int) -> str:
    return str(count) if count < 100_000 else brief(count)
