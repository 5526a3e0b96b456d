import copy
import subprocess
import sys
from collections import defaultdict

import gymnasium
import numpy as np
import pytest

from tests.helpers import COMMAND
from tests.terminals import Terminal, eventually
from tui_rl import InputError, open_run, solve
from tui_rl.gym import Watch, recorder
from tui_rl.storage.archive import read_run
from tui_rl.storage.locks import is_in_use
from tui_rl.storage.store import saved_paths
from tui_rl.storage.summary import read_summary

# Down, down, right, right, down, right.
WAY = (1, 1, 2, 2, 1, 2)


def lake(is_slippery=False):
    return gymnasium.make("FrozenLake-v1", is_slippery=is_slippery)


def learn(env, q, episodes):
    """Returns each episode's return and length, and the visits."""
    rng, visits, results = np.random.default_rng(0), np.zeros(q.shape, int), []
    for episode in range(episodes):
        state, _ = env.reset(seed=0 if episode == 0 else None)
        terminated, truncated, rewards = False, False, []
        while not (terminated or truncated):
            action = rng.integers(4) if rng.random() < 0.5 else q[state].argmax()
            following, reward, terminated, truncated, _ = env.step(action)
            target = reward + 0.9 * q[following].max() * (not terminated)
            q[state, action] += 0.5 * (target - q[state, action])
            visits[state, action] += 1
            state = following
            rewards.append(reward)
        results.append((sum(rewards), len(rewards)))
    return results, visits


def walk(env, actions=WAY):
    env.reset(seed=0)
    for action in actions:
        env.step(action)


def closed(env):
    env.close()
    return open_run(env.path)


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(recorder, "SHORTEST_INTERVAL", 0.001)
    monkeypatch.setattr(recorder, "LARGEST_SHARE", 1)


@pytest.mark.parametrize("is_slippery", [False, True])
def test_the_run_is_what_the_loop_did_and_the_loop_is_unchanged(is_slippery, eager, capsys):
    bare, q = np.ones((16, 4), np.float32), np.ones((16, 4), np.float32)
    results, visits = learn(lake(is_slippery), bare, 2100)
    env = Watch(lake(is_slippery), q=q, gamma=0.9)
    learn(env, q, 2100)
    result = closed(env)
    assert np.array_equal(q, bare)
    assert np.array_equal(result.q, q)
    assert np.array_equal(result.visits, visits)
    assert list(zip(result.returns, result.lengths, strict=True)) == results
    assert result.run.position.goals == result.returns.sum() > 0
    assert (result.settings.gamma, result.run.ending) == (0.9, "closed")
    assert is_slippery or result.optimal
    assert (read_summary(env.path).status, is_in_use(env.path)) == ("finished", False)
    assert not capsys.readouterr().err


def test_an_episode_lasts_until_the_next_reset_whenever_the_run_is_saved(eager):
    env = Watch(lake(), q=np.zeros((16, 4)), gamma=0.9, epsilon="linear:1:0:4")
    walk(env, [0] * 120)
    eventually(lambda: env.path.exists() and read_run(env.path).position.steps == 120)
    assert read_summary(env.path).status == "training"
    for action in (*WAY, 0):
        env.step(action)
    env.reset()
    walk(env, [1])
    walk(env)
    walk(env, [2, 2])
    result = closed(env)
    assert (result.lengths.tolist(), result.returns.tolist()) == ([127, 1, 6], [1, 0, 1])
    assert result.epsilons.tolist() == [1, 0.75, 0.5]
    assert result.run.position[:4] == (136, 3, 2, 2)


def test_a_gamma_that_was_not_given_is_named_now_and_in_the_run(capsys):
    result = closed(Watch(lake(), q=np.zeros((16, 4))))
    assert "judged with γ 0.99" in capsys.readouterr().err
    assert "judged with γ 0.99" in result.run.problem.map.reading.notes[-1]
    assert not {"gamma", "epsilon"} & set(result.run.first_map.flags)


@pytest.mark.parametrize(
    "table",
    [
        defaultdict(lambda: np.zeros(4), {np.int64(4): np.array([0, 7, 0, 0])}),
        defaultdict(float, {(4, 1): 7}),
        {4: {1: 7}},
        [[0, 7 * (state == 4), 0, 0] for state in range(16)],
        7 * (np.arange(64) == 17).reshape(4, 4, 4),
    ],
)
def test_the_usual_tables_are_read_and_not_touched(table):
    size, result = len(table), closed(Watch(lake(), q=table, gamma=0.9))
    assert (result.q[4, 1], result.q.sum(), len(table)) == (7, 7, size)


def test_a_table_that_is_made_anew_needs_a_function(capsys):
    q = np.zeros((16, 4))
    stale, fresh = Watch(lake(), q=q, gamma=0.9), Watch(lake(), q=lambda: q, gamma=0.9)
    q = solve(lake(), gamma=0.9).q
    walk(fresh)
    assert closed(fresh).optimal
    assert not capsys.readouterr().err
    walk(stale)
    assert "never changed" in closed(stale).run.problem.map.reading.notes[-1]
    assert "q=lambda: q" in capsys.readouterr().err


@pytest.mark.parametrize("value", [np.nan, np.inf, 1e200])
def test_a_broken_table_leaves_no_verdict_on_an_earlier_one(value, capsys):
    q = solve(lake(), gamma=0.9).q
    env = Watch(lake(), q=q, gamma=0.9)
    eventually(env.path.exists)
    q[4, 1] = value
    walk(env)
    env.close()
    assert f"state 4 and action 1 is {value:g}" in capsys.readouterr().err
    assert not saved_paths()


def test_a_masked_action_and_the_rows_of_endings_may_be_no_numbers():
    q = solve(lake(), gamma=0.9).q
    q[0, 0], q[15] = -np.inf, np.nan
    assert closed(Watch(lake(), q=q, gamma=0.9)).optimal


def test_no_failure_reaches_the_loop(state_home, capsys):
    env = Watch(lake(), q=lambda: 1 / 0, gamma=0.9)
    walk(env)
    env.close()
    assert "ZeroDivisionError" in capsys.readouterr().err
    state_home.rename(state_home.with_name("other"))
    state_home.write_text("a file in the folder's place")
    env = Watch(lake(), q={}, gamma=0.9)
    walk(env)
    env.close()
    walk(env)
    env.close()
    assert capsys.readouterr().err.count("Cannot save") == 1


def test_a_step_that_the_table_of_moves_lacks_is_reported(capsys):
    env = Watch(lake(), q=dict, gamma=0.9)
    env.unwrapped.P[0][1] = [(1.0, 4, -1, False)]
    walk(env)
    env.close()
    assert "action 1 led from state 0 to 4 with reward -1" in capsys.readouterr().err


def test_a_copy_is_not_watched_and_a_watched_environment_is_a_map():
    env = Watch(lake(), q={}, gamma=0.9)
    walk(copy.deepcopy(env))
    assert solve(env).route.steps == 6
    assert closed(env).run.position.steps == 0


def test_one_of_our_maps_is_watched_as_itself(capsys):
    q = np.zeros((25, 4))
    env = Watch(gymnasium.make("tui_rl/tutorial-5x5-v0"), q=q, gamma=0.9, name="mine")
    learn(env, q, 200)
    assert closed(env).optimal
    summary = read_summary(env.path)
    assert (summary.name, summary.algorithm, summary.episodes) == ("tutorial-5x5", "mine", 200)
    assert not capsys.readouterr().err


@pytest.mark.parametrize("table", [np.zeros((4, 16)), None, {(0, 0): [0] * 4}, {-1: [0] * 4}])
def test_a_table_that_cannot_fit_is_refused_before_the_loop(table):
    with pytest.raises(InputError, match="q cannot be watched"):
        Watch(lake(), q=table)
    assert not saved_paths()


PROGRAM = """
import sys, gymnasium
from tui_rl.gym import Watch
env = Watch(gymnasium.make("FrozenLake-v1"), q={}, gamma=0.9)
for line in sys.stdin:
    for episode in range(int(line)):
        env.reset(seed=episode)
        while not any(env.step(1)[2:4]):
            pass
    env.reset()
"""


def test_the_app_follows_a_loop_which_leaves_a_run_without_close():
    with (
        subprocess.Popen([sys.executable, "-c", PROGRAM], stdin=subprocess.PIPE) as loop,
        Terminal([*COMMAND, "watch"]) as terminal,
    ):
        for more, total in ((b"123\n", "123"), (b"444\n", "567")):
            loop.stdin.write(more)
            loop.stdin.flush()
            terminal.see(f"episode {total}")
        loop.stdin.close()
        assert loop.wait() == 0
        terminal.see(" done ")
    assert read_summary(saved_paths()[0]).status == "finished"
