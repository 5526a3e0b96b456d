"""Settings side by side over many seeds, on the current map."""

from collections.abc import Callable, Mapping

import numpy as np
from textual import events
from textual.app import ComposeResult
from textual.screen import Screen

from tui_rl.app.canvas import Canvas
from tui_rl.app.dialogs.form import Field, Form
from tui_rl.app.link import Link
from tui_rl.app.panes.bars import draw_footer, draw_status
from tui_rl.app.panes.plot import Band, Line, Plot, draw_plot, plot_notes
from tui_rl.app.picture import Picture, Span, wrapped
from tui_rl.app.scene import ViewOptions
from tui_rl.app.styles import REVERSED, SERIES_COUNT, Style
from tui_rl.comparing.limits import DEFAULT_SEEDS
from tui_rl.comparing.plan import plan_comparison
from tui_rl.comparing.presets import PRESETS
from tui_rl.comparing.tally import Row
from tui_rl.comparing.wording import table_rows
from tui_rl.maps.model import Map
from tui_rl.session.comparing import ComparisonJob
from tui_rl.settings.choices import public_name
from tui_rl.settings.declarations import SETTINGS, Scope
from tui_rl.support.errors import InputError
from tui_rl.support.text import brief, columns, counted

REDRAW_SECONDS = 0.5
# The first episodes are so poor that they would flatten the differences.
OUTLIERS = 0.05


class CompareScreen(Screen[None], inherit_bindings=False):
    def __init__(
        self, map: Map, options: ViewOptions, link: Link, on_map: Callable[[Map], object]
    ) -> None:
        super().__init__()
        self._map, self._options, self._link, self._on_map = map, options, link, on_map
        self._canvases = [Canvas(id) for id in ("header", "curves", "ranking", "status", "footer")]
        self._job: ComparisonJob | None = None
        self._lists: Mapping[str, str] = {}
        self._seeds = DEFAULT_SEEDS
        self._refusal = ""
        self._rows: list[Row] = []
        self._row = 0

    def compose(self) -> ComposeResult:
        yield from self._canvases

    def on_mount(self) -> None:
        self._canvases[2].styles.height = 3
        self.set_interval(REDRAW_SECONDS, self._redraw_if_comparing)

    def on_unmount(self) -> None:
        if self._job:
            self._job.close()

    def on_canvas_resized(self) -> None:
        self._draw()

    def on_key(self, event: events.Key) -> None:
        presets = {str(number): lists for number, lists in enumerate(PRESETS.values(), 1)}
        job = self._job
        event.stop()
        if event.key in presets:
            try:
                self._start(presets[event.key], self._seeds)
            except InputError as error:
                self._refusal = str(error)
        elif event.key in ("up", "k", "down", "j"):
            self._row += 1 if event.key in ("down", "j") else -1
        elif event.key == "s":
            self._ask_for_lists()
        elif event.key == "enter" and self._rows and job:
            self.dismiss()
            self._on_map(job.comparison.plan.maps[self._rows[self._row].index])
        elif event.key == "escape":
            job.stop() if job and job.is_running and not job.is_stopping else self.dismiss()
        elif event.key == "q":
            self.app.exit()
        self._draw()

    def _ask_for_lists(self) -> None:
        def submit(values: dict[str, str]) -> None:
            lists = {name: text for name, text in values.items() if text and name != "seeds"}
            self._start(lists, values["seeds"] or DEFAULT_SEEDS)

        listable = {
            public_name(name): each
            for name, each in SETTINGS.items()
            if each.scope not in (Scope.READING, Scope.DISPLAY)
        }
        fields = [Field("seeds", str(self._seeds), "Every combination runs on the same seeds.")]
        fields += [
            Field(
                name,
                self._lists.get(name, ""),
                f"One value, or a comma list. {each.help} {', '.join(each.options)}",
            )
            for name, each in listable.items()
        ]
        self.app.push_screen(
            Form("Compare · empty fields stay as they are", "compare", fields, submit)
        )

    def _start(self, lists: Mapping[str, str], seeds: int | str) -> None:
        plan = plan_comparison(self._map, lists, seeds)  # type: ignore[arg-type]
        if self._job:
            self._job.close()
        self._job = ComparisonJob(plan, on_finish=lambda: self.call_later(self._finish))
        self._lists, self._seeds, self._refusal, self._row = lists, len(plan.seeds), "", 0
        most_rows = max(1, (self.size.height - 14) // 2)
        self._canvases[2].styles.height = 3 + min(len(plan.maps), most_rows)

    def _finish(self) -> None:
        self._refusal = ""
        self._draw()

    def _redraw_if_comparing(self) -> None:
        if self._job and self._job.is_running and not self._link.backlog:
            self._draw()

    def _note(self) -> Span:
        job = self._job
        if self._refusal or job is None or job.error:
            return self._refusal or (job.error if job else ""), Style.BAD
        return (job.activity, Style.KEY) if job.is_running else (job.notes, Style.WARNING)

    def _draw(self) -> None:
        pictures = [canvas.blank() for canvas in self._canvases]
        header, chart, ranking, status, footer = pictures
        comparison = self._job.comparison if self._job else None
        is_running = self._job is not None and self._job.is_running
        self._rows = comparison.rows() if comparison else []
        self._row = max(0, min(self._row, len(self._rows) - 1))
        header.spans(1, 0, [(self._map.name, Style.BOLD), (" · compare", Style.PLAIN)])
        if comparison:
            ending = ", done" if comparison.done == comparison.total else ", stopped"
            progress = f"{comparison.done:,}/{counted(comparison.total, 'run')}"
            text, style = (progress, Style.ARROW) if is_running else (progress + ending, Style.GOOD)
            header.text(header.width - len(text) - 1, 0, text, style)
        lines, caption = [self._note()], []
        if self._rows and comparison:
            caption = _draw_curves(chart, self._rows, self._row, self._options)
            _draw_ranking(ranking, self._rows, self._row)
            lines.append((comparison.conclusion(), Style.PLAIN))
            lines.append((comparison.plan.describe(), Style.DIM))
        else:
            _draw_presets(chart)
        draw_status(status, lines)
        hints = [(str(number), name) for number, name in enumerate(PRESETS, 1)]
        hints = hints if footer.width >= 100 else [(f"1-{len(hints)}", "presets")]
        hints += [("s", "own lists"), *[("Enter", "open")] * bool(self._rows)]
        draw_footer(footer, [*hints, ("Esc", "stop" if is_running else "back"), ("q", "quit")])
        self._canvases[1].label("Mean return", caption)
        self._canvases[2].label("Ranking")
        for canvas, picture in zip(self._canvases, pictures, strict=True):
            canvas.show(picture)


def _draw_presets(picture: Picture) -> None:
    lines = [
        (str(number), "  ".join(f"{name} {values}" for name, values in lists.items()))
        for number, lists in enumerate(PRESETS.values(), 1)
    ]
    top = max(0, (picture.height - len(lines) - 3) // 2)
    picture.text(3, top, "Choose a comparison", Style.BOLD)
    for y, (key, text) in enumerate([*lines, ("s", "your own lists")], top + 2):
        picture.spans(3, y, [(f"{key}  ", Style.KEY), (text, Style.PLAIN)])


def _styles(rows: list[Row], chosen: int) -> dict[Row, int]:
    """Of the rows that are drawn: the best few, and last the chosen one. No two are alike."""
    shown = [
        *[row for row in rows if row is not rows[chosen]][: SERIES_COUNT - 1][::-1],
        rows[chosen],
    ]
    # Among a few, a row keeps its colour however the ranking changes.
    is_few = all(row.index < SERIES_COUNT for row in rows)
    in_order = sorted(shown, key=lambda row: row.index)
    return {row: Style.SERIES + (row.index if is_few else in_order.index(row)) for row in shown}


def _draw_curves(
    picture: Picture, rows: list[Row], chosen: int, options: ViewOptions
) -> list[Span]:
    """Returns what the curves are."""
    shown = _styles(rows, chosen)
    is_coarse = all(len(row.coarse_curve.episodes) > 1 for row in shown)
    bands, lines = [], []
    for row, style in shown.items():
        x, mean, low, high = row.coarse_curve if is_coarse else row.curve
        lines += [Line(x, mean, style, row.label)] * bool(len(x))
        bands += [Band(x, low, high, style)] * (len(x) > 0 and row.seeds > 1)
    if not lines:
        return []
    last = max(float(line.x[-1]) for line in lines)
    values = np.concatenate([line.y for line in lines])
    least = min(float(np.quantile(values, OUTLIERS)), *(float(line.y[-1]) for line in lines))
    most = max(float(each.max()) for each in [values, *(band.high for band in bands)])
    plot = Plot("return", lines, least, most, bands)
    area = draw_plot(picture, plot, last, options)
    spans = " or ".join(map(brief, sorted({int(line.x[0]) for line in lines})))
    notes = [f"means of {spans} episodes"] * (spans != "1") + ["shaded: 95% band"] * bool(bands)
    entries: list[list[Span]] = [[(note, Style.DIM)] for note in notes]
    return wrapped(entries + plot_notes(plot, area), picture.width - 4)[0]


def _draw_ranking(picture: Picture, rows: list[Row], chosen: int) -> None:
    heading, *lines = columns(table_rows(rows))
    top, styles = max(0, chosen - (picture.height - 2)), _styles(rows, chosen)
    picture.text(2, 0, heading, Style.BOLD)
    for y, (row, line) in enumerate(list(zip(rows, lines, strict=True))[top:], 1):
        dot = ("● ", styles[row]) if row in styles else ("  ", Style.PLAIN)
        picture.spans(0, y, [dot, (line, REVERSED * (row is rows[chosen]))])
