"""The names that people give to actions, and the orders that they put them in."""

from collections.abc import Sequence

from tui_rl.analysis.accuracy import per_world
from tui_rl.exporting.names import UNKNOWN, Finder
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


@per_world
def action_finder(world: World) -> Finder:
    names = [action.name for action in world.actions]
    return Finder(names, f"an action of {world.map.name}", action_names(world))


@per_world
def state_finder(world: World) -> Finder:
    rows, numbers = world.map.transitions, range(world.dynamics.states)
    names = rows.states if rows else [world.space.name(state) for state in numbers]
    return Finder(names, f"a state of {world.map.name}")


def spelling(word: str) -> str:
    """Without the apostrophe of a spreadsheet's text, or the selector that makes an emoji."""
    return word.strip(" '\ufe0f").lower().removeprefix(VALUE_PREFIX)


def find_action(word: str, world: World) -> int:
    actions = action_finder(world)
    return found if (found := actions.find(word)) != UNKNOWN else actions.find(spelling(word))


def parse_order(order: Order | None, world: World) -> tuple[int, ...]:
    """The action of each column. With no `order`, ours."""
    ours = tuple(range(len(world.actions)))
    if order is None:
        return ours
    words = order.replace(",", " ").split() if isinstance(order, str) else list(map(str, order))
    actions = tuple(find_action(word, world) for word in words)
    if tuple(sorted(actions)) != ours:
        raise InputError(
            f"--actions {','.join(words)[:200]} must name each action of {world.map.name} once, "
            f"in any order: {written_order(ours, world)}"
        )
    return actions


def written_order(order: Sequence[int], world: World) -> str:
    return ",".join(world.actions[action].name for action in order)
