"""Each part of the app, on a world that has named states in place of a grid."""

import re

import numpy as np
import pytest

import tui_rl
from tests.app.driver import Launch, launched
from tests.app.panes.processes.helpers import random_process
from tests.app.screens import expect
from tests.app.test_snapshots import LARGE, USUAL, lasting_remarks, press_each, surroundings
from tests.helpers import new_run
from tests.session.helpers import map_of
from tui_rl.app.dialogs.readings import Readings
from tui_rl.session.launch import TableFile
from tui_rl.storage.saver import Saver
from tui_rl.storage.summary import OPEN, TRAINING

__all__ = ["lasting_remarks", "surroundings"]

MISSPELT = "[transitions]\ncool fast warm 1 2\nwarm slow cool 1/2 1\nwarm slow wram 1/2 1\n"


def paused(map, size=USUAL, **launch):
    return launched(
        Launch(map_of(map) if isinstance(map, str) else map, paused=True, **launch), size
    )


@pytest.mark.parametrize(
    ("name", "map", "size"),
    [
        ("graph", "racecar", USUAL),
        ("graph-unlabelled", random_process(9, seed=4), LARGE),
        ("chain", "gambler", USUAL),
        ("heat-map", "blackjack", USUAL),
        ("list", random_process(500), USUAL),
    ],
)
async def test_each_drawing(name, map, size):
    settings = {"alpha": 0.1, "epsilon": 0.1, "initial_q": 0, "steps": 1000}
    async with paused(tui_rl.load(map, **settings), size) as user:
        await user.see("paused")
        await press_each(user, "V", "home")
        await expect(user, f"process-{name}")


async def test_the_cursor_the_mouse_and_the_inspector():
    async with paused("racecar") as user:
        await user.press("right")
        await user.see("▸ warm")
        await user.click_cell((0, 0), times=2)
        await user.see("State cool")
        await user.see("50% cool 50% warm r=2")
        await user.click_cell((2, 0))
        await user.see("An ending, which is worth 0.")
        await user.press("w")
        await user.see("no grid to paint on")


async def test_driving_rewinding_and_playback():
    async with paused("racecar") as user:
        await user.press("d", "enter")
        await user.see("Step 1, driven: cool slow → cool")
        await user.click_cell((1, 0))
        await user.see("Step 2, driven: cool fast")
        await user.press("escape", "b")
        await user.until(lambda: user.snapshot.position.steps == 1)
        await user.press("g", "right")
        await user.see("frame 1/")
        assert not re.search("maze|goal|cell", user.text, re.IGNORECASE)
        assert user.errors == []


async def test_a_table_opens_beside_the_optimum(tmp_path):
    np.save(path := tmp_path / "q.npy", tui_rl.solve("racecar").q)
    async with launched(Launch(map_of("racecar"), table=TableFile(path))) as user:
        await user.see("Optimal: value 15.5")
        await user.see("with Q*")


@pytest.mark.parametrize("status", [TRAINING, OPEN])
async def test_a_saved_run_is_watched_or_resumed(status):
    run, saver = new_run("racecar", steps=1000), Saver.new("racecar")
    run.advance(300)
    saver.save(run, status)
    if status == OPEN:
        saver.close()
    async with launched(Launch(run=saver.path, watches=status == TRAINING, paused=True)) as user:
        await user.see("States · policy")
        await user.see(f"{run.q[0].max():.2f}*")
    saver.close()


async def test_the_picker_draws_a_process():
    async with paused("racecar", LARGE) as user:
        await user.press("o", *"recyc")
        await user.see("search 40% -3")


async def test_a_misspelt_state_is_pointed_out():
    async with paused(MISSPELT) as user:
        await user.see("appears only once")


async def test_a_reward_matrix_is_drawn_among_a_files_readings(tmp_path):
    (path := tmp_path / "rooms.txt").write_text("-1 0 -1\n0 -1 100\n-1 0 100\n")
    async with paused("racecar", LARGE) as user:
        user.app.push_screen(Readings(path, print))
        await user.see("matrix")
        await user.see("Each row is a state")
        await user.see("+100")


@pytest.mark.parametrize(("map", "policy"), [("random-walk", None), ("gridworld", "random")])
async def test_a_prediction_says_nothing_of_choosing(map, policy):
    async with paused(map, policy=policy) as user:
        await user.see("· values")
        await user.see("V true error visits")
        for key in ("n", "v", "v", "V", "V", "enter", "enter", *"TTTTTT", "g", "right"):
            await user.press(key)
            assert not re.search(r"\bQ\b|V\*|ε|(?i:optim|greedy|maze|goal)", user.text), user.text
