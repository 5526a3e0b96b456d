import numpy as np
import pytest

from tests.app.driver import ONE_OF_EACH_KIND, using
from tests.helpers import new_run
from tui_rl.analysis.narration import describe_outcomes


async def test_it_has_each_actions_q_optimum_visits_and_outcome():
    async with using(pace="max") as user:
        await user.finish()
        await user.click_cell((0, 3), times=2)
        await user.see("Cell 0,3")
        visits = user.snapshot.visits[3, 1]
        await user.see(f"→ right 10.000* 10.000* {visits} 0,4 (goal) r=10")
        await user.see("step")
        await user.press("down")
        await user.see("A wall, so no Q-values.")
        await user.press("escape")
        await user.see("Q-table")


async def test_its_chart_ends_at_the_shown_moment():
    async with using(pace="max") as user:
        await user.finish()
        await user.press("enter", "J", "7", "enter")
        history, steps = user.main.panes.inspector._history, user.snapshot.position.steps
        await user.until(lambda: (curves := history.of(20)) and curves.steps[-1] == steps)
        assert np.array_equal(history.of(20).q[-1], user.snapshot.q[20])


@pytest.mark.parametrize("name", [*ONE_OF_EACH_KIND, "gym:Taxi-v4"])
async def test_it_draws_on_every_kind_of_world(name):
    async with using(name, size=(80, 24), pace="max", steps=2000) as user:
        await user.finish()
        await user.press("enter")
        await user.see("true visits" if name.startswith("random-walk") else "Q* visits")
        await user.press("i", "right")
        await user.see("sweep 1")


def test_outcomes_that_are_alike_add_up():
    world = new_run("frozen-lake-4x4").problem.world
    assert describe_outcomes(world, 0, 3) == ["67% 0,0", "33% 1,0", "r=0"]
    assert sorted(describe_outcomes(world, 14, 1)) == [
        "33% 2,2 r=0",
        "33% 3,2 r=0",
        "33% 3,3 (goal) r=1",
    ]
