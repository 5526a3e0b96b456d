"""The file of a saved run: a zip of `run.json`, `map.txt` and `.npy` arrays. It holds no pickle."""

import io
import json
import time
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from tui_rl.maps.editing import edit_cell
from tui_rl.maps.model import Map, Reading, Table
from tui_rl.maps.reading import read_map
from tui_rl.maps.writing import write_map
from tui_rl.runs.arrays import named_arrays
from tui_rl.runs.events import Change, Drive, Edit, Event, Logged
from tui_rl.runs.problem import pose
from tui_rl.runs.run import Check, Run, Stage
from tui_rl.runs.summary import FORMAT, HEADER, damage_reported, read_header
from tui_rl.settings import Settings, parse_choices, plain_choices
from tui_rl.text import printable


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
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(HEADER, json.dumps(header))
        archive.writestr("map.txt", _map_text(map))
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


def read_run(path: Path, like: Run | None = None) -> Run:
    """`like` is an earlier reading of the same run, whose world need not be solved again."""
    with damage_reported(path), zipfile.ZipFile(path) as archive:
        header = read_header(archive, path)

        def array(name: str) -> np.ndarray:
            # Read whole, so that the checksum is tested before NumPy believes a damaged header.
            member = io.BytesIO(archive.read(f"{name}.npy"))
            return np.lib.format.read_array(member, allow_pickle=False)

        events = [
            Logged(steps, episodes, _event(plain)) for steps, episodes, plain in header["events"]
        ]
        first_settings, settings = (
            Settings(**parse_choices(header[key])) for key in ("first_settings", "settings")
        )
        story = (first_settings, events, settings)
        if like and (like.first_settings, like.events, like.settings) == story:
            first_map, problem = like.first_map, like.problem
        else:
            first_map = _first_map(archive.read("map.txt").decode(), header, array)
            problem = pose(_after(first_map, events), settings)

        run = Run(problem)
        run.first_map, run.first_settings = first_map, first_settings
        run.events, run.applied = events, len(events)
        run.checks = [Check(*check) for check in header["checks"]]
        run.stage = Stage(*header["stage"])
        _restore_arrays(run, header["history_shift"], array)
        return run


def _restore_arrays(run: Run, history_shift: int, array: Callable[[str], np.ndarray]) -> None:
    for _ in range(min(history_shift, 62)):
        run.history = run.history.doubled()
    for name, blank in _arrays(run):
        stored = array(name)
        if (stored.shape, stored.dtype) != (blank.shape, blank.dtype):
            raise ValueError(name)
        blank[...] = stored
    # The compiled loop checks no bounds.
    at, (states, actions) = run.position, run.q.shape
    if not (0 <= at.state < states and at.action < actions and 0 <= at.episodes < run.history.room):
        raise ValueError("position")


@lru_cache(maxsize=1)
def _map_text(map: Map) -> str:
    return write_map(replace(map, table=None))


def _first_map(text: str, header: dict[str, Any], array: Callable[[str], Any]) -> Map:
    map = read_map(text, printable(header["name"]))
    dialect, legend, notes = header["reading"]
    reading = Reading(
        printable(dialect),
        tuple((printable(role), printable(symbol)) for role, symbol in legend),
        tuple(printable(note) for note in notes),
    )
    table = None
    if plain := header.get("table"):
        arrays = {name: array(f"table.{name}") for name in Table._fields if name not in plain}
        table = Table(**arrays, **plain | {"actions": tuple(plain["actions"])})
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
