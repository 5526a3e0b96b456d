"""Checking the name of a file, and writing it so that nobody ever sees half of it."""

import hashlib
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tui_rl.support.errors import InputError
from tui_rl.support.progress import part, report

Writer = Callable[[BinaryIO], object]

# Most file systems allow 255 bytes, and a hidden file's name must fit with its suffixes.
LONGEST_KEPT_NAME = 200
PARTIAL = re.compile(r"\.(?P<of>.+?)(\.[0-9a-f]{12})?\.partial", re.DOTALL)


def user_path(name: str | Path) -> Path:
    """With `~` expanded as a shell does it, which leaves an unknown `~user` alone."""
    try:
        if b"\0" in os.fsencode(name):
            raise InputError(f"{name} cannot be a file's name, since it holds a null character")
    except UnicodeEncodeError:
        raise InputError(
            f"{name} cannot be a file's name in this locale's encoding, "
            f"{sys.getfilesystemencoding()}"
        ) from None
    return Path(os.path.expanduser(name))  # noqa: PTH111 - pathlib raises for an unknown user


def require_free(path: Path, force: bool) -> None:
    """Checked before long work, so that its result has somewhere to go."""
    try:
        if not path.parent.is_dir():
            raise InputError(f"there is no folder {path.parent}")
        path.stat()
    except FileNotFoundError:
        return
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file")
    if not force:
        raise InputError(f"{path} exists already. Add --force to replace it.")


def hidden_beside(path: Path, suffix: str) -> Path:
    """The name of a lock or a partial file for `path`."""
    path = path.resolve()
    name = os.fsencode(path.name)
    stem = path.name if len(name) <= LONGEST_KEPT_NAME else hashlib.sha256(name).hexdigest()
    return path.parent / f".{stem}{suffix}"


def remove_partials(path: Path) -> None:
    """Clears what killed writers of `path` have left. Nobody may be writing it now."""
    hidden = hidden_beside(path, "")
    with suppress(OSError):
        for entry in hidden.parent.iterdir():
            if (found := PARTIAL.fullmatch(entry.name)) and f".{found['of']}" == hidden.name:
                entry.unlink()


def write_files(writers: Mapping[Path, Writer]) -> None:
    """No file takes its place until all of them are whole and on disk."""
    partials: dict[Path, Path] = {}
    try:
        for index, (path, write) in enumerate(writers.items()):
            with _errors_naming(path), part(index / len(writers), 1 / len(writers)):
                if path.exists() and not path.is_file():
                    # A device or a pipe is written to, never replaced.
                    with path.open("wb") as file:
                        write(file)
                    continue
                partials[path] = hidden_beside(path, f".{os.urandom(6).hex()}.partial")
                with partials[path].open("xb") as file:
                    _copy_permissions(path, partials[path])
                    write(file)
                    file.flush()
                    os.fsync(file.fileno())
        report(1.0)
        for path, partial in partials.items():
            with _errors_naming(path):
                partial.replace(path.resolve())
    finally:
        for partial in partials.values():
            with suppress(OSError):
                partial.unlink()


def write_text(path: Path, text: str, force: bool) -> None:
    require_free(path, force)
    write_files({path: lambda file: file.write(text.encode(errors="replace"))})


def describe_os_error(error: OSError) -> str:
    cause = error.strerror or str(error)
    return f"{error.filename}: {cause}" if error.filename else cause


def _copy_permissions(old: Path, new: Path) -> None:
    """As far as they can be: `old` may not exist, and only root may give a file away."""
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(new, -1, old.stat().st_gid)
            os.chown(new, old.stat().st_uid, -1)
    # This takes access lists too. It takes the old time as well, which writing then renews.
    with suppress(OSError):
        shutil.copystat(old, new)


@contextmanager
def _errors_naming(path: Path) -> Iterator[None]:
    """A failed write names no file, and a failed open would name the partial one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None


def state_folder() -> Path:
    # The XDG specification says to ignore a relative path.
    for state in (Path(os.environ.get("XDG_STATE_HOME", "")), user_path("~/.local/state")):
        if state.is_absolute():
            return state / "tui-rl"
    raise FileNotFoundError("there is no home folder to keep runs in. Set XDG_STATE_HOME.")
