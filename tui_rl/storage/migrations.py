"""Brings the contents of a run's file from an earlier format to the present one.

A new setting needs nothing here, since an older run gets its default. Any other change to what is
stored needs one function, at the end of MIGRATIONS. What `read_summary` takes from the header must
stay as it is, because listing the runs migrates none.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tui_rl.storage.contents import Contents


def _keep_only_origins(contents: "Contents") -> None:
    """Format 1 has the loop's whole record of settings. The rest of it follows from the header."""
    (stored,) = contents.array("tables.knobs", most_bytes=1000)
    contents.header["origins"] = [int(stored[name]["origin"]) for name in ("alpha", "explore")]


# From format 1 to 2, then from 2 to 3, and so on.
MIGRATIONS: list[Callable[["Contents"], None]] = [_keep_only_origins]
FORMAT = len(MIGRATIONS) + 1


def migrate(contents: "Contents") -> None:
    for migration in MIGRATIONS[contents.header["format"] - 1 :]:
        migration(contents)
