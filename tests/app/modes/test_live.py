import numpy as np

import tui_rl
from tests.app.driver import launched, using
from tests.helpers import new_run
from tests.session.helpers import left_behind
from tui_rl.session.launch import Launch
from tui_rl.storage.summary import TRAINING
from tui_rl.support.text import number


async def test_one_step_and_one_episode():
    async with using(pace=0.1) as user:
        await user.press("n", "n")
        assert user.snapshot.position.steps == 2
        await user.see("Step 2, explored: 4,0 right → 4,1, reward -1")
        await user.see("Q(S,A) ← Q(S,A) + α [R + γ max Q(S′,·) − Q(S,A)]")
        await user.see("-0.1 ← 0 + 0.1 [-1 + 0.95 × 0 − 0]")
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
        await user.see(" before ")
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


async def test_where_the_formula_is_too_wide_the_update_is_in_words():
    async with using(size=(60, 16), pace=0.1, initial_q=-1.234e-5) as user:
        await user.press("n")
        await user.see("[max Q]")


async def test_the_row_that_was_updated_is_in_view():
    async with using("four-rooms", size=(80, 24), pace=0.1) as user:
        for _ in range(12):
            await user.press("n")
            name = user.run.problem.world.space.name(user.snapshot.last_update.state)
            assert f" {name} " in str(user.main.panes.table.picture)


async def test_the_figures_are_those_of_the_run():
    async with using("cliff-walking", size=(140, 40), pace="max", episodes=30) as user:
        await user.finish()
        result = tui_rl.train("cliff-walking", episodes=30)
        mean, last = (number(value, 3) for value in (result.returns.mean(), result.returns[-1]))
        assert not result.optimal
        await user.see(f"greedy policy: not optimal last return: {last} mean of 30: {mean}")


async def test_a_check_from_before_an_edit_is_not_shown_after_it():
    async with using("S . G\n", pace="max") as user:
        await user.finish()
        await user.see("greedy policy: optimal")
        await user.press("w", "right", "w")
        await user.see("cannot be reached")
        assert "greedy policy:" not in user.text
