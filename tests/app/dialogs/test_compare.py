import numpy as np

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
        await user.press("C", "s", "3", "down", "down", *"0.5,9", "enter")
        await user.see("alpha is '9'")
        await user.press("end", "backspace", "1", "enter")
        await user.see("6/6 runs, done")
