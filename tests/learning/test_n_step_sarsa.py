"""n-step SARSA by hand, and against the box in section 7.2 written out plainly."""

import pytest

from tests.helpers import drawn, finished_run, new_run
from tests.learning.test_rules import A, B, ByHand, C
from tui_rl.jit.kernels import interpreting
from tui_rl.runs.events import Edit
from tui_rl.runs.explaining import explain, trace_lines, trace_record
from tui_rl.worlds.dynamics import ENDS

pytestmark = pytest.mark.filterwarnings("ignore:overflow encountered")


@pytest.fixture(autouse=True)
def interpreted():
    with interpreting():
        yield


def test_it_waits_for_n_rewards_and_then_finishes_the_episode():
    by_hand = ByHand("n-step-sarsa", [(0, 0), (0, 0), (100, 10)], n_steps=2)
    by_hand.learn(A, 1, 1, B)
    assert by_hand.q[A, 1] == 0
    by_hand.learn(B, 0, 2, C, then=1)
    assert by_hand.q[A, 1] == pytest.approx(0.5 * (1 + 0.9 * 2 + 0.81 * 10))
    by_hand.learn(C, 1, 4, A, then=1, ends=True)
    assert (by_hand.q[B, 0], by_hand.q[C, 1]) == pytest.approx((0.5 * (2 + 0.9 * 4), 7))


def box(q, moves, alpha, gamma, n):
    for tau, move in enumerate(moves):
        window = moves[tau : tau + n]
        target = sum(gamma**power * each.reward for power, each in enumerate(window))
        if window[-1].event < ENDS:
            target += gamma ** len(window) * q[window[-1].next_state, window[-1].next_action]
        q[move.state, move.action] += alpha * (target - q[move.state, move.action])


@pytest.mark.parametrize("n", [2, 3, 50])
@pytest.mark.parametrize("map", [drawn("S../..G", "slip = 0.2"), "chase"], ids=["slip", "chase"])
def test_it_is_the_books_box_on_the_same_episodes(map, n):
    settings = {"alpha": 0.3, "gamma": 0.9, "epsilon": 0.5, "max_steps": 16, "episodes": 40}
    run = new_run(map, algorithm="n-step-sarsa", n_steps=n, **settings)
    q, moves, endings = run.q.copy(), [], set()
    while not run.ending:
        run.advance(1)
        moves.append(last := run.last_update)
        if last.last:
            assert [move.next_action for move in moves[:-1]] == [move.action for move in moves[1:]]
            box(q, moves, 0.3, run.problem.optimum.discount, n)
            moves, endings = [], endings | {last.event >= ENDS}
    assert endings == {True, False}
    assert run.q == pytest.approx(q, abs=1e-9)


@pytest.mark.parametrize("map", [drawn("S..G/.HH."), "four-by-three", "recycling-robot"])
def test_with_one_step_it_is_sarsa_bit_for_bit(map):
    ours = finished_run(map, algorithm="n-step-sarsa", n_steps=1, max_steps=9, steps=400)
    assert (
        ours.q.tobytes() == finished_run(map, algorithm="sarsa", max_steps=9, steps=400).q.tobytes()
    )


def test_the_moves_of_an_episode_that_an_edit_drops_learn_nothing_from_the_next():
    run = new_run(drawn("./././S/G"), algorithm="n-step-sarsa", n_steps=3, epsilon=0, alpha=1)
    run.advance(2)
    run.apply(Edit((1, 0), "wall"))
    run.advance(2)
    assert (run.q[run.problem.world.playable] == run.settings.initial_q).all()


def test_an_update_names_the_earlier_move_and_the_trace_has_each_at_the_end():
    settings = {"n_steps": 2, "epsilon": 0, "alpha": 0.5, "gamma": 0.5, "initial_q": 8}
    run = new_run(drawn("G/././S"), algorithm="n-step-sarsa", ties="first", **settings)
    run.advance(2)
    words, formula, *entry = explain(run, run.last_update)
    assert words[1:] == (
        "target 0.5 = -1 + 0.5 × (-1) + 0.25 × 8 [Q(1,0 up)]",
        "Q(3,0 up) 8 → 4.25, by α 0.5 × error -7.5",
    )
    assert (formula[0].split(" ←")[0], entry) == ("Q(3,0 up)", [3, 0])
    run.advance(1)
    assert trace_lines(run, run.last_update)[1:] == [
        "    for step 2: target 4 = -1 + 0.5 × 10, as the episode ended",
        "        Q(2,0 up) 8 → 6, by α 0.5 × error -4",
        "    for step 3: target 10 = the reward, as the episode ended",
        "        Q(1,0 up) 8 → 9, by α 0.5 × error 2",
    ]
    updates = trace_record(run, run.last_update)["updates"]
    assert [(each["state"], each["action"], each["new"]) for each in updates] == [
        (2, 0, 6),
        (1, 0, 9),
    ]


def test_a_target_too_long_for_a_line_has_its_rewards_added_up_except_in_the_trace():
    run = new_run(drawn("G/././././S"), algorithm="n-step-sarsa", epsilon=0, gamma=0.95)
    run.advance(4)
    target = explain(run, run.last_update).words[1]
    assert target == "target 4.435 = -3.71 [4 rewards] + 0.8145 × 10 [Q(1,0 up)]"
    assert "-1 + 0.95 × (-1) + 0.9025 × (-1)" in trace_lines(run, run.last_update)[1]
