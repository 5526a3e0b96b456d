"""The entries of a file in each format. Nothing in a file is ever run or unpickled."""

import ast
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from tui_rl.exporting.actions import parse_order, state_finder
from tui_rl.exporting.names import UNKNOWN
from tui_rl.exporting.reading.delimited import ENCODING, read_delimited
from tui_rl.exporting.reading.entries import KIND_NAMES, Entries, Pairs, expectation
from tui_rl.exporting.reading.named_lines import are_rules, read_lines
from tui_rl.support.arrays import read_npy
from tui_rl.support.errors import InputError
from tui_rl.worlds.world import World

# A file may have this many bytes for each entry of the world's Q-table, and a megabyte more.
BYTES_PER_ENTRY, SPARE_BYTES = 200, 2**20
# Python's parser takes a hundred times its text in memory.
LONGEST_LITERAL = 4 * 2**20
PICKLES = (".pkl", ".pickle", ".p", ".joblib", ".pt", ".pth")
NO_PICKLES = (
    "Pickles are never loaded, since they can run any code. Save an array with "
    'numpy.save("q.npy", q), or a dict with open("q.txt", "w").write(str(dict(q))).'
)
Q_NAMES = ("q", "q_table", "qtable", "q_values")
# A printed array or dict, perhaps after a label.
OPENING = re.compile(r"\s*(?:[\w -]{1,40}[:=]\s*)?(?=[\[{]|(array|tensor|defaultdict)\()")
# What printing leaves round the data, and what stands for it in a literal.
PRINTED = (
    (r"defaultdict\(<[^{]{0,200}?>, ", "("),
    (r",\s*(dtype=[\w.'<>|]+|shape=\([\d, ]*\))", ""),
    (r"\b(np\.|numpy\.)?(array|tensor|u?int\d+|float\d+|str_)\(", "("),
    (r"\binf\b", "1e999"),
    (r"\bnan\b", "'nan'"),
)


def read_file(path: Path, world: World) -> Entries:
    suffix = path.suffix.lower()
    if suffix in PICKLES:
        raise InputError(NO_PICKLES)
    if suffix not in READERS:
        raise InputError(f"a table is read from {', '.join(READERS)}")
    try:
        _require_small(path.stat().st_size, world)
        if not path.is_file():
            raise InputError("a table must be a plain file")
        return READERS[suffix](path, world)
    except OSError as error:
        raise InputError(f"cannot read the table: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"this is not text in UTF-8. {NO_PICKLES}") from None


def _require_small(size: int, world: World) -> None:
    most = SPARE_BYTES + BYTES_PER_ENTRY * world.dynamics.states * world.dynamics.actions
    if size > most:
        raise InputError(f"it has {size:,} bytes, and the limit is {most:,}; {expectation(world)}")


def _read_npy(path: Path, world: World) -> Entries:
    return Entries(_array(path.read_bytes()))


def _array(saved: bytes) -> np.ndarray:
    if (array := read_npy(saved)) is None:
        raise InputError(f"this is not an array of numbers as numpy.save writes it. {NO_PICKLES}")
    return array


def _read_npz(path: Path, world: World) -> Entries:
    try:
        with zipfile.ZipFile(path) as archive:
            members = {each.filename.removesuffix(".npy"): each for each in archive.infolist()}
            name, declared = _table_among(members) or (next(iter(members), ""), "")
            if not members or (len(members) > 1 and not _table_among(members)):
                listed = ", ".join(members)[:200] or "nothing"
                raise InputError(f"it holds {listed}; name the table q, values or policy")
            _require_small(members[name].file_size, world)
            array = _array(archive.read(members[name]))
    except zipfile.BadZipFile, zlib.error, EOFError, RuntimeError:
        raise InputError("this is not an archive as numpy.savez writes it") from None
    return Entries(array, None, declared, (f"It is the array {name}.",) * (len(members) > 1))


def _table_among(named: Mapping[Any, Any]) -> tuple[str, str] | None:
    """The key of the table, and the kind that it declares. Q-values say the most."""
    keys = {key.lower(): key for key in named if isinstance(key, str) and named[key] is not None}
    for kind, names in {"q": Q_NAMES, **KIND_NAMES}.items():
        for name in names:
            if name in keys and not name.startswith("action"):
                return keys[name], kind
    return None


def unwrapped(content: Any, world: World) -> Entries:
    """The table in a dict that holds other things too, as our export does."""
    if not isinstance(content, Mapping) or not (found := _table_among(content)):
        return Entries(content)
    if not world.map.has_picture and UNKNOWN not in map(state_finder(world).find, content):
        # A state may be called q or v.
        return Entries(content)
    names = content.get("actions")
    is_named = isinstance(names, list) and all(isinstance(name, str) for name in names)
    try:
        order = parse_order(names, world) if is_named else None
    except InputError:
        raise InputError(f"its actions {names!s:.200} are not those of {world.map.name}") from None
    table, states = content[found[0]], content.get("states")
    if world.map.transitions and isinstance(states, list) and isinstance(table, list):
        if len(states) != len(table):
            raise InputError(f"it names {len(states):,} states, and has {len(table):,} rows")
        if tuple(states) != world.map.transitions.states:
            table = Pairs(zip(map(str, states), table, strict=True))
    return Entries(table, order, found[1], is_prediction="true_values" in content)


def _read_json(path: Path, world: World) -> Entries:
    text = path.read_text(ENCODING)
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not JSON: {error}") from None
    return unwrapped(content, world)


def _read_text(path: Path, world: World) -> Entries:
    with path.open(encoding=ENCODING) as file:
        text = file.read(1024)
        if (opening := OPENING.match(text)) and not _begins_with_a_state(text, world):
            literal = text[opening.end() :] + file.read(LONGEST_LITERAL + 1)
            return unwrapped(_printed(literal), world)
        if world.map.has_picture and not are_rules((text + file.readline()).splitlines(), world):
            entries = read_delimited(path, world)
        else:
            file.seek(0)
            entries = read_lines(file, world)
    return entries._replace(is_prediction="true_value" in text.partition("\n")[0])


def _begins_with_a_state(text: str, world: World) -> bool:
    """One may be named like a list."""
    rows = world.map.transitions
    return rows is not None and text.startswith(tuple(n for n in rows.states if n[:1] in "[{"))


def _printed(text: str) -> Any:
    if len(text) > LONGEST_LITERAL:
        raise InputError("a printed table may have 4 MB at most; use numpy.save")
    if "..." in text:
        raise InputError("printing left out the part marked ...; use numpy.save or numpy.savetxt")
    for pattern, literal in PRINTED:
        text = re.sub(pattern, literal, text)
    if "," not in text and "{" not in text:
        # NumPy prints no commas.
        text = re.sub(r"(?<=[^\s\[])\s+(?=[^\s\]])", ",", text)
    try:
        # Rows that were printed one by one make a list too.
        return ast.literal_eval(re.sub(r"\]\s*\n\s*\[", "],[", text.strip()))
    except ValueError, SyntaxError, TypeError, RecursionError, MemoryError:
        raise InputError("this is not an array, a list or a dict as Python prints it") from None


READERS: dict[str, Callable[[Path, World], Entries]] = {
    ".npy": _read_npy,
    ".npz": _read_npz,
    ".csv": _read_text,
    ".tsv": _read_text,
    ".txt": _read_text,
    ".json": _read_json,
}
