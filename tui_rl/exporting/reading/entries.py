"""What a file or an object holds, before it is known what kind of table that is."""

from typing import Any, NamedTuple

from tui_rl.support.errors import InputError
from tui_rl.support.text import shortened
from tui_rl.worlds.dynamics import Flags
from tui_rl.worlds.world import World


class Pairs(list[tuple[Any, Any]]):
    """The names of states, each with what the table holds for it. A name may come again."""


class Entries(NamedTuple):
    """`content` is an array, lists, a dict or `Pairs`. `order` has each column's action, if named.

    `declared` is "q", "values" or "policy" where a heading or a key says so, and "numbers" for
    those that are known to be no policy. `absent` flags the rows that have been filled in. It
    `is_prediction` if it is our export of one.
    """

    content: Any
    order: tuple[int, ...] | None = None
    declared: str = ""
    notes: tuple[str, ...] = ()
    absent: Flags | None = None
    is_prediction: bool = False


KIND_NAMES = {
    "policy": ("policy", "pi", "action", "actions", "best_action"),
    "values": ("values", "value", "v", "state_values"),
}
CHANCE_NAMES = ("chance", "probability", "prob", "p")


def expectation(world: World) -> str:
    states, actions, map = world.dynamics.states, world.dynamics.actions, world.map
    shapes = [(states, actions), *[(map.rows, map.cols, actions)] * (states == map.grid.size)]
    rows = "states, walls counted," if map.has_picture else "states"
    if not map.has_picture and not world.playable.all():
        shapes.append((int(world.playable.sum()), actions))
        rows = "states, with or without the endings,"
    return (
        f"{map.name} needs {' or '.join(str(shape) for shape in shapes)}: {rows} "
        "by actions; or one value or action for each state"
    )


def not_allowed(world: World, state: int, action: int) -> InputError:
    allowed = [each.name for at, each in enumerate(world.actions) if world.allows(state, at)]
    return InputError(
        f"the action {world.actions[action].name} is not allowed in {world.space.name(state)}, "
        f"which has only {shortened(', '.join(allowed), 100)}"
    )
