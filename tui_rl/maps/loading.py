"""Finding a map's text: in a file, among the bundled maps, or on standard input."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from tui_rl.maps.catalogue import bundled_names, load_bundled
from tui_rl.maps.model import Map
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
            return read_map(_text_of(sys.stdin.buffer, "stdin"), "stdin", choices)
        path = Path(source).expanduser() if name.startswith("~/") else Path(source)
        if name in bundled_names() and not path.is_file():
            return load_bundled(name, choices)
        if not name:
            raise _not_found(name, path)
        if path.is_dir():
            raise InputError("this is a folder, not a map file", Place(name))
        with path.open("rb") as file:
            text = _text_of(file, name)
        # A pipe cannot be read again, so it has no path to watch or to save to.
        kept_path = path.resolve() if path.is_file() else None
    except FileNotFoundError, NotADirectoryError:
        raise _not_found(name, path) from None
    except OSError as error:
        raise InputError(f"cannot read the map: {error.strerror}", Place(name)) from None
    map = read_map(text, name, choices)
    return replace(map, name=printable(path.stem), path=kept_path, text="" if kept_path else text)


def text_again(map: Map) -> str:
    """The text that `map` came from, as it is now. It is empty if the file has gone."""
    if map.path is None:
        return map.text
    try:
        with map.path.open("rb") as file:
            return _text_of(file, map.name)
    except OSError, InputError:
        return ""


def _text_of(file: BinaryIO, name: str) -> str:
    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"a map file may have at most {MAX_BYTES // 2**20} MiB", Place(name))
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            "this is not UTF-8 text. If it is a map, save it as UTF-8.", Place(name, line)
        ) from None


def _not_found(name: str, path: Path) -> InputError:
    hint = suggestion(name, bundled_names())
    if not hint and path.parent.is_dir():
        hint = suggestion(path.name, (file.name for file in path.parent.iterdir()))
    hint = hint or " `tui-rl maps` lists the bundled ones."
    return InputError(f"there is no file or bundled map {name!r}.{hint}")
