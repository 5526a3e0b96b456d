"""What a saved run says about itself, read without its arrays."""

import json
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

from tui_rl.storage.damage import damage_reported, is_count, read_member, require
from tui_rl.storage.migrations import FORMAT
from tui_rl.support.errors import InputError, Place
from tui_rl.support.text import printable

HEADER = "run.json"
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
    prediction: bool = False


def read_summary(path: Path) -> Summary:
    with damage_reported(path), zipfile.ZipFile(path) as archive:
        header = read_header(archive, path)
        return Summary(
            path,
            printable(header["id"]),
            printable(header["name"]),
            header["path"],
            printable(
                header["author"]["name"] if "author" in header else header["settings"]["algorithm"]
            ),
            header["episodes"],
            header["steps"],
            printable(header["status"]),
            float(header["saved"]),
            path.stat().st_size,
            "policy" in header,
        )


def read_header(archive: zipfile.ZipFile, path: Path) -> dict[str, Any]:
    header: dict[str, Any] = json.loads(read_member(archive, HEADER))
    if header["format"] > FORMAT:
        raise InputError(
            f"this run has format {header['format']}, from a newer release of tui-rl. "
            f"This one reads up to format {FORMAT}; upgrade to open it.",
            Place(str(path)),
        )
    counts = (header["format"] - 1, header["steps"], header["episodes"])
    is_dated = 0 <= header["saved"] < LATEST_TIME
    require(all(map(is_count, counts)) and is_dated and isinstance(header["path"], str), HEADER)
    return header
