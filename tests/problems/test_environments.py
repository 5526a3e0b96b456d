import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.spaces import Discrete

from tui_rl import InputError, compare, judge, load, solve, train
from tui_rl.maps.model import Role

ID = "Handmade-v0"
# From 0, action 0 is a safe step, and action 1 a gamble on the goal (2) against a pit (3).
GAMBLE = {
    0: {0: [(1.0, 1, -1, False)], 1: [(0.25, 3, -9, True), (0.75, 2, 5, True), (0, 1, 0, False)]},
    1: {0: [(1.0, 2, 5, True)], 1: [(1.0, 0, -1, False)]},
    2: {0: [(1.0, 2, 0, True)], 1: [(1.0, 2, 0, True)]},
    3: {0: [(1.0, 3, 0, True)], 1: [(1.0, 3, 0, True)]},
}


class Handmade(gymnasium.Env):
    def __init__(self, moves, **attributes):
        vars(self).update(attributes)
        self.P, self.observation_space, self.action_space = moves, Discrete(len(moves)), Discrete(2)

    def reset(self, *, seed=None, options=None):
        return 0, {}


@pytest.fixture
def handmade(monkeypatch):
    def register(moves, **attributes):
        spec = EnvSpec(ID, lambda: Handmade(moves, **attributes))
        monkeypatch.setitem(gymnasium.registry, ID, spec)
        return f"gym:{ID}"

    return register


@pytest.mark.parametrize(
    ("id", "least"), [("FrozenLake-v1", 0.7), ("CliffWalking-v1", -13), ("Taxi-v4", 7.5)]
)
def test_an_exported_table_plays_well_in_gymnasiums_own_environment(tmp_path, id, least):
    result = train(f"gym:{id}")
    assert (result.optimal, result.findings) == (True, [])
    result.export(q_table=tmp_path / "q.npy")
    policy, env, total = np.load(tmp_path / "q.npy").argmax(axis=1), gymnasium.make(id), 0
    for seed in range(2000):
        (state, _), ended, cut = env.reset(seed=seed), False, False
        while not (ended or cut):
            state, reward, ended, cut, _ = env.step(int(policy[state]))
            total += reward
    assert total / 2000 >= least


@pytest.mark.parametrize(
    ("id", "ours"), [("FrozenLake8x8-v1", "frozen-lake-8x8"), ("CliffWalking-v1", "cliff-walking")]
)
def test_a_classic_looks_like_the_bundled_map_and_has_its_value(id, ours):
    theirs = load(f"gym:{id}")
    assert np.array_equal(theirs.roles, load(ours).roles)
    assert theirs.starts == load(ours).starts
    assert solve(theirs).value == pytest.approx(solve(ours).value)


@pytest.mark.parametrize("id", ["FrozenLake-v1", "Taxi-v4"])
def test_arrows_and_walls_agree_with_the_moves(id):
    world = solve(f"gym:{id}").problem.world
    layout, map = world.layout, world.map
    for state in np.flatnonzero(world.playable).tolist():
        row, col = layout.cell(state)
        for action, (name, _, down, right) in enumerate(world.actions[:4]):
            edge = 1 << ("up", "right", "down", "left").index(name)
            walled = map.thin_walls is not None and map.thin_walls[row, col] & edge
            moves = 0 <= row + down < map.rows and 0 <= col + right < map.cols and not walled
            expected = (row + down, col + right) if moves else (row, col)
            assert layout.cell(int(world.dynamics.next[state, action, 0])) == expected


def test_any_other_table_gets_a_plain_grid(handmade):
    map = load(handmade(GAMBLE))
    assert map.roles.tolist() == [[Role.FLOOR, Role.FLOOR], [Role.GOAL, Role.HOLE]]
    assert map.table.next[0].tolist() == [[1, 1], [2, 3]]
    assert map.table.chance[0].tolist() == [[1, 0], [0.75, 0.25]]
    assert all(array.flags.c_contiguous for array in map.table[:6])
    assert solve(map, gamma=1).q[0].tolist() == pytest.approx([4, 1.5])


@pytest.mark.parametrize(
    "pit",
    [(1.0, 3, 0, True), (1.0, 3, -9, True), (1.0, 3, 0, False), (1.0, 2, -9, True)],
    ids=["absorbs", "goes on costing", "is not flagged again", "is left by an exit"],
)
def test_starts_that_are_endings_are_left_out(handmade, pit):
    map = load(handmade(GAMBLE | {3: [[pit], [pit]]}, initial_state_distrib=[0.25] * 4))
    assert map.table.start_chance.tolist() == [0.5, 0.5, 0, 0]
    assert map.roles.tolist() == [[Role.FLOOR, Role.FLOOR], [Role.GOAL, Role.HOLE]]
    assert "its starts include 2 endings" in map.reading.notes[-1]
    assert solve(map, gamma=1).value == pytest.approx((4 + 5) / 2)


def test_a_goal_that_costs_a_step_is_still_the_goal_when_resets_fall_on_it(handmade):
    moves = [[[(1.0, 1, -1, True)], [(1.0, 0, -1, False)]], [[(1.0, 1, 0, True)]] * 2]
    assert solve(handmade(moves, reset=lambda seed: (seed % 2, {}))).value == -1


def test_a_start_with_one_choice_left_is_no_ending(handmade):
    assert solve(handmade([[[(1.0, 0, 1, True)], [(1.0, 0, 3, True)]]])).value == 3
    with pytest.raises(InputError, match="every state that it starts in is an ending"):
        load(handmade(GAMBLE, initial_state_distrib=[0, 0, 1, 0]))


def test_a_module_is_found_in_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "my_lake.py").write_text(
        "import gymnasium\ngymnasium.register('MyLake-v0', 'my_lake_class:FrozenLakeEnv')"
    )
    (tmp_path / "my_lake_class.py").write_text("from gymnasium.envs.toy_text import FrozenLakeEnv")
    monkeypatch.chdir(tmp_path)
    path = [folder for folder in sys.path if folder]
    monkeypatch.setattr(sys, "path", path.copy())
    assert load("gym:my_lake:MyLake-v0").starts == ((0, 0),)
    assert sys.path == path


@pytest.mark.parametrize("mistake", ["def", "undefined", "{}[0]"])
def test_a_mistake_in_the_module_is_reported_with_its_line(tmp_path, monkeypatch, mistake):
    (tmp_path / "mistaken.py").write_text(f"\n{mistake}\n")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=r"cannot be made: .*\(mistaken.py, line 2\)"):
        load("gym:mistaken:Mine-v0")


def test_its_export_can_be_judged(handmade, tmp_path):
    train(handmade(GAMBLE)).export(q_table=tmp_path / "q.csv")
    assert judge(handmade(GAMBLE), tmp_path / "q.csv").optimal


@pytest.mark.parametrize(
    ("outcomes", "message"),
    [
        ([(0.5, 0, 0, True)], "add up to 1"),
        ([], "add up to 1"),
        ([(1.0, 7, 0, True)], "out of range"),
        ([(1.0, 0, np.nan, True)], "out of range"),
        ([(1.0, 0)], r"P\[0\]\[0\] must list"),
    ],
)
def test_a_faulty_table_is_refused(handmade, outcomes, message):
    with pytest.raises(InputError, match=message):
        load(handmade([[outcomes, outcomes]]))


def test_one_that_never_terminates_is_a_decision_process(handmade):
    moves = [
        [[(1.0, 0, 1, False)], [(0.5, 1, 0, False), (0.5, 1, 4, False)]],
        [[(1.0, 1, 0, False)], [(1.0, 0, 1, False)]],
    ]
    best = solve(handmade(moves), gamma=0.5)
    assert (*best.values, best.value) == pytest.approx((10 / 3, 8 / 3, 10 / 3))
    assert judge(handmade(moves), [1, 1]).optimal
    uneven = load(handmade(moves, initial_state_distrib=[0.9, 0.1]))
    assert "its starts are taken as equally likely" in uneven.reading.notes


@pytest.mark.parametrize(
    ("id", "message"),
    [("CartPole-v1", "a table `P`"), ("FrozenLak-v1", "FrozenLake"), ("", "made")],
)
def test_an_unusable_environment_is_refused(id, message):
    with pytest.raises(InputError, match=message):
        load(f"gym:{id}")


def test_the_step_limit_is_a_default_and_the_rules_are_fixed():
    assert load("gym:Taxi-v4").settings == {"max_steps": 200}
    assert load("gym:Taxi-v4", max_steps=50, gamma=0.9).settings == {"max_steps": 50, "gamma": 0.9}
    with pytest.raises(InputError, match="goal-reward cannot be set"):
        load("gym:Taxi-v4", goal_reward=1)
    with pytest.raises(InputError, match="slip cannot be set"):
        compare("gym:Taxi-v4", slip="0,0.1")


def test_without_gymnasium_a_saved_run_goes_on_and_a_new_one_is_told_what_to_install(tmp_path):
    train("gym:Taxi-v4", episodes=50).save(tmp_path / "taxi.run")
    script = """
import sys
sys.modules["gymnasium"] = None
import tui_rl
result = tui_rl.open_run("taxi.run").resume(episodes=100)
print(result.q.sum(), result.run.problem.map.thin_walls.tolist())
tui_rl.load("gym:Taxi-v4")
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    whole = train("gym:Taxi-v4", episodes=100)
    assert done.stdout == f"{whole.q.sum()} {whole.run.problem.map.thin_walls.tolist()}\n"
    assert "'gymnasium>=" in done.stderr.splitlines()[-1]
