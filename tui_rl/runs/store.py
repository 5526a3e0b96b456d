"""The folder of saved runs: finding a run, and knowing whether a process is writing it."""

import os
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tui_rl.errors import InputError, suggestion
from tui_rl.files import partial_of
from tui_rl.runs.summary import INTERRUPTED, OPEN, TRAINING, Summary, read_summary
from tui_rl.text import printable

if TYPE_CHECKING:
    from filelock import BaseFileLock

RUN_SUFFIX = ".run"
# A link is a text file with the path of a run that was saved elsewhere.
LINK_SUFFIX = ".link"
DAMAGED = "unreadable"


def runs_folder() -> Path:
    state = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state"
    return Path(state) / "tui-rl" / "runs"


def lock_for(path: Path) -> "BaseFileLock":
    from filelock import FileLock

    path = path.resolve()
    return FileLock(path.with_name(f".{path.name}.lock"), thread_local=False)


def is_in_use(path: Path) -> bool:
    lock = lock_for(path)
    try:
        if Path(lock.lock_file).exists():
            with lock.acquire(timeout=0):
                pass
    except OSError as error:
        return isinstance(error, TimeoutError)
    return False


def _entries() -> dict[Path, Path]:
    """Each run or link in the folder, with the file that it stands for."""
    entries = {}
    with suppress(OSError):
        for entry in runs_folder().iterdir():
            if entry.suffix == RUN_SUFFIX:
                entries[entry] = entry
            elif entry.suffix == LINK_SUFFIX:
                with suppress(OSError):
                    entries[entry] = Path(os.fsdecode(entry.read_bytes()))
    return entries


def saved_paths() -> list[Path]:
    """The latest first."""
    dated = {}
    for path in _entries().values():
        with suppress(OSError, ValueError):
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
    if summary.status in (OPEN, TRAINING) and not is_in_use(path):
        return summary._replace(status=INTERRUPTED)
    return summary


def saved_runs() -> list[Summary]:
    return [describe(path) for path in saved_paths()]


def is_of_map(summary: Summary, source: str) -> bool:
    if Path(source).is_file():
        return summary.map_path == str(Path(source).resolve())
    return summary.name == source


def find_run(name: str | Path | None = None) -> Path:
    """A run's path or id, or a map, meaning its latest run. With no name, the latest of all."""
    if name is not None:
        path = Path(name)
        if path.is_file() and (path.suffix == RUN_SUFFIX or zipfile.is_zipfile(path)):
            return path
    known = []
    for path in saved_paths():
        if name is None:
            return path
        summary = describe(path)
        if str(name) == summary.id or is_of_map(summary, str(name)):
            return path
        known += [summary.id, summary.name]
    if name is None:
        raise InputError("there are no saved runs yet. `tui-rl train MAP` makes one.")
    if Path(name).is_file():
        raise InputError(
            f"{name} is neither a saved run nor a map that has one; if it is a run, it is damaged"
        )
    hint = suggestion(str(name), known) or " `tui-rl runs` lists them."
    raise InputError(f"there is no saved run of {name}.{hint}")


def delete_run(path: Path) -> None:
    if is_in_use(path):
        raise InputError(f"{path} is in use by another process")
    links = [entry for entry, target in _entries().items() if target == path.absolute()]
    leftovers = [*links, Path(lock_for(path).lock_file), partial_of(path)]
    path.unlink()
    for leftover in leftovers:
        leftover.unlink(missing_ok=True)
