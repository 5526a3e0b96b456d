import pytest

import tui_rl
from tests.app.driver import using
from tui_rl.maps.model import Role

RING = "S . . . G\n. X X X .\n. . . . .\n"


@pytest.fixture
def ring(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ring.txt").write_text(RING)
    return tmp_path / "ring.txt"


async def test_the_picker_previews_and_opens_bundled_maps_files_and_new_mazes(ring):
    async with using(pace="max") as user:
        await user.press("o", *"motor")
        await user.see("Motorbike rider")
        await user.press("enter")
        await user.see("length 18")
        await user.press("o", *"ring.t")
        await user.see("3×5, read as")
        await user.press("enter")
        await user.see("Greedy route: 4 steps")
        await user.press("o", *"gener", "enter")
        await user.enter("9x7")
        await user.see("9×7")


async def test_a_file_that_needs_a_legend_gets_one_in_the_picker(ring):
    ring.write_text("S q G\n. X .\n")
    async with using(pace="max") as user:
        await user.press("o", *"ring.t", "enter")
        await user.see("--legend")
        await user.press("tab")
        await user.enter("floor=q")
        await user.see("Greedy route: 2 steps")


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


async def test_saving_the_file_starts_a_new_run_and_a_broken_save_does_not(ring):
    async with using(ring, pace="max") as user:
        await user.see("Greedy route: 4 steps")
        ring.write_text(RING.replace("S . .", "S X ."))
        await user.see("Greedy route: 8 steps")
        before = user.run
        ring.write_text("S . G\n. ? .\n")
        await user.until(lambda: user.errors)
        assert "ring.txt:2:3" in user.errors[0]
        assert user.run is before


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


async def test_restarting_from_before_an_edit_uses_the_map_that_is_shown(ring):
    async with using(ring, pace="max") as user:
        await user.finish()
        await user.press("w", "right", "w", "escape")
        await user.see("Greedy route: 8 steps")
        await user.press("J", "5", "enter")
        await user.set("episodes", "2")
        assert "5 episodes already" in user.errors[0]
        await user.press("r")
        await user.see("Greedy route: 4 steps")


async def test_markup_and_escape_codes_in_a_file_are_only_text(tmp_path):
    path = tmp_path / "[red]a[b].txt"
    path.write_text('description = "\\u001b[2J[blink]x[/nope]"\n[map]\nS . G\n')
    async with using(path, pace="max") as user:
        await user.see("[red]a[b]")
        await user.press("y")
        await user.see("[blink]x[/nope]")
        assert "\x1b" not in user.text


async def test_thin_walls_roads_and_patrols_are_drawn():
    async with using("+---+---+\n| S | G |\n+   +   +\n|       |\n+---+---+\n", pace=0.1) as user:
        assert {"┬", "│", "─"} <= set(str(user.main.panes.maze.picture))
    async with using("motorbike", pace=0.1) as user:
        assert "─8─" in str(user.main.panes.maze.picture)
        await user.see("▸ A")
    async with using("patrol", pace=0.1) as user:
        before = str(user.main.panes.maze.picture).index("!")
        await user.press("n")
        await user.see("phase 1")
        assert str(user.main.panes.maze.picture).index("!") != before


async def test_a_guessed_legend_stands_below_the_verdict(ring):
    ring.write_text("S.*.\n..*.\n...G\n")
    async with using(pace="max") as user:
        await user.press("o", *"ring.t", "enter")
        await user.see("Greedy route: 5 steps")
        await user.see("Guessed * as wall")
