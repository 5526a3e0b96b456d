from tests.app.driver import using


async def test_playback_goes_both_ways_and_says_how_it_ended():
    async with using(pace="max") as user:
        await user.finish()
        await user.press("g")
        await user.see("frame 0/8: start at 4,0")
        await user.press("right", "right", "left")
        await user.see("frame 1/8: 4,0 right → 4,1, reward -1, return -1")
        await user.see("Q at 4,1: up")
        await user.press("pagedown")
        await user.see("End: goal at 0,4 after 8 steps.")
        await user.press("home")
        await user.see("frame 0/8")
        await user.press("+", "+", "space")
        await user.see("frame 8/8")
        await user.press("escape")
        await user.see("Optimal.")


async def test_playback_of_an_untrained_policy_names_its_loop_and_training_goes_on():
    async with using(pace=0.1) as user:
        await user.press("g", "end")
        await user.see("End: a loop at 0,0")
        await user.press("escape", "m")
        await user.see("Optimal.")
