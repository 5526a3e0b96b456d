"""What a saved run says about itself, read without its arrays."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from tui_rl.errors import InputError, Place
from tui_rl.text import printable

FORMAT = 1
HEADER = "run.json"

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
            int(header["episodes"]),
            int(header["steps"]),
            printable(header["status"]),
            float(header["saved"]),
            path.stat().st_size,
        )


def read_header(archive: zipfile.ZipFile, path: Path) -> dict[str, Any]:
    header: dict[str, Any] = json.loads(archive.read(HEADER))
    if header["format"] > FORMAT:
        raise InputError(
            f"this run has format {header['format']}, from a newer release of tui-rl. "
            f"This one reads up to format {FORMAT}; upgrade to open it.",
            Place(str(path)),
        )
    return header


@contextmanager
def damage_reported(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except OSError as error:
        raise InputError(
            f"cannot read the run: {error.strerror or error}", Place(str(path))
        ) from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
        RuntimeError,
        SyntaxError,
    ):
        raise InputError("this is not a saved run, or it is damaged", Place(str(path))) from None
