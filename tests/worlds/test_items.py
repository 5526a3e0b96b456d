"""Keys and doors, prizes, all-goals and gusts, on maps whose answers can be worked out by hand."""

from unicodedata import normalize

import numpy as np
import pytest

from tests.helpers import LEFT, RIGHT, UP, codes, drawn, fingerprint, new_run
from tui_rl import api
from tui_rl.maps.editing import edit_cell
from tui_rl.maps.model import DOTS_NOTE
from tui_rl.runs.events import Edit
from tui_rl.runs.timeline import Timeline
from tui_rl.storage.archive import read_run, write_run
from tui_rl.storage.summary import STOPPED
from tui_rl.support.errors import InputError

CELLS = """[cells]
k = { item = "key" }
D = { needs = "key" }
j = { item = "gem" }
J = { needs = "gem" }
"$" = { reward = 5, once = true }
"""
BOARD = "%%%%%%\n%.P .%\n%%%%%%\n"
TOUR = """start = "A"
goal = ["B", "C"]
roads = { A-B = 2, A-C = 5, B-D = 1, C-D = 1 }
[map]
A B
C D
"""


def with_cells(picture, header=""):
    return drawn(picture, f"{header}\n{CELLS}" + 'T = { teleport = "0,3" }' * ("T" in picture))


@pytest.mark.parametrize(
    ("picture", "settings", "steps", "value"),
    [
        ("k . S D G", {}, 6, 5),
        ("k S . D G", {"rewards_on": "leaving"}, 6, 5),
        ("S k D . G", {"rewards_on": "leaving"}, 5, 6),
        ("$ . S . G", {}, 6, 11),
        ("$ . . . . S G", {}, 1, 10),
        ("G . S . G", {"all_goals": True}, 6, 16),
        ("G . S . G", {"all_goals": True, "rewards_on": "leaving"}, 7, 15),
        ("S +3 . . +4", {"all_goals": True}, 4, 5),
        ("S T X k D G", {}, 3, 8),
        ("k S D ./X X X G", {"diagonal": True}, 4, 7),
    ],
)
def test_the_optimal_route(picture, settings, steps, value):
    solution = api.solve(with_cells(picture), **settings)
    assert (solution.route.steps, solution.value, codes(solution)) == (steps, value, [])


def test_all_goals_on_roads_is_the_cheapest_tour():
    solution = api.solve(TOUR, all_goals=True, gamma=1)
    assert (solution.route.length, solution.problem.shortest.length, solution.value) == (4, 4, 16)


def test_a_state_says_what_has_been_taken():
    world = api.solve(with_cells("G $ S k D $ G"), all_goals=True).problem.world
    state = 0b10011 * 7 + 4
    assert world.space.name(state) == "0,4 (key, prizes 10, goals 01)"
    words = "holding key, 1 of 2 prizes taken, 1 of 2 goals visited"
    assert world.holding(state) == (words, {(0, 1), (0, 3), (0, 6)}, {(0, 4)})
    assert world.space.name(2) == "0,2"
    assert world.holdings.taking(2, 7 + 3) == "took key"


@pytest.mark.parametrize("name", ["red key", "鍵", "चाबी", "🔑", "cle\u0301"])
def test_an_item_may_be_named_in_any_script(name):
    whole = normalize("NFC", name)
    text = drawn("S k D G", f'[cells]\nk = {{ item = "{name}" }}\nD = {{ needs = "{whole}" }}')
    assert api.solve(text).states[5] == f"0,1 ({whole})"


def test_nobody_stands_on_what_is_still_there_or_in_a_closed_door():
    playable = api.solve(with_cells("k S . D G")).problem.world.playable
    assert playable.reshape(2, 5).tolist() == [[0, 1, 1, 0, 0], [1, 1, 1, 1, 0]]


def test_nobody_starts_locked_in():
    problem = api.solve(with_cells("j D k S J G"), start="anywhere").problem
    assert problem.world.dynamics.starts.tolist() == [3]
    problem = api.solve(with_cells("G . k . D ."), start="anywhere").problem
    assert problem.world.dynamics.starts.tolist() == [1, 3]


def test_wind_blows_past_a_prize_and_stops_at_a_door():
    text = with_cells("S . $ . D G/k . . . . .", "wind = { right = [3, 0] }")
    dynamics = api.solve(text).problem.world.dynamics
    assert (dynamics.next[0, RIGHT, 0], dynamics.reward[0, RIGHT, 0]) == (3, -1)


def test_a_gust_is_one_weaker_or_stronger_where_there_is_wind():
    text = drawn(". . ./. . ./. . ./S . G", "wind = { up = [0, 1, 0] }")
    dynamics = api.solve(text, gusts=True).problem.world.dynamics
    assert dynamics.chances[10, LEFT].tolist() == [1 / 3] * 3
    assert sorted(dynamics.next[10, LEFT]) == [3, 6, 9]
    assert set(dynamics.next[9, UP]) == {6}
    assert not api.solve("coins", gusts=True).problem.world.dynamics.is_stochastic


@pytest.mark.parametrize(
    ("name", "shortest", "steps", "value"),
    [("keys-and-doors", 28, 28, -17), ("coins", 11, 17, 18), ("pacman", 26, 26, 40)],
)
def test_the_defaults_learn_a_bundled_map(name, shortest, steps, value):
    result = api.train(name)
    problem = result.run.problem
    assert (result.optimal, codes(result), problem.settings.gamma) == (True, [], 1)
    assert problem.shortest_steps == shortest
    assert (problem.optimal_route.steps, problem.optimum.uncapped.value) == (steps, value)
    assert problem.settings.initial_q >= problem.optimum.values.max()


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        (with_cells("S D G ."), {}, "the door D needs 'key', which is nowhere on the map. Draw k"),
        (with_cells("S D k G"), {}, "'key' at 0,2 lies behind its own door"),
        (with_cells("j J S D k G"), {}, "'key' at 0,4 lies behind its own door"),
        (with_cells("S D G . X k"), {}, "needs the item 'key' at 0,5, and no route leads there"),
        (with_cells("S D J k j G"), {}, "'gem' at 0,4 and 'key' at 0,3 lock each other in"),
        (with_cells("S T X k/D X X X/G X X X"), {}, "no route fetches its item and comes back"),
        (with_cells("S T k D G"), {}, "the target of T, 0,3, cannot be a door"),
        (with_cells("S k G ."), {"start": "0,1"}, "the start at 0,1 cannot be on an item"),
        (drawn("G S X G"), {"all_goals": True}, "must be visited, but no route leads to 0,3"),
        (drawn("S k G", "[cells]\nk = { once = true }"), {}, "so it needs a reward"),
        (drawn("S k G", '[cells]\nk = { item = "a,b" }'), {}, "must be one name in quotes"),
        (drawn("S k G", '[cells]\nk = { item = "a", ends = true }'), {}, "cannot both end"),
        ("team", {"all_goals": True}, "all-goals cannot be combined with a second agent"),
        (with_cells("S" + " $" * 20 + " G"), {}, r"23,068,672 states \(2\^20 × 22 cells\).* 17 of"),
        (drawn("S" + "G" * 229), {"all_goals": True}, r"about 10\^71 states.* 229 goals.* 14 of"),
        (drawn("S" + "G" * 20_000), {"all_goals": True}, r"about 10\^6025 states"),
        (
            with_cells("S $ . . G").replace(
                "[map]", '[[changes]]\nstep = 5\nhole = ["0,1"]\n[map]'
            ),
            {},
            "at step 5, the prize at 0,1 cannot come or go",
        ),
        (
            drawn("S . G G", '[[changes]]\nstep = 5\ngoal = ["0,1"]\nfloor = ["0,3"]'),
            {"all_goals": True},
            "the goal at 0,1 cannot come or go",
        ),
    ],
)
def test_a_refusal_names_its_cause(text, settings, message):
    with pytest.raises(InputError, match=message):
        api.solve(text, **settings)


@pytest.mark.parametrize(
    ("cell", "paint", "what"),
    [
        ((0, 0), "wall", "the item 'key'"),
        ((0, 1), "floor", "the prize at 0,1"),
        ((0, 3), "tile $", "the prize at 0,3"),
        ((0, 3), "tile j", "the item 'gem'"),
        ((0, 3), "goal", "the goal at 0,3"),
        ((0, 6), "hole", "the goal at 0,6"),
    ],
)
def test_an_edit_may_not_change_what_a_state_means(cell, paint, what):
    run = new_run(with_cells("k $ S . D G G"), all_goals=True)
    run.advance(50)
    before = fingerprint(run)
    with pytest.raises(InputError, match=f"{what} cannot come or go"):
        run.apply(Edit(cell, paint))
    assert fingerprint(run) == before


def test_a_map_with_no_run_takes_any_goals():
    map = edit_cell(api.load(drawn("S . G"), all_goals=True), (0, 1), "goal", keeps_states=False)
    assert api.solve(map).value == 20


def test_an_edited_run_is_saved_resumed_and_rewound(tmp_path):
    run = new_run(with_cells("k $ S . D G G"), all_goals=True, steps=900)
    run.advance(300)
    run.apply(Edit((0, 4), "floor"))
    run.advance(200)
    earlier = run.q.copy()
    run.advance(100)
    with (tmp_path / "saved.run").open("wb") as file:
        write_run(file, run, "abc", STOPPED)
    again = read_run(tmp_path / "saved.run")
    for each in (run, again):
        each.advance()
    assert fingerprint(again) == fingerprint(run)
    timeline = Timeline(again)
    list(timeline.seek(500))
    assert np.array_equal(timeline.run.q, earlier)


def test_a_pacman_board_says_so_when_one_dot_is_enough():
    map = api.load(BOARD)
    assert map.reading.notes == (DOTS_NOTE,)
    assert api.solve(map).route.steps == 1
    for solution in (api.solve(BOARD, all_goals=True), api.solve(map, all_goals=True)):
        assert (solution.problem.map.reading.notes, solution.route.steps) == ((), 4)
    assert api.load(BOARD.replace("%.", "% ")).reading.notes == ()
