"""Brings the contents of a run's file from an earlier format to the present one.

A new setting needs nothing here, since an older run gets its default. Any other change to what is
stored needs one function, at the end of MIGRATIONS. What `read_summary` takes from the header must
stay as it is, because listing the runs migrates none.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tui_rl.storage.contents import Contents


def _from_format_1(contents: Contents) -> None:
    # It has the loop's whole record of settings, of which the rest follows from the header.
    (stored,) = contents.array("tables.knobs", most_bytes=1000)
    contents.header["origins"] = [int(stored[name]["origin"]) for name in ("alpha", "explore")]
    if contents.header.get("table", {}).get("kind") == "taxi":
        # Its stands have no reward, and so would read back as holes.
        contents.map_text = contents.map_text.replace("{ ends", "{ reward = 20, ends")


MIGRATIONS: list[Callable[[Contents], None]] = [_from_format_1]
FORMAT = len(MIGRATIONS) + 1


def migrate(contents: Contents) -> None:
    for migration in MIGRATIONS[contents.header["format"] - 1 :]:
        migration(contents)
