import numpy as np
import pytest
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.quiver import Quiver

from tui_rl import solve, train
from tui_rl.exporting.policy_map import ROUTE_COLOUR
from tui_rl.exporting.process_map import _Detour, draw_values
from tui_rl.exporting.run_figure import run_figure
from tui_rl.runs.metrics import parse_metric
from tui_rl.support.errors import InputError


def arrows(axes):
    """(down, right) by cell."""
    return {
        (row, col): (down, right)
        for each in axes.collections
        if isinstance(each, Quiver)
        for row, col, down, right in zip(each.Y, each.X, each.V, each.U, strict=True)
    }


@pytest.mark.parametrize(("name", "opening"), [("c.png", b"\x89PNG"), ("c.pdf", b"%PDF")])
def test_the_extension_picks_the_format(tmp_path, name, opening):
    train("motorbike").export(chart=tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(opening)


def test_the_figure_shows_the_returns_their_average_and_the_policy():
    result = train("tutorial-5x5", episodes=300)
    returns, policy = run_figure(result.run).axes
    each, average, optimal = (line.get_ydata() for line in returns.lines)
    assert np.array_equal(each, result.returns)
    assert average[[9, -1]] == pytest.approx([each[:10].mean(), each[-100:].mean()])
    assert list(optimal) == [3, 3]
    drawn = arrows(policy)
    assert (len(drawn), drawn[0, 3], drawn[1, 4]) == (20, (0, 1), (-1, 0))
    assert [(row, col) for col, row in policy.lines[0].get_xydata()] == result.route.cells


def test_a_thin_wall_lies_between_its_cells():
    maze = "+---+---+\n| S | G |\n+   +   +\n|       |\n+---+---+\n"
    _, policy = run_figure(train(maze).run).axes
    assert policy.lines[0].get_xydata()[:2].tolist() == [[0.5, -0.5], [0.5, 0.5]]


def test_each_of_two_agents_has_a_map():
    _, first, second = run_figure(train("team").run).axes
    assert "@ moves" in first.get_title()
    assert "& moves" in second.get_title()


def test_a_large_map_has_its_route_and_no_arrows():
    result = train("labyrinth")
    _, policy = run_figure(result.run).axes
    assert (arrows(policy), len(policy.lines[-1].get_xdata())) == ({}, result.route.steps + 1)


def test_a_title_is_not_mathtext_and_an_untrained_run_can_be_drawn(tmp_path):
    title = r"From $\nonsense{ to $5"
    train(f"title = '{title}'\n[map]\nS.G\n", episodes=0).export(chart=tmp_path / "c.svg")
    assert title in (tmp_path / "c.svg").read_text()


def test_a_small_named_world_is_a_graph_with_its_greedy_moves_marked():
    graph = run_figure(train("six-rooms").run).axes[1]
    assert "2\n320\naction 3" in [text.get_text() for text in graph.texts]
    # Room 5 leads to itself, which is not drawn.
    assert [arrow.get_edgecolor() for arrow in graph.patches].count(to_rgba(ROUTE_COLOUR)) == 5


def test_a_chain_and_a_grid_of_states_show_every_value_and_action():
    figure = Figure()
    (line, cells), gambler, cards = figure.subplots(2), solve("gambler"), solve("blackjack")
    for axes, best in ((line, gambler), (cells, cards)):
        draw_values(axes, best.problem.world, best.values, best.policy)
    assert line.lines[0].get_xydata()[50] == pytest.approx([50, 0.4])
    assert figure.axes[-1].lines[0].get_xydata()[49].tolist() == [50, 50]
    marks = sum(len(each.get_offsets()) for each in cells.collections)
    assert cells.images[0].get_array().count() == marks == 200
    assert cells.get_xlabel() == "H hit, S stick"


def test_an_arrow_goes_round_the_boxes_in_its_way():
    box = Rectangle((40, -15), 20, 30)
    arc = _Detour([box]).connect((0, 0), (100, 0))
    assert not arc.intersects_bbox(box.get_window_extent(), filled=False)
    assert _Detour([]).connect((0, 0), (100, 0)).intersects_bbox(box.get_window_extent(), False)


def test_a_figure_has_the_metric_that_is_asked_for_and_each_worlds_optimum(tmp_path):
    result = train("blocking-maze", algorithm="q-learning")
    curve = run_figure(result.run, parse_metric("steps"), "step").axes[0]
    *_, before, after, change = (line.get_xydata().tolist() for line in curve.lines)
    assert (curve.get_xlabel(), curve.get_ylabel()) == ("Step", "Steps per episode")
    assert (before, after) == ([[0, 10], [1000, 10]], [[1000, 16], [3000, 16]])
    assert change[0][0] == 1000
    with pytest.raises(InputError, match="add --chart FILE"):
        result.export(episodes=tmp_path / "e.csv", metric="error")
