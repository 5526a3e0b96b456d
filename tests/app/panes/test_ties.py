from tests.app.panes.test_maze import drawn, lines_of
from tui_rl import api
from tui_rl.app.panes.geometry import fit
from tui_rl.app.scene import Scene
from tui_rl.session.planning import PlanChoice, Planning


def sweep(name, number):
    problem = api.solve(name).problem
    frame, _ = Planning(problem, PlanChoice()).towards(number, False)
    return Scene(problem.map, frame.tables, shows_agents=False, sweep=frame.stage)


def shown(scene, size, view, cell):
    geometry = fit(scene.map, size, is_heat=True)
    picture, _, legend = drawn(scene, size, geometry, view=view)
    return "".join(lines_of(picture, geometry, cell)).split(), legend


def test_a_cell_has_every_best_action_and_its_value():
    assert shown(sweep("gridworld", 0), (32, 11), "optimal policy", (1, 0))[0] == ["↑→", "19.8"]
    for view in ("policy", "values"):
        assert shown(sweep("small-gridworld", 0), (32, 11), view, (1, 1))[0] == ["←↑↓→", "0"]


def test_ties_that_do_not_fit_are_pointed_out():
    scene = sweep("small-gridworld", 0)
    cell, legend = shown(scene, (32, 6), "policy", (1, 1))
    assert cell == ["↑+"]
    assert "+ others tie" in legend
    assert "ties: one is shown" in shown(scene, (12, 6), "policy", (1, 1))[1]
