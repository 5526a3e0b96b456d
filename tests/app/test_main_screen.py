import time

import pytest

from tests.app.driver import Launch, launched, using
from tests.session.helpers import map_of
from tui_rl.problems import building
from tui_rl.support import progress


@pytest.mark.parametrize("size", [(80, 24), (120, 40), (200, 60)])
async def test_the_tutorial_is_learnt_in_three_panes(size):
    async with using(size=size, pace="max") as user:
        await user.see("Greedy route: 8 steps, return 3. Optimal.")
        for part in ("Maze", "Reward", "Q-table", "optimal 3", "episode 1000/1000", "q quit"):
            await user.see(part)


async def test_it_follows_a_resize_and_says_when_it_is_too_small():
    async with using(pace="max") as user:
        await user.finish()
        await user.pilot.resize_terminal(40, 10)
        await user.see("needs 60×16")
        await user.pilot.resize_terminal(60, 16)
        await user.see("Q-table")
        await user.press("f")
        assert "Q-table" not in user.text
        await user.press("tab")
        await user.see("Reward")


async def test_help_palette_and_themes():
    async with using(pace=0.1) as user:
        await user.press("question_mark")
        await user.see("Take one step, and explain it")
        await user.press("escape", "t")
        assert not user.app.current_theme.dark
        await user.press("ctrl+p", *"View: wrong")
        await user.see("The states whose greedy action is not a best one")
        await user.until(lambda: user.app.screen.query_one("CommandList").highlighted is not None)
        await user.press("enter")
        await user.see("Maze · wrong actions")


async def test_markup_and_escape_codes_in_a_file_are_only_text(tmp_path):
    path = tmp_path / "[red]a[b].txt"
    path.write_text('description = "\\u001b[2J[blink]x[/nope]"\n[map]\nS . G\n')
    async with using(path, pace="max") as user:
        await user.see("[red]a[b]")
        await user.press("y")
        await user.see("[blink]x[/nope]")
        assert "\x1b" not in user.text


@pytest.mark.parametrize("key", ["X", "escape"])
async def test_slow_work_shows_its_progress_and_can_be_cancelled(key, monkeypatch):
    async with using(pace="max") as user:
        await user.finish()
        before = user.run

        def endless(*arguments):
            while True:
                progress.report(0.4)
                time.sleep(0.01)

        monkeypatch.setattr(building, "build_world", endless)
        await user.pilot.press("o", *"two-p", "enter")
        await user.see("Solving two-pits… ━━━━────── 40%")
        await user.see("X cancel")
        await user.pilot.press("v")
        await user.see("Maze · values")
        await user.press(key)
        await user.see("Cancelled. The run is as it was.")
        assert user.run is before


async def test_it_can_start_paused_and_a_restart_keeps_the_pause():
    async with launched(Launch(map_of(pace="max"), paused=True)) as user:
        await user.press("n", "r")
        await user.see("paused")
        assert user.snapshot.position.steps == 0
