"""Finding a map's text: in a file, among the bundled maps, or on standard input."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from tui_rl.maps.catalogue import bundled_names, load_bundled
from tui_rl.maps.dialects.document import parse_document
from tui_rl.maps.dialects.layouts import PROCESS_LAYOUTS, layout_of
from tui_rl.maps.dialects.npz import ZIP_MAGIC, read_npz
from tui_rl.maps.header import MAX_HEADER_BYTES
from tui_rl.maps.model import Map
from tui_rl.maps.processes.limits import MAX_PROCESS_BYTES
from tui_rl.maps.reading import NO_CHOICES, read_map
from tui_rl.maps.source import MAX_BYTES
from tui_rl.settings.choices import Choices
from tui_rl.support.errors import InputError, Place, suggestion
from tui_rl.support.text import printable


def load_map(source: str | Path, choices: Choices = NO_CHOICES) -> Map:
    """The map at a path, with a bundled map's name, or for "-" on standard input."""
    name = str(source)
    try:
        if source == "-":
            if sys.stdin is None:
                raise InputError("standard input is closed, so there is no map to read")
            return _read(_content(sys.stdin.buffer, "stdin", choices), "stdin", choices)
        path = Path(source).expanduser() if name.startswith("~/") else Path(source)
        if name in bundled_names() and not path.is_file():
            return load_bundled(name, choices)
        if not name:
            raise _not_found(name, path)
        if path.is_dir():
            raise InputError("this is a folder, not a map file", Place(name))
        with path.open("rb") as file:
            content = _content(file, name, choices)
        # A pipe cannot be read again, so it has no path to watch or to save to.
        kept_path = path.resolve() if path.is_file() else None
    except FileNotFoundError, NotADirectoryError:
        raise _not_found(name, path) from None
    except OSError as error:
        raise InputError(f"cannot read the map: {error.strerror}", Place(name)) from None
    map = _read(content, name, choices)
    text = "" if kept_path else map.text
    return replace(map, name=printable(path.stem), path=kept_path, text=text)


def text_again(map: Map) -> str:
    """The text that `map` came from, as it is now. It is empty if the file has gone."""
    if map.path is None:
        return map.text
    try:
        with map.path.open("rb") as file:
            content = _content(file, map.name, map.flags)
    except OSError, InputError:
        return ""
    return content if isinstance(content, str) else ""


def _read(content: str | bytes, name: str, choices: Choices) -> Map:
    if isinstance(content, str):
        return read_map(content, name, choices)
    return read_npz(content, name, choices)


def _content(file: BinaryIO, name: str, choices: Choices) -> str | bytes:
    """A text, or the bytes of an archive."""
    content, most = file.read(MAX_BYTES + 1), MAX_BYTES
    is_archive = content.startswith(ZIP_MAGIC) or choices.get("layout") == "npz"
    if len(content) > most and (is_archive or _begins_a_process(content, name, choices)):
        most = MAX_PROCESS_BYTES
        content += file.read(most - MAX_BYTES)
    if len(content) > most:
        kind = "a map file" if most == MAX_BYTES else "the file of a decision process"
        raise InputError(f"{kind} may have at most {most // 2**20} MiB", Place(name))
    if is_archive:
        return content
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            "this is not UTF-8 text. If it is a map, save it as UTF-8.", Place(name, line)
        ) from None


def _begins_a_process(content: bytes, name: str, choices: Choices) -> bool:
    beginning = content[: 2 * MAX_HEADER_BYTES].decode("utf-8-sig", "replace")
    if "\0" in beginning or beginning.isspace():
        return False
    return layout_of(parse_document(beginning, name, choices)) in PROCESS_LAYOUTS


def _not_found(name: str, path: Path) -> InputError:
    hint = suggestion(name, bundled_names())
    if not hint and path.parent.is_dir():
        hint = suggestion(path.name, (file.name for file in path.parent.iterdir()))
    hint = hint or " `tui-rl maps` lists the bundled ones."
    return InputError(f"there is no file or bundled map {name!r}.{hint}")
