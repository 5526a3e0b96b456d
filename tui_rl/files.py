"""Writing a file so that nobody ever sees half of it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tui_rl.errors import InputError


def require_free(path: Path, force: bool) -> None:
    """Checked before long work, so that its result has somewhere to go."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file")
    if not path.parent.is_dir():
        raise InputError(f"there is no folder {path.parent}")
    if path.exists() and not force:
        raise InputError(f"{path} exists already. Add --force to replace it.")


def partial_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.partial")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole and on disk."""
    if path.exists() and not path.is_file():
        # A device or a pipe is written to, never replaced.
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()
    partial = partial_of(path)
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str, force: bool) -> None:
    require_free(path, force)
    with replacing(path) as file:
        file.write(text.encode())
