import re
from dataclasses import replace

import numpy as np
import pytest
from rich.cells import cell_len

from tests.app.panes.processes.helpers import LARGE, USUAL, Pane, random_process, solved
from tui_rl import from_transitions
from tui_rl.app.panes.processes.routing import STEPS
from tui_rl.app.panes.views import views_of
from tui_rl.drawing.styles import Style
from tui_rl.support.glyphs import to_ascii

ODD_NAMES = [
    ("とても長い状態の名前その一", "進む", "[bold]a_very_long_name_that_goes_on[/]", 1, 1),
    ("[bold]a_very_long_name_that_goes_on[/]", "an_extremely_long_action_name", "=1+1", 1, 1e7),
]


def words_after(text, first):
    return next(line.split()[1:] for line in text.split("\n") if line.split()[:1] == [first])


def test_a_graph_has_each_state_with_its_value_and_action_and_each_move():
    text = Pane(solved("racecar")).draw()
    assert re.search(r"cool .* warm.*\n.* 15\.5 .* 14\.5.*\n.* fast .* slow", text)
    for label in ("slow +1", "fast 50% +2", "slow 50% +1", "fast -10", "║ overheated ║"):
        assert label in text


@pytest.mark.parametrize("states", [2, 5, 8, 12, 15])
def test_each_arrow_runs_unbroken_from_its_state_to_the_next(states):
    pane = Pane(solved(random_process(states, seed=states, outcomes=1)), LARGE)
    pane.draw()
    graph = pane.drawing
    diagram = graph.diagram(pane.picture, False)
    drawn = {edge.pair for edge in diagram.edges}
    assert drawn | {edge.pair[::-1] for edge in diagram.edges if edge.two_way} == set(graph.moves)
    owners = np.full(pane.picture.chars.shape, -1)
    for state, box in diagram.boxes.items():
        owners[box.area] = state
    for (source, target), path, *_ in diagram.edges:
        if source != target:
            places = np.array([(point.x, point.y) for point in path])
            before, after = (
                places[0] - STEPS[path[0].entering],
                places[-1] + STEPS[path[-1].leaving],
            )
            assert (owners[*before[::-1]], owners[*after[::-1]]) == (source, target)
            assert (np.abs(np.diff(places, axis=0)).sum(axis=1) == 1).all()
            assert (owners[places[:, 1], places[:, 0]] == -1).all()


@pytest.mark.parametrize("seed", range(4))
def test_no_label_touches_another_arrow(seed):
    pane = Pane(solved(random_process(5, seed, outcomes=1)), LARGE)
    pane.draw()
    edges = pane.drawing.diagram(pane.picture, False).edges
    assert any(edge.label for edge in edges)
    for edge in (edge for edge in edges if edge.label):
        left, top, width, height = edge.label
        others = [point for other in edges if other is not edge for point in other.path]
        assert not any(
            left <= x < left + width and top - 1 <= y <= top + height for x, y, *_ in others
        )


def test_a_tangle_shows_only_the_arrows_from_the_cursor_and_lists_its_moves():
    pane = Pane(solved(random_process(9, actions=3, outcomes=4)), LARGE)
    assert re.search(r"s4 a0 → .*s5", pane.draw(cursor="s4"))
    assert "arrows from s4 only" in pane.legend


def test_a_graph_with_no_room_is_a_list_and_the_cursor_follows_that():
    pane = Pane(solved(random_process(15)))
    assert words_after(pane.draw(), "state") == ["V", "V*", "action"]
    assert "no room for the graph" in pane.legend
    assert [pane.drawing.state_towards(state, 1, 0) for state in range(14)] == [*range(1, 15)]


def test_a_chain_writes_out_the_true_values_where_it_can():
    text = Pane(solved("random-walk")).draw("values")
    assert words_after(text, "left") == [*"ABCDE", "right"]
    assert words_after(text, "true") == ["0.17", "0.33", "0.50", "0.67", "0.83"]


def test_a_true_value_of_nothing_is_shown_as_zero():
    scene = solved("random-walk-19")
    assert scene.tables.optimum_at(scene.state)[0] == [0]
    assert scene.tables.truth_at(np.array([scene.state])) == [0]


def test_the_gamblers_highest_stakes_are_around_fifty():
    pane = Pane(solved("gambler"), (107, 29))
    lines = pane.draw("optimal policy").split("\n")
    top = lines[next(y for y, line in enumerate(lines) if line.startswith("action")) + 1]
    dots = list(re.finditer("[⠁-⣿]", top))
    bar = dots[len(dots) // 2]
    assert top.split()[0] == "50┤"
    assert pane.drawing.names[pane.drawn.spots[5, bar.start()]] == "50"


def test_blackjacks_policy_is_figure_5_2():
    text = Pane(solved("blackjack"), (46, 16)).draw("optimal policy")
    rows = {total: "".join(words_after(text, total)) for total in ("18", "13", "12")}
    assert rows == {
        "18": "HSSSSSSSHH" + "SSSSSSSSSS",
        "13": "HHHHHHHHHH" + "HSSSSSHHHH",
        "12": "HHHHHHHHHH" + "HHHSSSHHHH",
    }
    assert words_after(text, "A") == [
        "2",
        "3",
        "4",
        "5",
        "6",
        "7",
        "8",
        "9",
        "10",
        "A",
        "2",
        "3",
        "4",
        "5",
        "6",
        "7",
        "8",
        "9",
        "10",
    ]


def test_a_large_heat_map_zooms_out_or_scrolls_to_the_cursor():
    cells = [(f"{row},{col}", "go", "end", 1, row) for row, col in np.ndindex(60, 90)]
    pane = Pane(solved(from_transitions(cells)))
    pane.draw("values")
    assert pane.drawn.is_overview
    assert "50,80  V 50" in pane.draw("values", "50,80", overview=False)
    assert pane.state("50,80") in pane.drawn.spots
    assert pane.state("0,0") not in pane.drawn.spots


def test_a_list_reads_only_the_rows_in_view():
    class Counting(np.ndarray):
        def __getitem__(self, rows):
            read.append(np.size(rows))
            return np.asarray(self)[rows]

    scene, read = solved(random_process(2000)), []
    pane = Pane(replace(scene, tables=scene.tables._replace(q=scene.tables.q.view(Counting))))
    assert "▸s1234 " in pane.draw(cursor="s1234")
    assert 0 < sum(read) < USUAL[1]


def test_wrong_actions_are_marked():
    scene = solved("racecar")
    scene.tables.q[0] = 1, 0
    pane = Pane(scene)
    pane.draw("wrong actions")
    marked = "".join(pane.picture.chars[pane.picture.styles == Style.BAD])
    assert "1 wrong of 2" in pane.legend
    assert ("slow" in marked, "fast" in marked) == (True, False)


@pytest.mark.parametrize(
    ("map", "policy"),
    [
        ("racecar", "random"),
        ("gambler", None),
        ("blackjack", None),
        (from_transitions(ODD_NAMES), None),
        (random_process(1), None),
        (random_process(40), None),
    ],
)
def test_every_view_keeps_inside_a_pane_of_any_size(map, policy):
    scene = solved(map, policy)
    for size in ((1, 1), (5, 3), (26, 8), USUAL):
        pane = Pane(scene, size)
        for view in views_of(scene.tables):
            text = pane.draw(view, pane.drawing.names[-1])
            assert [cell_len(line) for line in text.split("\n")] == [size[0]] * size[1]


@pytest.mark.parametrize("map", ["racecar", "gambler", "blackjack"])
def test_every_symbol_has_a_stand_in_in_ascii(map):
    pane = Pane(solved(map))
    for view in views_of(pane.scene.tables):
        assert "?" not in to_ascii(pane.draw(view, ascii_only=True) + pane.legend)


def test_a_numbered_action_is_marked_and_never_left_out():
    rows = [(0, 0, 0, 0.1, 0), (0, 0, 1, 0.9, 0), (1, 0, 1, 1, 4), (1, 1, 0, 1, 2)]
    text = Pane(solved(from_transitions(rows)), LARGE).draw()
    for label in ("▸0 10%", "▸0 90%", "▸0 +4", "▸1 +2"):
        assert label in text


def test_a_crowded_arrow_counts_its_actions():
    rows = [("s", f"arm{at}", "end", 1, at) for at in range(4)]
    assert "4 actions" in Pane(solved(from_transitions(rows))).draw()
