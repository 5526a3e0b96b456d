"""The map within a saved run: a text in our own format, and any transitions as arrays."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tui_rl.maps.model import GivenPolicy, Map, Reading, Table, Transitions
from tui_rl.maps.native import read_native, read_native_header
from tui_rl.maps.processes.limits import MAX_PROCESS_BYTES
from tui_rl.maps.writing import write_header, write_map
from tui_rl.settings.choices import parse_choices
from tui_rl.storage.contents import Contents
from tui_rl.storage.damage import require
from tui_rl.storage.validation_table import are_valid_transitions, is_valid_table
from tui_rl.support.arrays import named_arrays
from tui_rl.support.text import printable
from tui_rl.worlds.world import MAX_OUTCOMES

# These may be long, and listing the runs reads each header, so they are arrays too.
NAMES, NUMBERS = ("states", "actions"), ("starts", "goals")


class StoredMap(NamedTuple):
    text: str
    header: dict[str, Any]
    arrays: dict[str, np.ndarray]


@lru_cache(maxsize=1)
def stored_map(map: Map) -> StoredMap:
    """With a policy's chances, so that the run never needs the policy's file again."""
    text, header, arrays = _stored_world(map)
    if map.policy:
        header["policy"] = map.policy.name
        arrays |= dict(named_arrays("policy", map.policy.chances))
    return StoredMap(text, header, arrays)


def _stored_world(map: Map) -> StoredMap:
    if rows := map.transitions:
        lists: dict[str, Any] = {name: np.array(getattr(rows, name), np.uint32) for name in NUMBERS}
        for name in NAMES:
            lists[name] = np.frombuffer("\n".join(getattr(rows, name)).encode(), np.uint8)
        arrays = dict(named_arrays("transitions", rows._replace(**lists)))
        return StoredMap(write_header(map), {}, arrays)
    text = write_map(replace(map, table=None)) if map.has_picture else ""
    if not map.table:
        return StoredMap(text, {}, {})
    parts = map.table._asdict().items()
    plain = {name: value for name, value in parts if not isinstance(value, np.ndarray)}
    return StoredMap(text, {"table": plain}, dict(named_arrays("table", map.table)))


def read_stored_map(contents: Contents) -> Map:
    header, name = contents.header, printable(contents.header["name"])
    if contents.has_array("transitions.state"):
        map = read_native_header(contents.map_text, _transitions(contents), name)
    elif header.get("table"):
        map = _with_table(contents, name)
    else:
        map = read_native(contents.map_text, name)
    dialect, legend, notes = header["reading"]
    reading = Reading(
        printable(dialect),
        tuple((printable(role), printable(symbol)) for role, symbol in legend),
        tuple(printable(note) for note in notes),
    )
    path = Path(header["path"]) if header["path"] else None
    flags, policy = parse_choices(header["flags"]), _policy(contents)
    return replace(map, name=name, reading=reading, path=path, flags=flags, policy=policy)


def _policy(contents: Contents) -> GivenPolicy | None:
    if "policy" not in contents.header:
        return None
    name = printable(contents.header["policy"])
    if not contents.has_array("policy"):
        return GivenPolicy(name)
    chances = contents.array("policy", 8 * MAX_OUTCOMES)
    is_table = chances.ndim == 2 and chances.dtype == np.float64 and bool((chances >= 0).all())
    require(is_table and np.allclose(chances.sum(axis=1), 1), "policy")
    return GivenPolicy(name, chances)


def _with_table(contents: Contents, name: str) -> Map:
    plain = contents.header["table"].items()
    parts: Any = {key: tuple(value) if isinstance(value, list) else value for key, value in plain}
    table = Table(**parts | _arrays(contents, "table", Table._fields, 8 * MAX_OUTCOMES))
    map = read_native(contents.map_text, name) if contents.map_text else Map.of_table(name, table)
    require(is_valid_table(table, map), "table of transitions")
    return replace(map, table=table)


def _transitions(contents: Contents) -> Transitions:
    parts = _arrays(contents, "transitions", Transitions._fields, MAX_PROCESS_BYTES)
    parts |= {name: tuple(parts[name].tobytes().decode().split("\n")) for name in NAMES}
    parts |= {name: tuple(parts[name].tolist()) for name in NUMBERS}
    rows = Transitions(**parts)
    require(are_valid_transitions(rows), "table of transitions")
    return rows


def _arrays(
    contents: Contents, group: str, names: tuple[str, ...], most_bytes: int
) -> dict[str, Any]:
    present = (name for name in names if contents.has_array(f"{group}.{name}"))
    return {name: contents.array(f"{group}.{name}", most_bytes) for name in present}
