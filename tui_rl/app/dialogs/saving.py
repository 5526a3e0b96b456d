"""Asks where to write a map or an export, and asks again before it replaces a file."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from tui_rl.app.dialogs.form import Field, Form
from tui_rl.app.dialogs.menu import Choice, Menu
from tui_rl.app.dialogs.typed_paths import as_typed, typed_path
from tui_rl.maps.model import Map
from tui_rl.support.errors import InputError
from tui_rl.support.files import describe_os_error, require_free

if TYPE_CHECKING:
    from tui_rl.app.main_screen import MainScreen
    from tui_rl.app.session import Session

Write = Callable[["Session", bool], str | None]
"""Takes whether to replace files, and may return a note for the user."""


def ask_to_save_map(desk: MainScreen, map: Map) -> None:
    def save(values: dict[str, str]) -> None:
        path = _path(values["file"])
        _write(desk, [path], lambda session, force: session.save_map(path, force))

    field = Field(
        "file",
        as_typed(map.path or f"{map.name}.txt"),
        "The map and its settings, in our own format.",
    )
    desk.app.push_screen(Form("Save the map", "save", [field], save))


def ask_to_export(desk: MainScreen) -> None:
    if (snapshot := desk.worker.snapshot) is None:
        return
    stem, optional = re.sub("[:/]", "-", snapshot.problem.map.name), "Leave it empty to skip it."
    fields = [
        Field(
            "q-table",
            f"{stem}-q.csv",
            f"The Q-table with its policy: .csv, .json or .npy. {optional}",
        ),
        Field(
            "episodes",
            f"{stem}-episodes.csv",
            f"Each episode's return, steps and ε: .csv. {optional}",
        ),
        Field(
            "chart", "", f"A figure of the returns and the policy: .png, .svg or .pdf. {optional}"
        ),
    ]

    def export(values: dict[str, str]) -> None:
        from tui_rl.exporting.episodes import episodes_note
        from tui_rl.exporting.files import check_run_destinations, export_run

        paths = {name.replace("-", "_"): _path(text) for name, text in values.items() if text}
        if not paths:
            raise InputError("Name at least one file.")
        check_run_destinations(paths, force=True)

        def write(session: Session, force: bool) -> str:
            export_run(session.training.run, paths, force)
            return episodes_note(session.training.run) if "episodes" in paths else ""

        _write(desk, paths.values(), write)

    desk.app.push_screen(Form("Export", "export", fields, export))


def _path(text: str) -> Path:
    if not text:
        raise InputError("Name a file.")
    path = typed_path(text)
    require_free(path, force=True)
    return path


def _write(desk: MainScreen, paths: Iterable[Path], write: Write) -> None:
    names = {path: str(path) for path in paths}

    def write_or_explain(session: Session, force: bool) -> str | None:
        try:
            return write(session, force)
        except OSError as error:
            raise InputError(f"Nothing was written. {describe_os_error(error)}") from None

    def go(force: bool) -> None:
        desk.worker.ask(
            lambda session: write_or_explain(session, force),
            lambda note: desk.say(f"Wrote {', '.join(names.values())}. {note or ''}"),
        )

    if taken := [name for path, name in names.items() if path.exists()]:
        choices = [
            Choice("n", "Keep it, and write nothing", lambda: None),
            Choice("y", "Replace it", lambda: go(True)),
        ]
        # After the form has closed.
        desk.call_later(
            desk.app.push_screen,
            Menu("Replace?", f"This exists already: {', '.join(taken)}", choices),
        )
    else:
        go(False)
