"""First visits, and the updates that are written out when an episode stops."""

from collections import defaultdict

import numpy as np
import pytest

from tests.helpers import drawn, fingerprint
from tests.learning.test_rules import A, B, ByHand, C
from tui_rl.api.training import problem_to_train
from tui_rl.jit.kernels import interpreting
from tui_rl.runs.explaining import explain, trace_lines, trace_record
from tui_rl.runs.run import Run
from tui_rl.storage.archive import read_run, write_run

pytestmark = pytest.mark.filterwarnings("ignore:overflow encountered")
RING = "start = 'a'\n[transitions]\na go b 1 1\nb go a 1 2\n"
# So many outcomes that their luck follows a state's visits.
CROWD = "start = 's0'\n[transitions]\n" + "".join(
    f"s{state} go {f's{to}' if to < 39 else 'end'} 0.025 {to}\n"
    for state in range(39)
    for to in range(40)
)


@pytest.fixture(autouse=True)
def interpreted():
    with interpreting():
        yield


def run_of(map, policy=None, **settings):
    return Run(problem_to_train(map, None, policy, algorithm="monte-carlo", **settings))


def test_only_the_first_visit_to_a_state_and_action_counts():
    by_hand = ByHand("monte-carlo", visits=1)
    by_hand.learn(A, 0, 1, A)
    by_hand.learn(A, 1, 0, B)
    by_hand.learn(B, 0, 0, A)
    by_hand.learn(A, 0, 10, C, ends=True)
    assert by_hand.q[:2] == pytest.approx(np.array([(0.5 * (1 + 7.29), 0.5 * 8.1), (4.5, 0)]))


@pytest.mark.parametrize(
    ("map", "policy", "settings"),
    [
        ("small-gridworld", "random", {}),
        (drawn("S../..G"), None, {"alpha": "inverse:1:1/visit", "epsilon": 0.7, "max_steps": 9999}),
    ],
    ids=["prediction, by default", "control"],
)
def test_first_visits_give_the_plain_average_as_in_the_books_box(map, policy, settings):
    run = run_of(map, policy, visits="first", episodes=40, **settings)
    returns, entries, rewards = defaultdict(list), [], []
    while not run.ending:
        run.advance(1)
        step = run.last_update
        entries, rewards = [*entries, (step.state, step.action)], [*rewards, step.reward]
        if step.last:
            for entry in set(entries):
                returns[entry].append(sum(rewards[entries.index(entry) :]))
            entries, rewards = [], []
    assert (
        run.tables.visits.sum() == run.position.steps > sum(len(each) for each in returns.values())
    )
    for entry, seen in returns.items():
        assert run.q[entry] == pytest.approx(np.mean(seen))


def test_a_prediction_has_the_same_episodes_whichever_visits_count():
    every, first = (run_of(CROWD, "random", visits=each, episodes=9) for each in ("every", "first"))
    every.advance(), first.advance()
    assert every.history.episodes.tobytes() == first.history.episodes.tobytes()
    assert not np.array_equal(every.q, first.q)


def ring(steps, visits="every"):
    run = run_of(RING, visits=visits, max_steps=steps, alpha=0.5, gamma=0.5, initial_q=8)
    run.advance(steps)
    return run, run.last_update


def test_the_trace_has_every_update_of_an_episode_in_the_order_made():
    assert trace_lines(*ring(3))[1:] == [
        "    for step 3: target 5 = 1 + 0.5 × 8 [V(b)]",
        "        V(a) 8 → 6.5, by α 0.5 × error -3",
        "    for step 2: target 4.5 = 2 + 0.5 × 5 [the return after it]",
        "        V(b) 8 → 6.25, by α 0.5 × error -3.5",
        "    for step 1: target 3.25 = 1 + 0.5 × 4.5 [the return after it]",
        "        V(a) 6.5 → 4.875, by α 0.5 × error -3.25",
    ]
    lines = trace_lines(*ring(3, "first"))
    assert lines[2] == "        V(a) stays 8, as this was not its first visit"
    assert lines[6] == "        V(a) 8 → 5.625, by α 0.5 × error -4.75"
    assert [each["new"] for each in trace_record(*ring(3, "first"))["updates"]] == [6.25, 5.625]


def test_the_formula_is_the_first_moves_and_so_ends_where_the_table_does():
    run, step = ring(3)
    assert explain(run, step).formula == (
        "V(a)  ← V(a) + α   [G    − V(a)]",
        "4.875 ← 6.5  + 0.5 [3.25 − 6.5]",
    )
    assert run.q[0, 0] == 4.875


def test_a_long_episode_says_what_is_left_out():
    lines = trace_lines(*ring(1005))
    assert lines[3] == "    the updates of 4 steps before it are not written out"
    assert lines[4].startswith("    for step 1,000: ")


@pytest.mark.parametrize("in_mid_episode", [0, 1])
def test_first_visits_go_on_from_a_save_as_they_would_have(tmp_path, in_mid_episode):
    run, path = run_of("small-gridworld", "random", visits="first", episodes=12), tmp_path / "a.run"
    run.advance(to_episode=5), run.advance(in_mid_episode)
    with path.open("wb") as file:
        write_run(file, run, "a", "stopped")
    twin = read_run(path)
    assert trace_lines(twin, twin.last_update) == trace_lines(run, run.last_update)
    run.advance(), twin.advance()
    assert fingerprint(twin) == fingerprint(run)
