"""Asks where to write a map or an export, and asks again before it replaces a file."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from tui_rl.app.dialogs.form import Field, Form
from tui_rl.app.dialogs.menu import Choice, Menu
from tui_rl.exporting.files import check_run_destinations
from tui_rl.maps.model import Map
from tui_rl.session.session import Session
from tui_rl.session.typed_paths import as_typed, typed_path
from tui_rl.session.worker import Worker
from tui_rl.support.errors import InputError
from tui_rl.support.files import require_free

Say = Callable[[str], object]
EXPORTS = {
    "q-table": ("{}-q.csv", "The Q-table with its policy: .csv, .json or .npy."),
    "episodes": ("{}-episodes.csv", "Each episode's return, steps and ε: .csv."),
    "chart": ("", "A figure of the returns and the policy: .png, .svg or .pdf."),
}


def save_map_form(map: Map, worker: Worker, say: Say) -> Form:
    def save(values: dict[str, str]) -> Menu | None:
        path = _path(values["file"])
        return _write([path], lambda session, force: session.save_map(path, force), worker, say)

    name = as_typed(map.path or f"{map.name}.txt")
    field = Field("file", name, "The map and its settings, in our own format.")
    return Form("Save the map", "save", [field], save)


def export_form(map: Map, worker: Worker, say: Say) -> Form:
    def export(values: dict[str, str]) -> Menu | None:
        paths = {name.replace("-", "_"): _path(text) for name, text in values.items() if text}
        if not paths:
            raise InputError("Name at least one file.")
        check_run_destinations(paths, force=True)
        return _write(
            paths.values(), lambda session, force: session.export(paths, force), worker, say
        )

    stem = re.sub("[:/]", "-", map.name)
    fields = [
        Field(name, file.format(stem), f"{help} Leave it empty to skip it.")
        for name, (file, help) in EXPORTS.items()
    ]
    return Form("Export", "export", fields, export)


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
