"""The folder of saved runs: listing them, and finding one by what a user calls it."""

import os
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tui_rl.storage.locks import is_in_use
from tui_rl.storage.summary import INTERRUPTED, UNDER_WAY, Summary, read_summary
from tui_rl.support.errors import InputError, suggestion
from tui_rl.support.files import state_folder, user_path
from tui_rl.support.text import printable

RUN_SUFFIX = ".run"
# A link is a text file with the path of a run that was saved elsewhere.
LINK_SUFFIX = ".link"
DAMAGED = "unreadable"


def runs_folder() -> Path:
    return state_folder() / "runs"


def folder_entries() -> dict[Path, Path]:
    """Each run or link in the folder, with the file that it stands for."""
    entries = {}
    with suppress(OSError):
        for entry in runs_folder().iterdir():
            if entry.suffix == RUN_SUFFIX:
                entries[entry] = entry
            elif entry.suffix == LINK_SUFFIX:
                with suppress(OSError, InputError):
                    entries[entry] = user_path(os.fsdecode(entry.read_bytes()))
    return entries


def saved_paths() -> list[Path]:
    """The latest first."""
    dated = {}
    for path in folder_entries().values():
        with suppress(OSError):
            dated[path] = path.stat().st_mtime_ns
    return sorted(dated, key=dated.__getitem__, reverse=True)


def describe(path: Path) -> Summary:
    """With the status as it is now: a run that nobody closed and nobody holds was interrupted."""
    try:
        summary = read_summary(path)
    except InputError:
        stat, run_id = path.stat(), printable(path.stem.rpartition("-")[2])
        name = printable(path.name)
        return Summary(path, run_id, name, "", "", 0, 0, DAMAGED, stat.st_mtime, stat.st_size)
    if summary.status in UNDER_WAY and not is_in_use(path):
        return summary._replace(status=INTERRUPTED)
    return summary


def saved_runs() -> list[Summary]:
    return [describe(path) for path in saved_paths()]


def is_of_map(summary: Summary, source: str) -> bool:
    if _is_file(path := user_path(source)):
        return summary.map_path == str(path.resolve())
    return summary.name == source


def find_run(name: str | Path | None = None) -> Path:
    """A run's path or id, or a map, meaning its latest run. With no name, the latest of all."""
    if name is not None:
        return next(find_runs(name))
    if paths := saved_paths():
        return paths[0]
    raise InputError("there are no saved runs yet. `tui-rl train MAP` makes one.")


def find_runs(name: str | Path) -> Iterator[Path]:
    """The run with this path or id, or every run of this map, the latest first. Never none."""
    file = user_path(name)
    if _is_file(file) and (file.suffix == RUN_SUFFIX or zipfile.is_zipfile(file)):
        yield file
        return
    known, found = [], False
    for summary in map(describe, saved_paths()):
        if str(name) == summary.id or is_of_map(summary, str(name)):
            found = True
            yield summary.path
        known += [summary.id, summary.name]
    if found:
        return
    if _is_file(file):
        raise InputError(
            f"{name} is neither a saved run nor a map that has one; if it is a run, it is damaged"
        )
    hint = suggestion(str(name), known) or " `tui-rl runs` lists them."
    raise InputError(f"there is no saved run of {name}.{hint}")


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 - pathlib raises for a name that is too long
