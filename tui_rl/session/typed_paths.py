r"""Paths in a text box. A byte that a terminal cannot show is written like `\xe9`."""

import os
import re
from pathlib import Path

from tui_rl.support.files import user_path

ESCAPES = re.compile(r"(\\x[0-9a-f]{2})+")


def as_typed(path: str | Path) -> str:
    def escaped(char: str) -> str:
        is_raw_byte = "\udc80" <= char <= "\udcff"
        content = char.encode(errors="surrogateescape" if is_raw_byte else "replace")
        return "".join(rf"\x{byte:02x}" for byte in content)

    # A name that only looks like an escape has its backslashes escaped.
    text = ESCAPES.sub(lambda found: found[0].replace("\\", escaped("\\")), str(path))
    return "".join(char if char.isprintable() else escaped(char) for char in text)


def typed_path(text: str) -> Path:
    return user_path(
        ESCAPES.sub(lambda found: os.fsdecode(bytes.fromhex(found[0].replace(r"\x", ""))), text)
    )
