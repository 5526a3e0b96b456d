import pytest

from tests.helpers import DOWN, LEFT, RIGHT, UP, drawn, new_run
from tui_rl import api
from tui_rl.analysis import narration
from tui_rl.runs.events import Drive
from tui_rl.runs.explaining import explain
from tui_rl.solving.route import Move
from tui_rl.worlds.dynamics import Event


def latest_update(run):
    return explain(run, run.last_update).words


def test_an_update_shows_its_arithmetic():
    run = new_run(drawn("S.G"), alpha=0.5, gamma=0.9, initial_q=-2)
    run.apply(Drive(RIGHT))
    assert latest_update(run) == (
        "Step 1, driven: 0,0 right → 0,1, reward -1",
        "target -2.8 = -1 + 0.9 × (-2) [max Q]",
        "Q(0,0 right) -2 → -2.4, by α 0.5 × error -0.8",
    )
    run.apply(Drive(RIGHT))
    assert latest_update(run)[1] == "target 10 = the reward, as the episode ended"


def test_monte_carlo_says_that_it_waits():
    run = new_run(drawn("S.G"), algorithm="monte-carlo")
    run.advance(1)
    assert latest_update(run)[1] == "no target until the episode ends"


@pytest.mark.parametrize(
    ("map", "entry", "words"),
    [
        ("four-by-three", (8, UP, 2), "2,0 up → 2,1 (slipped right)"),
        ("windy", (33, RIGHT, 0), "3,3 right → 2,4 (blown by the wind)"),
        ("cliff-walking", (25, DOWN, 0), "2,1 down → 3,0 (fell off the cliff)"),
        ("motorbike", (0, RIGHT, 0), "A right → D"),
        ("tutorial-5x5", (0, LEFT, 0), "0,0 left → 0,0 (bumped)"),
    ],
)
def test_a_move_says_what_was_chosen_and_what_happened(map, entry, words):
    world = api.solve(map).problem.world
    dynamics = world.dynamics
    move = Move(*entry, 0.0, int(dynamics.next[entry]), Event(dynamics.event[entry]))
    assert narration.describe_move(world, move) == words


def test_each_player_has_its_own_return():
    assert narration.describe_route(api.solve("chase").route) == "19 steps, return @ 10, & -10"
