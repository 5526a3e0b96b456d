import numpy as np
import pytest
from textual.events import MouseDown, MouseUp

import tui_rl
from tests.app.driver import using


async def test_a_preset_comparison_ranks_and_a_row_opens_that_run():
    async with using(size=(80, 24), pace="max") as user:
        await user.press("C")
        await user.see("Choose a comparison")
        await user.press("1")
        await user.see("80/80 runs, done")
        await user.press("down", "down", "down", "enter")
        await user.see("α 0.01")
        await user.finish()
        assert np.array_equal(user.run.q, tui_rl.train("tutorial-5x5", alpha=0.01).q)


async def test_own_lists_are_compared_and_bad_ones_named():
    async with using(pace=0.1) as user:
        await user.press("C", "s")
        await user.fill("alpha", "0.5,9")
        await user.press("enter")
        await user.see("alpha is '9'")
        await user.press("end", "backspace", "1")
        await user.fill("seeds", "3")
        await user.press("enter")
        await user.see("6/6 runs, done")
        await user.press("s")
        await user.fill("gamma", "1")
        await user.fill("step-reward", "1")
        await user.press("enter")
        await user.see("no bound")
        await user.see("6/6 runs, done")


async def test_the_usual_keys_work_in_a_comparison(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with using(pace=0.1, episodes=50) as user:
        await user.press("C", "?")
        await user.see("Compare values of your own")
        await user.press("escape", ":")
        await user.see("Compare SARSA against Q-learning")
        await user.press("escape")
        await user.click("On-policy or off-policy?")
        await user.see("40/40 runs, done")
        await user.press("c")
        await user.see("its 95% interval")
        await user.press("x", "enter")
        await user.see("Wrote tutorial-5x5-comparison.csv")
        await user.press("n")
        await user.see("Choose a comparison")
    assert "SARSA" in (tmp_path / "tutorial-5x5-comparison.csv").read_text()


async def test_a_learners_own_field_comes_and_goes_as_its_name_is_typed():
    async with using(pace=0.1) as user:
        await user.press("C", "s", *"sarsa,dyna-q", "down", "down", "down")
        assert user.app.focused.name == "planning-steps"
        await user.press("up", "up", "up", "backspace")
        assert "planning-steps" not in user.text


async def test_the_results_stay_until_the_run_is_changed():
    async with using(pace=0.1, episodes=50) as user:
        await user.press("w", "C", "4")
        await user.see("40/40 runs, done")
        await user.press("escape")
        assert user.main.mode.TAB == "train"
        await user.press("C", "enter", "C")
        await user.see("40/40 runs, done")
        await user.press("escape")
        await user.set("gamma", "0.5")
        await user.press("C")
        await user.see("Choose a comparison")


@pytest.mark.parametrize(("key", "place"), [("C", (3, 1)), (":", (1, 38))])
async def test_two_clicks_that_arrive_together_close_a_screen_once(key, place):
    async with using(pace=0.1) as user:
        await user.press(key)
        for kind in (MouseDown, MouseUp) * 2:
            user.app.post_message(kind(None, *place, 0, 0, 1, False, False, False))
        await user.see("Q-table")
        await user.press("n")
        await user.see("Step 1")


async def test_the_same_lists_are_measured_another_way_and_studied():
    async with using(size=(80, 24), pace=0.1, episodes=30) as user:
        await user.press("C", "1")
        await user.see("80/80 runs, done")
        assert "vs best" in user.text
        assert "greedy return" in user.text
        await user.press("m", "right", "down", "down", "right", "enter")
        await user.see("Mean steps · study")
        await user.see("has the lowest mean steps")
        await user.see("80/80 runs, done")
        await user.press("down")
        await user.see("▲ alpha 0.5")
        await user.press("c", "c", "c")
        await user.see("less the first row, on the same seeds")
        await user.press("f")
        await user.until(lambda: "Ranking of" not in user.text)
        await user.press("f")
        await user.see("Ranking of 4")


async def test_a_comparison_opens_filled_in_and_running_on_another_map():
    typed = {"alpha": "0.1,0.5", "metric": "action-share:4,0:up", "by": "step", "steps": "300"}
    async with using("cliff-walking", pace=0.1) as user:
        user.main.open_comparison(tui_rl.load("tutorial-5x5"), typed | {"seeds": "3"})
        await user.see("6/6 runs, done")
        assert "tutorial-5x5 · compare" in user.text
        assert "100%┤" in user.text
        await user.press("m")
        await user.fill("state:action", "9,9:up")
        await user.press("enter")
        await user.see("has no state '9,9'")
        assert "Esc cancel" in user.text
        await user.press("escape")
        await user.see("Ranking of 2")
