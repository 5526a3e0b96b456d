"""What a saved run says about itself, read without its arrays."""

import json
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from tui_rl.settings.parsers import LARGEST_COUNT
from tui_rl.support.errors import InputError, Place
from tui_rl.support.text import printable

FORMAT = 1
HEADER = "run.json"
# Of the header and of the map's text, unpacked.
MOST_TEXT_BYTES = 2**28
# In seconds from 1970. Later dates cannot be printed everywhere.
LATEST_TIME = 2**34

# A run's status. OPEN and TRAINING are saved along the way, by the app and by `train`.
FINISHED = "finished"
STOPPED = "stopped"
INTERRUPTED = "interrupted"
OPEN = "open"
TRAINING = "training"
UNDER_WAY = (OPEN, TRAINING)


class Summary(NamedTuple):
    path: Path
    id: str
    name: str
    map_path: str
    algorithm: str
    episodes: int
    steps: int
    status: str
    saved: float
    size: int


def read_summary(path: Path) -> Summary:
    with damage_reported(path), zipfile.ZipFile(path) as archive:
        header = read_header(archive, path)
        return Summary(
            path,
            printable(header["id"]),
            printable(header["name"]),
            header["path"],
            printable(header["settings"]["algorithm"]),
            header["episodes"],
            header["steps"],
            printable(header["status"]),
            float(header["saved"]),
            path.stat().st_size,
        )


def read_header(archive: zipfile.ZipFile, path: Path) -> dict[str, Any]:
    header: dict[str, Any] = json.loads(read_member(archive, HEADER))
    if header["format"] > FORMAT:
        raise InputError(
            f"this run has format {header['format']}, from a newer release of tui-rl. "
            f"This one reads up to format {FORMAT}; upgrade to open it.",
            Place(str(path)),
        )
    counts = (header[key] for key in ("format", "steps", "episodes", "history_shift"))
    is_dated = 0 <= header["saved"] < LATEST_TIME
    require(all(map(is_count, counts)) and is_dated and isinstance(header["path"], str), HEADER)
    return header


def read_member(archive: zipfile.ZipFile, name: str, most_bytes: int = MOST_TEXT_BYTES) -> bytes:
    """A small archive can unpack to any size, so that is checked first."""
    info = archive.getinfo(name)
    is_ours = info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    require(is_ours and info.file_size <= most_bytes, name)
    with archive.open(info) as member:
        return member.read(info.file_size)


def is_count(value: object) -> bool:
    return type(value) is int and 0 <= value <= LARGEST_COUNT


def require(condition: bool, part: str) -> None:
    """For use within `damage_reported`."""
    if not condition:
        raise InputError(f"something is wrong with its {part}")


@contextmanager
def damage_reported(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if error.place == Place(str(path)):
            raise
        raise InputError(f"this run is damaged: {error.cause}", Place(str(path))) from None
    except OSError as error:
        raise InputError(
            f"cannot read the run: {error.strerror or error}", Place(str(path))
        ) from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        struct.error,
        ArithmeticError,
        EOFError,
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
        RuntimeError,
        SyntaxError,
    ):
        raise InputError("this is not a saved run, or it is damaged", Place(str(path))) from None
