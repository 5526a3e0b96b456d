import pytest

from tests.session.helpers import RING, crawling, map_of
from tui_rl.maps.model import Role
from tui_rl.session.editing import MapEditor, RunEditor
from tui_rl.support.errors import InputError


def test_a_placed_start_and_goal_outlast_reading_the_file_again(ring):
    ring.write_text("X . .\n. . .\n")
    editor = MapEditor(map_of(ring))
    assert editor.first_cell == (0, 1)
    editor.paint((0, 1), "start")
    with pytest.raises(InputError, match="Place a start and a goal"):
        editor.placed()
    editor.toggle((1, 2), Role.GOAL)
    with crawling() as client:
        client.do(lambda session: session.open_map(editor.placed()))
        client.rewrite(ring, ". . . .\n. . . .\n")
        map = client.snapshot.problem.map
        assert (map.cols, map.starts, map.goals) == (4, ((0, 1),), ((1, 2),))


def test_a_stroke_shows_at_once_and_the_run_goes_on_with_its_table():
    with crawling(RING) as client:
        client.finish()
        run, editor = client.run, RunEditor(client.snapshot.problem.map, client.worker)
        editor.paint((0, 1), "floor")
        with pytest.raises(InputError, match="only goal"):
            editor.toggle((0, 4), Role.GOAL)
        editor.toggle((0, 1), Role.WALL)
        assert editor.map.roles[0, 1] == Role.WALL
        client.settle()
        client.finish()
        assert client.run is run
        assert len(run.events) == 1
        assert client.snapshot.verdict.startswith("Greedy route: 8 steps")
        editor.catch_up()
        assert editor.map is run.problem.map


def test_a_gymnasium_world_cannot_be_edited():
    with pytest.raises(InputError, match="cannot be edited"):
        MapEditor(map_of("gym:FrozenLake-v1"))
