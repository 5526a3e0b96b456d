import numpy as np

from tests.session.helpers import map_of
from tui_rl.problems.building import build_problem
from tui_rl.session.planning import PlanChoice, Planning
from tui_rl.settings.methods import Method


def test_the_evaluated_policy_is_drawn_and_the_greedy_one_has_the_stars():
    choice = PlanChoice(Method.POLICY_EVALUATION, policy="slow")
    frame, _ = Planning(build_problem(map_of("racecar")), choice).towards(0, to_change=False)
    assert frame.tables.greedy_at(np.arange(2))[0].tolist() == [0, 0]
    assert frame.tables.stars_at(0) == [False, True]
