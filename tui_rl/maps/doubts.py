"""What to tell the owner of a map that has been read, where it may not be what they meant."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from tui_rl.maps.advice import how_read, openings, walkable_readings
from tui_rl.maps.legends import MOVING_AI, Legend, guessed_roles, legend_flag
from tui_rl.maps.loading import text_again
from tui_rl.maps.model import Map
from tui_rl.maps.reading import read_with
from tui_rl.support.errors import InputError

_MOVING_AI_DIAGONALS = (
    "Here a diagonal move is one step and may cut a corner, so lengths differ from Moving AI's "
    "own, where it counts 1.41 and cuts none."
)


def guessed_legend(map: Map) -> str:
    """A sentence on the symbols whose meaning was guessed, or nothing if none was."""
    if map.reading.dialect == MOVING_AI.name:
        return _MOVING_AI_DIAGONALS if map.settings.get("diagonal") else ""
    # A run from 0.1.0 has the user's legend only among its flags.
    given = {symbol: role for role, symbol in map.flags.get("legend", ())} | map.reading.given
    guessed = {each: role for each, role in guessed_roles(map.reading).items() if each not in given}
    if not guessed:
        return ""
    roles = {symbol: role for symbol, role in guessed.items() if role != "reward"}
    names: dict[str, list[str]] = {}
    for symbol, role in roles.items():
        names.setdefault(role, []).append("space" if symbol == " " else symbol)
    meanings = [f"{' and '.join(symbols)} as {role}" for role, symbols in names.items()]
    meanings += ["numbers as rewards"] * (roles != guessed)
    sentence = f"Guessed {', '.join(meanings)}"
    if other := {"wall": "hole", "hole": "wall"}.get(roles.get("*", "")):
        return f"{sentence}; to make * a {other}, add {legend_flag(given | {'*': other})}"
    if not roles:
        return f"{sentence}; to change one, give it a role in a --legend."
    return f"{sentence}; to change that, edit {legend_flag(given | roles)}"


def unreachable_hint(map: Map) -> str:
    """How the file was read and a legend that lets the goal be reached, or nothing if none does."""
    for legend, _ in rereadings(map, openings(map.reading)):
        return f"{how_read(map)} With {legend_flag(legend)} the goal can be reached."
    return ""


def rereadings(map: Map, legends: list[Legend]) -> Iterator[tuple[Legend, Map]]:
    """The `legends` under which the file of `map` has a way from each start to a goal."""
    # A way on foot proves nothing where something else moves the agent or bars its way.
    if not legends or map.wind or map.patrols or map.second_agent:
        return iter(())
    read = partial(read_with, text_again(map), map.name, map.flags)
    try:
        as_before = read(map.reading.given)
    except InputError:
        return iter(())
    # After an edit, of the map or of its file, the legend is not to blame.
    is_same = as_before.reading.legend == map.reading.legend and as_before.starts == map.starts
    if not (is_same and np.array_equal(as_before.grid, map.grid)):
        return iter(())
    return walkable_readings(legends, read)
