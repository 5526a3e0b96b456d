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


async def test_playback_from_the_cursor():
    async with using(pace="max") as user:
        await user.finish()
        await user.press("up", "right", "G")
        await user.see("Move the cursor to a floor cell")
        await user.click_cell((0, 2))
        await user.press("G", "n")
        await user.see("every sample is the same")
        await user.see("frame 0/2: start at 0,2")


async def test_under_chance_each_sample_has_its_own_luck():
    async with using("frozen-lake-4x4", pace="max") as user:
        await user.finish()
        await user.press("g")
        routes = [user.main.mode.player.recording.route.states]
        assert routes[0] == user.run.judge().route.states
        await user.press("n")
        await user.see("number 2")
        assert user.main.mode.player.recording.route.states != routes[0]


async def test_with_no_goal_playback_goes_on_past_a_state_that_it_has_seen():
    async with using("recycling-robot", pace=1, max_steps=30) as user:
        await user.press("g")
        await user.see("frame 0/30")
        assert "Q at high: search:" in user.text
        assert "recharge:" not in user.text.split("Q at high")[1]
