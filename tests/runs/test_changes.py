import math

import pytest

import tui_rl
from tests.helpers import RIGHT, codes, drawn, fingerprint, finished_run, new_run
from tests.runs.test_timeline import seek
from tests.storage.test_archive import reopened
from tui_rl.analysis.verdict_text import describe_verdict
from tui_rl.maps.catalogue import bundled_text
from tui_rl.maps.native import read_native
from tui_rl.maps.reading import read_map
from tui_rl.maps.writing import write_map
from tui_rl.runs.events import Drive, Edit, Scripted
from tui_rl.runs.timeline import Timeline
from tui_rl.support.errors import InputError

TWO_WAYS = "S...G/.XXX./....."


def changing(picture, *changes, header=""):
    script = "".join(f"\n[[changes]]\nstep = {step}\n{cells}" for step, cells in changes)
    return drawn(picture, header + script)


BLOCKED = changing(TWO_WAYS, (200, 'wall = ["0,2"]'))
# The agent is likely to stand on a cell that is taken away, and for a while there is no way.
EVENTFUL = changing(
    TWO_WAYS,
    (2, 'wall = ["0,1", "0,2"]'),
    (300, 'wall = ["2,2"]'),
    (500, 'floor = ["0,1", "0,2", "0,4"]\ngoal = ["2,4"]\nstart = "2,0"'),
)


@pytest.mark.parametrize(
    ("name", "step", "lengths"),
    [("blocking-maze", 1000, (10, 16)), ("shortcut-maze", 3000, (16, 10))],
)
def test_the_books_mazes_have_their_two_routes(name, step, lengths):
    report = tui_rl.solve(name).report()
    [change] = report["changes"]
    assert (report["shortest_steps"], change["shortest_steps"]) == lengths
    assert change["step"] == step
    assert change["optimal_value"] == pytest.approx(0.95 ** (lengths[1] - 1))


@pytest.mark.parametrize(("steps", "route", "side"), [(200, 4, "before"), (2000, 8, "after")])
def test_the_verdict_is_on_the_world_of_the_last_step_and_says_so(steps, route, side):
    run = finished_run(BLOCKED, steps=steps)
    verdict = run.judge()
    assert (run.position.steps, verdict.optimal, verdict.route.steps) == (steps, True, route)
    assert f"the world {side} the change at step 200" in describe_verdict(verdict)


def test_a_policy_that_was_optimal_is_not_once_its_route_is_blocked():
    assert not finished_run(BLOCKED, steps=201).judge().optimal


def test_auto_waits_for_the_last_change():
    run = finished_run(changing(TWO_WAYS, (50_000, 'wall = ["0,2"]')))
    assert run.position.steps > 50_000
    assert (run.ending, run.judge().route.steps) == ("optimal", 8)


def test_the_defaults_find_a_shortcut_that_opens():
    text = bundled_text("shortcut-maze")
    run = finished_run(text[text.index("[[changes]]") :])
    assert (run.ending, run.judge().route.steps) == ("optimal", 10)
    assert run.position.steps < 100_000


def test_a_learner_that_misses_the_shortcut_is_advised_one_that_finds_it():
    result = tui_rl.train("shortcut-maze", seed=1)
    assert codes(result) == ["better-route-untried"]
    assert tui_rl.train("shortcut-maze", seed=1, **result.findings[0].advice).optimal


def test_defaults_suit_the_longest_route_whichever_world_has_it():
    long, short = "S" + "." * 30 + "G", 'goal = ["0,1"]'
    alone = tui_rl.solve(drawn(long), slip=0.2).problem.settings
    for text in (changing(long, (9, short)), changing("SG" + long[2:], (9, 'floor = ["0,1"]'))):
        assert tui_rl.solve(text, slip=0.2).problem.settings.alpha == alone.alpha


@pytest.mark.parametrize(
    ("picture", "cells"),
    [("G S B . . . . . . . . F", 'floor = ["0,2"]'), ("S . . . G/. P . . .", 'wall = ["1,1"]')],
)
def test_all_worlds_are_solved_at_the_one_gamma_that_the_run_has(picture, cells, tmp_path):
    kinds = "[cells]\nB = { reward = 0 }\nP = { reward = 2 }\nF = { reward = 19.5, ends = true }"
    text = changing(picture, (10, cells), header=kinds)
    for problem in tui_rl.solve(text).problem.phases():
        assert problem.optimum.discount == problem.settings.gamma == 0.99
    run = finished_run(text)
    assert run.judge().optimal
    assert reopened(run, tmp_path / "a.run").judge().optimal


def test_training_goes_on_while_the_goal_is_shut_off():
    text = changing("S.X.G", (100, 'floor = ["0,2"]'))
    assert "The map changes at step 100." in tui_rl.train(text, steps=50).findings[0].message
    assert tui_rl.train(text).optimal


def test_an_episode_whose_cell_is_walled_up_is_cut_short_and_counted():
    run = new_run(changing(TWO_WAYS, (2, 'wall = ["0,2"]')))
    for _ in range(3):
        run.apply(Drive(RIGHT))
    assert (run.position.episodes, run.position.state) == (1, 1)
    assert run.history.episodes[0][["return", "steps"]].item() == (-2, 2)
    assert run.events[2].event == Scripted(2)


@pytest.mark.parametrize("algorithm", ["q-learning", "monte-carlo", "dyna-q-plus"])
def test_batches_saving_and_rewinding_change_nothing(algorithm, tmp_path):
    def at(steps):
        run = new_run(EVENTFUL, algorithm=algorithm, steps=900)
        run.advance(steps)
        return run

    whole, stepwise, timeline = at(900), at(0), Timeline(at(0))
    while not stepwise.ending:
        stepwise.advance(1)
        timeline.advance(7)
    assert fingerprint(stepwise) == fingerprint(timeline.run) == fingerprint(whole)
    assert whole.settings.goal == ("2,4",)
    for steps in (501, 500, 2, 3, 400, 0):
        assert fingerprint(seek(timeline, steps=steps)) == fingerprint(at(steps))
        resumed = reopened(at(steps), tmp_path / "a.run")
        resumed.advance()
        assert fingerprint(resumed) == fingerprint(whole)


def test_a_branch_from_before_a_change_meets_it_again_and_a_restart_keeps_the_script():
    timeline = Timeline(finished_run(BLOCKED, steps=400))
    seek(timeline, steps=100)
    timeline.apply(Edit((1, 3), "floor"))
    timeline.advance(200)
    assert timeline.run.problem.map.changed_at == 200
    map = timeline.run.edited_map
    assert (map.grid[0, 2], map.grid[1, 3], len(map.changes)) == (0, 0, 1)


def test_an_edit_that_a_later_change_would_spoil_is_refused():
    run = new_run(BLOCKED)
    with pytest.raises(InputError, match="after the change at step 200, the start at 0,2"):
        run.apply(Edit((0, 2), "start"))
    assert not run.events


def test_a_predictions_truth_follows_the_world():
    text = changing("S.G", (100, 'floor = ["0,2"]\ngoal = ["0,1"]'))
    result = tui_rl.train(text, policy="random")
    # One move in four then ends the episode for 10, and the others cost 1.
    assert result.run.problem.optimum.values[0] == pytest.approx(7)
    assert result.run.ending == "accurate"


def test_any_step_has_its_world():
    problem = tui_rl.solve(EVENTFUL).problem
    steps = [problem.at_step(step).shortest_steps for step in (0, 1, 2, 300, math.inf)]
    assert steps == [4, 4, 8, None, 8]


def test_the_script_is_written_as_it_was_read():
    map = read_map(EVENTFUL)
    assert read_native(write_map(map)).changes == map.changes


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ([(5, 'wall = ["9,9"]')], "the new wall at 9,9 is off the map"),
        ([(0, 'wall = ["0,2"]')], "step is '0', but must be a whole number from 1"),
        ([(5, "")], "a change needs a step and some cells"),
        ([(5, 'walls = ["0,2"]')], "Did you mean wall"),
        ([(5, 'wall = ["0,2"]\nfloor = ["0,2"]')], "0,2 cannot become both floor and wall"),
        ([(5, 'wall = ["0,2"]'), (5, 'floor = ["0,2"]')], "List them in order"),
        (
            [(5, 'wall = ["0,0"]')],
            "after the change at step 5, the start at 0,0 cannot be on a wall",
        ),
        ([(5, 'floor = ["0,4"]')], "after the change at step 5, the map has no goal"),
        ([(5, 'wall = ["0,2", "2,2"]')], "after the change at step 5, the goal cannot be reached"),
        ([(5, 'wall = ["0,2"]\ngamma = 0.9')], "gamma has landed in changes"),
        ([(step, 'wall = ["0,2"]') for step in range(1, 102)], "at most 100 changes"),
    ],
)
def test_a_bad_script_is_refused_before_training(changes, message):
    with pytest.raises(InputError, match=message):
        tui_rl.solve(changing(TWO_WAYS, *changes))


def test_too_many_large_worlds_are_refused_before_any_is_built():
    picture = "/".join(["S" + "." * 499, *["." * 500] * 498, "." * 499 + "G"])
    with pytest.raises(InputError, match="71 worlds"):
        tui_rl.solve(changing(picture, *((step, 'wall = ["1,1"]') for step in range(1, 71))))
