import numpy as np

import tui_rl
from tests.app.driver import launched, using
from tests.helpers import new_run
from tests.session.helpers import left_behind
from tui_rl.session.launch import Launch
from tui_rl.storage.summary import TRAINING


async def test_one_step_and_one_episode():
    async with using(pace=0.1) as user:
        await user.press("n", "n")
        assert user.snapshot.position.steps == 2
        await user.see("Step 2, explored: 4,0 right → 4,1, reward -1")
        await user.see("Q(4,0 right) 0 → -0.1")
        await user.press("e")
        await user.see("paused")
        assert (user.snapshot.position.episodes, user.snapshot.position.episode_steps) == (1, 0)


async def test_restart_begins_again_and_keeps_the_old_run(state_home):
    async with using(pace="max") as user:
        await user.finish()
        await user.press(*"-" * 14, "r")
        assert user.snapshot.position.episodes == 0
        assert tui_rl.open_run().run.position.episodes == 1000


async def test_rewinding_shows_that_moment_and_a_change_there_branches(state_home):
    async with using(pace="max") as user:
        await user.finish()
        await user.press("J")
        await user.enter("40")
        await user.see("episode 40/1000")
        fresh = new_run("tutorial-5x5", pace="max")
        fresh.advance(to_episode=40)
        assert np.array_equal(user.snapshot.q, fresh.q)
        await user.press("b")
        assert user.snapshot.position.steps == fresh.position.steps - 1
        await user.press("B", "B")
        await user.see("episode 38/1000")
        await user.pilot.click("#reward", offset=(40, 5))
        await user.until(lambda: 400 < user.snapshot.position.episodes < 700)
        await user.set("epsilon", "0.5")
        await user.see("─ before")
        await user.press("space")
        await user.finish()
    assert len(list(state_home.rglob("*.run"))) == 2


async def test_watch_says_when_the_trainer_has_gone_and_the_run_can_be_taken_over():
    _, saver = left_behind(TRAINING)
    async with launched(Launch(run=saver.path, watches=True)) as user:
        await user.see("Another process trains this run")
        await user.press("n", "r")
        assert user.snapshot.position.steps == 500
        saver.close()
        await user.see("No process is training this run now")
        await user.press("o", *saver.id, "enter", "m")
        await user.see("Greedy route: 14 steps")


async def test_the_keys_for_the_pace():
    async with using(pace=1, steps=10**15) as user:
        await user.press("+", "+", "-")
        await user.see("2 steps/s")
        await user.press("space")
        await user.see("paused")
