import numpy as np

import tui_rl
from tests.app.driver import using
from tests.session.helpers import RING
from tui_rl.maps.model import Role


async def test_a_file_without_endpoints_has_them_placed_with_the_cursor(ring):
    ring.write_text(RING.replace("S", ".").replace("G", "."))
    async with using(ring, pace="max") as user:
        await user.see("press s for the start and g for a goal")
        await user.press("escape")
        await user.see("Enter open")
        await user.press("escape", "enter")
        await user.see("Place a start and a goal first")
        await user.press("s", "down", "down", "right", "g", "enter")
        await user.see("Greedy route: 3 steps")


async def test_blocking_the_route_of_a_finished_run_makes_it_adapt(ring):
    async with using(ring, pace="max") as user:
        await user.see("Greedy route: 4 steps")
        run, visits = user.run, user.snapshot.visits.sum()
        await user.press("w", "s", "right", "full_stop", *["right"] * 3, "g")
        await user.see("This is the only goal")
        assert not run.events
        await user.press(*["left"] * 3, "w")
        await user.see("Greedy route: 8 steps, return 3. Optimal.")
        assert user.run is run
        assert user.snapshot.visits.sum() > visits

        await user.press("left", "down", "w")
        await user.see("The goal cannot be reached from 0,0")
        await user.press("w", "up", "w")
        await user.see("the start at 0,0")

        await user.press("enter", "enter")
        await user.see("This exists already")
        await user.press("enter")
        assert ring.read_text() == RING
        await user.press("enter", "enter", "y")
        await user.see("Wrote")
        assert tui_rl.load(ring).roles[0, 1] == Role.WALL
        assert user.run is run


async def test_a_drag_paints_a_line_and_is_undone_at_once():
    async with using("S . . . .\n. . . . .\n. . . . G\n", pace=0.1) as user:

        def walls():
            return np.argwhere(user.snapshot.problem.map.roles == Role.WALL).tolist()

        await user.click("Edit map")
        await user.click_cell((1, 0))
        assert (user.main.panes.options.cursor, walls()) == ((1, 0), [])
        await user.click("wall   hole")
        await user.drag((1, 0), (1, 3))
        assert walls() == [[1, 0], [1, 1], [1, 2], [1, 3]]
        await user.click_cell((1, 1))
        assert walls() == [[1, 0], [1, 2], [1, 3]]
        await user.press("u", "u")
        assert walls() == []
        await user.press("U", "escape", "w", "U")
        assert walls() == [[1, 0], [1, 2], [1, 3]]
        await user.press("U")
        await user.see("nothing to redo")


async def test_the_cursor_comes_back_from_a_larger_map(ring):
    ring.write_text(". . . . . . . .\n" * 7 + ". . . . . . . X\n")
    async with using(pace=500, steps=10**9) as user:
        await user.press("o", *"ring.t", "enter")
        await user.see("does not mark")
        await user.press(*["down", "right"] * 7, "escape", "enter")
        await user.see("Cell 4,4")


async def test_a_wall_shows_at_once_where_the_last_step_came_from():
    async with using(pace=0.1) as user:
        await user.press("d", "up", "up", "w", "down", "w")
        x, y = user.offset_of((3, 0))
        assert user.text.split("\n")[y][x] == "#"
