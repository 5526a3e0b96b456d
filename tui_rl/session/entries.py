"""What the picker offers for what has been typed."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tui_rl.examples.catalogue import example_names
from tui_rl.maps.catalogue import SOURCES
from tui_rl.problems.sources import GYM_PREFIX
from tui_rl.session.typed_paths import as_typed, typed_path
from tui_rl.storage.store import RUN_SUFFIX, describe, saved_paths
from tui_rl.support.errors import InputError

MAP, RUN, FOLDER, MAZE, EXAMPLE = "map", "run", "folder", "maze", "example"
ENVIRONMENT = "Gymnasium environment"
LISTED_RUNS = 30
LISTED_FILES = 2000


class Entry(NamedTuple):
    """`group` is the heading above it."""

    kind: str
    label: str
    group: str
    source: str | Path


def run_entries() -> list[Entry]:
    runs = map(describe, saved_paths()[:LISTED_RUNS])
    return [Entry(RUN, f"{run.name} {run.id}", "Saved runs", run.path) for run in runs]


def entries_for(typed: str, runs: list[Entry]) -> list[Entry]:
    """A path lists its folder; anything else filters all that is at hand."""
    if typed.startswith(GYM_PREFIX):
        return [Entry(MAP, typed, ENVIRONMENT, typed)]
    folder, name = os.path.split(typed)
    found = _files_in(folder, hidden=name.startswith("."))
    if not folder:
        bundled = [Entry(MAP, each, source, each) for source in SOURCES for each in SOURCES[source]]
        examples = [Entry(EXAMPLE, each, "Examples", each) for each in example_names()]
        found = [*bundled, Entry(MAZE, "generate a maze", "New", ""), *found, *runs, *examples]
    wanted = name.lower()
    matching = [entry for entry in found if wanted in entry.label.lower()]
    matching = matching or [entry for entry in found if wanted in entry.group.lower()]
    return sorted(matching, key=lambda entry: entry.label != name)


def _files_in(folder: str, hidden: bool) -> list[Entry]:
    found = []
    with suppress(OSError, InputError), os.scandir(typed_path(folder)) as listing:
        for item, _ in zip(listing, range(LISTED_FILES), strict=False):
            if item.name.startswith(".") and not hidden:
                continue
            name = as_typed(item.name)
            # A link that leads nowhere, or in a circle, is left out.
            with suppress(OSError):
                if item.is_dir():
                    found.append(Entry(FOLDER, f"{name}/", "Folders", f"{Path(folder, name)}/"))
                elif item.is_file():
                    kind = RUN if name.endswith(RUN_SUFFIX) else MAP
                    found.append(Entry(kind, name, "Files", Path(item.path)))
    return sorted(found, key=lambda entry: (entry.kind == FOLDER, entry.label.lower()))
