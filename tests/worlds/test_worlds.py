import tracemalloc

import numpy as np
import pytest

from tests.helpers import DOWN, LEFT, RIGHT, UP, WAIT, drawn, room
from tui_rl import api
from tui_rl.analysis.findings import unused_settings
from tui_rl.problems.defaults import rules_of
from tui_rl.support.errors import InputError
from tui_rl.worlds.building import build_world
from tui_rl.worlds.dynamics import ENDS, Event

UP_RIGHT = 4


def world_of(text, **settings):
    map = api.load(text, **settings)
    return build_world(map, rules_of(map, map.settings))


def move(world, state, action, outcome=0):
    """The cell where the mover lands, its reward and the event."""
    dynamics, entry = world.dynamics, (state, action, outcome)
    landing = world.layout.landing(int(dynamics.next[entry]))
    return landing, dynamics.reward[entry], dynamics.event[entry]


def two_agent_state(world, turn, mover, other):
    map = world.map
    return (turn * map.grid.size + map.index(other)) * map.grid.size + map.index(mover)


def test_a_cell_pays_in_place_of_the_step():
    world = world_of(drawn("S H ./C . G/. X ."), bump_reward=-2)
    assert move(world, 4, UP) == ((0, 1), -100, Event.HOLE)
    assert move(world, 4, RIGHT) == ((1, 2), 10, Event.GOAL)
    assert move(world, 4, DOWN) == ((1, 1), -2, Event.BUMP)
    assert move(world, 4, LEFT) == ((0, 0), -100, Event.CLIFF)
    assert move(world, 2, UP) == ((0, 2), -2, Event.BUMP)


def test_a_cliff_returns_the_agent_to_the_nearest_start():
    world = world_of(drawn("S...S/.C.C./..G.."))
    assert (move(world, 7, LEFT)[0], move(world, 7, RIGHT)[0]) == ((0, 0), (0, 4))


def test_custom_cells():
    cells = '[cells]\n"~" = {reward = -5}\nT = {teleport = "0,0"}\nU = {teleport = "0,2"}'
    world = world_of(drawn(". ~ G/T S U", cells))
    assert move(world, 4, UP) == ((0, 1), -5, Event.NONE)
    assert move(world, 4, LEFT) == ((0, 0), -1, Event.TELEPORT)
    assert move(world, 4, RIGHT) == ((0, 2), 10, Event.GOAL)


def test_a_slip_goes_half_to_each_side():
    world = world_of(drawn("..G/.S./..."), slip=0.2)
    assert [move(world, 4, UP, outcome)[0] for outcome in range(3)] == [(0, 1), (1, 0), (1, 2)]
    assert world.dynamics.chance[0, UP].tolist() == [0.8, 0.1, 0.1]


def test_a_diagonal_move_cannot_pass_between_two_walls():
    assert move(world_of(drawn("XG/S."), diagonal=True), 2, UP_RIGHT)[2] == Event.GOAL
    assert move(world_of(drawn("XG/SX"), diagonal=True), 2, UP_RIGHT)[2] == Event.BUMP


def test_wind_pushes_by_the_column_that_is_left():
    world = world_of(drawn("..G/.../S..", "wind = {up = [0, 1, 2]}"), bump_ends=True)
    assert move(world, 6, RIGHT)[0] == (2, 1)
    assert move(world, 7, RIGHT)[0] == (1, 2)
    assert move(world, 8, LEFT)[0] == (0, 1)


def test_a_move_that_the_wind_cancels_is_no_bump():
    world = world_of(drawn("..G/.../S..", "wind = {up = [0, 1, 2]}"), bump_ends=True)
    assert move(world, 4, DOWN) == ((1, 1), -1, Event.NONE)
    assert move(world, 1, UP)[2] == Event.CRASH


def test_a_road_pays_its_length_and_a_one_way_road_has_no_way_back():
    header = 'start = "A"\ngoal = "C"\nroads = {B-C = 3}\none-way-roads = {A-B = 4}'
    world = world_of(drawn("A B C", header), bump_reward=-9)
    assert move(world, 0, RIGHT) == ((0, 1), -4, Event.NONE)
    assert move(world, 1, RIGHT) == ((0, 2), 7, Event.GOAL)
    assert move(world, 1, LEFT) == ((0, 1), -9, Event.BUMP)


@pytest.mark.parametrize(("ends", "event"), [("true", Event.CAUGHT), ("false", Event.HIT)])
def test_meeting_a_patrol_or_swapping_places_with_it_is_contact(ends, event):
    patrol = f'[[patrols]]\nroute = ["0,1", "0,0"]\nreward = -7\nends = {ends}'
    world = world_of(drawn("S.G/...", patrol), wait=True)
    assert move(world, 0, RIGHT) == ((0, 1), -7, event)
    assert move(world, 0, WAIT) == ((0, 0), -7, event)
    # From the side, the cell that it has just left is free.
    assert move(world, 4, UP) == ((0, 1), -1, Event.NONE)


def test_the_patrol_map_needs_timing():
    solution = api.solve("patrol")
    world = solution.problem.world
    hasty = solution.problem.route(np.full(world.dynamics.states, RIGHT, np.uint32))
    assert hasty.move(hasty.steps - 1).event == Event.CAUGHT
    assert solution.route.outcome == "goal"
    assert solution.route.steps > world.map.cols - 1


@pytest.mark.parametrize("idle", [0, 1])
def test_in_a_team_neither_earns_alone(idle):
    world = world_of("team", wait=True)
    dynamics = world.dynamics
    seen, frontier = set(), dynamics.starts.tolist()
    while frontier:
        if (state := frontier.pop()) not in seen:
            seen.add(state)
            actions = [WAIT] if world.space.mover(state) == idle else list(range(WAIT + 1))
            assert (dynamics.reward[state, actions] < 0).all()
            frontier += dynamics.next[state, actions, 0].tolist()
    assert set(world.map.goals) <= {world.layout.cell(state) for state in seen}
    assert api.solve("team").route.outcome == "goal"


def test_team_mates_block_each_other():
    world = world_of(drawn("GS.G", 'second-agent = {start = "0,2", game = "team"}'))
    assert move(world, two_agent_state(world, 0, (0, 1), (0, 2)), RIGHT)[2] == Event.BUMP
    assert move(world, two_agent_state(world, 1, (0, 2), (0, 0)), RIGHT)[1:] == (10, Event.GOAL)


def test_a_chaser_is_paid_for_a_catch_and_kept_out_of_goals():
    world = world_of(drawn("GS.G", 'second-agent = {start = "0,2", game = "chase"}'))
    runner = two_agent_state(world, 0, (0, 1), (0, 2))
    chaser = two_agent_state(world, 1, (0, 2), (0, 1))
    assert move(world, runner, RIGHT)[1:] == (-10, Event.CAUGHT)
    assert move(world, chaser, LEFT)[1:] == (10, Event.CAUGHT)
    assert move(world, chaser, RIGHT) == ((0, 2), 0, Event.BUMP)


def test_in_the_chase_best_play_wins_and_the_shortest_run_loses():
    chase = api.solve("chase")
    assert (chase.route.outcome, chase.route.steps) == ("goal", 19)
    assert chase.value == pytest.approx(10 * 0.95**18)

    map = chase.problem.map
    picture = "/".join("".join(map.tiles[tile].symbol for tile in row) for row in map.grid)
    alone = api.solve(drawn(picture), start=map.starts)
    hasty = alone.best_actions[alone.route.states[0]]
    assert alone.route.steps == 5
    assert (chase.q[chase.route.states[0], hasty] < 0).all()


def test_states_that_nobody_occupies_end_at_once():
    world = world_of(drawn("SX./.HG"))
    assert world.playable.tolist() == [True, False, True, True, False, False]
    assert (world.dynamics.event[~world.playable] >= ENDS).all()


@pytest.mark.parametrize(
    ("header", "size", "complaint"),
    [
        ('second-agent = {start = "1,1", game = "chase"}', 100, "200,000,000 states"),
        ("slip = 0.1\ndiagonal = true\nsecond-agent = {start='1,1', game='chase'}", 37, "outcomes"),
        (
            "".join(f'[[patrols]]\nroute = ["1,1", "1,{col}"]\n' for col in (90, 80, 72)),
            100,
            "phases of the patrols",
        ),
    ],
)
def test_a_world_past_the_limits_is_refused_before_it_is_allocated(header, size, complaint):
    map = api.load(header + room(size))
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=f"{complaint}.*the limit is"):
            api.solve(map)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 1_000_000


@pytest.mark.parametrize(
    ("map", "settings", "complaint"),
    [
        ("chase", {"gamma": 1}, "gamma is 1, but a chase needs less"),
        ("team", {"goal": "0,0"}, "a team needs two goals"),
        ("windy", {"algorithm": "monte-carlo", "max_steps": 10**9}, "max-steps .* monte-carlo"),
    ],
)
def test_contradictions_are_refused_by_name(map, settings, complaint):
    with pytest.raises(InputError, match=complaint):
        api.train(map, **settings)


def test_settings_without_effect_are_named():
    choices = {"lambda_": 0.9, "epsilon": 0.2, "explore": "softmax", "alpha": 0.5}
    assert unused_settings(api.solve("windy", **choices).problem, choices) == [
        "lambda has no effect, because the algorithm is q-learning.",
        "epsilon has no effect, because explore is softmax.",
    ]


@pytest.mark.parametrize("seed", range(5))
def test_each_of_many_cliffs_leads_to_the_first_of_its_nearest_starts(seed):
    grid = np.random.default_rng(seed).choice([*"..CCCS"], (9, 14))
    grid[0, 0] = "G"
    world = world_of(drawn("/".join(map("".join, grid))))
    starts = world.map.starts
    for row, col in np.argwhere(grid[:, 1:] == "C") + np.array([0, 1]):
        if world.playable[row * 14 + col - 1]:
            nearest = min(starts, key=lambda start: abs(start[0] - row) + abs(start[1] - col))
            assert move(world, row * 14 + col - 1, RIGHT)[0] == nearest
