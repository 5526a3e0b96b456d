"""Settings side by side over many seeds, on the current map."""

from collections.abc import Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.content import Content
from textual.widgets import Label, OptionList

from tui_rl.app.canvas import Canvas
from tui_rl.app.controls.footer import HintedScreen, footer
from tui_rl.app.controls.tabs import TAB_BINDINGS, ModeTabs
from tui_rl.app.controls.text import keyed, styled
from tui_rl.app.dialogs.dialog import Choices, DismissedOnce
from tui_rl.app.dialogs.form import Field, Form, Values
from tui_rl.app.dialogs.saving import comparison_form
from tui_rl.app.dialogs.settings import settings_for, used_by_learner
from tui_rl.app.modes.mode import Host
from tui_rl.app.panes.bars import draw_status
from tui_rl.app.panes.comparison import draw_curves, draw_intervals, row_styles
from tui_rl.comparing.limits import DEFAULT_SEEDS
from tui_rl.comparing.plan import plan_comparison
from tui_rl.comparing.presets import PREDICTION_PRESETS, PRESETS, Preset
from tui_rl.comparing.tally import Row
from tui_rl.comparing.wording import table_rows
from tui_rl.drawing.picture import Span
from tui_rl.drawing.styles import Style
from tui_rl.problems.problem import Problem
from tui_rl.runs.metrics import RETURN, Metric
from tui_rl.session.comparing import ComparisonJob
from tui_rl.settings.choices import public_name, written_value
from tui_rl.settings.declarations import LENGTHS, Group, Scope
from tui_rl.support.errors import InputError
from tui_rl.support.text import columns, counted

REDRAW_SECONDS = 0.5
LINES_BESIDE_PRESETS = 10
CHARTS = {"": draw_curves, " · intervals": draw_intervals}
COMPARE_BINDINGS = [
    *(
        Binding(str(number), f"start_preset({number - 1})", f"Compare {preset.description}")
        for number, preset in enumerate(PRESETS.values(), 1)
    ),
    Binding("s", "ask_for_lists", "Compare values of your own"),
    Binding("n", "start_over", "Choose another comparison"),
    Binding("c", "next_chart", "Show the curves, or the intervals"),
    Binding("enter", "open_row", "Open the chosen row's first seed in the panes"),
    Binding("x", "export", "Export the ranking, the curves or a figure"),
    Binding("escape", "go_back", "Stop the comparison, or go back to training"),
]


class CompareScreen(HintedScreen, DismissedOnce):
    """It takes over the results of the one `before` it, if they are still about this run."""

    AUTO_FOCUS = "#presets"
    BINDINGS: ClassVar[list[BindingType]] = [*COMPARE_BINDINGS, *TAB_BINDINGS]

    def __init__(self, problem: Problem, host: Host, before: CompareScreen | None) -> None:
        super().__init__()
        self._problem, self._host = problem, host
        self._canvases = [Canvas(id) for id in ("header", "curves", "status")]
        self._tabs, self._heading = ModeTabs("compare"), Label()
        self._offered = list((PREDICTION_PRESETS if problem.prediction else PRESETS).values())
        options = _preset_options(self._offered, host.panes.app.size.height)
        self._presets = Choices(*options, id="presets")
        self._ranking = Choices(id="rows", compact=True)
        self._job: ComparisonJob | None = None
        self._lists: Mapping[str, str] = {}
        self._seeds = DEFAULT_SEEDS
        self._remark: Span = ("", Style.PLAIN)
        self._rows: list[Row] = []
        self._shown: list[Content] = []
        self._chart = next(iter(CHARTS))
        self._shows_progress = False
        if before and before._job:
            rows = before._job.comparison.plan.maps
            if before._problem is problem or problem.map in rows:
                self._problem, self._job = before._problem, before._job
                self._lists, self._seeds = before._lists, before._seeds

    def compose(self) -> ComposeResult:
        header, curves, status = self._canvases
        ranking = VerticalGroup(self._heading, self._ranking, id="ranking")
        self._presets.border_title = "Choose a comparison"
        yield from (header, self._tabs, self._presets, curves, ranking, status, footer())

    def on_mount(self) -> None:
        self._show_job()
        self.set_interval(REDRAW_SECONDS, self._redraw_if_comparing)
        self.app.theme_changed_signal.subscribe(self, lambda theme: self._draw())

    def on_unmount(self) -> None:
        if self._job:
            self._job.close()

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
        return bool(self._rows) or action not in ("next_chart", "open_row", "export")

    def action_open_tab(self, tab: str) -> None:
        if tab != "compare" and self.is_active:
            self.dismiss()
            self.app.call_later(self.app.run_action, f"screen.open_tab({tab!r})")

    def action_start_preset(self, index: int) -> None:
        try:
            self._start(self._offered[index].lists, self._seeds)
        except InputError as error:
            self._say(str(error), Style.BAD)

    def action_ask_for_lists(self) -> None:
        def submit(values: Values) -> None:
            lists = {name: text for name, text in values.items() if text and name != "seeds"}
            self._start(lists, values["seeds"] or DEFAULT_SEEDS)

        fields = _list_fields(self._problem, self._lists, self._seeds)
        applies = used_by_learner(self._problem)
        self.app.push_screen(Form("Compare", "compare", fields, submit, applies))

    def action_start_over(self) -> None:
        self._replace_job(None)

    def action_next_chart(self) -> None:
        self._chart = next(title for title in CHARTS if title != self._chart)
        self._draw()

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
    def _metric(self) -> Metric:
        return self._job.comparison.plan.metric if self._job else RETURN

    @property
    def _chosen(self) -> int:
        return min(self._ranking.highlighted or 0, len(self._rows) - 1)

    def _start(self, lists: Mapping[str, str], seeds: int | str) -> None:
        author = self._problem.author
        agents = [author] if author and author.code else []
        plan = plan_comparison(self._problem.map, lists, seeds, agents)  # type: ignore[arg-type]
        self._lists, self._seeds = lists, len(plan.seeds)
        self._replace_job(ComparisonJob(plan, on_finish=lambda: self.call_later(self._say, "")))

    def _replace_job(self, job: ComparisonJob | None) -> None:
        if self._job:
            self._job.close()
        self._job, self._ranking.highlighted = job, None
        self._show_job()
        self._say("")

    def _show_job(self) -> None:
        count = len(self._job.comparison.plan.maps) if self._job else 0
        self.query_one("#ranking").border_title = f"Ranking of {count:,}"
        self._ranking.styles.height = min(count, max(1, (self.app.size.height - 12) // 2))
        self.set_class(self._job is not None, "comparing")
        self.set_focus(self._ranking if self._job else self._presets)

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
        lines: list[Span] = [self._remark, (job.error, Style.BAD), note]
        if self._rows:
            lines.append((job.comparison.conclusion(), Style.PLAIN))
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
        options, draw = self._host.panes.options, CHARTS[self._chart]
        caption = draw(chart, self._rows, self._chosen, options) if self._rows else []
        title = self._metric.title + self._chart
        self._canvases[1].label(title, caption, [("c", "other chart", "screen.next_chart")])
        draw_status(status, self._status())
        for canvas, picture in zip(self._canvases, pictures, strict=True):
            canvas.show(picture)
        self._show_ranking()
        self._tabs.show_tabs("compare", self._host.possible_tabs, self.usable_bindings)
        results = [("enter", "open row"), ("x", "export")] * bool(self._rows)
        others = [("n", "new")] * bool(comparison) + [("s", "own values")]
        self.hint([("escape", "stop" if is_running else "back"), *others, *results])

    def _show_ranking(self) -> None:
        heading, *lines = columns(table_rows(self._rows, self._metric))
        styles, chart = row_styles(self._rows, self._chosen) if lines else {}, self._canvases[1]
        shown = [
            chart.content([("● ", styles[row]) if row in styles else ("  ", Style.PLAIN)])
            + styled(line)
            for row, line in zip(self._rows, lines, strict=True)
        ]
        if [(each, each.spans) for each in shown] != [(each, each.spans) for each in self._shown]:
            self._shown, chosen = shown, self._chosen
            self._heading.update(styled(f"  {heading}", Style.BOLD))
            self._ranking.set_options(shown).highlighted = chosen if shown else None


def _preset_options(offered: list[Preset], height: int) -> list[Content]:
    own = ("s", "Your own question", "Any values of any settings")
    presets = [(str(key), *preset[:2]) for key, preset in enumerate(offered, 1)]
    if height < 2 * len(presets) + LINES_BESIDE_PRESETS:
        return [keyed(key, f" {description}") for key, _, description in [*presets, own]]
    return [
        keyed(key, f" {question}", Style.BOLD) + Content("\n   ") + styled(description)
        for key, question, description in [*presets, own]
    ]


def _list_fields(problem: Problem, lists: Mapping[str, str], seeds: int) -> list[Field]:
    fields = []
    for name, setting in settings_for(problem.map).items():
        if setting.scope in (Scope.READING, Scope.DISPLAY):
            continue
        listed = f" Of {', '.join(setting.options)}." * bool(setting.options)
        is_single = name in (*LENGTHS, "seed")
        note = "One value for all." if is_single else "Values to compare have commas: 0.1,0.5."
        now = written_value(name, getattr(problem.settings, name))
        fields.append(
            Field(
                public_name(name),
                lists.get(public_name(name), ""),
                setting.help + listed,
                f"{now} (as now)" if name in problem.map.settings else "the default",
                group=setting.group.value,
                note=f"{note} An empty field stays as it is.",
            )
        )
    help = "How many runs each combination gets. All get the same seeds."
    fields.append(Field("seeds", str(seeds), help, group=Group.RUN.value))
    return sorted(fields, key=lambda field: list(Group).index(Group(field.group)))
