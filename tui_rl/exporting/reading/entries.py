"""What a file or an object holds, before it is known what kind of table that is."""

from typing import Any, NamedTuple

from tui_rl.worlds.world import World


class Entries(NamedTuple):
    """`content` is an array, lists or a dict. `order` is the action of each column, if named.

    `declared` is "values" or "policy" where a heading or a key says so.
    """

    content: Any
    order: tuple[int, ...] | None = None
    declared: str = ""
    notes: tuple[str, ...] = ()


KIND_NAMES = {
    "policy": ("policy", "pi", "action", "actions", "best_action"),
    "values": ("values", "value", "v", "state_values"),
}


def expectation(world: World) -> str:
    states, actions, map = world.dynamics.states, world.dynamics.actions, world.map
    shapes = [(states, actions), *[(map.rows, map.cols, actions)] * (states == map.grid.size)]
    return (
        f"{map.name} needs {' or '.join(str(shape) for shape in shapes)}: states, walls counted, "
        "by actions; or one value or action for each state"
    )
