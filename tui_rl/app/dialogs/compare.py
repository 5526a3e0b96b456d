"""Settings side by side over many seeds, on the current map."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from textual import events
from textual.app import ComposeResult
from textual.screen import Screen

from tui_rl.app.canvas import Canvas
from tui_rl.app.compiling import Compiler
from tui_rl.app.dialogs.form import Field, Form
from tui_rl.app.panes.bars import draw_footer, draw_status
from tui_rl.app.panes.plot import Series, plot, thinned
from tui_rl.app.picture import Picture, Span
from tui_rl.app.styles import REVERSED, SERIES_COUNT, Style
from tui_rl.comparing.comparison import Comparison, local_executor
from tui_rl.comparing.limits import DEFAULT_SEEDS
from tui_rl.comparing.plan import plan_comparison
from tui_rl.comparing.presets import PRESETS
from tui_rl.comparing.tally import Row
from tui_rl.comparing.wording import table_rows
from tui_rl.maps.model import Map
from tui_rl.settings.choices import public_name
from tui_rl.settings.declarations import SETTINGS, Scope
from tui_rl.support.errors import InputError
from tui_rl.support.text import columns, counted

if TYPE_CHECKING:
    from tui_rl.app.main_screen import MainScreen

REDRAW_SECONDS = 0.5
# The first episodes are so poor that they would flatten the differences.
OUTLIERS = 0.05
# What tells the curves apart where colour cannot.
MARKERS = "*+ox#%"


class CompareScreen(Screen[None], inherit_bindings=False):
    def __init__(self, desk: MainScreen, map: Map) -> None:
        super().__init__()
        self._desk, self._map = desk, map
        self._canvases = [Canvas(id) for id in ("header", "curves", "ranking", "status", "footer")]
        self._comparison: Comparison | None = None
        self._lists: Mapping[str, str] = {}
        self._seeds = DEFAULT_SEEDS
        self._stop = threading.Event()
        self._comparing = False
        self._note: Span = ("", Style.PLAIN)
        self._rows: list[Row] = []
        self._row = 0
        self._compiler = Compiler(self._announce)

    def compose(self) -> ComposeResult:
        yield from self._canvases

    def on_mount(self) -> None:
        self._canvases[2].styles.height = 3
        self.set_interval(REDRAW_SECONDS, self._redraw_if_comparing)

    def on_unmount(self) -> None:
        self._stop.set()
        self._compiler.stop()

    def on_canvas_resized(self) -> None:
        self._draw()

    def on_key(self, event: events.Key) -> None:
        presets = {str(number): lists for number, lists in enumerate(PRESETS.values(), 1)}
        event.stop()
        if event.key in presets:
            self._try(presets[event.key], self._seeds)
        elif event.key in ("up", "k", "down", "j"):
            self._row += 1 if event.key in ("down", "j") else -1
        elif event.key == "s":
            self._ask_for_lists()
        elif event.key == "enter" and self._rows and self._comparison:
            chosen = self._comparison.plan.maps[self._rows[self._row].index]
            self.dismiss()
            self._desk.open_map(chosen)
        elif event.key == "escape":
            self._stop.set() if self._comparing and not self._stop.is_set() else self.dismiss()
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

    def _try(self, lists: Mapping[str, str], seeds: int) -> None:
        try:
            self._start(lists, seeds)
        except InputError as error:
            self._note = (str(error), Style.BAD)

    def _start(self, lists: Mapping[str, str], seeds: int | str) -> None:
        comparison = Comparison(plan_comparison(self._map, lists, seeds))  # type: ignore[arg-type]
        self._stop.set()
        self._stop = threading.Event()
        self._comparison, self._lists, self._seeds = comparison, lists, len(comparison.plan.seeds)
        self._canvases[2].styles.height = 3 + min(
            len(comparison.plan.maps), max(1, (self.size.height - 14) // 2)
        )
        self._comparing, self._note, self._row = True, ("", Style.PLAIN), 0
        threading.Thread(target=self._run, args=(comparison, self._stop), daemon=True).start()

    def _run(self, comparison: Comparison, stop: threading.Event) -> None:
        note: Span
        try:
            for map in comparison.plan.maps:
                self._compiler.prepare_solver(map)
            comparison.prepare(lambda: not stop.is_set())
            for problem in comparison.problems:
                self._compiler.prepare_loop(problem.variant)
            with local_executor() as executor:
                comparison.run(executor, lambda: not stop.is_set())
            note = (" ".join(comparison.notes()), Style.WARNING)
        except (InputError, MemoryError) as error:
            note = (str(error) or "Out of memory.", Style.BAD)
        self.call_later(self._finish, comparison, note)

    def _announce(self, activity: str) -> None:
        self._note = (activity, Style.KEY)

    def _finish(self, comparison: Comparison, note: Span) -> None:
        if comparison is self._comparison:
            self._comparing, self._note = False, note
            self._draw()

    def _redraw_if_comparing(self) -> None:
        if self._comparing and not self._desk.link.backlog:
            self._draw()

    def _draw(self) -> None:
        header, chart, ranking, status, footer = pictures = [
            canvas.blank() for canvas in self._canvases
        ]
        comparison = self._comparison
        self._rows = comparison.rows() if comparison else []
        self._row = max(0, min(self._row, len(self._rows) - 1))
        header.spans(1, 0, [(self._map.name, Style.BOLD), (" · compare", Style.PLAIN)])
        if comparison:
            ending = ", done" if comparison.done == comparison.total else ", stopped"
            progress = f"{comparison.done:,}/{counted(comparison.total, 'run')}"
            progress += "" if self._comparing else ending
            header.text(
                header.width - len(progress) - 1,
                0,
                progress,
                Style.ARROW if self._comparing else Style.GOOD,
            )
        if self._rows and comparison:
            _draw_curves(chart, self._rows, self._row, self._desk)
            _draw_ranking(ranking, self._rows, self._row)
            draw_status(
                status,
                [
                    self._note,
                    (comparison.conclusion(), Style.PLAIN),
                    (comparison.plan.describe(), Style.DIM),
                ],
            )
        else:
            _draw_presets(chart)
            draw_status(status, [self._note])
        presets = [(str(number), name) for number, name in enumerate(PRESETS, 1)]
        choosing = [("Enter", "open")] if self._rows else []
        keys = [("s", "own lists"), *choosing]
        wide = footer.width >= 100
        draw_footer(
            footer,
            [
                *(presets if wide else [(f"1-{len(presets)}", "presets")]),
                *keys,
                ("Esc", "stop" if self._comparing else "back"),
                ("q", "quit"),
            ],
        )
        self._canvases[1].label("Mean return", "dots: the 95% band" if self._rows else "")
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


def _style(row: Row) -> int:
    return Style.SERIES + row.index % SERIES_COUNT


def _draw_curves(picture: Picture, rows: list[Row], chosen: int, desk: MainScreen) -> None:
    """The best few, and the chosen one on top."""
    shown = [*[row for row in rows[:SERIES_COUNT] if row is not rows[chosen]][::-1], rows[chosen]]
    if not (shown := [row for row in shown if len(row.curve.episodes)]):
        return
    bands, means = [], []
    for row in shown:
        curve, bins = row.curve, picture.width
        marker = (
            MARKERS[row.index % SERIES_COUNT]
            if desk.options.few_colours or desk.options.ascii_only
            else ""
        )
        bands += [
            Series(*thinned(curve.episodes, edge, bins // 2), _style(row), joined=False)
            for edge in (curve.low, curve.high)
        ]
        means.append(
            Series(
                *thinned(curve.episodes, curve.mean, bins), _style(row), row.label, marker=marker
            )
        )
    values = np.concatenate([each.y for each in means])
    low = min(float(np.quantile(values, OUTLIERS)), *(float(each.y[-1]) for each in means))
    high = max(float(each.y.max()) for each in [*means, *bands[1::2]])
    last = max(float(row.curve.episodes[-1]) for row in shown)
    plot(picture, [*bands, *means], last, low, high, desk.options.ascii_only)


def _draw_ranking(picture: Picture, rows: list[Row], chosen: int) -> None:
    heading, *lines = columns(table_rows(rows))
    top = max(0, chosen - (picture.height - 2))
    picture.text(2, 0, heading, Style.BOLD)
    for y, (row, line) in enumerate(list(zip(rows, lines, strict=True))[top:], 1):
        picture.spans(0, y, [("● ", _style(row)), (line, REVERSED * (row is rows[chosen]))])
