"""Worlds on which a verdict is easy to get wrong, with the right one."""

import numpy as np
import pytest

from tests.helpers import DOWN, LEFT, RIGHT, codes, corridor, drawn, ledge, new_run, room
from tui_rl import api
from tui_rl.analysis import training_findings
from tui_rl.analysis.narration import describe_shortest
from tui_rl.analysis.verdict_text import describe_optimum, describe_verdict
from tui_rl.problems import defaults
from tui_rl.runs.events import Edit
from tui_rl.solving import linear
from tui_rl.support.errors import InputError

TRAP = drawn("T T T T T/T S . G T/X X X X X/. . X X X", '[cells]\nT = { teleport = "3,0" }')
TRAP_OR_HOLE = drawn("X X T X/H S . G/X X T X/. X X X", '[cells]\nT = { teleport = "3,0" }')


def shore(length):
    """A path between the map's edge and a row of holes."""
    return drawn(f"S{'.' * (length - 2)}G/{'H' * length}")


def table(*rows):
    """The Q-table of a policy that is drawn in the letters U, R, D and L."""
    return np.eye(4)[["URDL".index(letter) for letter in "".join(rows)]]


def said(result):
    return describe_verdict(result.verdict)


@pytest.mark.parametrize(("length", "slip", "steps"), [(13, 0.5, 312), (40, 0.2, 7800)])
def test_the_default_optimum_takes_the_safe_way_along_a_shore(length, slip, steps):
    solution = api.solve(shore(length), slip=slip)
    performance = solution.problem.optimum.performance
    assert (performance.uncapped_goal_chance, performance.steps) == pytest.approx((1, steps))
    assert performance.goal_chance > 0.99
    assert solution.findings == []


def test_the_usual_hole_stays_where_it_is_enough_or_was_given():
    assert api.solve(drawn("S.../.H../...G"), slip=0.2).problem.settings.hole_reward == -100
    given = api.solve(shore(13), slip=0.5, hole_reward=-100).problem
    assert (given.settings.hole_reward, given.settings.max_steps) == (-100, 1000)


def test_a_crash_is_no_bargain_either():
    solution = api.solve(drawn(f"S{'.' * 9}G/{'C' * 11}/{'.' * 11}"), slip=0.5, bump_ends=True)
    problem = solution.problem
    assert problem.optimum.performance.uncapped_goal_chance >= problem.surest_goal_chance - 0.01


def test_default_q_learning_learns_the_safe_way():
    result = api.train(shore(13), slip=0.5)
    assert result.optimal
    assert result.verdict.performance.goal_chance > 0.99


def test_a_learner_that_falls_short_on_a_long_shore_is_told_so():
    result = api.train(shore(40), slip=0.2, episodes=2000)
    assert "0.0% reach the goal. Not optimal" in said(result)
    assert codes(result) == ["goal-never-reached"]


@pytest.mark.parametrize(
    ("map", "settings", "says"),
    [
        (shore(40), {"slip": 0.2, "hole_reward": -100}, "itself reaches a goal"),
        (ledge(12), {"slip": 0.2}, "itself reaches a goal only 8.6% of the time"),
        (drawn(f"HS{'.' * 29}G"), {"hole_reward": -10}, "itself never reaches a goal"),
    ],
)
def test_the_verdict_says_when_the_optimum_rarely_reaches_a_goal(map, settings, says):
    judgement = api.judge(map, api.solve(map, **settings).q, **settings)
    assert judgement.optimal
    assert says in said(judgement)


def test_falling_is_not_optimal_where_it_is_worth_nearly_as_much_as_the_goal():
    map, falls = drawn(f"HS{'.' * 29}G"), table("L" * 32)
    value = api.solve(map, slip=0.1).value
    settings = {"slip": 0.1, "hole_reward": value - 0.1}
    judgement = api.judge(map, falls, **settings)
    assert judgement.verdict.assessment.regret < judgement.verdict.problem.judge.margin
    assert "Not optimal: with no cap it reaches a goal 0.0% of the time" in said(judgement)


@pytest.mark.parametrize(
    "settings",
    [
        {"slip": 0.1, "goal_reward": 1000},
        {"slip": 0.1, "goal_reward": 1000, "gamma": 0.999},
        {"slip": 0.1, "goal_reward": 1e12},
        {"goal_reward": 1e12},
        {"goal_reward": 1e12, "step_reward": -1e-6},
        {"goal_reward": 1e12, "step_reward": -1e-6, "slip": 0.1},
    ],
)
def test_a_detour_is_not_optimal_however_large_the_prize(settings):
    detour = table("RRDRU", "ULDDU", "URRRU", "UUUUU", "UUUUU")
    assert api.judge(room(5), detour).route.steps == 12
    judgement = api.judge(room(5), detour, **settings)
    assert (judgement.optimal, judgement.report()["certain"]) == (False, True)
    assert api.judge(room(5), api.solve(room(5), **settings).q, **settings).optimal


def test_a_loss_too_small_to_show_in_the_values_is_named():
    detour = table("RRDRU", "ULDDU", "URRRU", "UUUUU", "UUUUU")
    judgement = api.judge(room(5), detour, goal_reward=1e12, step_reward=-1e-6)
    assert "Not optimal: it loses 4e-06, beside a value of" in said(judgement)
    assert judgement.report()["regret"] == pytest.approx(4e-6)


def test_where_floating_point_cannot_tell_the_verdict_says_so():
    settings = {"slip": 0.2, "step_reward": -1e-6, "hole_reward": -1e12}
    judgement = api.judge(ledge(5), api.solve(ledge(5), **settings).q, **settings)
    assert "Optimal as far as floating point can tell" in said(judgement)
    far = api.judge(corridor(1200), table("U" * 1201), gamma=0.5)
    assert (far.optimal, far.report()["certain"]) == (False, False)


@pytest.mark.parametrize("slip", [0, 0.2])
def test_a_far_goal_still_counts_under_a_discount(slip):
    settings = {"gamma": 0.5, "slip": slip}
    stalls = table("R" * 50, "U", "R" * 50)
    stalls[50] = np.eye(4)[LEFT]
    judgement = api.judge(corridor(100), stalls, **settings)
    assert (judgement.optimal, judgement.report()["certain"]) == (False, True)
    assert api.judge(corridor(100), table("R" * 101), **settings).optimal


@pytest.mark.parametrize("map", [TRAP, TRAP_OR_HOLE])
def test_a_trap_on_the_way_is_refused_with_a_way_out(map):
    with pytest.raises(InputError, match=r"trap at 3,0.*--gamma 0\.99"):
        api.solve(map, slip=0.2)
    assert np.isfinite(api.solve(map, slip=0.2, gamma=0.99).value)


def test_a_trap_that_can_be_avoided_is_no_obstacle():
    assert api.train(TRAP).optimal


def test_an_edit_that_leaves_only_a_way_past_a_trap_pauses_training():
    picture = ". . . . ./. X X X ./. X T X ./S . . . G/X X T X X/. X X X X"
    run = new_run(drawn(picture, '[cells]\nT = { teleport = "5,0" }'), slip=0.2)
    assert run.ending == ""
    run.apply(Edit((0, 2), "wall"))
    verdict = run.judge()
    assert (run.ending, verdict.optimal) == ("cut-off", False)
    assert "trap at 5,0" in verdict.findings[0].message


@pytest.mark.parametrize("slip", [0, 0.2])
def test_circling_that_ties_with_finishing_is_optimal_at_once(slip):
    result = api.train(corridor(4), step_reward=1, gamma=0.9, slip=slip)
    assert (result.optimal, result.run.position.episodes) == (True, 300)


def test_under_chance_the_optimum_is_told_by_its_means():
    sample, means, _ = describe_optimum(api.solve(corridor(4), slip=0.2).problem)
    assert sample.startswith("That sample")
    assert means == "With no cap, expected steps: 5, and expected return: 6."


def test_a_policy_that_almost_never_ends_is_not_optimal():
    """Its chance of ending is lost in rounding, and a plain solve gives any number at all."""
    map = drawn("/".join(["S" + "." * 28 + "G", "." * 30]))
    uphill = table("D" * 30, "L" * 30)
    judgement = api.judge(map, uphill, slip=0.1)
    assert "Not optimal: some of its episodes last too long to count" in said(judgement)


@pytest.mark.parametrize(
    ("epsilon", "said_so"), [(0.9, True), (0.3, False), ("exp:1:0.01:0.99", False)]
)
def test_only_a_lasting_high_epsilon_is_remarked_on(epsilon, said_so):
    result = api.train("gym:Taxi-v4", epsilon=epsilon)
    assert (result.optimal, codes(result)) == (True, ["mostly-exploring"] * said_so)


def test_a_poor_policy_is_not_called_fine():
    assert "mostly-exploring" not in codes(api.train("gym:Taxi-v4", epsilon=0.9, episodes=20))
    timid = api.train("cliff-walking", algorithm="expected-sarsa", epsilon=0.6)
    assert codes(timid) == ["on-policy-route"]


def test_a_solver_that_runs_out_of_memory_says_so(monkeypatch):
    def fail(*arguments, **options):
        raise RuntimeError("SUPERLU_MALLOC fails for buf in intCalloc()")

    monkeypatch.setattr(linear, "splu", fail)
    with pytest.raises(MemoryError):
        api.solve("four-by-three")


LAKE = drawn("S..H../.H..../...H.H/H...../..H.HG", "slip = 0.3")


@pytest.mark.parametrize("settings", [{"gamma": 0.99}, {"step_reward": 0}])
def test_a_discount_that_costs_the_default_optimum_its_goals_is_named(settings):
    (found,) = api.solve(LAKE, **settings).findings
    assert "reaches the goal 49.7% of the time" in found.message
    assert api.solve(LAKE, **settings | found.advice).findings == []


def test_a_lowered_hole_is_announced():
    assert "A hole pays -5,000" in describe_shortest(api.solve(LAKE).problem)
    assert "hole" not in describe_shortest(api.solve(LAKE, hole_reward=-5000).problem)


def test_advice_to_train_longer_does_not_lead_back_to_auto(monkeypatch):
    monkeypatch.setattr(defaults, "SMALLEST_BUDGET", 100_000)
    monkeypatch.setattr(training_findings, "_suits_a_model", lambda problem: False)
    first = api.train(shore(40), slip=0.2)
    assert first.findings[0].advice == {"steps": 10 * first.run.position.steps}
    assert api.train(shore(40), slip=0.2, **first.findings[0].advice).findings[0].advice == {}


def test_a_corner_that_is_seldom_entered_and_almost_never_left_is_not_passed():
    map = drawn("/".join(["GS.......", *["." * 9] * 8]), "slip = 0.01")
    policy = api.solve(map).policy.copy()
    for state in range(81):
        if sum(divmod(state, 9)) >= 8:
            policy[state] = RIGHT if state // 9 >= state % 9 else DOWN
    judgement = api.judge(map, np.eye(4)[policy])
    assert (judgement.optimal, judgement.report()["greedy_value"]) == (False, None)
    assert "too long" in said(judgement)


@pytest.mark.parametrize("settings", [{"gamma": 0.9999}, {"gamma": 0.999999, "slip": 0.001}])
def test_a_drawn_chase_is_solved_with_gamma_near_one(settings):
    header = 'step-reward = -1\nsecond-agent = { start = "0,3", game = "chase" }'
    map = drawn("S...G/.X.XX/...XX", header)
    solution = api.solve(map, **settings)
    optimum = solution.problem.optimum
    assert optimum.q.max(axis=1) == pytest.approx(optimum.values, abs=1e-9)
    assert api.judge(map, solution.q, **settings).optimal


def test_a_finding_weighs_the_cheapest_way_to_the_goal():
    map = drawn("-1 S ~ +1/X . . .", '[cells]\n"~" = { reward = -100 }')
    assert "reaches the goal is worth only -2. In the map" in api.solve(map).findings[0].message


@pytest.mark.parametrize("slip", [0, 0.2])
def test_a_patrol_that_cannot_be_avoided_does_not_make_falling_best(slip):
    map = drawn(f"HS{'.' * 14}G", '[[patrols]]\nroute = ["0,2", "0,4"]\nends = false')
    solution = api.solve(map, slip=slip)
    assert solution.problem.optimum.performance.goal_chance > 0.99
    assert "The goal pays" in describe_shortest(solution.problem)


@pytest.mark.parametrize("goal", [10, 1e6, 9e7, 1e9])
def test_a_slightly_longer_road_is_not_optimal_whatever_the_goal_pays(goal):
    roads = 'start = "A"\ngoal = "D"\nroads = { A-B = 1, B-D = 1, A-C = 1, C-D = 1.00005 }'
    assert not api.judge(drawn("A B/C D", roads), table("DD", "RR"), goal_reward=goal).optimal


def test_a_discount_that_underflows_in_one_step_is_noticed():
    judgement = api.judge(corridor(4), table("UUUUU"), gamma=1e-200)
    assert (judgement.optimal, judgement.report()["certain"]) == (False, False)


@pytest.mark.parametrize("start", ["0,0", "0,1", "0,0 0,1"])
@pytest.mark.parametrize("goal_reward", [-3, 1, 9])
def test_circling_through_rewards_that_cancel_is_never_optimal(start, goal_reward):
    map = drawn("a b G", "[cells]\na = { reward = 2 }\nb = { reward = -2 }")
    q = np.zeros((3, 4))
    q[0, RIGHT] = q[1, LEFT] = 1
    settings = {"gamma": 1, "bump_reward": -5, "goal_reward": goal_reward}
    judgement = api.judge(map, q, start=start, **settings)
    report = judgement.report()
    assert (report["optimal"], report["greedy_value"], report["regret"]) == (False, None, None)
    assert "its return never settles" in repr(judgement)
    assert api.judge(
        map, api.solve(map, start=start, **settings).q, start=start, **settings
    ).optimal
