import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from textual.color import Color
from textual.theme import BUILTIN_THEMES

import tui_rl
from tests.app.driver import using
from tests.helpers import finished_run, maze, room
from tui_rl.app.panes.geometry import fit, overview
from tui_rl.app.panes.legend import maze_legend
from tui_rl.app.panes.maze_drawing import draw_maze
from tui_rl.app.panes.views import VIEWS
from tui_rl.app.scene import Scene, ViewOptions, live_scene
from tui_rl.app.themes import contrast, rich_styles
from tui_rl.drawing.picture import Picture
from tui_rl.drawing.styles import PIXEL_PAIRS, PIXELS, Pixel, Style
from tui_rl.maps.model import Map, Role
from tui_rl.session.background import Background
from tui_rl.session.pace import Pace
from tui_rl.session.snapshot import Tables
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
    assert (steps, symbols) == ("12345678", ["G goal", "@ agent", "▒ wall", "S start"])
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
    route = [styles[PIXEL_PAIRS + Pixel.ROUTE * PIXELS + lower] for lower in range(Pixel.ROUTE)]
    assert all(style.color != style.bgcolor for style in route)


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


def test_a_finished_mazes_overview_keeps_its_walls_under_the_route():
    scene = scene_of(map := maze(61))
    geometry = overview(map, (40, 20))
    before, after = (
        drawn(replace(scene, shows_agents=False), (40, 20), geometry, view=view)[0]
        for view in ("plain", "policy")
    )
    pixels = pixels_of(after, geometry)
    assert np.array_equal(pixels == Pixel.WALL, pixels_of(before, geometry) == Pixel.WALL)
    assert 0.3 < (pixels == Pixel.WALL).mean() < 0.6
    assert min((pixels == pixel).sum() for pixel in (Pixel.VISITED, Pixel.ROUTE)) > 30
    # Walls and visited floor share one style, which keeps the frame small.
    assert np.bincount(after.styles[after.styles >= PIXEL_PAIRS]).max() > 0.6 * pixels.size / 2


def test_an_overview_keeps_a_wall_that_is_thinner_than_a_pixel():
    grid = np.zeros((120, 120), np.uint16)
    grid[:, 61] = Role.WALL
    geometry = overview(map := Map("rooms", grid, ()), (40, 16))
    draw_maze(picture := Picture(40, 16), Scene(map), ViewOptions(), geometry)
    is_wall = pixels_of(picture, geometry) == Pixel.WALL
    assert (np.flatnonzero(is_wall.any(axis=0)).tolist(), is_wall[:, 15].all()) == ([15], True)


def test_an_overviews_legend_reads_the_whole_map_only_once():
    geometry = overview(map := maze(121), (50, 26))
    drawing = draw_maze(Picture(50, 26), Scene(map), ViewOptions(), geometry)
    first = maze_legend(Scene(map), ViewOptions(), geometry, drawing)
    vars(map)["roles"] = None
    assert maze_legend(Scene(map), ViewOptions(), geometry, drawing) == first


@pytest.mark.parametrize("height", [15, 16, 17])
@pytest.mark.parametrize(
    ("name", "needed"),
    [
        ("frozen-lake-4x4", ["H hole", "G goal", "@ agent", "S start"]),
        ("tutorial-5x5", ["G goal", "→ route", "@ agent", "█ wall", "S start"]),
    ],
)
def test_a_low_pane_leaves_room_for_the_legend_with_dangers_first(name, needed, height):
    _, geometry, legend = drawn(scene_of(name), (32, height))
    assert (legend[: len(needed)], geometry.is_whole) == (needed, True)
    assert geometry.rows.end + 2 <= height


def test_cells_are_not_halved_for_the_legend():
    assert fit(Map("room", np.zeros((7, 7), np.uint16), ()), (32, 15)).rows.pitch == 2


def test_taxis_dropoff_and_destination_have_a_symbol_each():
    pytest.importorskip("gymnasium")
    scene = scene_of("gym:Taxi-v4")
    # At 2,2 with the passenger aboard, for the stand at 0,4.
    scene = replace(scene, state=(12 * 5 + 4) * 4 + 1)
    picture, geometry, legend = drawn(scene, (50, 24))
    assert {"$ destination", "D dropoff", "r g y b stands"} <= set(legend)
    assert "$" in "".join(lines_of(picture, geometry, (0, 4)))
    uncovered, *_ = drawn(replace(scene, shows_agents=False), (50, 24))
    assert "D g" in "".join(lines_of(uncovered, geometry, (0, 4)))


@pytest.mark.parametrize(
    ("strengths", "width", "key"),
    [
        ([1, 12, 3], 9, "↑+ wind 12"),
        ([15, 1, 12], 9, "↑+ wind 15, 12"),
        ([0, 12, 3], 30, "↑12 wind"),
    ],
)
def test_the_legend_gives_a_wind_that_its_column_has_no_room_for(strengths, width, key):
    map = tui_rl.load(f"wind = {{ up = {strengths} }}\n[map]\nS . .\n. . .\n. . G\n")
    assert drawn(Scene(map), (width, 12), fit(map, (width, 12)))[2][0] == key


def test_the_views_choose_as_the_verdict_does_among_ties_and_disallowed_actions():
    problem = scene_of("tutorial-5x5").tables.problem
    allowed = np.ones((25, 4), bool)
    allowed[2, 0] = allowed[3, :2] = False
    problem = replace(problem, world=replace(problem.world, allowed=allowed))
    q, states = np.zeros((25, 4)), np.array([3, 2, 1])
    q[2], q[3], q[1] = [9, 5, 5, 0], -np.inf, [0, 1, 2, 2]
    tables = Tables(problem, q, None)
    actions, best = tables.greedy_at(states)
    assert actions.tolist() == problem.greedy_policy(q)[states].tolist() == [2, 1, 2]
    assert best.tolist() == [-np.inf, 5, 2]
    assert VIEWS["policy"].draw(tables, states).glyphs.tolist() == [*"↓→↓"]
    assert VIEWS["wrong actions"].draw(tables, states).shown.tolist() == [True, False, True]


def test_a_cell_too_small_for_all_its_values_has_the_best_below_its_arrow():
    scene = scene_of("tutorial-5x5")
    picture, geometry, legend = drawn(scene, (49, 30))
    assert " ".join(lines_of(picture, geometry, (0, 2))).split() == ["→", "8.5"]
    assert legend[-1] == "numbers: best Q"


def test_a_small_pane_has_a_grid_unless_a_heat_map_needs_the_line():
    map = Map("room", np.zeros((5, 5), np.uint16), ())
    picture, geometry, _ = drawn(Scene(map), (32, 15), fit(map, (32, 15)))
    assert lines_of(picture, geometry, (1, 1)) == ["  ·  "]
    assert "├─────┼─────┼" in str(picture)
    assert fit(map, (32, 15), is_heat=True).rows[2:4] == (2, 0)


def test_junctions_have_their_values_in_a_wide_pane():
    scene = scene_of("motorbike")
    assert ["82.0" in str(drawn(scene, size)[0]) for size in ((58, 30), (98, 50))] == [False, True]


@pytest.mark.parametrize("name", ["textual-dark", "textual-light", "solarized-light"])
def test_coloured_text_stands_out_from_its_background(name):
    theme = BUILTIN_THEMES[name]
    styles = rich_styles(theme, theme.to_color_system().generate())
    texts = (Style.DIM, Style.ARROW, Style.GOOD, Style.BAD, Style.KEY, Style.GOOD_ON_TRAIL)
    for rich in (styles[each] for each in (*texts, *range(Style.SERIES, Style.HEAT))):
        assert contrast(*map(Color.from_rich_color, (rich.color, rich.bgcolor))) >= 4.5
    assert contrast(Color(0, 0, 0), Color(255, 255, 255)) == pytest.approx(21)
