"""The Reward pane."""

import math
import time
from dataclasses import dataclass

from textual import events
from textual.message import Message

from tui_rl.app.canvas import Canvas, links_to
from tui_rl.app.panes.charts import CHARTS, EpisodeAxis, chart_shown, charts_of
from tui_rl.app.scene import ViewOptions
from tui_rl.drawing.picture import wrapped
from tui_rl.drawing.plot import Mark, PlotArea, draw_plot, plot_notes
from tui_rl.drawing.scale import round_up
from tui_rl.drawing.styles import Style
from tui_rl.session.snapshot import Snapshot
lazy from tui_rl.analysis.planning import Stage
lazy from tui_rl.analysis.verdict_text import charted_return
lazy from tui_rl.app.panes.convergence import convergence_plot

REDRAW_SECONDS = 0.5
SHORT_LINKS = [("c", "charts", "screen.list_options('chart')")]


@dataclass
class EpisodeChosen(Message):
    episode: int


class RewardPane(Canvas, can_focus=True):
    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.charts = CHARTS
        self._area: PlotArea | None = None
        self._subject: object = None
        self._progress: object = None
        self._drawn_at = 0.0

    def draw_if_due(self, snapshot: Snapshot | None, options: ViewOptions) -> None:
        """This is the slowest pane to draw, so mere progress shows on a slower clock."""
        if snapshot:
            self.charts, options.chart = charts_of(snapshot), chart_shown(snapshot, options.chart)
        run = snapshot and (snapshot.run_number, snapshot.problem, snapshot.marks)
        subject = options.chart, self.size, run, snapshot and (snapshot.is_still, snapshot.rewound)
        progress, now = (
            snapshot and (snapshot.position.episodes, len(snapshot.checks)),
            time.monotonic(),
        )
        is_due = (snapshot and snapshot.is_still) or now - self._drawn_at >= REDRAW_SECONDS
        if subject != self._subject or (is_due and progress != self._progress):
            self._subject, self._progress, self._drawn_at = subject, progress, now
            self._draw(snapshot, options)

    def _draw(self, snapshot: Snapshot | None, options: ViewOptions) -> None:
        picture, self._area, notes = self.blank(), None, []
        if snapshot and (len(snapshot.curves.episodes) or snapshot.reference):
            last = _last_episode(snapshot)
            plot = self.charts[options.chart].draw(snapshot, EpisodeAxis(last, picture.width))
            marks = [Mark(episode, "▲", "change") for episode in snapshot.marks]
            marks += [Mark(snapshot.position.episodes, "●", "now")] * snapshot.rewound
            self._area = draw_plot(picture, plot, last, options, marks)
            notes = plot_notes(plot, self._area, marks)
            if plot.title == "return" and (charted := charted_return(snapshot.problem)):
                notes.append([(charted, Style.DIM)])
        elif snapshot:
            note = "No episode has ended" + " yet" * (not snapshot.ending)
            note = "A table has no episodes" if snapshot.is_table else note
            picture.centred(picture.height // 2, note, Style.DIM)
        self.show(picture)
        if snapshot and (world := snapshot.problem.world).space.agents > 1:
            whose = "for @; & gets the opposite" if world.competing else "shared by @ and &"
            notes.append([(whose, Style.DIM)])
        title = "Reward" if options.chart == "return" else f"Reward · {options.chart}"
        title = "Error" if options.chart == "error" else title
        links = links_to("chart", "c", {name: name for name in self.charts})
        self.label(title, wrapped(notes, picture.width - 4)[0], links, SHORT_LINKS)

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
            self.post_message(EpisodeChosen(round(self._area.x_at(at.x))))


def _last_episode(snapshot: Snapshot) -> float:
    reference, planned = snapshot.reference, snapshot.problem.settings.episodes
    before = int(reference.episodes[-1]) if reference and len(reference.episodes) else 0
    seen = max(snapshot.tip_episodes, before, 1)
    if snapshot.ending or snapshot.rewound:
        return seen
    # The axis grows in jumps, so that between them only the newest points are sent.
    return min(round_up(max(seen, 10)), max(planned, seen) if planned else math.inf)
