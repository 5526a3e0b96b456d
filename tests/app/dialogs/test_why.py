from tests.app.driver import using


async def test_findings_show_before_training_and_their_advice_is_one_key_away():
    async with using("motorbike", gamma=0.9, pace=0.1) as user:
        await user.see("Start again with gamma 0.995")
        assert "--" not in user.text
        await user.press("y", "1", "m")
        await user.see("length 18, return 82. Optimal.")


async def test_advice_that_two_findings_share_is_offered_once():
    async with using("four-rooms", pace=0.1, gamma=0.01) as user:
        await user.press("y")
        await user.see("Discount too small")
        await user.see("Greedy loop")
        assert len(user.app.screen.query("Button")) == 1


async def test_one_button_has_the_advice_of_findings_that_are_apart():
    async with using(pace="max", max_steps=3, step_reward=1) as user:
        await user.finish()
        assert len(user.snapshot.findings) > 1
        await user.press("y", "1")
        await user.see("8 steps, return 3. Optimal.")
