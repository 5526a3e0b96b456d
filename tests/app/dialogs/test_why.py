from tests.app.driver import using


async def test_findings_show_before_training_and_their_advice_is_one_key_away():
    async with using("motorbike", gamma=0.9, pace=0.1) as user:
        await user.see("Try --gamma 0.995")
        await user.press("y", "1", "m")
        await user.see("length 18, return 82. Optimal.")
