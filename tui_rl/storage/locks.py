"""The lock that keeps a second process from writing a run's file."""

import errno
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

lazy from filelock import FileLock, SoftFileLock

from tui_rl.support.errors import InputError
from tui_rl.support.files import hidden_beside

if TYPE_CHECKING:
    from filelock import BaseFileLock

# The system's lock, which ends with its process, and a file that names the process instead.
LOCK_SUFFIXES = SYSTEM_LOCK, PID_LOCK = ".lock", ".pid"


def acquire(path: Path, timeout: float) -> BaseFileLock:
    """Raises TimeoutError if another process holds the lock."""
    lock_file, pid_file = (hidden_beside(path, suffix) for suffix in LOCK_SUFFIXES)
    if not pid_file.exists():
        try:
            return _held(FileLock(lock_file, thread_local=False), timeout)
        except OSError as error:
            # Some NFS mounts refuse every lock.
            if error.errno not in (errno.ENOLCK, errno.EOPNOTSUPP):
                raise
            lock_file.unlink(missing_ok=True)
    return _held(SoftFileLock(pid_file, thread_local=False), timeout)


def _held(lock: BaseFileLock, timeout: float) -> BaseFileLock:
    lock.acquire(timeout)
    return lock


def release(lock: BaseFileLock) -> None:
    # The other kind removes its own file.
    if lock.lock_file.endswith(SYSTEM_LOCK):
        with suppress(OSError):
            Path(lock.lock_file).unlink()
    lock.release()


def lock_files(path: Path) -> list[Path]:
    """Those that exist, whether or not they are held."""
    return [file for suffix in LOCK_SUFFIXES if (file := hidden_beside(path, suffix)).exists()]


def is_in_use(path: Path) -> bool:
    try:
        if lock_files(path):
            release(acquire(path, timeout=0))
    except OSError as error:
        return isinstance(error, TimeoutError)
    return False


def in_use_error(path: Path) -> InputError:
    advice = "`tui-rl watch` can follow it."
    if (pid_file := hidden_beside(path, PID_LOCK)).exists():
        advice += f" If that process was on another machine and has ended, remove {pid_file}."
    return InputError(f"{path} is in use by another process. {advice}")
