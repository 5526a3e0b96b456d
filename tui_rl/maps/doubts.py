"""What to tell the owner of a map that has been read, where it may not be what they meant."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from tui_rl.maps.dialects import advice
from tui_rl.maps.dialects.layouts import stated_dialect
from tui_rl.maps.dialects.legends import legend_flag
from tui_rl.maps.dialects.reward_matrix import digits_hint
from tui_rl.maps.loading import text_again
from tui_rl.maps.model import Cell, Map, Role
from tui_rl.maps.reading import read_with
from tui_rl.maps.symbols import Legend
from tui_rl.support.errors import InputError, Place

_SHOWN = 3


def guessed_legend(map: Map) -> str:
    """A sentence on the symbols whose meaning was guessed and how to change it, or nothing."""
    if dialect := stated_dialect(map.reading):
        return dialect.diagonal_note if map.settings.get("diagonal") else ""
    if not (sentence := guess_in_words(map).removesuffix(".")):
        return ""
    given = _given(map)
    roles = {symbol: role for symbol, role in guesses(map).items() if role != "reward"}
    if other := advice.OTHER_OBSTACLE.get(roles.get("*", "")):
        return f"{sentence}; to make * a {other}, add {legend_flag(given | {'*': other})}"
    if not roles:
        return f"{sentence}; to change one, give it a role in a --legend."
    return f"{sentence}; to change that, edit {legend_flag(given | roles)}"


def guess_in_words(map: Map) -> str:
    """A sentence on the symbols whose meaning was guessed, or nothing if none was."""
    names = names_by_role(guesses(map))
    has_rewards = bool(names.pop("reward", ()))
    meanings = [f"{' and '.join(symbols)} as {role}" for role, symbols in names.items()]
    meanings += ["numbers as rewards"] * has_rewards
    return f"Guessed {', '.join(meanings)}." if meanings else ""


def guesses(map: Map) -> dict[str, str]:
    """The roles that were guessed, by symbol."""
    given, roles = _given(map), advice.guessed_roles(map.reading)
    return {symbol: role for symbol, role in roles.items() if symbol not in given}


def names_by_role(legend: Legend) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for symbol, role in legend.items():
        names.setdefault(role, []).append("space" if symbol == " " else symbol)
    return names


def _given(map: Map) -> dict[str, str]:
    # A run from 0.1.0 has the user's legend only among its flags.
    return {symbol: role for role, symbol in map.flags.get("legend", ())} | map.reading.given


def unreachable_hint(map: Map) -> str:
    """How the file was read and a legend that lets the goal be reached, or nothing if none does."""
    for legend, _ in connecting_readings(map):
        return f"{advice.how_read(map)} With {legend_flag(legend)} the goal can be reached."
    if map.starts_anywhere:
        return "Episodes start anywhere, so every cell needs a way out. Open one, or add walls."
    return ""


def require_endpoints(map: Map) -> None:
    if map.missing:
        hint = endpoint_hint(map)
        if len(map.missing) > 1 and (matrix := digits_hint(text_again(map), map.flags)):
            # The hint's flags come last, where no full stop is copied along with them.
            hint = f"{matrix.strip()} Otherwise, {hint[:1].lower()}{hint[1:]}"
        raise InputError(
            f"the map marks no {' and no '.join(map.missing)}. {hint}",
            Place(map.path.name if map.path else map.name),
        )


def endpoint_hint(map: Map) -> str:
    form = "a junction's name" if map.junctions else "ROW,COL, counting from 0,0 at the top left"
    example = _example(map)
    hint = f"A place is {form}. Add for example {example}" if example else "Draw one in."
    if flags := [legend_flag(legend) for legend, _ in completing_readings(map)]:
        return f"Use {' or '.join(flags[:_SHOWN])} if a symbol marks it, or give a place. {hint}"
    return hint


def connecting_readings(map: Map) -> Iterator[advice.Reread]:
    """Where the goal of `map` is cut off, the readings in which it is not."""
    return _rereadings(map, advice.floor_legends(map.reading))


def completing_readings(map: Map) -> Iterator[advice.Reread]:
    """Where `map` lacks a start or a goal, the readings in which some symbol marks it."""
    if len(map.missing) == 1:
        legends = advice.endpoint_legends(map.reading, map.missing[0])
        for legend, other in _rereadings(map, legends):
            if len(other.starts) == len(other.goals) == 1:
                yield legend, other


def reader_of(map: Map) -> advice.Reader | None:
    """None after an edit, of the map or of its file, since the legend is then not to blame."""
    read = partial(read_with, text_again(map), map.name, map.flags)
    try:
        as_before = read(map.reading.given)
    except InputError:
        return None
    is_same = as_before.reading.legend == map.reading.legend and as_before.starts == map.starts
    return read if is_same and np.array_equal(as_before.grid, map.grid) else None


def _rereadings(map: Map, legends: list[Legend]) -> Iterator[advice.Reread]:
    """The `legends` under which the file of `map` has a way from each start to a goal."""
    # A way on foot proves nothing where something else moves the agent or bars its way.
    if not legends or map.wind or map.patrols or map.second_agent or not (read := reader_of(map)):
        return iter(())
    return advice.walkable_readings(legends, read)


def _example(map: Map) -> str:
    """Flags for what is missing, with a way from the start to the goal."""
    if not (ends := _ends_of_a_road(map) if map.junctions else _ends_of_a_region(map)):
        return ""
    start, goal = (map.place_name(cell) for cell in ends)
    places = {"start": start, "goal": goal}
    return " ".join(f"--{role} {places[role]}" for role in map.missing)


def _ends_of_a_road(map: Map) -> tuple[Cell, Cell] | None:
    for origin, destination, *_ in map.roads:
        fits_start = origin in map.starts if map.starts else origin not in map.goals
        fits_goal = destination in map.goals if map.goals else destination not in map.starts
        if fits_start and fits_goal:
            return origin, destination
    return None


def _ends_of_a_region(map: Map) -> tuple[Cell, Cell] | None:
    """The first and last free cells in the region of what is marked, or else in the largest."""
    region, marked = advice.regions(map), map.starts or map.goals
    largest = np.bincount(region[region > 0], minlength=1).argmax()
    is_free = (region == (region[marked[0]] if marked else largest)) & (map.grid == Role.FLOOR)
    for cell in (*map.starts, *([map.second_agent.start] if map.second_agent else [])):
        is_free[cell] = False
    free = np.argwhere(is_free)
    if len(free) < (1 if marked else 2):
        return None
    first, last = ((int(row), int(col)) for row, col in free[[0, -1]])
    return first, last
