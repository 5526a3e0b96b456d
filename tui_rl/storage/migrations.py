"""Brings the contents of a run's file from an earlier format to the present one.

A new setting needs nothing here, since an older run gets its default. Any other change to what is
stored needs one function, at the end of MIGRATIONS. What `read_summary` takes from the header must
stay as it is, because listing the runs migrates none.
"""

from collections.abc import Callable

lazy from tui_rl.learning.learners.monte_carlo import blank_results
lazy from tui_rl.learning.model import SEEN
lazy from tui_rl.storage.contents import Contents
lazy from tui_rl.worlds.world import MAX_OUTCOMES


def _from_format_1(contents: Contents) -> None:
    # It has the loop's whole record of settings, of which the rest follows from the header.
    (stored,) = contents.array("tables.knobs", most_bytes=1000)
    contents.header["origins"] = [int(stored[name]["origin"]) for name in ("alpha", "explore")]
    if contents.header.get("table", {}).get("kind") == "taxi":
        # Its stands have no reward, and so would read back as holes.
        contents.map_text = contents.map_text.replace("{ ends", "{ reward = 20, ends")


def _from_format_2(contents: Contents) -> None:
    # A model has a row for each state and action.
    for name in ("tables.memory.seen", "tables.memory.model.seen"):
        if contents.has_array(name):
            contents.migrated[name] = contents.array(name, SEEN.itemsize * MAX_OUTCOMES).ravel()
    if contents.has_array("tables.memory.moves"):
        # Monte Carlo's memory has only the episode in hand.
        contents.migrated |= {f"tables.memory.{k}": v for k, v in blank_results().items()}
    for unused in ("states", "allowed"):
        contents.header.get("table", {}).pop(unused, None)


def _from_format_3(contents: Contents) -> None:
    # A queue has a priority for each item, not for each slot.
    heap, priority = "tables.memory.queue.heap", "tables.memory.queue.priority"
    if contents.has_array(heap):
        items = contents.array(heap, 4 * (MAX_OUTCOMES + 1))
        contents.migrated[priority] = contents.array(priority, 8 * MAX_OUTCOMES)[items]


MIGRATIONS: list[Callable[[Contents], None]] = [_from_format_1, _from_format_2, _from_format_3]
FORMAT = len(MIGRATIONS) + 1


def migrate(contents: Contents) -> None:
    for migration in MIGRATIONS[contents.header["format"] - 1 :]:
        migration(contents)
