from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import tui_rl
from tests.helpers import RIGHT, UP, drawn
from tui_rl.maps.model import SecondAgent
from tui_rl.problems.defaults import rules_of
from tui_rl.worlds.building import build_world
from tui_rl.worlds.dynamics import Event
from tui_rl.worlds.states import Actor, Names, StateSpace

SIZE, PLACE, COLOUR = Names(2, ("small", "large")), Names(3), Names(2, ("red", "blue"))
SPACE = StateSpace((SIZE, PLACE, COLOUR), PLACE)


def test_states_are_numbered_as_an_array_with_these_axes():
    values = [tuple(SPACE.value(axis, state) for axis in SPACE.axes) for state in range(SPACE.size)]
    assert values == list(product(range(2), range(3), range(2)))


def test_a_state_is_named_by_its_place_and_then_its_situation():
    assert [SPACE.name(state) for state in (0, 11)] == ["0 (small, red)", "2 (large, blue)"]
    assert SPACE.with_place(7, np.arange(3)).tolist() == [7, 9, 11]


@pytest.mark.parametrize(
    ("map", "sizes"),
    [("windy", [70]), ("patrol", [8, 40]), ("team", [50, 25]), ("gym:Taxi-v4", [25, 5, 4])],
)
def test_the_axes_of_each_kind_of_world(map, sizes):
    world = tui_rl.solve(map).problem.world
    assert [axis.size for axis in world.space.axes] == sizes
    assert world.space.size == world.dynamics.states


def test_each_axis_extends_the_moves_of_the_others():
    """No map file may ask for these two together, but they stand for any two."""
    map = tui_rl.load(drawn("G.G/.../S..", '[[patrols]]\nroute = ["1,0", "1,1"]'))
    map = replace(map, second_agent=SecondAgent((2, 2), "team"))
    world = build_world(map, rules_of(map, {}))
    dynamics, start = world.dynamics, int(world.dynamics.starts[0])
    assert dynamics.states == 9 * 2 * 18
    assert world.space.name(start) == "2,0 (@ moves, & at 2,2, phase 0)"

    after = int(dynamics.next[start, UP, 0])
    assert world.space.name(after) == "2,2 (& moves, @ at 1,0, phase 1)"
    assert set(world.layout.actors(after)) == {
        ((1, 0), Actor.AGENT),
        ((2, 2), Actor.SECOND_AGENT),
        ((1, 1), Actor.PATROL),
    }
    beside_patrol = world.space.with_place(start, map.index((1, 0)))
    assert dynamics.event[beside_patrol, RIGHT, 0] == Event.CAUGHT
