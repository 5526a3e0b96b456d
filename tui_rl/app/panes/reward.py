"""The Reward pane."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from textual import events
from textual.message import Message

from tui_rl.app.canvas import Canvas, Link, links_to
from tui_rl.app.panes.charts import CHARTS, Charted, charts_of
from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.drawing.picture import Picture, Span, clipped, wrapped
from tui_rl.drawing.plot import Kind, Mark, PlotArea, draw_plot, plot_notes
from tui_rl.drawing.scale import round_up
from tui_rl.drawing.styles import Style
from tui_rl.runs.moments import so_far
from tui_rl.session.snapshot import Snapshot
from tui_rl.session.worker import Worker
from tui_rl.support.text import counted
lazy from tui_rl.analysis.planning import Stage
lazy from tui_rl.analysis.verdict_text import charted_return
lazy from tui_rl.app.panes.convergence import convergence_plot
lazy from tui_rl.app.panes.metrics import Question, question_for
lazy from tui_rl.runs.events import Scripted
lazy from tui_rl.session.metric_history import MetricHistory

if TYPE_CHECKING:
    from tui_rl.session.metric_history import Traced

REDRAW_SECONDS = 0.5
LIST_CHARTS = "screen.list_options('chart')"
FEW_CHARTS = 3


@dataclass
class MomentChosen(Message):
    """After `count` episodes or steps, as `by` says."""

    count: int
    by: str


class RewardPane(Canvas, can_focus=True):
    """`on_change` asks for a redraw, from any thread."""

    def __init__(self, id: str, worker: Worker, on_change: Callable[[], object]) -> None:
        super().__init__(id)
        self.charts = CHARTS
        self._worker, self._on_change = worker, on_change
        self._history: MetricHistory | None = None
        self._area: PlotArea | None = None
        self.by, self._usual = "episode", ""
        self._subject: object = None
        self._progress: object = None
        self._drawn_at = 0.0

    def close(self) -> None:
        if self._history:
            self._history.close()
        self._history = None

    def on_unmount(self) -> None:
        self.close()

    def draw_if_due(self, scene: Scene, snapshot: Snapshot | None, options: ViewOptions) -> None:
        """This is the slowest pane to draw, so mere progress shows on a slower clock."""
        if snapshot is None:
            self._area = self._subject = None
            self.show(self.blank())
            self._label(options, [])
            return
        self._offer_charts(snapshot, options)
        self.by = self.charts[options.chart].by or options.by
        question = question_for(scene, snapshot, options)
        traced = self._traced(question)
        run = snapshot.run_number, snapshot.problem, len(snapshot.marks), snapshot.rewound
        subject = options.chart, question, self.by, self.size, run, snapshot.is_still, not traced
        progress = snapshot.position.steps, traced and traced.reached.steps
        is_due = snapshot.is_still or time.monotonic() - self._drawn_at >= REDRAW_SECONDS
        if subject != self._subject or (is_due and progress != self._progress):
            self._subject, self._progress, self._drawn_at = subject, progress, time.monotonic()
            picture, self._area = self.blank(), None
            notes = self._draw(picture, snapshot, options, question, traced)
            self.show(picture)
            self._label(options, notes, question.place if question else "")

    def _offer_charts(self, snapshot: Snapshot, options: ViewOptions) -> None:
        """A kind of run has a usual chart, which also stands in for any that it lacks."""
        self.charts = charts_of(snapshot)
        before, self._usual = self._usual, next(iter(self.charts))
        if options.chart not in self.charts or options.chart == before:
            options.chart = self._usual

    def _traced(self, question: Question | None) -> Traced | None:
        if question is None or not question.metrics:
            self.close()
            return None
        self._history = self._history or MetricHistory(self._worker, self._on_change)
        return self._history.of(question.metrics, self.by)

    def _draw(
        self,
        picture: Picture,
        snapshot: Snapshot,
        options: ViewOptions,
        question: Question | None,
        traced: Traced | None,
    ) -> list[str | list[Span]]:
        """Returns the notes for the border."""
        by, last = self.by, _last(snapshot, self.by)
        traces = [*zip(question.labels, traced.traces, strict=False)] if question and traced else []
        charted = Charted(snapshot, last, picture.width, by, traces)
        plot = self.charts[options.chart].draw(charted)._replace(x_title=by)
        has_begun = so_far(snapshot.tip, by) or snapshot.reference
        if not (has_begun and any(len(line.x) for line in plot.lines if line.kind != Kind.DOTTED)):
            note = _why_empty(snapshot, by, question, traced)
            picture.centred(picture.height // 2, clipped(note, picture.width), Style.DIM)
            return []
        marks = _marks(snapshot, by)
        self._area = draw_plot(picture, plot, last, options, marks)
        notes: list[str | list[Span]] = [*plot_notes(plot, self._area, marks)]
        if traced and (share := traced.share_of(snapshot)) < (1 if snapshot.is_still else 0.9):
            notes.insert(0, [(f"replayed {int(100 * share)}%", Style.KEY)])
        if question and question.place:
            notes += [f"over {counted(charted.share_span, by)}", question.note]
        elif plot.title == "return":
            notes.append(charted_return(snapshot.problem))
        if (world := snapshot.problem.world).space.agents > 1 and not (question and question.place):
            notes.append("for @; & gets the opposite" if world.competing else "shared by @ and &")
        return notes

    def _label(self, options: ViewOptions, notes: list[str | list[Span]], place: str = "") -> None:
        width, chart = self.size.width, self.charts.get(options.chart, CHARTS["return"])
        title = f"{chart.title} in {clipped(place, width // 2)}" if place else chart.title
        names = links_to("chart", "c", {name: name for name in self.charts})
        axis: Link = ("A", f"by {'episode' if options.by == 'step' else 'step'}", "panes.next_axis")
        few = [*names[:FEW_CHARTS], ("", "more", LIST_CHARTS)]
        entries: list[list[Span]] = [
            [(each, Style.DIM)] if isinstance(each, str) else each for each in notes if each
        ]
        choices = ([*each, axis] for each in (names, few, [("c", "charts", LIST_CHARTS)]))
        self.label(title, wrapped(entries, width - 4)[0], *choices)

    def draw_sweeps(self, stage: Stage, options: ViewOptions) -> None:
        if (subject := (stage, self.size)) == self._subject:
            return
        picture, self._area, self._subject = self.blank(), None, subject
        if made := stage.sweep.number:
            plot, marks = convergence_plot(stage)
            last = made if stage.has_ended else round_up(max(made, 10))
            notes = plot_notes(plot, draw_plot(picture, plot, last, options, marks), marks)
        else:
            picture.centred(picture.height // 2, "→ makes the first sweep", Style.DIM)
            notes = []
        self.show(picture)
        self.label("Convergence", wrapped(notes, picture.width - 4)[0])

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if self._area and at and at.x >= self._area.left and at.y:
            self.post_message(MomentChosen(round(self._area.x_at(at.x)), self.by))


def _marks(snapshot: Snapshot, by: str) -> list[Mark]:
    marks = [
        Mark(so_far(each, by), "▲", "change", ruled=isinstance(each.event, Scripted))
        for each in snapshot.marks
    ]
    return marks + [Mark(so_far(snapshot.position, by), "●", "now")] * snapshot.rewound


def _why_empty(
    snapshot: Snapshot, by: str, question: Question | None, traced: Traced | None
) -> str:
    yet = " yet" * (not snapshot.ending)
    if snapshot.is_table:
        return "A table has no episodes"
    if question and not question.metrics:
        return "The agent never acts there"
    if not snapshot.position.episodes and (by == "episode" or question is None):
        return f"No episode has ended{yet}"
    if question is None:
        return f"No check has measured this{yet}"
    if traced is None or traced.share_of(snapshot) < 1:
        return "Replaying…"
    return traced.refusal or f"The agent has not acted there{yet}"


def _last(snapshot: Snapshot, by: str) -> float:
    seen, planned = snapshot.farthest(by), getattr(snapshot.problem.settings, f"{by}s")
    if snapshot.ending or snapshot.rewound:
        return seen
    # The axis grows in jumps, so that between them only the newest points are sent.
    return min(round_up(max(seen, 10)), max(planned, seen) if planned else math.inf)
