import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import LEFT, corridor, drawn, fingerprint, finished_run, new_run
from tui_rl import api
from tui_rl.learning.history import BUCKETS, KEPT_EPISODES
from tui_rl.learning.registry import CONTROLLERS
from tui_rl.support.arrays import named_arrays
from tui_rl.worlds.dynamics import ENDS

RESTLESS = {
    "alpha": "linear:0.9:0.1:300/step",
    "epsilon": "exp:1:0.1:0.9",
    "max_steps": 17,
    "start": "4,0 2,2",
    "steps": 1500,
}


@pytest.mark.parametrize(
    ("map", "algorithm"),
    [
        ("tutorial-5x5", "q-learning"),
        ("four-by-three", "q-learning"),
        ("chase", "q-learning"),
        ("cliff-walking", "sarsa"),
        ("cliff-walking", "expected-sarsa"),
    ],
)
def test_the_loop_agrees_with_plain_python_update_by_update(map, algorithm):
    run = new_run(map, algorithm=algorithm, epsilon=0.3, max_steps=40, steps=1500)
    world, q, visits = run.problem.world.dynamics, run.q.copy(), np.zeros(run.q.shape)
    sign, alphas = -1 if map == "chase" else 1, run.settings.alpha
    state, promised, rewards, returns = world.starts[0], None, [], []
    while not run.ending:
        run.advance(1)
        seen = run.last_update
        action, entry = seen.action, (state, seen.action, seen.outcome)
        following, reward, ended = (
            world.next[entry],
            world.reward[entry],
            world.event[entry] >= ENDS,
        )
        if promised is None:
            assert seen.explored or q[state, action] == q[state].max()
        else:
            assert action == promised

        ahead = {
            "q-learning": q[following].max(),
            "sarsa": q[following, seen.next_action],
            "expected-sarsa": 0.7 * q[following].max() + 0.3 * q[following].mean(),
        }[algorithm]
        target = reward if ended else reward + sign * run.settings.gamma * ahead
        alpha = 100 / (100 + visits[state, action]) if world.is_stochastic else alphas.start
        q[state, action] += alpha * (target - q[state, action])
        visits[state, action] += 1
        assert (seen.state, seen.alpha) == (state, alpha)
        assert abs(seen.target - target) + np.abs(run.q - q).max() < 1e-9

        rewards.append(reward * sign ** len(rewards))
        state, promised = following, seen.next_action if algorithm == "sarsa" else None
        if ended or len(rewards) == 40:
            returns.append(sum(rewards))
            state, promised, rewards = world.starts[0], None, []
    assert run.history.episodes["return"][: run.position.episodes] == pytest.approx(returns)
    assert np.array_equal(run.tables.visits, visits)


@pytest.mark.parametrize(
    ("map", "chosen"),
    [
        *(("tutorial-5x5", RESTLESS | {"algorithm": algorithm}) for algorithm in CONTROLLERS),
        ("tutorial-5x5", RESTLESS | {"algorithm": "sarsa", "explore": "softmax"}),
        ("four-by-three", {}),
        ("chase", {"steps": 3000}),
        ("treasure-hunt", {}),
    ],
)
@settings(max_examples=8)
@given(sizes=st.lists(st.integers(1, 200), min_size=1, max_size=30), seed=st.integers(0, 99))
def test_batch_sizes_never_change_a_run(map, chosen, sizes, seed):
    run = new_run(map, seed=seed, **chosen)
    for size in sizes:
        run.advance(size)
    run.advance()
    assert fingerprint(run) == fingerprint(finished_run(map, seed=seed, **chosen))


def test_another_seed_gives_another_run():
    assert not np.array_equal(
        api.train("windy").returns[:9], api.train("windy", seed=1).returns[:9]
    )


def test_outcomes_and_starts_come_as_often_as_their_chances():
    run = new_run(drawn(".G./GSG/.S."), slip=0.4, max_steps=1, steps=3000)
    updates = []
    while not run.ending:
        run.advance(1)
        updates.append(run.last_update)
    outcomes = np.bincount([update.outcome for update in updates]) / len(updates)
    assert outcomes == pytest.approx([0.6, 0.2, 0.2], abs=0.03)
    assert np.mean([update.state == 4 for update in updates]) == pytest.approx(0.5, abs=0.03)


def test_an_episode_that_is_cut_still_bootstraps():
    result = api.train(drawn("S.G"), gamma=0.9, max_steps=2, epsilon=1, alpha=1, episodes=200)
    assert result.q[1, LEFT] == pytest.approx(6.2)


def test_a_table_of_zeros_breaks_ties_at_random():
    result = api.train(corridor(4), step_reward=0, epsilon=0, initial_q=0)
    assert (result.settings.ties, result.route.outcome) == ("random", "goal")


def test_a_schedule_advances_by_episode_unless_asked():
    by_episode = finished_run("tutorial-5x5", epsilon="exp:1:0.01:0.995", episodes=10)
    by_step = finished_run("tutorial-5x5", epsilon="exp:1:0.01:0.995/step", steps=10)
    assert by_episode.exploration == pytest.approx(0.9511, abs=5e-5)
    assert by_step.exploration == by_episode.exploration


@pytest.mark.parametrize("algorithm", ["q-learning", "dyna-q", "monte-carlo"])
def test_training_stops_when_a_watched_row_is_updated(algorithm):
    run = new_run("tutorial-5x5", algorithm=algorithm)
    assert run.advance(watching=3)
    before = new_run("tutorial-5x5", algorithm=algorithm)
    before.advance(run.position.steps - 1)
    assert not before.q[3].any()
    assert run.q[3].any()


def test_training_stops_at_an_episode_a_goal_or_the_optimum():
    run = new_run("tutorial-8x8", max_steps=30)
    assert run.advance(to_episode=2)
    assert (run.position.episodes, run.position.episode_steps) == (2, 0)
    assert run.advance(to_goals=1)
    assert (run.position.goals, run.last_update.reward) == (1, 20)
    assert run.advance(to_optimal=True)
    assert [check.optimal for check in run.checks[-2:]] == [False, True]
    assert not run.advance()
    assert run.position.episodes == 2000


def test_history_stays_flat_past_its_bounds():
    def size(history):
        return sum(array.nbytes for _, array in named_arrays("", history))

    count = 5 * KEPT_EPISODES + 3
    run = new_run(corridor(2), epsilon=0.5, episodes=count)
    run.advance(to_episode=KEPT_EPISODES)
    full, kept = size(run.history), run.history.episodes.copy()
    run.advance()
    assert size(run.history) == full
    assert np.array_equal(run.history.episodes, kept)

    ends, rows = run.history.summary(count)
    assert (len(ends) <= BUCKETS, ends[-1]) == (True, count)
    assert np.diff(ends, prepend=0) @ rows[:, 1] == pytest.approx(run.position.steps, rel=1e-12)
    returns, steps = kept["return"][: ends[0]], kept["steps"][: ends[0]]
    assert rows[0] == pytest.approx([returns.mean(), steps.mean(), 0.5, returns.min(), 9])
