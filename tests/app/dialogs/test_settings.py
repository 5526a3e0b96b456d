from tests.app.driver import using


async def test_a_live_setting_goes_on_and_is_marked_and_another_restarts():
    async with using(pace=0.1) as user:
        await user.press("e", "e")
        await user.see("episode 2/1000")
        await user.set("alpha", "0.5")
        await user.see("α 0.5")
        await user.see("▲")
        assert user.snapshot.position.episodes == 2
        await user.set("gamma", "0.5")
        await user.see("α 0.5 γ 0.5")
        assert user.snapshot.position.episodes == 0


async def test_a_bad_setting_is_a_message_and_the_run_carries_on():
    async with using(pace=0.1, gamma=1) as user:
        before = user.run
        await user.set("alpha", "7")
        await user.see("alpha is '7', but must be above 0 and at most 1")
        await user.press("escape")
        await user.set("step_reward", "1")
        await user.see("the return has no bound")
        assert user.run is before
