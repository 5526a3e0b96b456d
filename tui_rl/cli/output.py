"""Results go to standard output, and progress and warnings to standard error."""

import codecs
import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from tui_rl.glyphs import to_ascii
from tui_rl.text import printable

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


def say(text: str, end: str = "\n") -> None:
    """Training must outlive a terminal that has gone, so this never fails."""
    safe = "\n".join(map(printable, text.split("\n")))
    # With no standard error at all, `print` would write among the results.
    if sys.stderr:
        with outliving(sys.stderr):
            print(safe, end=end, file=sys.stderr, flush=True)


@contextmanager
def outliving(stream: TextIO) -> Iterator[None]:
    """Drops what `stream` will not take, since a failed flush at exit would change the status."""
    try:
        yield
    except OSError:
        with suppress(OSError), Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())


def has_terminal() -> bool:
    streams = (sys.stdin, sys.stdout)
    return (
        all(stream and stream.isatty() for stream in streams) and os.environ.get("TERM") != "dumb"
    )
