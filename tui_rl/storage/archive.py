"""The file of a saved run: a zip of `run.json`, `map.txt` and `.npy` arrays. It holds no pickle."""

import json
import time
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from tui_rl.maps.editing import edit_cell
from tui_rl.maps.model import Map, Reading, Table
from tui_rl.maps.reading import read_map
from tui_rl.maps.writing import write_map
from tui_rl.problems.problem import build_problem
from tui_rl.runs.events import Change, Drive, Edit, Event, Logged
from tui_rl.runs.run import Check, Run, Stage
from tui_rl.settings.choices import parse_choices, plain_choices
from tui_rl.settings.declarations import Settings
from tui_rl.storage.members import read_array, write_array
from tui_rl.storage.summary import (
    FORMAT,
    HEADER,
    UNDER_WAY,
    damage_reported,
    read_header,
    read_member,
    require,
)
from tui_rl.storage.validation import validate_run
from tui_rl.storage.validation_table import is_valid_table
from tui_rl.support.arrays import named_arrays
from tui_rl.support.text import printable
from tui_rl.worlds.world import MAX_OUTCOMES

# The best of zlib's fast levels.
COMPRESSION_LEVEL = 3


def write_run(file: BinaryIO, run: Run, run_id: str, status: str) -> None:
    map, at, past = run.first_map, run.position, run.events[: run.applied]
    header = {
        "format": FORMAT,
        "id": run_id,
        "status": status,
        "saved": time.time(),
        "name": map.name,
        "path": str(map.path or ""),
        "flags": plain_choices(map.flags),
        "steps": at.steps,
        "episodes": at.episodes,
        "reading": map.reading,
        "first_settings": plain_choices(vars(run.first_settings)),
        "settings": plain_choices(vars(run.settings)),
        "events": [[steps, episodes, _plain_event(event)] for steps, episodes, event in past],
        "checks": run.checks,
        "stage": run.stage,
        "history_shift": run.history.shift,
    }
    arrays = dict(_arrays(run))
    if map.table:
        arrays |= dict(named_arrays("table", map.table))
        header["table"] = {
            name: value
            for name, value in map.table._asdict().items()
            if not isinstance(value, np.ndarray)
        }
    # A save along the way is soon replaced, so it should be quick. The last one should be small.
    packing = zipfile.ZIP_STORED if status in UNDER_WAY else zipfile.ZIP_DEFLATED
    with zipfile.ZipFile(file, "w", packing, compresslevel=COMPRESSION_LEVEL) as archive:
        archive.writestr(HEADER, json.dumps(header))
        archive.writestr("map.txt", _map_text(map).encode(errors="replace"))
        for name, array in arrays.items():
            write_array(archive, name, array)


def read_run(path: Path, like: Run | None = None) -> Run:
    """`like` is an earlier reading of the same run, whose world need not be solved again."""
    with ExitStack() as stack:
        with damage_reported(path):
            archive = stack.enter_context(zipfile.ZipFile(path))
            header = read_header(archive, path)
            events = [
                Logged(steps, episodes, _event(plain))
                for steps, episodes, plain in header["events"]
            ]
            first_settings, settings = (
                Settings(**parse_choices(header[key])) for key in ("first_settings", "settings")
            )
            story = (first_settings, events, settings)
            if like and (like.first_settings, like.events, like.settings) != story:
                like = None
            first_map = like.first_map if like else _first_map(archive, header)
            map = like.problem.map if like else _after(first_map, events)

        # Solving and compiling can fail for reasons that are no fault of the file.
        run = Run(like.problem if like else build_problem(map, settings))
        with damage_reported(path):
            run.first_map, run.first_settings = first_map, first_settings
            run.events, run.applied = events, len(events)
            run.checks = [Check(*check) for check in header["checks"]]
            run.stage = Stage(*header["stage"])
            fresh_knobs = run.tables.knobs.copy()
            _restore_arrays(run, archive, header)
            validate_run(run, fresh_knobs)
        # The verdict is today's, whichever release stopped the run.
        if run.stage.ending == "optimal" and not run.assess()[1]:
            run.stage = run.stage._replace(ending="")
        return run


def _restore_arrays(run: Run, archive: zipfile.ZipFile, header: dict[str, Any]) -> None:
    while run.history.room <= header["episodes"]:
        run.history = run.history.doubled()
    require(run.history.shift == header["history_shift"], "episodes")
    for name, blank in _arrays(run):
        stored = read_array(archive, name, blank.nbytes)
        require((stored.shape, stored.dtype) == (blank.shape, blank.dtype), name)
        blank[...] = stored
    at = run.position
    require((at.steps, at.episodes) == (header["steps"], header["episodes"]), "position")


@lru_cache(maxsize=1)
def _map_text(map: Map) -> str:
    return write_map(replace(map, table=None))


def _first_map(archive: zipfile.ZipFile, header: dict[str, Any]) -> Map:
    map = read_map(read_member(archive, "map.txt").decode(), printable(header["name"]))
    dialect, legend, notes = header["reading"]
    reading = Reading(
        printable(dialect),
        tuple((printable(role), printable(symbol)) for role, symbol in legend),
        tuple(printable(note) for note in notes),
    )
    table = None
    if plain := header.get("table"):
        arrays: dict[str, Any] = {
            name: read_array(archive, f"table.{name}", 8 * MAX_OUTCOMES)
            for name in Table._fields
            if name not in plain
        }
        table = Table(**arrays, **plain | {"actions": tuple(plain["actions"])})
        require(is_valid_table(table, map), "table of transitions")
    path = Path(header["path"]) if header["path"] else None
    flags = parse_choices(header["flags"])
    return replace(
        map, name=printable(header["name"]), reading=reading, table=table, path=path, flags=flags
    )


def _after(map: Map, events: list[Logged]) -> Map:
    for *_, event in events:
        if isinstance(event, Edit):
            map = edit_cell(map, *event)
        elif isinstance(event, Change):
            map = map.with_settings(event.choices)
    return map


def _arrays(run: Run) -> Iterator[tuple[str, np.ndarray]]:
    yield from named_arrays("tables", run.tables)
    yield from named_arrays("history", run.history)


def _plain_event(event: Event) -> dict[str, Any]:
    if isinstance(event, Change):
        return {"settings": plain_choices(event.choices)}
    return event._asdict()


def _event(plain: dict[str, Any]) -> Event:
    if "settings" in plain:
        return Change(parse_choices(plain["settings"]))
    if "cell" in plain:
        return Edit(tuple(plain["cell"]), plain["paint"])
    return Drive(plain["action"])
