"""A decision process from rows of state, action, next state, chance and reward."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from tui_rl.maps.model import Map, Transitions
from tui_rl.settings.choices import parse_choices


def from_transitions(
    rows: Iterable[Sequence[Any]],
    *,
    name: str = "process",
    picture: Sequence[Sequence[Any]] | None = None,
    **settings: Any,
) -> Map:
    """`picture` has the states' names row by row, with None where there is no state."""
    states: dict[str, int] = {}
    actions: dict[str, int] = {}
    numbered = [
        (
            states.setdefault(str(state), len(states)),
            actions.setdefault(str(action), len(actions)),
            states.setdefault(str(following), len(states)),
            *(*numbers, 0.0)[:3],
        )
        for state, action, following, *numbers in rows
    ]
    columns = np.array(numbered, np.float64).T.copy()
    state, action, following = columns[:3].astype(np.uint32)
    chance, reward, deviation = columns[3:]
    choices = parse_choices(settings)
    starts, goals = (
        tuple(states[each] for each in choices.pop(key, ())) for key in ("start", "goal")
    )
    places = None
    if picture:
        places = np.array([[states.get(str(each), -1) for each in row] for row in picture], "i4")
    transitions = Transitions(
        *(tuple(states), tuple(actions), state, action, following, chance, reward),
        *(deviation if deviation.any() else None, starts, goals, places),
    )
    return Map.of_table(name, transitions).with_settings(choices)
