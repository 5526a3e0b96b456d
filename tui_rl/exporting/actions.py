"""The names that people give to actions, and the orders that they put them in."""

from collections.abc import Sequence

from tui_rl.maps.model import STRAIGHT
from tui_rl.support.errors import InputError
from tui_rl.worlds.world import World

VALUE_PREFIX = "q_"
OTHER_ARROWS = {"up": "^⬆▲", "right": ">➡▶►", "down": "v⬇▼", "left": "<⬅◀◄"}
Order = str | Sequence[str]


def action_names(world: World) -> dict[str, int]:
    """Every spelling, in lower case."""
    names: dict[str, int] = {}
    for index, action in enumerate(world.actions):
        if action in STRAIGHT:
            names |= dict.fromkeys(action.name[0] + OTHER_ARROWS[action.name], index)
        if not action.arrow.isascii():
            names[action.arrow] = index
    return names | {action.name.lower(): index for index, action in enumerate(world.actions)}


def spelling(word: str) -> str:
    """Without the apostrophe of a spreadsheet's text, or the selector that makes an emoji."""
    return word.strip(" '\ufe0f").lower().removeprefix(VALUE_PREFIX)


def parse_order(order: Order | None, world: World) -> tuple[int, ...]:
    """The action of each column. With no `order`, ours."""
    ours = tuple(range(len(world.actions)))
    if order is None:
        return ours
    words = order.replace(",", " ").split() if isinstance(order, str) else list(map(str, order))
    names = action_names(world)
    actions = tuple(names.get(spelling(word), -1) for word in words)
    if tuple(sorted(actions)) != ours:
        raise InputError(
            f"--actions {','.join(words)[:200]} must name each action of {world.map.name} once, "
            f"in any order: {written_order(ours, world)}"
        )
    return actions


def written_order(order: Sequence[int], world: World) -> str:
    return ",".join(world.actions[action].name for action in order)
