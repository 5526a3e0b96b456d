"""All of this is done with no key."""

from tests.app.driver import using


async def test_the_footer_pauses_steps_and_rewinds():
    async with using(size=(80, 24), pace=0.1) as user:
        for word in ("step  b", "step  b", "rewind"):
            await user.click(word)
        assert (user.snapshot.position.steps, user.snapshot.rewound) == (1, True)


async def test_each_tab_opens_from_any_other():
    async with using(pace="max") as user:
        await user.finish()
        for tab, shows in [
            ("Playback", "frame 0/8"),
            ("Plan (DP)", "sweep 0"),
            ("Edit map", "Editing at"),
            ("Compare", "Choose a comparison"),
            ("Drive", "Move the agent"),
            ("Train", "Optimal."),
        ]:
            await user.click(tab)
            await user.see(shows)
        assert user.main.panes.options.view == "policy"
        assert not user.app.worker.session.training.is_held


async def test_the_titles_choose_views_and_charts():
    async with using(size=(80, 24), pace="max") as user:
        await user.click("v views")
        await user.click("wrong actions")
        await user.see("Maze · wrong actions")
        await user.pilot.resize_terminal(200, 40)
        await user.click("visits  V")
        await user.click("epsilon")
        await user.see("Maze · visits")
        await user.see("Reward · epsilon")


async def test_the_button_of_a_short_run_leads_to_an_optimal_one():
    async with using(size=(80, 24), pace="max", episodes=12) as user:
        await user.see("The optimal route: 8 steps, return 3.")
        await user.click("Why not?")
        await user.see("A better route was tried too little")
        await user.click("Esc back")
        await user.click("Train longer")
        await user.see("8 steps, return 3. Optimal.")
        assert len(user.run.events) == 1


async def test_a_click_beside_the_agent_drives_it():
    async with using(pace=0.1) as user:
        await user.click("Drive")
        await user.click_cell((3, 0))
        await user.see("driven: 4,0 up → 3,0")
        await user.click_cell((4, 0))
        await user.see("driven: 3,0 down → 4,0")
