import gymnasium
import numpy as np
import pytest

from tui_rl import InputError
from tui_rl.gym import MapEnv
from tui_rl.gym.rendering import (
    AGENT_COLOUR,
    DOOR_COLOUR,
    OTHERS_COLOUR,
    ROLE_COLOURS,
    SPECIAL_COLOUR,
)
from tui_rl.maps.model import Role

MAP = "S.X\nH.G\n"
THIN = "+---+---+\n| S | G |\n+   +   +\n|       |\n+---+---+\n"


def drawn(map, mode, *actions):
    env = gymnasium.make("tui_rl/Map-v0", map=map, render_mode=mode)
    env.reset(seed=0)
    for action in actions:
        env.step(action)
    return env.render()


def test_text_shows_the_agent_on_the_map():
    assert drawn(MAP, "ansi") == "@ . X\nH . G\n"
    assert drawn(MAP, "ansi", 1) == "S @ X\nH . G\n"
    assert "| @ | G" in drawn(THIN, "ansi")


def test_an_image_has_a_square_for_each_cell():
    image = drawn(MAP, "rgb_array", 1)
    assert (image.shape, image.dtype) == ((64, 96, 3), np.uint8)
    floor, wall, goal, hole, _ = map(list, ROLE_COLOURS.values())
    assert image[16::32, 16::32].tolist() == [[floor, [*AGENT_COLOUR], wall], [hole, floor, goal]]


def test_an_image_shows_a_thin_wall_only_where_it_is():
    image = drawn(THIN, "rgb_array")
    is_wall = (image == ROLE_COLOURS[Role.WALL]).all(axis=2)
    assert is_wall[:32, 31:33].all()
    assert not is_wall[34:62, 31:33].any()


def test_patrols_and_junctions_are_shown():
    assert "!" in drawn("patrol", "ansi")
    assert (drawn("patrol", "rgb_array") == OTHERS_COLOUR).all(axis=2).any()
    assert drawn("motorbike", "ansi").count("@") == 1
    assert (drawn("motorbike", "rgb_array") == AGENT_COLOUR).all(axis=2).any()


def test_with_no_mode_nothing_is_drawn_and_an_unknown_one_is_refused():
    assert MapEnv(MAP).render() is None
    with pytest.raises(InputError, match="must be ansi or rgb_array"):
        MapEnv(MAP, render_mode="svg")


def test_what_is_taken_goes_and_its_door_opens():
    map = '[cells]\nK = { item = "key" }\nD = { needs = "key" }\n[map]\nKSDG\n'
    assert drawn(map, "ansi") == "K @ D G\nholding nothing\n"
    assert drawn(map, "ansi", 3, 1) == ". @ D G\nholding key\n"
    env, colours = MapEnv(map, "rgb_array"), []
    env.reset()
    for action in (0, 3, 1):
        info = env.step(action)[-1]
        colours.append([tuple(colour) for colour in env.render()[16, 16::64].tolist()])
    assert colours[::2] == [[SPECIAL_COLOUR, DOOR_COLOUR], [ROLE_COLOURS[Role.FLOOR]] * 2]
    assert info["holding"] == "holding key"
