import re

import numpy as np
import pytest

import tui_rl
from tests.app.driver import using
from tests.helpers import fingerprint, finished_run, maze, new_run
from tui_rl.app.panes.charts import CHARTS
from tui_rl.app.panes.views import VIEWS
from tui_rl.maps.loading import bundled_names


@pytest.mark.parametrize("size", [(80, 24), (120, 40), (200, 60)])
async def test_the_tutorial_is_learnt_in_three_panes(size):
    async with using(size=size, pace="max") as user:
        await user.see("Greedy route: 8 steps, return 3. Optimal.")
        for part in ("Maze", "Reward", "Q-table", "optimal 3", "episode 1000/1000", "q quit"):
            await user.see(part)


async def test_pace_pauses_and_single_steps_never_change_the_run():
    async with using(pace=1, seed=3) as user:
        await user.press("space", "n", "n", "e", "space", *"+++++", "space", "n", "space", "m")
        await user.finish()
        assert fingerprint(user.run) == fingerprint(finished_run("tutorial-5x5", seed=3, pace=1))


async def test_one_step_and_one_episode():
    async with using(pace=0.1) as user:
        await user.press("n", "n")
        assert user.snapshot.position.steps == 2
        await user.see("Step 2, explored: 4,0 right → 4,1, reward -1")
        await user.see("Q(4,0 right) 0 → -0.1")
        await user.press("e")
        await user.see("paused")
        assert (user.snapshot.position.episodes, user.snapshot.position.episode_steps) == (1, 0)


async def test_restart_begins_again_and_keeps_the_old_run(state_home):
    async with using(pace="max") as user:
        await user.finish()
        await user.press(*"-" * 14, "r")
        assert user.snapshot.position.episodes == 0
        assert tui_rl.open_run().run.position.episodes == 1000


async def test_playback_goes_both_ways_and_says_how_it_ended():
    async with using(pace="max") as user:
        await user.finish()
        await user.press("g")
        await user.see("frame 0/8: start at 4,0")
        await user.press("right", "right", "left")
        await user.see("frame 1/8: 4,0 right → 4,1, reward -1, return -1")
        await user.see("Q at 4,1: up")
        await user.press("pagedown")
        await user.see("End: goal at 0,4 after 8 steps.")
        await user.press("home")
        await user.see("frame 0/8")
        await user.press("+", "+", "space")
        await user.see("frame 8/8")
        await user.press("escape")
        await user.see("Optimal.")


async def test_playback_of_an_untrained_policy_names_its_loop_and_training_goes_on():
    async with using(pace=0.1) as user:
        await user.press("g", "end")
        await user.see("End: a loop at 0,0")
        await user.press("escape", "m")
        await user.see("Optimal.")


@pytest.mark.parametrize("name", bundled_names())
async def test_every_bundled_map_draws_in_every_view_chart_and_playback(name):
    async with using(name, size=(80, 24), pace="max", steps=5000) as user:
        await user.finish()
        for key, title in zip(
            "vvvvVVVV", [*list(VIEWS)[2:4], *list(VIEWS)[:2], *list(VIEWS)[4:]], strict=True
        ):
            user.main.press(key)
            assert f"Maze · {title}" in str(user.main.panes.maze.border_title)
            assert str(user.main.panes.maze.picture).strip()
        for _ in CHARTS:
            user.main.press("c")
        await user.press("asterisk", "g", "right")
        await user.see("frame 1/")
        await user.see("Q*")


async def test_the_maze_and_the_table_share_a_cursor():
    async with using(pace="max") as user:
        await user.finish()
        await user.press("k", "up", "l")
        await user.see("▸ 2,1")
        await user.press("tab", "tab", "j")
        assert user.main.panes.options.cursor == (2, 2)
        row = re.search(r"▸ 2,2 (.*)", user.text)[1].split()
        values = user.snapshot.q[12]
        assert [float(text.rstrip("*")) for text in row[:4]] == pytest.approx(values, abs=0.005)
        assert row[values.argmax()].endswith("*")
        assert int(row[4]) == user.snapshot.visits[12].sum()


async def test_a_large_map_scrolls_zooms_and_lists_every_state():
    async with using(maze(301), pace=0.1) as user:
        await user.see("z zooms out")
        assert "@" in str(user.main.panes.maze.picture)
        await user.press("home")
        await user.see("▸ 0,0")
        assert "@" not in str(user.main.panes.maze.picture)
        await user.press("z")
        await user.see("overview")
        assert {"S", "G", "@"} & set(str(user.main.panes.maze.picture)) >= {"G", "@"}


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
        await user.see("The cells whose greedy action is not a best one")
        await user.until(lambda: user.app.screen.query_one("CommandList").highlighted is not None)
        await user.press("enter")
        await user.see("Maze · wrong actions")


async def test_a_live_setting_goes_on_and_is_marked_and_another_restarts():
    async with using(pace=0.1) as user:
        await user.press("e", "e")
        await user.see("episode 2/1000")
        await user.set("alpha", "0.5")
        await user.see("α 0.5")
        await user.see("▲")
        assert user.snapshot.position.episodes == 2
        await user.set("gamma", "0.5")
        await user.see("α 0.5 γ 0.5")
        assert user.snapshot.position.episodes == 0


async def test_a_bad_setting_is_a_message_and_the_run_carries_on():
    async with using(pace=0.1, gamma=1) as user:
        before = user.run
        await user.set("alpha", "7")
        await user.see("alpha is '7', but must be above 0 and at most 1")
        await user.press("escape")
        await user.set("step_reward", "1")
        await user.see("the return has no bound")
        assert user.run is before


async def test_rewinding_shows_that_moment_and_a_change_there_branches(state_home):
    async with using(pace="max") as user:
        await user.finish()
        await user.press("J")
        await user.enter("40")
        await user.see("episode 40/1000")
        fresh = new_run("tutorial-5x5", pace="max")
        fresh.advance(to_episode=40)
        assert np.array_equal(user.snapshot.q, fresh.q)
        await user.press("b")
        assert user.snapshot.position.steps == fresh.position.steps - 1
        await user.press("B", "B")
        await user.see("episode 38/1000")
        await user.pilot.click("#reward", offset=(40, 5))
        await user.until(lambda: 400 < user.snapshot.position.episodes < 700)
        await user.set("epsilon", "0.5")
        await user.see("─ before")
        await user.press("space")
        await user.finish()
    assert len(list(state_home.rglob("*.run"))) == 2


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
        assert [check.optimal for check in user.snapshot.checks][-2:] == [False, True]


async def test_driving_teaches_an_off_policy_learner_only():
    async with using(pace=0.1) as user:
        await user.press("d", "up", "up", "right")
        await user.see("driven: 2,0 right → 2,1")
        assert user.snapshot.q[10].tolist() == [0, -0.1, 0, 0]
    async with using(pace=0.1, algorithm="sarsa") as user:
        await user.press("d")
        assert "choose an off-policy learner" in user.errors[0]
        assert "driving" not in user.text


async def test_value_iteration_spreads_to_the_optimum():
    async with using(pace=0.1) as user:
        await user.press("i", "right")
        await user.see("sweep 1: the largest change was 10")
        await user.press("end")
        await user.see("Converged")
        q = user.main.mode.scene().tables.q
        assert q == pytest.approx(tui_rl.solve("tutorial-5x5").q)
        await user.press("left")
        await user.see("sweep 8")


async def test_findings_show_before_training_and_their_advice_is_one_key_away():
    async with using("motorbike", gamma=0.9, pace=0.1) as user:
        await user.see("Try --gamma 0.995")
        await user.press("y", "1", "m")
        await user.see("length 18, return 82. Optimal.")
