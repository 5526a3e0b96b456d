"""Reading from a run's file on the terms that it may be damaged."""

import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tui_rl.settings.parsers import LARGEST_COUNT
from tui_rl.support.errors import InputError, Place

# Of the header and of the map's text, unpacked.
MOST_TEXT_BYTES = 2**28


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
