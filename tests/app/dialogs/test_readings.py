from tests.app.driver import using


async def test_a_guess_is_settled_by_choosing_a_picture(ring):
    ring.write_text("S.*.\n..*.\n...G\n")
    async with using(ring, pace="max") as user:
        await user.see("Guessed * as wall.")
        assert "--legend" not in user.text
        await user.click("Check the legend")
        await user.see("The map is read like this now.")
        await user.press("down")
        await user.see("legend hole=*")
        await user.press("enter")
        await user.see("H hole")
        await user.finish()
        assert "Guessed" not in user.text


async def test_a_refused_file_opens_with_the_reading_that_is_chosen(ring):
    ring.write_text("S q G\n. X .\n")
    async with using(pace="max") as user:
        await user.press("o", *"ring.t", "enter")
        await user.see("legend floor=q")
        await user.press("enter")
        await user.see("Greedy route: 2 steps")


async def test_a_map_with_no_doubt_says_so():
    async with using(pace=0.1) as user:
        await user.press("L")
        await user.see("No other reading")
        await user.press("enter", "escape")
        assert user.app.screen is user.main
