import tui_rl
from tests.app.driver import using
from tui_rl.maps.model import Role


def blocking(**settings):
    return using("blocking-maze", algorithm="q-learning", **settings)


async def test_the_panes_follow_a_change_both_ways_and_say_so():
    async with blocking(pace=0.1) as user:
        await user.see("map changes: at step 1,000")
        await user.press("u", "m")
        await user.see("The map changed at step 1,000: floor at 3,0; wall at 3,8.")
        await user.press("c", "A")
        await user.see("optimal 16")
        await user.see("▲ change")
        assert user.snapshot.position.steps == 1001
        await user.press("b")
        await user.see("This is before the map's change at step 1,000.")
        await user.see("optimal 10")
        assert user.main.panes.scene().map.roles[3, 8] == Role.FLOOR


async def test_restarting_saving_and_comparing_take_the_map_as_it_begins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "blocking-maze.txt"
    async with blocking(pace="max") as user:
        await user.finish()
        await user.press("w")
        await user.click_cell((3, 0))
        await user.press("s")
        await user.until(lambda: user.errors)
        assert user.errors[0].startswith("In the map as it begins")
        await user.click_cell((1, 1))
        await user.press("w", "enter")
        await user.press("enter")
        await user.until(path.exists)
        await user.press("escape", "C")
        maps = [tui_rl.load(path), user.app.screen._map]
        await user.press("escape", "r")
        for map in [*maps, user.run.first_map]:
            assert (map.roles[3, 0], map.roles[3, 8], map.roles[1, 1]) == (1, 0, 1)
            assert [change.step for change in map.changes] == [1000]
