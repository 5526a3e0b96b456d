"""Asks where to write a map or an export, and asks again before it replaces a file."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from tui_rl.analysis.planning import Stage
from tui_rl.app.dialogs.form import Field, Form, Values
from tui_rl.app.dialogs.menu import Choice, Menu
from tui_rl.comparing.comparison import Comparison
from tui_rl.exporting.files import (
    check_destinations,
    check_run_destinations,
    comparison_destinations,
    export_comparison,
)
from tui_rl.exporting.plans import export_stage
from tui_rl.maps.model import Map
from tui_rl.session.session import Session
from tui_rl.session.typed_paths import as_typed, typed_path
from tui_rl.session.worker import Worker
from tui_rl.support.errors import InputError
from tui_rl.support.files import require_free

Say = Callable[[str], object]
OPTIONAL = "Leave it empty to skip it."
EXPORTS = {
    "q-table": ("{}-q.csv", "The Q-table with its policy: .csv, .json or .npy."),
    "episodes": ("{}-episodes.csv", "Each episode's return, steps and ε: .csv."),
    "chart": ("", "The chart on show, and the policy: .png, .svg or .pdf."),
    "animation": ("", "The learning, and then the greedy route: .gif."),
}


def save_map_form(map: Map, worker: Worker, say: Say) -> Form:
    def save(values: Values) -> Menu | None:
        path = _path(values["file"])
        return _write([path], lambda session, force: session.save_map(path, force), worker, say)

    name = as_typed(map.path or f"{map.name}.txt")
    field = Field("file", name, "The map and its settings, in our own format.")
    return Form("Save the map", "save", [field], save)


def export_form(map: Map, worker: Worker, say: Say, metric: str | None, by: str) -> Form:
    """A figure has the curve of that `metric`."""

    def export(values: Values) -> Menu | None:
        paths = _named_paths(values)
        curve = {"metric": metric, "by": by} if "chart" in paths else {}
        return _write(
            paths.values(),
            lambda session, force: session.export(paths, force, **curve),
            worker,
            say,
        )

    fields = [
        Field(name, file.format(_stem(map)), f"{help} {OPTIONAL}")
        for name, (file, help) in EXPORTS.items()
    ]
    return Form("Export", "export", fields, export)


def comparison_form(comparison: Comparison, worker: Worker, say: Say) -> Form:
    def export(values: Values) -> Menu | None:
        out, chart = (_path(text) if text else None for text in values.values())
        if not (destinations := comparison_destinations(out, chart)):
            raise InputError("Name at least one file.")
        check_destinations(destinations, force=True)

        def write(session: Session, force: bool) -> None:
            with session.writing("Exporting"):
                export_comparison(comparison, out, force, chart)

        return _write([path for _, path in destinations], write, worker, say)

    table = "The ranking as .csv, with the curves in a file beside it."
    fields = [
        Field("table", f"{_stem(comparison.plan.maps[0])}-comparison.csv", f"{table} {OPTIONAL}"),
        Field("chart", "", f"A figure of the curves: .png, .svg or .pdf. {OPTIONAL}"),
    ]
    return Form("Export the comparison", "export", fields, export)


def stage_form(stage: Stage, worker: Worker, say: Say) -> Form:
    def export(values: Values) -> Menu | None:
        def write(session: Session, force: bool) -> None:
            with session.writing("Exporting"):
                export_stage(stage, paths, force)

        paths = _named_paths(values)
        return _write(paths.values(), write, worker, say)

    table = f"{_stem(stage.sweeps.world.map)}-sweep-{stage.sweep.number}.csv"
    fields = [
        Field("q-table", table, f"Q, one step ahead of V: .csv, .json or .npy. {OPTIONAL}"),
        Field("chart", "", f"A figure of the convergence: .png, .svg or .pdf. {OPTIONAL}"),
    ]
    return Form("Export this sweep", "export", fields, export)


def _named_paths(values: Values) -> dict[str, Path]:
    paths = {name.replace("-", "_"): _path(text) for name, text in values.items() if text}
    if not paths:
        raise InputError("Name at least one file.")
    check_run_destinations(paths, force=True)
    return paths


def _stem(map: Map) -> str:
    return re.sub("[:/]", "-", map.name)


def _path(text: str) -> Path:
    if not text:
        raise InputError("Name a file.")
    path = typed_path(text)
    require_free(path, force=True)
    return path


def _write(
    paths: Iterable[Path], write: Callable[[Session, bool], str | None], worker: Worker, say: Say
) -> Menu | None:
    """Writes, or returns the question whether to replace. `write` may return a note."""
    names = {path: str(path) for path in paths}

    def go(force: bool) -> None:
        worker.ask(
            lambda session: write(session, force),
            lambda note: say(f"Wrote {', '.join(names.values())}. {note or ''}"),
        )

    if taken := [name for path, name in names.items() if path.exists()]:
        keep = Choice("n", "Keep it, and write nothing", lambda: None)
        replace = Choice("y", "Replace it", lambda: go(True))
        return Menu("Replace?", f"This exists already: {', '.join(taken)}", [keep, replace])
    go(False)
    return None
