import pytest

from tests.app.driver import Launch, launched, using
from tests.session.helpers import map_of
from tui_rl.app.trainer import TrainerApp
from tui_rl.session.launch import chart_choice
from tui_rl.support.errors import InputError


def opened(metric, by=None, source="tutorial-5x5", **settings):
    return Launch(map_of(source, pace="max", **settings), chart=chart_choice(metric, by))


async def test_each_chart_is_drawn_by_episode_and_by_step():
    async with using(pace="max", episodes=50) as user:
        await user.finish()
        await user.press("A")
        await user.see("step 0")
        for label in (
            *("optimal 8", "each episode", "training, mean of", "RMS error against Q*"),
            *("estimate at the start", "Actions in 4,0", "total so far", "episodes so far"),
        ):
            await user.press("c")
            await user.see(label)
        await user.press("A")
        await user.see("This chart is always by step.")


async def test_a_share_is_the_one_asked_for_until_the_cursor_moves():
    async with launched(opened("action-share:0,1:down", episodes=50)) as user:
        await user.see("Actions in 0,1")
        await user.finish()
        await user.click_cell((3, 0))
        await user.see("Actions in 3,0")
        await user.see("over 5 episodes")
        await user.click_cell((0, 4))
        await user.see("The agent never acts there")


async def test_a_click_by_step_rewinds_to_that_step_and_the_curve_shows_what_is_to_come():
    async with launched(opened("error", "step", steps=1000), size=(120, 40)) as user:
        await user.finish()
        await user.see("RMS error against Q*")
        chart = user.main.panes.chart
        await user.pilot.click(offset=chart.content_region.offset + (chart._area.column(500), 3))  # noqa: RUF005
        await user.see("to come")
        assert user.snapshot.position.steps == pytest.approx(500, abs=20)


async def test_a_metric_that_the_map_lacks_is_refused_at_once():
    async with (app := TrainerApp(opened("action-share:9,9:up"))).run_test() as pilot:
        while not app.refusal:
            await pilot.pause(0.02)
    assert isinstance(app.refusal, InputError)
    assert "has no state '9,9'" in str(app.refusal)
