"""What a picture marks besides values and arrows. The figures are built, and not rendered."""

import numpy as np
from matplotlib.figure import Figure

from tests.exporting.test_figures import arrows
from tests.helpers import corridor
from tui_rl import load, plan, run_example, solve, train
from tui_rl.exporting.grid_views import Panel, map_view, panels_of, with_gap_named
from tui_rl.exporting.policy_map import draw_grid, policy_view
from tui_rl.exporting.view_figure import AxisTitles, view_columns
from tui_rl.exporting.views import plan_views, run_views
from tui_rl.exporting.wrapping import lines_of


def texts(axes):
    return [text.get_text() for text in axes.texts]


def first_panel(views):
    axes = Figure().subplots()
    view_columns(views, AxisTitles())[0][0].draw(axes)
    return axes


def test_each_column_has_its_wind_and_gusts_are_named():
    axes = Figure().subplots()
    draw_grid(axes, map_view(load("windy", gusts=True)), "")
    assert " ".join(each.get_text() for each in axes.get_xticklabels()) == (
        "0 0 0 ↑1 ↑1 ↑1 ↑2 ↑2 ↑1 0"
    )
    assert axes.get_xlabel() == "Wind, with gusts of ±1"


def test_a_state_with_no_update_has_no_value():
    result = train(corridor(3), steps=1)
    view = policy_view(result.run, result.route, Panel(0, 0, 0))
    assert (np.isnan(view.values).tolist(), view.has_blanks) == ([[False, True, True, True]], True)
    shown = first_panel(run_views(result.run, ["values"]))
    assert (len(shown.texts), "no update" in shown.get_title()) == (1, True)


def test_a_route_among_others_that_move_has_its_own_arrows_and_its_steps():
    (team,) = run_example("two-agents").figure().axes
    assert arrows(team) == {(row, col): (-1, 0) for row in range(1, 5) for col in (0, 4)}
    (patrol,) = run_example("moving-obstacles").figure().axes
    assert {"0, 2", "1, 3", "2, 6"} <= set(texts(patrol))


def test_routes_share_a_scale_and_have_their_verdicts_and_a_loop_is_marked():
    early, late = run_example("second-maze").figure().axes
    assert ("loop" in texts(early), "loop" in texts(late)) == (True, False)
    assert "Not optimal" in texts(early)[-1]
    assert (len(early.child_axes), len(late.child_axes)) == (0, 1)


def test_panels_that_are_left_out_are_counted():
    panels = panels_of(solve("coins").route)
    assert [panel.left_out for panel in panels] == [0, 0, 1, 0]
    assert "1 panel left out" in with_gap_named(map_view(load("coins")), panels[2]).situation


def test_a_graph_names_every_tied_action():
    assert "3\n400\naction 1\naction 4" in texts(
        first_panel(plan_views(plan("six-rooms").stage, ["policy"]))
    )


def test_a_setting_is_not_broken_across_lines():
    assert lines_of("it can take α = 1", 14) == ["it can take", "α = 1"]
