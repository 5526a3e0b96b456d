"""Fits the names of a world's states and actions into little room."""

import string
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import cycle, islice

import numpy as np
from rich.cells import cell_len

from tui_rl.drawing.picture import clipped
from tui_rl.drawing.scale import round_up
from tui_rl.maps.model import Direction
from tui_rl.worlds.dynamics import Floats
from tui_rl.worlds.world import World

# The names of this many states, spread over them all, stand for the rest.
SAMPLE = 2000
WIDEST_LABEL = 10


def marked_action(name: str) -> str:
    """Among other numbers, an action's own would not be known for an action."""
    return f"▸{name}" if name.lstrip("+-.")[:1].isdecimal() else name


def name_width(world: World, most: int, with_endings: bool = False) -> int:
    return max(len("state"), min(most, _widest_name(world, with_endings)))


@lru_cache(maxsize=2)
def action_numbers(actions: tuple[Direction, ...]) -> Floats | None:
    """Where the actions are several amounts, such as stakes."""
    try:
        numbers = np.array([float(action.name) for action in actions])
    except ValueError:
        return None
    return numbers if len(set(numbers)) > 2 and np.abs(numbers).max() < 1e15 else None


@lru_cache(maxsize=4)
def action_labels(actions: tuple[Direction, ...], width: int) -> list[str]:
    """Each in at most `width` characters: its name, else its initial or arrow, else a letter."""
    names, initials = zip(*((each.name, each.arrow) for each in actions), strict=True)
    for labels in (names, initials if action_numbers(actions) is None else ()):
        if len(set(labels)) == len(names) and all(0 < cell_len(each) <= width for each in labels):
            return list(labels)
    return list(islice(cycle(string.ascii_letters), len(names)))


def spaced_labels(
    names: Sequence[str], middles: np.ndarray, end: int
) -> Iterator[tuple[int, int, str]]:
    """For an axis: the index, first column and text of each name that has room, at a round step."""
    texts = [clipped(name, WIDEST_LABEL) for name in names]
    usual = sorted(map(cell_len, texts))[len(texts) // 2]
    pitch = (middles[-1] - middles[0]) / (len(texts) - 1) if len(texts) > 1 else usual + 1
    step = int(round_up(max(1, (usual + 1 + (pitch < 2)) / max(pitch, 1e-3))))
    first = next((at for at, name in enumerate(names[:step]) if _is_multiple(name, step)), 0)
    free = 0
    for index in range(first, len(texts), step):
        width = cell_len(texts[index])
        # The first may have a long name, such as an ending's, and has room on its left.
        overhang = width // 2 if index or width <= step * pitch else width - 1
        left = min(int(middles[index]) - overhang, end - width)
        # It may move to the right, for as long as it stands under its own place.
        if (left := max(left, free)) <= min(middles[index], end - width):
            yield index, left, texts[index]
            free = left + width + 1


def _is_multiple(name: str, step: int) -> bool:
    return name.isdecimal() and len(name) < 16 and int(name) % step == 0


@lru_cache(maxsize=2)
def _widest_name(world: World, with_endings: bool) -> int:
    states = np.flatnonzero(world.playable | with_endings)
    sample = states[:: -(len(states) // SAMPLE + 1)].tolist()
    return max(cell_len(world.space.name(state)) for state in sample)
