from dataclasses import replace

import numpy as np
import pytest

import tui_rl
from tests.app.driver import using
from tests.app.panes.test_maze import drawn, lines_of, scene_of
from tests.helpers import drawn as map_text
from tui_rl.app.holdings import holding_after, with_holding
from tui_rl.app.panes.geometry import overview
from tui_rl.app.scene import Scene
from tui_rl.drawing.styles import Style

RED, BOTH = 0b10, 0b11


@pytest.fixture(scope="module")
def doors():
    return scene_of("keys-and-doors")


@pytest.mark.parametrize("size", [(24, 8), (40, 16), (130, 40)])
def test_a_key_goes_and_its_door_opens_at_every_size(doors, size):
    def cells(held):
        picture, geometry, legend = drawn(with_holding(doors, held), size, few_colours=True)
        key, door = ("".join(lines_of(picture, geometry, cell)) for cell in ((4, 0), (1, 3)))
        return "r" in key, "R" in door, "▓" in door, legend[0]

    assert cells(0) == (True, True, True, "holding nothing")
    assert cells(RED) == (False, True, False, "holding red key")


def test_the_overview_has_what_is_left_and_the_closed_doors(doors):
    scene = with_holding(doors, RED)
    picture, _, legend = drawn(scene, (40, 12), overview(scene.map, (40, 12)))
    assert {*"rbRB"} & {*picture.chars.ravel()} == {"b", "B"}
    assert "B needs blue key" in legend


def test_holdings_come_in_the_routes_order_and_each_has_its_part_of_the_route(doors):
    scene, parts = doors, []
    for _ in range(3):
        picture, geometry, legend = drawn(scene, (40, 16))
        rows, cols, _ = geometry
        middles = np.ix_([*map(rows.middle, range(5))], [*map(cols.middle, range(9))])
        parts.append((scene.held, int((picture.styles[middles] == Style.TRAIL).sum())))
        assert f"→ route, part {len(parts)} of 3" in legend
        scene = with_holding(doors, holding_after(scene, 1))
    # The agent covers the first cell, and nobody holds the blue key alone.
    assert (parts, scene.held) == ([(0, 3), (RED, 12), (BOTH, 12)], 0)


def test_at_speed_the_first_holding_stays_on_show_without_the_agent(doors):
    space, axis = doors.tables.problem.world.space, doors.tables.problem.world.holdings
    slow = replace(doors, state=space.with_value(axis, doors.state, RED))
    fast = with_holding(replace(slow, is_slow=False), None)
    assert (with_holding(slow, None).held, len(slow.actors)) == (RED, 1)
    assert (fast.held, fast.actors) == (0, [])


def test_a_visited_goal_is_floor_with_an_arrow():
    scene = with_holding(scene_of(map_text("G.S.G", "all-goals = true")), 1)
    picture, geometry, legend = drawn(scene, (30, 6))
    assert ["".join(lines_of(picture, geometry, (0, c))).split()[0] for c in (0, 4)] == ["→", "G"]
    assert legend[0] == "1 of 2 goals visited"


def test_a_preview_has_its_doors_closed_and_its_gusts_marked():
    assert "R▓ needs red key" in drawn(Scene(tui_rl.load("keys-and-doors")), (40, 16))[2]
    picture, _, legend = drawn(Scene(tui_rl.load("windy", gusts=True)), (60, 24))
    assert "↑1± wind, gusts ±1" in legend
    assert np.count_nonzero(picture.chars == "±") == 6


async def test_driving_playing_and_editing_among_items():
    async with using("keys-and-doors", pace=0.1) as user:
        await user.press("d", *["left"] * 4)
        await user.see("holding red key")
        await user.see("Q-table · red key")
        await user.press("left_square_bracket")
        await user.see("holding nothing")
        await user.press("escape", "w")
        await user.click_cell((4, 0))
        await user.press("w")
        await user.see("cannot come or go during a run")
        await user.press("escape", "m", "space")
        await user.finish()
        await user.press("g", "end")
        await user.see("holding blue key and red key")
        await user.press("escape", "i", "end", "right_square_bracket")
        await user.see("holding red key")
