import numpy as np
import pytest

from tui_rl import InputError, load
from tui_rl.comparing.plan import plan_comparison
from tui_rl.comparing.presets import PRESETS
from tui_rl.settings.schedules import Schedule

MAZE = load("tutorial-5x5")


def test_every_combination_is_planned_once_and_labelled_by_what_varies():
    lists = {"alpha": "0.1, 0.5,0.50", "step-reward": np.array([-1, -2]), "lambda_": 0.3}
    plan = plan_comparison(MAZE, lists, 3)
    assert plan.labels == (
        "alpha 0.1, step-reward -1",
        "alpha 0.1, step-reward -2",
        "alpha 0.5, step-reward -1",
        "alpha 0.5, step-reward -2",
    )
    assert [map.settings["step_reward"] for map in plan.maps] == [-1, -2, -1, -2]
    assert {map.settings["lambda_"] for map in plan.maps} == {0.3}


def test_a_schedule_and_a_cell_are_single_values():
    plan = plan_comparison(MAZE, {"alpha": Schedule.constant(0.2), "start": "2,2"}, 1)
    assert plan.labels == ("Q-learning",)
    assert plan.maps[0].starts == ((2, 2),)


def test_seeds_count_up_from_the_seed_and_the_length_is_the_maps():
    plan = plan_comparison(MAZE, {"seed": "7"}, 3)
    assert list(plan.seeds) == [7, 8, 9]
    assert plan.describe() == "1 combination × 3 seeds from 7, each for 1,000 episodes."


def test_with_no_length_all_get_the_one_that_the_hardest_needs():
    plan = plan_comparison(MAZE, {"episodes": "auto", "slip": "0,0.2"}, 2)
    assert [map.settings["episodes"] for map in plan.maps] == [5000, 5000]
    assert "5,000 episodes, as no length was set" in plan.describe()


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_varies_one_setting(name):
    assert len(plan_comparison(MAZE, PRESETS[name].lists, 2).varied) == 1


@pytest.mark.parametrize(
    ("lists", "seeds", "message"),
    [
        ({"alpha": "0.1,2"}, 2, "alpha is '2'"),
        ({"alpha": ","}, 2, "alpha needs from 1"),
        ({"alhpa": "0.1"}, 2, "Did you mean alpha"),
        ({"episodes": "1,000"}, 2, "same length"),
        ({"seed": [1, 2]}, 2, "same seeds"),
        ({"step_reward": range(20), "goal_reward": range(20)}, 2, "400 combinations"),
        ({}, 0, "seeds is '0'"),
    ],
)
def test_what_cannot_be_compared_is_refused(lists, seeds, message):
    with pytest.raises(InputError, match=message):
        plan_comparison(MAZE, lists, seeds)
