import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.app.driver import ONE_OF_EACH_KIND, using
from tests.helpers import maze
from tui_rl.app.panes.charts import CHARTS
from tui_rl.support.text import number_within


@pytest.mark.parametrize("name", [*ONE_OF_EACH_KIND, "windy", "cliff-walking", "team", "blackjack"])
async def test_every_kind_of_world_draws_in_every_view_chart_and_playback(name):
    async with using(name, size=(80, 24), pace="max", steps=5000) as user:
        await user.finish()
        panes = user.main.panes
        views, seen = panes.choices("view"), set()
        for view in views.values():
            await user.app.run_action(f"panes.next_{'view' if view.basic else 'truth'}")
            assert f" · {panes.options.view}" in str(panes.maze.border_title)
            assert str(panes.maze.picture).strip()
            seen.add(panes.options.view)
        assert seen == set(views)
        for _ in CHARTS:
            await user.app.run_action("panes.next_chart")
        await user.press("asterisk", "g", "right")
        await user.see("frame 1/")
        await user.see("true" if name.startswith("random-walk") else "Q*")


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


def has_agent(user):
    return "@" in str(user.main.panes.maze.picture).replace("@ agent", "")


async def test_a_large_map_scrolls_zooms_and_lists_every_state():
    async with using(maze(301), pace=0.1) as user:
        await user.see("z zooms out")
        assert has_agent(user)
        await user.press("home")
        await user.see("▸ 0,0")
        assert not has_agent(user)
        await user.press("z")
        await user.see("overview")
        assert has_agent(user)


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


@given(st.floats(), st.integers(3, 12))
def test_a_number_always_fits_its_column(value, width):
    assert len(number_within(value, width)) <= width


async def test_every_best_action_has_a_star_under_q_star():
    async with using(size=(80, 24), pace=0.1) as user:
        await user.press("*")
        await user.see("Q* 0.95* 0.95* -0.10 -0.10")
