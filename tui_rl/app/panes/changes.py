"""What the user is told of a map's own `[[changes]]`."""

from tui_rl.maps.model import Map, MapChange, Role
from tui_rl.session.snapshot import Snapshot
from tui_rl.support.text import cell_name, some

MOST_CELLS = 3


def change_passed(before: int, snapshot: Snapshot) -> str:
    """As the run moves into another world, from the one that began at step `before`."""
    now, script = snapshot.problem.map.changed_at, snapshot.script.first_map.changes
    if now < before:
        return f"This is before the map's change at step {before:,}."
    made = [change for change in script if before < change.step <= now]
    if len(made) == 1:
        return f"The map changed at step {now:,}: {_describe(made[0])}."
    return f"The map changed {len(made)} times, last at step {now:,}." * bool(made)


def changes_due(map: Map) -> str:
    if map.changes:
        return f"The map changes {'again ' * bool(map.changed_at)}at step {map.changes[0].step:,}."
    return f"The map changed at step {map.changed_at:,}." * bool(map.changed_at)


def _describe(change: MapChange) -> str:
    cells = {role.name.lower(): [c for c, its in change.cells if its == role] for role in Role}
    cells["start"] = [*change.starts]
    return "; ".join(
        f"{kind} at {some([cell_name(cell) for cell in each], MOST_CELLS)}"
        for kind, each in cells.items()
        if each
    )
