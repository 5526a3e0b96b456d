"""Grids that are continuing, that pay on leaving a cell, or that start anywhere."""

import numpy as np
import pytest

from tests.helpers import DOWN, LEFT, RIGHT, UP, WAIT, codes, drawn, lake
from tests.maps.support import contents
from tests.worlds.test_worlds import move, world_of
from tui_rl import api
from tui_rl.maps.editing import edit_cell, undoing_paint
from tui_rl.maps.native import read_native
from tui_rl.maps.writing import write_map
from tui_rl.support.errors import InputError
from tui_rl.worlds.dynamics import Event

LEAVING = {"rewards_on": "leaving"}
CELLS = '[cells]\n"~" = { reward = -5 }\nT = { reward = 3, teleport = "0,2" }'
EVERY_CELL = drawn("S ~ G/C T H", CELLS)
THIN_WALLS = "+-+-+\n|S|G|\n+ + +\n|   |\n+-+-+\n"


def start_names(world):
    return [world.space.name(state) for state in world.dynamics.starts.tolist()]


@pytest.mark.parametrize(
    ("state", "effect"),
    [
        (2, ((0, 2), 10, Event.GOAL)),
        (3, ((0, 0), -100, Event.CLIFF)),
        (4, ((0, 2), 3, Event.TELEPORT)),
        (5, ((1, 2), -100, Event.HOLE)),
    ],
)
def test_on_leaving_every_action_has_the_cells_effect_without_slip_or_wind(state, effect):
    windy = f"wind = {{ up = [1, 1, 1] }}\n{EVERY_CELL}"
    world = world_of(windy, slip=0.5, wait=True, diagonal=True, bump_ends=True, **LEAVING)
    assert world.playable[state]
    assert {move(world, state, action) for action in range(9)} == {effect}
    assert (world.dynamics.chances[state] == [1, 0, 0]).all()
    assert (world.dynamics.chances[0] == [0.5, 0.25, 0.25]).all()


def test_on_leaving_the_move_into_a_cell_is_a_plain_step():
    world = world_of(EVERY_CELL, bump_reward=-2, **LEAVING)
    assert move(world, 0, RIGHT) == ((0, 1), -1, Event.NONE)
    assert move(world, 0, DOWN) == ((1, 0), -1, Event.NONE)
    assert move(world, 0, LEFT) == ((0, 0), -2, Event.BUMP)


def test_on_leaving_a_toll_is_paid_for_any_action_but_a_crash():
    world = world_of(EVERY_CELL, wait=True, **LEAVING)
    assert move(world, 1, RIGHT) == ((0, 2), -5, Event.NONE)
    assert move(world, 1, UP) == ((0, 1), -5, Event.BUMP)
    assert move(world, 1, WAIT) == ((0, 1), -5, Event.NONE)
    crashing = world_of(EVERY_CELL, bump_ends=True, **LEAVING)
    assert move(crashing, 1, UP) == ((0, 1), -100, Event.CRASH)


@pytest.mark.parametrize("map", ["windy", "patrol", "four-by-three", THIN_WALLS])
def test_leaving_costs_one_more_step_than_entering(map):
    entering, leaving = api.solve(map), api.solve(map, **LEAVING)
    assert leaving.value == pytest.approx(entering.value + entering.problem.settings.step_reward)
    assert leaving.problem.shortest_steps == entering.problem.shortest_steps + 1


def test_leaving_by_a_goal_adds_no_length_to_a_road():
    entering, leaving = api.solve("motorbike"), api.solve("motorbike", **LEAVING)
    assert (leaving.value, leaving.route.length) == (entering.value, entering.route.length)


def test_a_patrol_cannot_catch_an_agent_that_is_leaving_by_the_goal():
    world = world_of(drawn("S G ./. . .", '[[patrols]]\nroute = ["0,2", "0,1"]'), **LEAVING)
    assert move(world, 0, RIGHT)[2] == Event.CAUGHT
    assert move(world, 1, UP)[1:] == (10, Event.GOAL)


def test_on_leaving_the_default_hole_is_still_not_worth_falling_into():
    best = api.solve(lake(8, seed=0), slip=0.5, **LEAVING).problem
    assert best.settings.hole_reward < -100
    assert best.optimum.uncapped.goal_chance == pytest.approx(best.surest_goal_chance, abs=0.01)


def test_a_start_may_be_on_a_teleport_only_where_the_agent_acts_in_it():
    assert api.solve("gridworld", start="0,1").value == pytest.approx(24.4194, abs=5e-5)
    with pytest.raises(InputError, match="cannot be on a teleport"):
        api.load("gridworld", start="0,1", rewards_on="entering")
    with pytest.raises(
        InputError, match="teleport, an item or a prize only with rewards-on leaving"
    ):
        api.solve(api.load("gridworld", start="0,1"), rewards_on="entering")


def test_a_continuing_grid_needs_no_goal_and_its_episodes_are_max_steps_long():
    text = drawn("S . ~", '[cells]\n"~" = { reward = 2 }')
    with pytest.raises(InputError, match="marks no goal"):
        api.solve(text)
    result = api.train(text, continuing=True, episodes=30, max_steps=20)
    problem = result.run.problem
    assert (problem.world.has_goal, problem.settings.gamma) == (False, 0.9)
    assert (result.run.position.steps, result.optimal, codes(result)) == (600, True, [])
    assert problem.optimum.values[0] == pytest.approx(-1 + 0.9 * (2 - 0.9) / (1 - 0.9**2))


def test_a_continuing_grid_with_no_start_is_asked_for_no_goal():
    with pytest.raises(InputError, match="marks no start") as caught:
        api.solve(drawn(". . .", "continuing = true"))
    assert "goal" not in str(caught.value)


def test_in_a_continuing_grid_an_ending_is_neither_a_win_nor_a_loss():
    world = world_of(drawn("H S G"), continuing=True)
    assert move(world, 1, LEFT) == ((0, 0), -100, Event.END)
    assert move(world, 1, RIGHT) == ((0, 2), 10, Event.END)
    assert api.solve(drawn("S . X G"), continuing=True).value == pytest.approx(-10)


@pytest.mark.parametrize("setting", [{"continuing": True}, LEAVING])
@pytest.mark.parametrize("map", ["team", "chase"])
def test_a_second_agents_game_is_refused_with_its_cause(map, setting):
    with pytest.raises(InputError, match="cannot be set with a second agent"):
        api.solve(map, **setting)


def test_anywhere_is_every_cell_in_which_the_agent_acts():
    assert start_names(world_of(EVERY_CELL, start="anywhere")) == ["0,0", "0,1"]
    assert len(start_names(world_of(EVERY_CELL, start="anywhere", **LEAVING))) == 6
    assert start_names(world_of("motorbike", start="anywhere")) == [*"ADEBCFG"]


def test_anywhere_leaves_patrols_and_a_second_agent_at_their_own_starts():
    names = start_names(world_of("patrol", start="anywhere"))
    assert {name.partition(" ")[2] for name in names} == {"(phase 0)"}
    team = drawn("G S . G", 'second-agent = { start = "0,2", game = "team" }')
    expected = [f"0,{col} (@ moves, & at 0,2)" for col in (0, 1, 3)]
    assert start_names(world_of(team, start="anywhere")) == expected


def test_starting_anywhere_changes_no_value_since_a_cliff_still_returns_to_the_s():
    solution = api.solve("cliff-walking", start="anywhere")
    assert np.array_equal(solution.q, api.solve("cliff-walking").q)
    with pytest.raises(InputError, match="a cliff returns the agent to an S"):
        api.load(drawn(". C G/. . ."), start="anywhere")


@pytest.mark.parametrize(("map", "steps"), [("small-gridworld", 3), ("book-grid", 6)])
def test_from_anywhere_the_shortest_route_is_that_of_the_farthest_start(map, steps):
    assert api.solve(map, start="anywhere").problem.shortest_steps == steps


def test_a_start_in_a_cliff_does_not_make_the_shortest_route_a_risky_one():
    problem = api.solve("cliff-walking", start="anywhere", slip=0.2, **LEAVING).problem
    assert (problem.shortest.cells[0], problem.shortest_steps) == ((0, 0), 15)


def test_a_table_that_is_wrong_in_any_one_cell_is_not_optimal_from_anywhere():
    solution = api.solve("small-gridworld")
    for state in solution.problem.world.dynamics.starts:
        q = solution.q.copy()
        q[state] *= -1
        assert api.judge("small-gridworld", q).optimal == solution.best_actions[state].all()


def test_anywhere_may_include_a_cell_that_leads_only_to_a_hole_but_none_that_is_walled_in():
    assert api.solve(drawn("G . H ."), start="anywhere").value == (10 - 100) / 2
    with pytest.raises(InputError, match=r"at 0,3\. Episodes start anywhere"):
        api.solve(drawn("G . X ."), start="anywhere")
    with pytest.raises(InputError, match="cannot be reached from the start at 0,2"):
        api.solve(drawn("G H . ."), start="anywhere")


def test_anywhere_is_refused_where_there_is_nowhere_to_start():
    with pytest.raises(InputError, match="no cell in which the agent can start"):
        api.solve(drawn("G X H"), start="anywhere")


def test_a_misspelt_anywhere_gets_a_hint():
    with pytest.raises(InputError, match="Did you mean anywhere"):
        api.load("windy", start="anywere")


@pytest.mark.parametrize("name", ["gridworld", "cliff-walking", "motorbike", THIN_WALLS])
def test_anywhere_survives_writing_and_the_undoing_of_a_start(name):
    map = api.load(name, start="anywhere")
    assert contents(read_native(write_map(map))) == contents(map)
    placed = edit_cell(map, (1, 0), "start")
    assert placed.start_names == (map.place_name((1, 0)),)
    undone = edit_cell(placed, (1, 0), undoing_paint(map, (1, 0), "start"))
    assert contents(undone) == contents(map)


def test_anywhere_follows_an_edit():
    map = edit_cell(api.load("small-gridworld"), (1, 1), "wall")
    assert len(start_names(world_of(map))) == 13


def test_a_saved_run_keeps_all_three_settings(tmp_path):
    result = api.train("gridworld", episodes=3)
    result.save(tmp_path / "grid.tuirl")
    problem = api.open_run(tmp_path / "grid.tuirl").run.problem
    assert problem.settings == result.run.problem.settings
    assert (problem.settings.start, len(problem.world.dynamics.starts)) == (("anywhere",), 25)
