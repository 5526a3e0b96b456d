"""Settings side by side over many seeds, on the current map."""

from collections.abc import Mapping
from typing import ClassVar

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.content import Content
from textual.widgets import Label, OptionList

from tui_rl.app.canvas import Canvas
from tui_rl.app.controls.footer import HintedScreen, footer
from tui_rl.app.controls.tabs import TAB_BINDINGS, ModeTabs
from tui_rl.app.controls.text import keyed, styled
from tui_rl.app.dialogs.comparing import lists_form, measure_form
from tui_rl.app.dialogs.dialog import Choices, DismissedOnce
from tui_rl.app.dialogs.saving import comparison_form
from tui_rl.app.modes.mode import Host
from tui_rl.app.panes.bars import draw_status
from tui_rl.app.panes.comparison import CURVES, Drawn, chart_names, draw_comparison
from tui_rl.comparing.limits import DEFAULT_SEEDS
from tui_rl.comparing.presets import PREDICTION_PRESETS, PRESETS, Preset
from tui_rl.comparing.tally import Row
from tui_rl.comparing.wording import MARGIN, table_rows
from tui_rl.drawing.picture import Span, clipped
from tui_rl.drawing.styles import Style
from tui_rl.maps.model import Map
from tui_rl.problems.problem import Problem
from tui_rl.session.comparing import ComparisonJob, plan_typed, require_metric
from tui_rl.settings.choices import without_flags
from tui_rl.support.errors import InputError
from tui_rl.support.text import columns, counted

REDRAW_SECONDS = 0.5
LINES_BESIDE_PRESETS = 10
# The ranking takes a third of the lines that the bars and borders leave.
LINES_BESIDE_RANKING = 12
# On a low screen, a chart of more lines than this begins by filling it.
LOW, MOST_LINES_IF_LOW = 30, 6
LEAST_LABEL = 24
SPREADS = (MARGIN, "sd")
COMPARE_BINDINGS = [
    *(
        Binding(str(number), f"start_preset({number - 1})", f"Compare {preset.description}")
        for number, preset in enumerate(PRESETS.values(), 1)
    ),
    Binding("s", "ask_for_lists", "Compare values of your own"),
    Binding("m", "ask_for_measure", "Compare again by another metric, or as a study"),
    Binding("n", "start_over", "Choose another comparison"),
    Binding("c", "next_chart", "Next chart: study, curves, intervals, paired differences"),
    Binding("f", "fill_screen", "Fill the screen with the chart, and back"),
    Binding("enter", "open_row", "Open the chosen row's first seed in the panes"),
    Binding("x", "export", "Export the ranking, the curves or a figure"),
    Binding("escape", "go_back", "Stop the comparison, or go back to training"),
]


class CompareScreen(HintedScreen, DismissedOnce):
    """It takes over the results of the one `before` it, if they are still about this run.

    `map` is the run's as it begins. With flags that are `typed`, it starts comparing at once.
    """

    AUTO_FOCUS = "#presets"
    BINDINGS: ClassVar[list[BindingType]] = [*COMPARE_BINDINGS, *TAB_BINDINGS]

    def __init__(
        self,
        problem: Problem,
        host: Host,
        before: CompareScreen | None,
        map: Map | None = None,
        typed: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__()
        self._problem, self._host, self._map = problem, host, map or problem.map
        self._canvases = [Canvas(id) for id in ("header", "curves", "status")]
        self._tabs, self._heading = ModeTabs("compare"), Label()
        self._offered = list((PREDICTION_PRESETS if problem.prediction else PRESETS).values())
        options = _preset_options(self._offered, host.panes.app.size.height)
        self._presets = Choices(*options, id="presets")
        self._ranking = Choices(id="rows", compact=True)
        self._job: ComparisonJob | None = None
        self._typed: Mapping[str, str] = typed or {}
        # The last results with what was typed for them, and what was typed for a job that failed.
        self._before: tuple[ComparisonJob, Mapping[str, str]] | None = None
        self._refused: Mapping[str, str] | None = None
        self._seeds = DEFAULT_SEEDS
        self._remark: Span = ("", Style.PLAIN)
        self._rows: list[Row] = []
        self._shown: list[Content] = []
        self._chart = CURVES
        self._shows_progress = self._is_filled = False
        if before and before._job and not typed:
            rows = before._job.comparison.plan.maps
            if before._map is self._map or self._map in rows:
                self._problem, self._map, self._job = before._problem, before._map, before._job
                self._typed, self._seeds = before._typed, before._seeds
                self._chart, self._is_filled = before._chart, before._is_filled

    def compose(self) -> ComposeResult:
        header, curves, status = self._canvases
        ranking = VerticalGroup(self._heading, self._ranking, id="ranking")
        self._presets.border_title = "Choose a comparison"
        yield from (header, self._tabs, self._presets, curves, ranking, status, footer())

    def on_mount(self) -> None:
        self._show_job()
        if self._typed and not self._job:
            self._try_to_start(self._typed)
        self.set_interval(REDRAW_SECONDS, self._redraw_if_comparing)
        self.app.theme_changed_signal.subscribe(self, lambda theme: self._draw())

    def on_unmount(self) -> None:
        if self._job:
            self._job.close()

    def on_resize(self) -> None:
        self._size_ranking()

    def on_canvas_resized(self) -> None:
        self._draw()

    def on_option_list_option_highlighted(self) -> None:
        self._draw()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_list is self._ranking:
            self.action_open_row()
        elif event.option_index < len(self._offered):
            self.action_start_preset(event.option_index)
        else:
            self.action_ask_for_lists()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "open_tab":
            return parameters[0] in self._host.possible_tabs
        if action == "start_preset":
            return parameters[0] in range(len(self._offered))
        if action == "ask_for_measure":
            return self._job is not None
        return bool(self._rows) or action not in ("next_chart", "fill_screen", "open_row", "export")

    def action_open_tab(self, tab: str) -> None:
        if tab != "compare" and self.is_active:
            self.dismiss()
            self.app.call_later(self.app.run_action, f"screen.open_tab({tab!r})")

    def action_start_preset(self, index: int) -> None:
        preset = self._offered[index]
        metric = {"metric": preset.metric} if preset.metric else {}
        self._try_to_start({**preset.lists, **metric, "seeds": str(self._seeds)})

    def action_ask_for_lists(self) -> None:
        self.app.push_screen(lists_form(self._problem, self._refused or self._typed, self._start))

    def action_ask_for_measure(self) -> None:
        if self._job:
            plan = self._job.comparison.plan
            self.app.push_screen(measure_form(self._problem, plan, self._typed, self._start))

    def action_start_over(self) -> None:
        self._before = None
        self._replace_job(None)

    def action_next_chart(self) -> None:
        if self._job:
            names = chart_names(self._job.comparison)
            self._chart = names[(names.index(self._chart) + 1) % len(names)]
            self._draw()

    def action_fill_screen(self) -> None:
        self._is_filled = not self._is_filled
        self._size_ranking()

    def action_open_row(self) -> None:
        if self._job and self.is_active:
            self.dismiss()
            plan, index = self._job.comparison.plan, self._rows[self._chosen].index
            map, agent = plan.maps[index], plan.agents[index]
            self._host.worker.ask(lambda session: session.open_combination(map, agent))

    def action_export(self) -> None:
        if self._job and self._job.is_running:
            self._say("Wait for the comparison to end, or stop it with Esc.", Style.BAD)
        elif self._job:
            self.app.push_screen(
                comparison_form(self._job.comparison, self._host.worker, self._say)
            )

    def action_go_back(self) -> None:
        if self._job and self._job.is_running and not self._job.is_stopping:
            self._job.stop()
        else:
            self.dismiss()

    @property
    def _chosen(self) -> int:
        return min(self._ranking.highlighted or 0, len(self._rows) - 1)

    def _try_to_start(self, typed: Mapping[str, str]) -> None:
        try:
            self._start(typed)
        except InputError as error:
            self._say(str(error), Style.BAD)

    def _start(self, typed: Mapping[str, str]) -> None:
        plan = plan_typed(self._map, typed, self._problem.author)
        require_metric(plan, [self._problem, *(self._job.comparison.problems if self._job else ())])
        if self._job and self._job.comparison.done:
            self._before = self._job, self._typed
        self._typed, self._seeds, self._refused = typed, len(plan.seeds), None
        self._replace_job(ComparisonJob(plan, on_finish=lambda: self.call_later(self._finish)))

    def _finish(self) -> None:
        """Some bad input shows only once its worlds are solved. The results before it come back."""
        job = self._job
        if job and job.error and not job.comparison.done and self._before:
            self._refused, (before, self._typed) = self._typed, self._before
            self._seeds = len(before.comparison.plan.seeds)
            self._replace_job(before)
            self._say(without_flags(job.error), Style.BAD)
        elif not self._refused:
            self._say("")

    def _replace_job(self, job: ComparisonJob | None) -> None:
        if self._job:
            self._job.close()
        self._job, self._ranking.highlighted = job, None
        self._chart = chart_names(job.comparison)[0] if job else CURVES
        lines = len(set(job.comparison.plan.line_labels)) if job else 0
        self._is_filled = lines > MOST_LINES_IF_LOW and self.app.size.height < LOW
        self._show_job()
        self._say("")

    def _show_job(self) -> None:
        self._size_ranking()
        self.set_class(self._job is not None, "comparing")
        self.set_focus(self._ranking if self._job else self._presets)

    def _size_ranking(self) -> None:
        """Beside a chart that fills the screen, it is the chosen row alone."""
        count = len(self._job.comparison.plan.maps) if self._job else 0
        most = 1 if self._is_filled else (self.app.size.height - LINES_BESIDE_RANKING) // 3
        ranking = self.query_one("#ranking")
        ranking.border_title = f"Ranking of {count:,}"
        ranking.styles.border = ("none", "transparent") if self._is_filled else None
        self._ranking.styles.height = min(count, max(1, most))
        self.call_after_refresh(self._ranking.scroll_to_highlight)

    def _say(self, remark: str, style: int = Style.KEY) -> None:
        self._remark = remark, style
        self._draw()

    def _redraw_if_comparing(self) -> None:
        if self._shows_progress and not self._host.link.backlog:
            self._draw()

    def _status(self) -> list[Span]:
        if (job := self._job) is None:
            about = f"Each setting is trained with {counted(self._seeds, 'seed')}."
            return [self._remark, (f"{about} Your own run is not changed.", Style.DIM)]
        note = (job.activity, Style.KEY) if job.is_running else (job.notes, Style.WARNING)
        lines: list[Span] = [self._remark, (without_flags(job.error), Style.BAD), note]
        if self._rows:
            lines.append((without_flags(job.comparison.conclusion()), Style.PLAIN))
        return [*lines, (job.comparison.plan.describe(), Style.DIM)]

    def _draw(self) -> None:
        if not self.is_attached:
            return
        header, chart, status = pictures = [canvas.blank() for canvas in self._canvases]
        comparison = self._job.comparison if self._job else None
        is_running = self._shows_progress = self._job is not None and self._job.is_running
        self._rows = comparison.rows() if comparison else []
        header.spans(1, 0, [(self._problem.map.name, Style.BOLD), (" · compare", Style.PLAIN)])
        if comparison:
            ending = ", done" if comparison.done == comparison.total else ", stopped"
            progress = f"{comparison.done:,}/{counted(comparison.total, 'run')}"
            text, style = (progress, Style.ARROW) if is_running else (progress + ending, Style.GOOD)
            header.text(header.width - len(text) - 1, 0, text, style)
        drawn, options = Drawn([], {}), self._host.panes.options
        if comparison and self._rows:
            chosen = self._rows[self._chosen]
            drawn = draw_comparison(chart, self._chart, comparison, self._rows, chosen, options)
        title = f"{comparison.plan.metric.title} · {self._chart}" if comparison else ""
        links = [
            ("c", "other chart", "screen.next_chart"),
            ("f", "ranking" if self._is_filled else "fill", "screen.fill_screen"),
        ]
        self._canvases[1].label(title, drawn.caption, links)
        draw_status(status, self._status())
        for canvas, picture in zip(self._canvases, pictures, strict=True):
            canvas.show(picture)
        self._show_ranking(drawn.keys)
        self._tabs.show_tabs("compare", self._host.possible_tabs, self.usable_bindings)
        results = [("enter", "open row"), ("x", "export")] * bool(self._rows)
        others = [("m", "metric"), ("n", "new")] * bool(comparison) + [("s", "own values")]
        self.hint([("escape", "stop" if is_running else "back"), *others, *results])

    def _show_ranking(self, keys: Mapping[Row, Span]) -> None:
        if not self._job:
            return
        table, chart = table_rows(self._rows, self._job.comparison.plan.metric), self._canvases[1]
        (heading, *lines), left_out = _fitted(table, self.size.width - 4)
        shown = [
            chart.content([keys[row]]) + styled(f" {line}")
            for row, line in zip(self._rows, lines, strict=True)
        ]
        # The border has the chosen row's cells from the columns that found no room.
        rest = [f"{table[0][at]} {table[1 + self._chosen][at]}" for at in left_out if lines]
        self.query_one("#ranking").border_subtitle = styled("  ".join(rest))
        if [(each, each.spans) for each in shown] != [(each, each.spans) for each in self._shown]:
            self._shown, chosen = shown, self._chosen
            self._heading.update(styled(f"  {heading}", Style.BOLD))
            self._ranking.set_options(shown).highlighted = chosen if shown else None


def _fitted(table: list[list[str]], width: int) -> tuple[list[str], list[int]]:
    """The lines, and the numbers of the columns that they have no room for."""
    heading, *rows = table = [
        [clipped(label, max(LEAST_LABEL, width // 2)), *cells] for label, *cells in table
    ]

    def lines(kept: list[int]) -> list[str]:
        return columns([[cells[column] for column in kept] for cells in table])

    kept, seeds, left_out = list(range(len(heading))), heading.index("seeds"), list[int]()
    if max(map(cell_len, lines(kept))) > width and len({cells[seeds] for cells in rows}) < 2:
        kept.remove(seeds)
    while len(kept) > 1 and max(map(cell_len, lines(kept))) > width:
        # A spread goes with the figure before it.
        for _ in range(1 + (heading[kept[-1]] in SPREADS)):
            left_out.insert(0, kept.pop())
    return lines(kept), left_out


def _preset_options(offered: list[Preset], height: int) -> list[Content]:
    own = ("s", "Your own question", "Any values of any settings")
    presets = [(str(key), *preset[:2]) for key, preset in enumerate(offered, 1)]
    if height < 2 * len(presets) + LINES_BESIDE_PRESETS:
        return [keyed(key, f" {description}") for key, _, description in [*presets, own]]
    return [
        keyed(key, f" {question}", Style.BOLD) + Content("\n   ") + styled(description)
        for key, question, description in [*presets, own]
    ]
