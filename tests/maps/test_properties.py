from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, seed, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tests.maps.dialect_writers import NEED_A_FRAME, WALLS_AS_HOLES, WITHOUT_ENDPOINTS, WRITERS
from tests.maps.processes.support import everything
from tests.maps.support import contents, read, sketch
from tui_rl.maps.catalogue import bundled_names, bundled_text, is_program
from tui_rl.maps.editing import PAINTS, edit_cell
from tui_rl.maps.loading import load_map
from tui_rl.maps.model import PLAIN_TILES, Map, Role, Tile, Wind
from tui_rl.maps.native import read_native
from tui_rl.maps.places import find_fault
from tui_rl.maps.symbols import number_tile
from tui_rl.maps.writing import write_map
from tui_rl.settings.choices import parse_choices
from tui_rl.support.errors import InputError
from tui_rl.support.text import printable

TEXTS = [name for name in bundled_names() if not is_program(name)]
SETTINGS = {"alpha": "exp:1:0.1:0.9/visit", "episodes": "auto", "pace": "max", "slip": "1/3"}
SYMBOLS = ["~", "T", "s", "x", "o", "+", "-", "%", "0", "7", "1.0", "+3", "mud", "gamma", "é"]
rewards = st.floats(-1e12, 1e12).map(lambda value: value + 0.0)


def cells_of(shape):
    return st.tuples(*(st.integers(0, side - 1) for side in shape))


@st.composite
def mazes(draw, framed):
    shape = draw(st.tuples(st.integers(2, 7), st.integers(3, 7)))
    grid = draw(arrays(np.uint16, shape, elements=st.integers(0, 1), fill=st.nothing()))
    start, goal, floor = draw(st.lists(cells_of(shape), min_size=3, max_size=3, unique=True))
    grid[start], grid[goal], grid[floor] = Role.FLOOR, Role.GOAL, Role.FLOOR
    if framed:
        grid, start = np.pad(grid, 1, constant_values=Role.WALL), (start[0] + 1, start[1] + 1)
    return Map("maze", grid, (start,))


@st.composite
def any_maps(draw):
    shape = draw(st.tuples(st.integers(1, 4), st.integers(1, 4)))
    tiles = list(PLAIN_TILES)
    for symbol in draw(st.lists(st.sampled_from(SYMBOLS), max_size=2, unique=True)):
        ending = number_tile(draw(rewards))._replace(symbol=symbol)
        passing = Tile(symbol, Role.FLOOR, draw(st.none() | rewards))
        teleport = passing._replace(teleport=draw(cells_of(shape)))
        tiles.append(draw(st.sampled_from([ending, passing, teleport])))
    tiles += map(number_tile, draw(st.lists(rewards, max_size=2, unique=True)))
    assume(len({tile.symbol for tile in tiles}) == len(tiles))
    grid = draw(arrays(np.uint16, shape, elements=st.integers(0, len(tiles) - 1)))
    free = [at for at in np.ndindex(shape) if tiles[grid[at]][1::2] == (Role.FLOOR, None)]
    starts = draw(st.lists(st.sampled_from(free), max_size=3, unique=True)) if free else []
    made = Map("any", grid, tuple(starts), tuple(tiles))
    assume(not find_fault(made))
    if draw(st.booleans()):
        made = replace(made, thin_walls=np.zeros(shape, np.uint8))
        for cell, paint in draw(st.lists(st.tuples(cells_of(shape), st.sampled_from(PAINTS[5:])))):
            made = edit_cell(made, cell, paint)
    if draw(st.booleans()):
        made = replace(
            made,
            title=printable(draw(st.text() | st.sampled_from(["[map]", '"""', "```", "1.0"]))),
            settings=parse_choices(SETTINGS),
            wind=Wind(0, tuple(range(shape[1]))),
        )
    return made


@pytest.mark.parametrize("dialect", WRITERS)
@settings(max_examples=15)
@given(data=st.data())
def test_a_maze_reads_back_the_same_from_any_dialect(dialect, data):
    maze = data.draw(mazes(framed=dialect in NEED_A_FRAME))
    text, expected = WRITERS[dialect](maze), sketch(maze)
    if dialect in WITHOUT_ENDPOINTS:
        expected = expected.replace("S", ".").replace("G", ".")
    if dialect in WALLS_AS_HOLES:
        expected = expected.replace("X", "H")
    # A border of zeros, or a first row that counts up, is rightly questioned.
    inner_walls, walls = ((part == Role.WALL).sum() for part in (maze.grid[1:-1, 1:-1], maze.grid))
    assume(not (0 < inner_walls >= walls - 2 and "1" in text) and not expected.startswith(".XSG"))
    assert sketch(read(text)) == expected


def assert_reads_back(map):
    text = write_map(map)
    if map.transitions:
        assert everything(read(text)) == everything(map)
    else:
        assert contents(read_native(text)) == contents(read(text)) == contents(map)


@seed(1)
@settings(max_examples=300)
@given(any_maps())
def test_saving_and_loading_changes_nothing(map):
    assert_reads_back(map)


@pytest.mark.parametrize("name", [name for name in TEXTS if load_map(name).has_picture])
@settings(max_examples=4)
@given(data=st.data())
def test_a_bundled_map_survives_saving_after_any_edits(name, data):
    map = load_map(name)
    edits = st.tuples(cells_of(map.grid.shape), st.sampled_from(PAINTS))
    for cell, paint in data.draw(st.lists(edits, max_size=6)):
        with suppress(InputError):
            map = edit_cell(map, cell, paint)
    assert_reads_back(map)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 2)), max_size=6), st.booleans())
def test_any_patrol_survives_saving(moves, closed):
    corners = [[0, 0]]
    for axis, to in moves + [(0, 0), (1, 0)] * closed:
        corners.append([corners[-1][0], to] if axis else [to, corners[-1][1]])
    map = read(f"[[patrols]]\nroute = {corners}\n[map]\n...\n...\n...")
    assert_reads_back(map)


def test_a_lattice_with_no_walls_survives_saving():
    map = replace(read(".\n.\n."), thin_walls=np.zeros((3, 1), np.uint8))
    assert_reads_back(map)


def test_a_plain_map_is_written_as_a_bare_picture():
    assert write_map(read("201\n443")) == "S . X\nH H G\n"


FRAGMENTS = [
    *"SG.X#%01239+-|o,;'\"[](){}=\t\n\n\n   ",
    *("[map]\n", "```\n", '"""\n', "+---+\n", "| S |\n", "height 1\nwidth 1\nmap\n", "Title\n"),
    *("roads = {}\n", "1e999", "2,2\n", "[[", "]]", "\x0c", "\u2028", "\ud800", "²", "ß"),
    *("⬜", "\ufe0f", "\u200d", "🇫", "\x1b[41m", "Test\n"),
]


def assert_map_or_our_error(text):
    with suppress(InputError):
        assert contents(read_native(text)) == contents(read(text))
    try:
        map = read(text)
    except InputError as error:
        message = str(error)
    else:
        message = "read"
        assert_reads_back(map)
    assert message.replace("\n", "").isprintable()


@settings(max_examples=300)
@given(st.text() | st.lists(st.sampled_from(FRAGMENTS), max_size=20).map("".join))
def test_any_text_gives_a_map_or_our_error(text):
    assert_map_or_our_error(text)


@settings(max_examples=150)
@given(st.sampled_from(TEXTS), st.integers(0, 500), st.sampled_from(["", *FRAGMENTS]))
def test_a_damaged_map_gives_a_map_or_our_error(name, position, fragment):
    text = bundled_text(name)
    position %= len(text)
    assert_map_or_our_error(text[:position] + fragment + text[position + 1 :])
