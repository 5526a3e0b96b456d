from tests.app.driver import using


async def test_run_until_stops_at_each_kind_of_moment():
    async with using("tutorial-8x8", pace=0.1) as user:
        await user.press("up", "up", "u", "c")
        await user.see("paused")
        assert user.snapshot.last_update.state == 5 * 8
        goals = user.snapshot.position.goals
        await user.press("u", "g")
        await user.until(lambda: user.snapshot.paused)
        assert user.snapshot.position.goals == goals + 1
        await user.press("u", "o")
        await user.until(lambda: user.snapshot.paused)
        assert [check.optimal for check in user.run.checks][-2:] == [False, True]
