from tests.app.driver import using
from tui_rl.storage.store import saved_runs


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
        await user.press("o", *"ring.t")
        await user.see("Tab lets you type a legend")
        await user.press("tab")
        await user.enter("floor=q")
        await user.see("Greedy route: 2 steps")


async def test_a_guessed_legend_stands_below_the_verdict(ring):
    ring.write_text("S.*.\n..*.\n...G\n")
    async with using(pace="max") as user:
        await user.press("o", *"ring.t", "enter")
        await user.see("Greedy route: 5 steps")
        await user.see("Guessed * as wall")


async def test_quitting_saves_and_the_picker_opens_the_run_again():
    async with using(pace=0.1) as user:
        await user.press("n", "n", "n")
        await user.pilot.press("q")
    (saved,) = saved_runs()
    assert (saved.steps, saved.status) == (3, "stopped")
    async with using("two-pits", pace=0.1) as user:
        await user.press("o", *saved.id)
        await user.see("3 steps")
        await user.press("enter")
        await user.see("tutorial-5x5 ·")
        assert user.snapshot.position.steps == 3


async def test_bundled_maps_are_found_by_their_source_and_each_kind_has_a_preview():
    async with using(pace="max") as user:
        await user.press("o", *"cs188")
        await user.see("3 states, 2 actions")
        await user.see("discount-grid")
        await user.press("ctrl+u", *"frozen")
        await user.see("Frozen lake, 4 by 4")
        await user.press("ctrl+u", *"car-r")
        await user.see("441 states, built when it is opened")
