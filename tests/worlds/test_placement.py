import numpy as np
import pytest

from tui_rl import from_transitions
from tui_rl.worlds.processes import process_world


def placed(pairs, action="go", **more):
    map = from_transitions([(a, f"{action}{n}", b, 1, 0) for n, (a, b) in enumerate(pairs)], **more)
    return process_world(map, map.transitions).placement


def stepping(names, step, **more):
    map = from_transitions([(name, "go", step(name), 1, 0) for name in names], **more)
    return process_world(map, map.transitions).placement


def picture(placement):
    return [[placement.names[s] if s >= 0 else "." for s in row] for row in placement.places]


def both_ways(pairs):
    return [pair for a, b in pairs for pair in ((a, b), (b, a))]


def test_a_graph_reads_from_its_start():
    placement = placed([("cool", "warm"), ("warm", "cool"), ("warm", "hot")], start="cool")
    assert (placement.kind, picture(placement)) == ("graph", [["cool", "warm"], [".", "hot"]])


def test_every_door_of_six_rooms_joins_neighbours():
    doors = ["04", "13", "15", "23", "34", "45"]
    placement = placed(both_ways(doors))
    cells = dict(zip(placement.names, placement.cells, strict=True))
    assert placement.kind == "graph"
    assert [np.abs(cells[a] - cells[b]).sum() for a, b in doors] == [1] * 6


@pytest.mark.parametrize("states", [1, 2, 5, 15])
def test_a_graph_has_every_state_once(states):
    placement = placed(np.argwhere(np.ones((states, states))).tolist())
    assert sorted(placement.places[placement.places >= 0]) == list(range(states))


def test_a_picture_wins_and_gains_the_states_that_it_lacks():
    placement = placed([("a", "b"), ("a", "end")], picture=[["b", None, "a"]])
    assert (placement.kind, picture(placement)) == ("graph", [["b", "a"], [".", "end"]])


def test_a_line_of_states_is_a_chain_with_its_endings():
    placement = placed([("A", "lose"), *both_ways(["CD", "AB", "BC", "DE"]), ("E", "win")])
    assert (placement.kind, picture(placement)) == ("chain", [["lose", *"ABCDE", "win"]])


def test_numbered_states_are_a_chain_in_their_order():
    placement = stepping(range(99, 0, -1), lambda capital: min(2 * capital, 100))
    assert (placement.kind, picture(placement)) == ("chain", [[str(n) for n in range(1, 101)]])


def test_a_fresh_start_from_every_state_leaves_a_chain():
    ages = [(age, after) for age in range(30) for after in (0, min(age + 1, 29))]
    assert placed(ages).kind == "chain"


@pytest.mark.parametrize("states", [41, 500, 100_000])
def test_many_states_in_no_order_are_a_list(states):
    placement = stepping(range(states), lambda state: state * 170 % states)
    assert (placement.kind, placement.places.shape) == ("list", (states, 1))


@pytest.mark.parametrize("form", ["{},{}", "({}, {})"])
def test_coordinates_make_a_grid(form):
    names = [form.format(row, col) for row in (10, 9) for col in (-1, 0, 1)]
    placement = stepping(names, lambda name: "end")
    assert (placement.kind, picture(placement)) == ("grid", [names[3:], names[:3]])
    assert placement.panels == ((range(3), "", ("9", "10"), ("-1", "0", "1")),)
    assert placement.cell(placement.names.index("end")) is None


def test_a_third_part_makes_panels():
    names = [(total, card, ace) for total in (12, 13) for card in (1, 2) for ace in (False, True)]
    assert stepping(names, lambda name: "end").panels == (
        (range(2), "False", ("12", "13"), ("1", "2")),
        (range(3, 5), "True", ("12", "13"), ("1", "2")),
    )
