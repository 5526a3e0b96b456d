import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from textual.theme import BUILTIN_THEMES

import tui_rl
from tests.app.driver import using
from tests.helpers import finished_run, maze, room
from tui_rl.app.panes.geometry import fit, overview
from tui_rl.app.panes.legend import maze_legend
from tui_rl.app.panes.maze_drawing import draw_maze
from tui_rl.app.panes.views import VIEWS
from tui_rl.app.picture import Picture
from tui_rl.app.scene import Scene, ViewOptions, live_scene
from tui_rl.app.styles import PIXEL_PAIRS, PIXELS, Pixel, Style, rich_styles
from tui_rl.maps.model import Map, Role
from tui_rl.session.background import Background
from tui_rl.session.pace import Pace
from tui_rl.session.training import Training
from tui_rl.support.text import number_within


def scene_of(map, **settings):
    run = finished_run(map, **settings)
    return live_scene(Training(run, Pace(None), Background()).snapshot(1, ""))


def drawn(scene, size, geometry=None, **options):
    picture, options = Picture(*size), ViewOptions(**options)
    actions = scene.tables.q.shape[1] if VIEWS[options.view].every_action else 0
    geometry = geometry or fit(scene.map, size, actions=actions)
    maze = draw_maze(picture, scene, options, geometry)
    entries = maze_legend(scene, options, geometry, maze)
    return picture, geometry, ["".join(text for text, _ in entry) for entry in entries]


def lines_of(picture, geometry, cell):
    rows, cols, _ = geometry
    area = picture.area(cols.position(cell[1]), rows.position(cell[0]), cols.size, rows.size)
    return ["".join(line) for line in picture.chars[area]]


def pixels_of(picture, geometry):
    """As the terminal would colour the halves of each character."""
    rows, cols, _ = geometry
    area = picture.area(cols.offset, rows.offset, cols.shown, rows.shown)
    fore, back = np.divmod(picture.styles[area].astype(int) - PIXEL_PAIRS, PIXELS)
    back[fore < 0] = -1
    halves = [np.where(np.isin(picture.chars[area], [*lit]), fore, back) for lit in ("▀█", "▄█")]
    return np.stack(halves, axis=1).reshape(2 * rows.shown, -1)


@given(st.integers(1, 60), st.integers(2, 60), st.integers(20, 150), st.integers(8, 60))
def test_a_map_grows_until_it_meets_a_side_of_its_pane(rows, cols, width, height):
    map = Map("room", np.zeros((rows, cols), np.uint16), ())
    down, across, is_whole = fit(map, (width, height))
    assert across.offset > len(str(rows - 1))
    assert (across.end < width, 0 < down.offset < down.end <= height) == (True, True)
    if is_whole and down.pitch < 12:
        taller = down.pitch + 1
        assert rows * taller > height - 4 or cols * -(-3 * taller // 2) > width - 4


@pytest.mark.parametrize("map", [room(5), room(14), maze(41)], ids=["5", "14", "41"])
@pytest.mark.parametrize("focus", [(0, 0), (30, 30)])
def test_the_rulers_number_the_cells_that_a_click_would_choose(map, focus):
    scene = Scene(tui_rl.load(map))
    picture, (rows, cols, _), _ = drawn(scene, (50, 24), fit(scene.map, (50, 24), focus))
    lines = str(picture).split("\n")
    above = {found.start(): int(found[0]) for found in re.finditer(r"\d+", lines[rows.offset - 1])}
    beside = {
        y: int(text) for y, line in enumerate(lines) if (text := line[: cols.offset - 1].strip())
    }
    assert min(len(above), len(beside)) >= 3
    assert [cols.cell_at(x) for x in above] == [*above.values()]
    assert [rows.cell_at(y) for y in beside] == [*beside.values()]


def test_the_boundary_is_dotted_only_where_the_map_goes_on():
    scene = Scene(tui_rl.load(maze(41)))
    picture, (rows, cols, _), _ = drawn(scene, (40, 24))
    middle = (rows.offset + 1, cols.offset + 2)
    sides = [(rows.offset - 1, middle[1]), (middle[0], cols.end), (rows.end, middle[1])]
    assert [picture.chars[at] for at in [*sides, (middle[0], cols.offset - 1)]] == [*"─┆┄│"]


def test_a_large_cell_has_its_four_values_round_its_arrow():
    scene = scene_of("four-by-three")
    picture, geometry, _ = drawn(scene, (60, 30))
    for state in np.flatnonzero(scene.tables.problem.world.playable):
        text = "\n".join(lines_of(picture, geometry, divmod(state, 4)))
        up, left, arrow, right, down = re.findall(r"-?[\d.]+|[↑→↓←]", text)
        q = scene.tables.q[state]
        assert [*map(float, (up, right, down, left))] == pytest.approx(q, abs=0.006)
        assert arrow == "↑→↓←"[q.argmax()]


@pytest.mark.parametrize("view", ["policy", "values", "visits", "error against V*", "all Q"])
@pytest.mark.parametrize("size", [(24, 12), (32, 17), (58, 32), (110, 50)])
@pytest.mark.parametrize("diagonal", [False, True])
def test_the_agent_hides_no_digit(view, size, diagonal):
    scene = scene_of("four-by-three", diagonal=diagonal, slip=0, steps=3000)
    for state in (0, 8):
        here = replace(scene, state=state)
        shown, hidden = (
            drawn(replace(here, shows_agents=shows), size, view=view)[0].chars for shows in (1, 0)
        )
        assert not re.search(r"[\d.-]", "".join(hidden[shown != hidden]))


def test_a_heat_maps_colour_bar_has_its_range():
    scene = scene_of("tutorial-5x5")
    values = scene.tables.q.max(axis=1)[scene.tables.visits.any(axis=1)]
    picture, _, (bar, *symbols) = drawn(scene, (50, 30), view="values", few_colours=True)
    low, steps, high = bar.split()
    assert (float(low), float(high)) == pytest.approx((values.min(), values.max()), rel=0.01)
    assert (steps, symbols) == ("12345678", ["@ agent", "S start", "G goal", "▒ wall"])
    assert number_within(values.max(), 7) in str(picture)


def test_a_finished_run_shows_its_route_and_no_other_cell_as_that():
    scene = scene_of("tutorial-8x8")
    picture, (rows, cols, _), legend = drawn(replace(scene, shows_agents=False), (40, 26))
    on_route = {
        (rows.cell_at(y), cols.cell_at(x)) for y, x in np.argwhere(picture.styles == Style.TRAIL)
    }
    assert on_route == set(tui_rl.train("tutorial-8x8").route.cells[:-1])
    assert "→ route" in legend


def test_an_overview_of_one_cell_to_a_pixel_is_exact():
    map = replace(tui_rl.load(maze(41)), starts=())
    map = replace(map, grid=np.where(map.grid == Role.GOAL, 0, map.grid))
    picture, geometry, _ = drawn(Scene(map), (50, 26), overview(map, (50, 26)))
    expected = np.where(map.grid == Role.WALL, Pixel.WALL, Pixel.FLOOR)
    assert np.array_equal(pixels_of(picture, geometry)[:41], expected)


@pytest.mark.parametrize("view", ["policy", "values"])
def test_an_overview_has_the_whole_route_on_it(view):
    scene = scene_of(map := maze(121))
    geometry = overview(map, (50, 26))
    picture, _, legend = drawn(scene, (50, 26), geometry, view=view)
    pixels, side = pixels_of(picture, geometry), geometry.cols.stride
    expected = {(row // side, col // side) for row, col in tui_rl.train(map).route.cells[:-1]}
    # The agent, the start and the goal each cover a character.
    covered = {(y, x) for y, x in np.argwhere(pixels < 0).tolist()}
    assert {(y, x) for y, x in np.argwhere(pixels == Pixel.ROUTE).tolist()} == expected - covered
    assert (geometry.rows.stride, len(covered) <= 6) == (2 * side, True)
    assert any(entry.endswith(" route") for entry in legend)

    plain, *_ = drawn(scene, (50, 26), geometry, view=view, few_colours=True)
    assert str(plain).count("*") >= len(expected) / 2 - 3


@pytest.mark.parametrize("name", ["textual-dark", "textual-light", "ansi-dark"])
def test_every_pair_of_pixels_has_a_style(name):
    theme = BUILTIN_THEMES[name]
    styles = rich_styles(theme, theme.to_color_system().generate())
    pairs = [
        styles[PIXEL_PAIRS + upper * PIXELS + lower]
        for upper in range(PIXELS)
        for lower in range(upper)
    ]
    assert len(pairs) == PIXELS * (PIXELS - 1) // 2
    assert all(style.color != style.bgcolor for style in pairs[-(PIXELS - 1) :])


async def test_a_large_map_zooms_out_to_its_route_when_the_run_is_over():
    async with using(maze(61), pace="max") as user:
        await user.finish()
        await user.see("overview")
        await user.see("route")
        await user.press("z")
        await user.see("z zooms out")


def test_an_overviews_legend_names_only_what_is_drawn():
    scene = scene_of(room(120), episodes=30)
    geometry = overview(scene.map, (50, 26))

    def labels(view):
        return " ".join(drawn(scene, (50, 26), geometry, view=view)[2])

    assert ("route" in labels("policy"), "wall" in labels("plain")) == (True, False)
    assert re.match(r"[\d,]+ wrong of [\d,]+ sampled", labels("wrong actions"))
    assert "route" not in labels("optimal policy") + labels("wrong actions")


@pytest.mark.parametrize(("wind", "shown"), [("left", "←12"), ("up", "↑1↑+↑3")])
def test_a_strong_wind_is_not_cut_to_a_weak_one(wind, shown):
    text = f"wind = {{ {wind} = [1, 12, 3] }}\n[map]\nS . .\n. . .\n. . G\n"
    map, picture = tui_rl.load(text), Picture(12 if wind == "left" else 9, 6)
    draw_maze(picture, Scene(map), ViewOptions(), fit(map, (picture.width, picture.height)))
    assert shown in str(picture)


def test_a_wide_symbol_stands_alone_and_its_reward_is_in_the_legend():
    map = tui_rl.load('[cells]\n"💰" = { reward = 50, ends = true }\n[map]\nS . 💰\n')
    picture, _, legend = drawn(Scene(map), (40, 12), fit(map, (40, 12)))
    assert ("💰" in str(picture), "?" in str(picture)) == (True, False)
    assert "💰 goal, pays 50" in legend


async def test_a_finished_runs_agent_moves_when_it_is_driven():
    async with using(pace="max") as user:
        await user.finish()
        await user.press("d", "up")
        world = user.run.problem.world
        assert user.main.mode.scene().focus == world.layout.cell(user.run.position.state) != (4, 0)
