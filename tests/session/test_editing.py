import pytest

from tests.helpers import drawn, fingerprint
from tests.session.helpers import RING, crawling, held_up, map_of
from tui_rl.maps.model import Role
from tui_rl.maps.writing import write_map
from tui_rl.problems import building
from tui_rl.session.editing import MapEditor, RunEditor
from tui_rl.storage.archive import read_run
from tui_rl.storage.store import saved_runs
from tui_rl.support.errors import InputError


def test_a_placed_start_and_goal_outlast_reading_the_file_again(ring):
    ring.write_text("X . .\n. . .\n")
    editor = MapEditor(map_of(ring))
    assert editor.first_cell == (0, 1)
    editor.paint((0, 1), "start")
    with pytest.raises(InputError, match="Place a start and a goal"):
        editor.placed()
    editor.paint((1, 2), "goal")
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
            editor.paint((0, 4), editor.toggled((0, 4), "goal"))
        editor.paint((0, 1), editor.toggled((0, 1), "wall"))
        assert editor.map.roles[0, 1] == Role.WALL
        client.settle()
        client.finish()
        assert client.run is run
        assert len(run.events) == 1
        assert client.snapshot.verdict.startswith("Greedy route: 8 steps")
        editor.catch_up()
        assert editor.map is run.problem.map


SPECIAL = drawn("S T -5 . G/S C . . .", '[cells]\nT = { teleport = "1,3" }')
STROKES = [((1, 1), "floor"), ((0, 1), "wall"), ((0, 2), "hole"), ((1, 2), "start")]
THIN = "+---+---+\n| S | G |\n+   +   +\n|       |\n+---+---+\n"
ROADS = drawn("A B C", 'start = "A"\ngoal = "B"\nroads = { A-B = 1, B-C = 1 }')


def editor_of(client):
    return RunEditor(client.snapshot.problem.map, client.worker)


@pytest.mark.parametrize(
    ("source", "strokes"),
    [
        (SPECIAL, STROKES),
        (THIN, [((0, 0), "wall-right"), ((1, 0), "wall-up")]),
        (ROADS, [((0, 2), "goal"), ((0, 1), "floor"), ((0, 1), "start")]),
        (". . .\n", [((0, 0), "start"), ((0, 2), "goal")]),
    ],
)
def test_undo_and_redo_pass_through_the_same_maps(source, strokes):
    editor = MapEditor(map_of(source))
    texts = [write_map(editor.map)]
    for stroke in strokes:
        editor.paint(*stroke)
        texts.append(write_map(editor.map))
    for (cell, _), text in zip(strokes[::-1], texts[-2::-1], strict=True):
        assert (editor.undo(), write_map(editor.map)) == (cell, text)
    with pytest.raises(InputError, match="nothing to undo"):
        editor.undo()
    for (cell, _), text in zip(strokes, texts[1:], strict=True):
        assert (editor.redo(), write_map(editor.map)) == (cell, text)
    with pytest.raises(InputError, match="nothing to redo"):
        editor.redo()


def test_a_drag_is_one_step_even_if_its_first_stroke_changes_nothing():
    editor = MapEditor(map_of(RING))
    editor.paint((0, 1), "hole")
    before = write_map(editor.map)
    for index, cell in enumerate([(1, 1), (2, 1), (2, 2)]):
        editor.paint(cell, "wall", joins=index > 0)
    assert (editor.undo(), write_map(editor.map)) == ((2, 1), before)
    assert (editor.redo(), editor.can_redo) == ((2, 2), False)
    editor.undo()
    editor.paint((0, 2), "wall")
    assert (editor.can_undo, editor.can_redo) == (True, False)


def test_a_later_editor_undoes_under_the_run_and_that_is_saved_and_replayed():
    with crawling(SPECIAL) as client:
        run, first, editor = client.run, write_map(client.run.problem.map), editor_of(client)
        for stroke in STROKES:
            editor.paint(*stroke)
            client.train("step")
        editor = editor_of(client)
        while editor.can_undo:
            editor.undo()
        client.train("step")
        assert (client.run, len(run.events), write_map(run.problem.map)) == (run, 8, first)
        moment = fingerprint(run)
        client.train("step")
        client.train("seek", steps=2)
        assert not editor_of(client).can_redo
        client.train("seek", steps=5)
        assert fingerprint(client.run) == moment
    assert fingerprint(read_run(saved_runs()[0].path)) == fingerprint(run)


def test_cancelling_a_stroke_drops_those_behind_it():
    with crawling(RING) as client:
        editor = editor_of(client)
        editor.paint((2, 0), "hole")
        client.settle()
        with held_up(building, "find_optimum") as began:
            editor.paint((2, 1), "wall")
            editor.paint((2, 2), "wall")
            client.cancel(began)
        assert client.remarks == ["Cancelled. The edit was not made."]
        assert editor.map is client.run.problem.map
        assert editor.undo() == (2, 0)
        client.settle()
        assert [logged.event.paint for logged in client.run.events] == ["hole", "floor"]


def test_a_stroke_that_the_solver_refuses_is_taken_back():
    with crawling(drawn("S . G/X X X/X T X", "[cells]\nT = { reward = 5 }"), gamma=1) as client:
        editor = editor_of(client)
        editor.paint((1, 1), "floor")
        client.settle()
        assert "no bound" in client.errors[0]
        assert editor.map.roles[1, 1] == Role.WALL
        assert (editor.can_undo, client.run.events) == (False, [])


def test_a_gymnasium_world_cannot_be_edited():
    with pytest.raises(InputError, match="cannot be edited"):
        MapEditor(map_of("gym:FrozenLake-v1"))
