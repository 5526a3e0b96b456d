"""What every screen looks like. `screens.py` says how they are stored and written anew."""

import time
from contextlib import asynccontextmanager
from pathlib import Path
from unittest.mock import patch

import pytest
from textual.message_pump import MessagePump

from tests.app.driver import Launch, launched
from tests.app.screens import expect
from tests.helpers import drawn
from tests.session.helpers import CRAWL, left_behind
from tui_rl.problems.sources import open_map
from tui_rl.session.events import Activity
from tui_rl.session.worker import Worker
from tui_rl.settings.choices import parse_choices
from tui_rl.storage.summary import OPEN, TRAINING

SMALL, USUAL, LARGE = (60, 16), (80, 24), (120, 40)
TILES = drawn("S ~ ~ G/. . . H", 'cells = { "~" = { reward = -5 } }')
THIN_WALLS = "+---+---+---+\n| S |     G |\n+   +   +---+\n|           |\n+---+---+---+\n"


@pytest.fixture(autouse=True)
def surroundings(tmp_path, monkeypatch):
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("COLORTERM", "truecolor")
    monkeypatch.delenv("NO_COLOR", raising=False)
    # The picker lists the working directory.
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")


@pytest.fixture(autouse=True)
def lasting_remarks(monkeypatch):
    """Remarks and errors go after some seconds, which a busy machine may need to draw them."""
    set_timer = MessagePump.set_timer

    def patient(self, delay, *args, **options):
        return set_timer(self, delay if delay < 2 else 3600, *args, **options)

    monkeypatch.setattr(MessagePump, "set_timer", patient)


def crawling(source="tutorial-5x5", size=USUAL, **settings):
    map = open_map(source, {**parse_choices(settings), "pace": CRAWL})
    return launched(Launch(map, offers_any_run=True), size)


@asynccontextmanager
async def finished(source="tutorial-5x5", size=USUAL, **settings):
    """It crawls at first, or the cursor would start wherever the first frame found the agent."""
    async with crawling(source, size, **settings) as user:
        await user.press("m")
        await user.finish()
        yield user


async def press_each(user, *keys):
    """The panes scroll by what they showed last, so no frame may be skipped."""
    for key in keys:
        await user.press(key)


async def rewind(user, key, **moment):
    """The table scrolls after any frame of the replay that gets drawn, so it is put back."""
    await user.press(key)
    await user.until(lambda: moment.items() <= user.snapshot.position._asdict().items())
    await press_each(user, "home", "a")


async def step_back(user):
    await rewind(user, "b", steps=user.snapshot.position.steps - 1)


async def test_views():
    # Early on, while some actions are wrong and the values are far from the truth.
    async with finished(episodes=12) as user:
        await expect(user, "view-policy")
        for view in ("values", "visits", "plain", "policy"):
            await user.press("v")
            await expect(user, f"view-{view}")
        for view in ("optimal-policy", "wrong-actions", "error", "all-q", "optimal-policy"):
            await user.press("V")
            await expect(user, f"view-{view}")


async def test_charts():
    async with finished(episodes=100) as user:
        await expect(user, "chart-return")
        for chart in ("steps", "epsilon", "greedy-policy", "error", "start-value", "action-share"):
            await user.press("c")
            await expect(user, f"chart-{chart}")


async def test_panes():
    async with finished(episodes=100) as user:
        await user.press("v", "f")
        await expect(user, "maze-filled")
        await user.press("tab")
        await expect(user, "chart-filled")
        await user.press("f")
        await expect(user, "chart-focused")
        await press_each(user, "tab", "down", "*")
        await expect(user, "table-focused-optimum-below")
        await user.press("f")
        await expect(user, "table-filled-optimum-beside")
        await press_each(user, "*", "end")
        await expect(user, "table-filled")


async def test_sizes_and_the_light_theme():
    async with finished(size=LARGE) as user:
        await expect(user, "finished-120x40")
        await user.pilot.resize_terminal(*USUAL)
        await user.press("t", "v")
        await expect(user, "light")


async def test_the_smallest_screen():
    async with finished(size=SMALL, episodes=100) as user:
        await expect(user, "finished-60x16")
        await user.press("s")
        await expect(user, "settings-60x16")
        await user.press("escape")
        await user.pilot.resize_terminal(59, 15)
        await expect(user, "too-small")


@pytest.mark.parametrize("name", ["16-colours", "no-colour"])
async def test_few_colours(name, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("COLORTERM")
    if name == "no-colour":
        monkeypatch.setenv("NO_COLOR", "1")
    async with finished(size=SMALL, episodes=100) as user:
        await user.press("v")
        await expect(user, name)


async def test_stepping_and_driving():
    async with crawling() as user:
        await expect(user, "running")
        await press_each(user, "n", "n", "n")
        await expect(user, "stepped")
        await user.press("e")
        await user.until(lambda: user.snapshot.paused)
        await expect(user, "episode-ended")
        await user.press("d")
        await expect(user, "driving")
        await user.press("right")
        await expect(user, "driving-moved")


async def test_rewinding():
    async with finished(episodes=100) as user:
        await user.press("n")
        await user.see("The run is over.")
        await expect(user, "error")
        await user.press("escape", "J", "3", "0")
        await expect(user, "jump")
        await rewind(user, "enter", episodes=30)
        await expect(user, "rewound")
        await user.press("u")
        await expect(user, "run-until")


async def test_playback_and_value_iteration():
    async with finished(episodes=100) as user:
        await press_each(user, "g", "right", "right", "right")
        await expect(user, "playback")
        await user.press("end")
        await expect(user, "playback-end")
        await press_each(user, "escape", "i", "right", "right", "right")
        await user.see("sweep 3")
        await expect(user, "iteration")
        await user.press("end")
        await user.see("Converged")
        await expect(user, "iteration-converged")


async def test_editing_and_saving():
    Path("tutorial-5x5.txt").touch()
    async with finished(episodes=100) as user:
        await press_each(user, "w", "home", "right", "right", "right", "w")
        await user.finish()
        await expect(user, "editing")
        await press_each(user, "down", "right", "w")
        await user.see("cannot be reached")
        await expect(user, "editing-cut-off")
        await user.press("enter")
        await expect(user, "save-map")
        await user.press("enter")
        await user.see("This exists already")
        await expect(user, "replace")
        await press_each(user, "n", "escape")
        await expect(user, "stuck")


async def test_placing():
    async with crawling(". . . .\n. X X .\n. . . .\n", SMALL) as user:
        await expect(user, "placing")
        await user.press("s", "down", "enter")
        await expect(user, "placing-remark")


async def test_watching():
    _, saver = left_behind(TRAINING, 2000)
    async with launched(Launch(run=saver.path, watches=True), USUAL) as user:
        await expect(user, "watching")
        saver.close()
        await user.see("No process is training")
        await expect(user, "watching-stopped")


async def test_the_offer_to_resume_and_the_picker():
    _, saver = left_behind(OPEN, 2000)
    saver.close()
    Path("odd.txt").write_text("S q G\n. X .\n")
    async with crawling() as user:
        await user.see("Resume?")
        await expect(user, "resume")
        await press_each(user, "n", "o")
        await user.see("read as")
        await expect(user, "picker", {saver.id: "ID"})
        await user.press(*"odd")
        await user.see("type a legend")
        await expect(user, "picker-legend")
        await user.press("enter")
        await user.see("legend floor=q")
        await expect(user, "readings")
        await user.press("escape", "ctrl+u", *"saved")
        await user.see("2,000 steps")
        await expect(user, "picker-run", {saver.id: "ID", r"Saved \d.*?B": "Saved TIME, SIZE"})
        await user.press("ctrl+u", *"gene", "enter")
        # The seed that it suggests is random.
        await user.press("down", "7")
        await expect(user, "new-maze")


async def test_dialogs():
    async with finished(episodes=3) as user:
        await user.press("y")
        await user.see("Greedy loop")
        await expect(user, "why")
        await user.press("escape", "x")
        await expect(user, "export")
        await user.press("escape", "s")
        await expect(user, "settings")
        await user.press("down", "9", "enter")
        await expect(user, "settings-refused")
        await user.press("backspace", "pagedown", "down", "space")
        await expect(user, "settings-choice")
        await user.press("escape", "escape")
        await user.click("v views")
        await expect(user, "views-menu")
        await user.press("escape", ":")
        await expect(user, "palette")
        await user.press(*"chart")
        await expect(user, "palette-search")


async def test_help():
    async with crawling() as user:
        await user.press("?")
        await expect(user, "help")
        await user.press("left")
        await expect(user, "help-general")


async def test_the_tour():
    launch = Launch(open_map("tutorial-5x5", {"pace": CRAWL}))
    async with launched(launch, USUAL, is_first_start=True) as user:
        await expect(user, "tour-offer")
        await user.press("T", "T")
        await expect(user, "tour")


async def test_the_inspector():
    async with finished("frozen-lake-4x4", LARGE, episodes=300) as user:
        await user.press("enter", "down", "down", "right")
        await user.see("V*")
        await expect(user, "inspector")
        await user.pilot.resize_terminal(*USUAL)
        await expect(user, "inspector-80x24")


async def test_slow_work():
    async with crawling() as user:
        activity = Activity("Exporting", 0.4, time.monotonic() - 1, can_cancel=True)
        with patch.object(Worker, "activity", activity), patch.object(user, "settle"):
            user.main.redraw()
            await expect(user, "progress", {r"\d+ s": "N s"})


async def test_comparing():
    async with crawling(episodes=100) as user:
        await user.press("C")
        await expect(user, "compare-menu")
        await user.press("s")
        await expect(user, "compare-lists")
        await user.press("escape", "1")
        await user.see("runs, done")
        await user.press("down")
        await expect(user, "compare-result")
        await user.press("c")
        await expect(user, "compare-intervals")
        await user.press("x")
        await expect(user, "compare-export")


@pytest.mark.parametrize("name", ["windy", "cliff-walking", "motorbike", "patrol", "team", "chase"])
async def test_worlds(name):
    async with finished(name, episodes=60) as user:
        await step_back(user)
        await expect(user, f"world-{name}")


async def test_a_slippery_lake():
    async with finished("frozen-lake-4x4", episodes=2000) as user:
        await step_back(user)
        await user.press("v")
        await expect(user, "world-lake")
        await press_each(user, "g", "right", "right")
        await expect(user, "playback-under-chance")


async def test_thin_walls():
    async with finished(THIN_WALLS, episodes=60) as user:
        await expect(user, "world-thin-walls")


async def test_tiles_with_rewards():
    async with finished(TILES, episodes=60) as user:
        await expect(user, "world-tiles")
        await user.press("v", "v", "v")
        await expect(user, "world-tiles-plain")


async def test_taxi():
    async with finished("gym:Taxi-v4", episodes=60) as user:
        await expect(user, "world-taxi")


async def test_a_large_maze():
    async with crawling("labyrinth", steps=20_000) as user:
        await user.press("n")
        await expect(user, "large-maze")
        await press_each(user, "z", "m", "space")
        await user.finish()
        await user.press("v", "v")
        await expect(user, "large-maze-overview")


async def test_a_route_through_a_large_maze():
    async with finished("labyrinth") as user:
        await press_each(user, "z", "g", "pagedown")
        await expect(user, "large-maze-playback")
