"""Pictures and tables of worlds in which the agent holds things."""

import numpy as np
import pytest

from tui_rl import judge, solve, train
from tui_rl.exporting.grid_views import grid_view, panels_of
from tui_rl.exporting.run_figure import run_figure
from tui_rl.maps.model import Role


@pytest.fixture(scope="module")
def result():
    return train("keys-and-doors")


def test_the_figure_has_a_map_for_each_thing_held_with_its_part_of_the_route(result):
    _, *maps = run_figure(result.run).axes
    held = [axes.get_title().splitlines()[1] for axes in maps]
    assert held == ["holding nothing", "holding red key", "holding blue key and red key"]
    first, *rest = ([(r, c) for c, r in axes.lines[0].get_xydata()] for axes in maps)
    assert first + [cell for part in rest for cell in part[1:]] == result.route.cells
    assert (first[-1], rest[0][-1]) == ((4, 0), (0, 0))


def test_a_view_loses_what_is_taken_and_has_no_values_behind_a_shut_door():
    best = solve("keys-and-doors")
    states = [best.route.states[panel.first] for panel in panels_of(best.route)]
    before, after, _ = (grid_view(best.route.world, s, best.values, best.policy) for s in states)
    assert [view.map.grid[4, 0] == Role.FLOOR for view in (before, after)] == [False, True]
    assert [view.map.tiles[view.map.grid[1, 3]].needs for view in (before, after)] == [
        "red key",
        "",
    ]
    assert [np.isnan(view.values[0, 2]) for view in (before, after)] == [True, False]


@pytest.mark.parametrize("name", ["q.csv", "q.json", "q.npy"])
def test_each_export_is_read_back_exactly(result, tmp_path, name):
    result.export(q_table=tmp_path / name)
    assert np.array_equal(judge("keys-and-doors", tmp_path / name).q, result.q)
    if name == "q.csv":
        assert "\n45,0,0,blue key," in (tmp_path / name).read_text()


@pytest.mark.parametrize("map", ["keys-and-doors", "patrol"])
def test_values_by_the_names_of_states_are_read_back(map):
    marked = judge(map, solve(map).state_values)
    assert (marked.optimal, marked.max_error) == (True, 0)
