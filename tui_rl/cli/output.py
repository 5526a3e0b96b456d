"""Results go to standard output, and progress and warnings to standard error."""

import codecs
import io
import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from tui_rl.support.glyphs import to_ascii
from tui_rl.support.text import printable

_ASCII_STAND_INS = "tui-rl-ascii"


def configure_streams() -> None:
    """A terminal that cannot show a symbol gets its ASCII stand-in."""

    def stand_in(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        return to_ascii(error.object[error.start : error.end]), error.end

    codecs.register_error(_ASCII_STAND_INS, stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_ASCII_STAND_INS)


def use_ascii() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="ascii", errors=_ASCII_STAND_INS)


def show(*lines: str) -> None:
    print("\n".join(map(printable, lines)), flush=True)


def show_json(report: dict[str, Any]) -> None:
    print(json.dumps(report, allow_nan=False), flush=True)


def begin_json(key: str, items: Iterable[dict[str, Any]]) -> None:
    """Opens an object with a list that may be too long for memory. `end_json` closes it."""
    print(f"{{{json.dumps(key)}: [", end="")
    for index, item in enumerate(items):
        print(", " if index else "", json.dumps(item, allow_nan=False), sep="", end="")
    print("], ", end="")


def end_json(report: dict[str, Any]) -> None:
    print(json.dumps(report, allow_nan=False).removeprefix("{"), flush=True)


def say(text: str, end: str = "\n") -> None:
    """Training must outlive a terminal that has gone, so this never fails."""
    safe = "\n".join(map(printable, text.split("\n")))
    # With no standard error at all, `print` would write among the results.
    if sys.stderr:
        with ignoring_write_errors(sys.stderr):
            print(safe, end=end, file=sys.stderr, flush=True)


@contextmanager
def ignoring_write_errors(stream: TextIO) -> Iterator[list[OSError]]:
    """Drops what `stream` will not take, since a failed flush at exit would change the status.

    Yields a list that gets the error, for those who will raise it once their work is on disk.
    """
    errors: list[OSError] = []
    try:
        yield errors
    except OSError as error:
        errors.append(error)
        with suppress(OSError), Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())


def has_terminal() -> bool:
    streams = (sys.stdin, sys.stdout)
    return (
        all(stream and stream.isatty() for stream in streams) and os.environ.get("TERM") != "dumb"
    )
