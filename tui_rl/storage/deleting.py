"""Deletes saved runs, and never any other file."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tui_rl.storage.locks import LOCK_SUFFIXES, in_use_error, is_in_use, lock_files
from tui_rl.storage.store import RUN_SUFFIX, folder_entries, runs_folder
from tui_rl.storage.summary import read_summary
from tui_rl.support.errors import InputError
from tui_rl.support.files import PARTIAL, remove_partials


def delete_runs(paths: Iterable[Path]) -> list[Path]:
    """If one is refused, none is deleted. Returns the paths, each once."""
    by_place = {_place(path): path for path in paths}
    for place, path in by_place.items():
        _require_run(place, path)
        if is_in_use(path):
            raise in_use_error(path)
    entries = {entry: _place(target) for entry, target in folder_entries().items()}
    for place in by_place:
        _remove_leftovers(place)
        place.unlink()
        for entry, target in entries.items():
            if target == place:
                entry.unlink(missing_ok=True)
    _remove_orphans()
    return list(by_place.values())


def _place(path: Path) -> Path:
    """One spelling for each path. A symbolic link stands for itself, as it does for `rm`."""
    return path.parent.resolve() / path.name


def _require_run(place: Path, path: Path) -> None:
    """In our own folder the name is proof enough, so that a damaged run can be deleted."""
    try:
        read_summary(path)
    except InputError as error:
        if place.suffix != RUN_SUFFIX or place.parent != runs_folder().resolve():
            cause = f"{error.cause.removesuffix('.')}. Nothing was deleted."
            raise InputError(cause, error.place) from None


def _remove_leftovers(path: Path) -> None:
    remove_partials(path)
    for file in lock_files(path):
        file.unlink(missing_ok=True)


def _remove_orphans() -> None:
    """A process that is killed during its first save leaves files with no run to name."""
    with suppress(OSError):
        for entry in runs_folder().glob(f".*{RUN_SUFFIX}.*"):
            partial = PARTIAL.fullmatch(entry.name)
            if partial or entry.suffix in LOCK_SUFFIXES:
                run = entry.with_name(partial["of"] if partial else entry.stem[1:])
                if not os.path.lexists(run) and not is_in_use(run):
                    _remove_leftovers(run)
