import numpy as np
import pytest

from tests.helpers import RIGHT, UP, corridor, drawn, fingerprint, finished_run, new_run
from tui_rl.learning.registry import CONTROLLERS
from tui_rl.runs.events import Change, Drive, Edit
from tui_rl.runs.training import extend
from tui_rl.settings.choices import parse_choices
from tui_rl.support.errors import InputError

TWO_WAYS = drawn("S...G/.XXX./.....")


def greedy_steps(run):
    run.advance()
    verdict = run.judge()
    assert verdict.optimal
    return verdict.route.steps


@pytest.mark.parametrize("algorithm", CONTROLLERS)
def test_a_finished_run_goes_on_and_adapts_when_its_route_is_blocked(algorithm):
    run = new_run(TWO_WAYS, algorithm=algorithm)
    assert greedy_steps(run) == 4
    learned = run.q.copy()
    run.apply(Edit((0, 2), "wall"))
    assert np.array_equal(run.q, learned)
    assert not run.ending
    assert greedy_steps(run) == 8


def test_an_opened_shortcut_is_found():
    run = new_run(drawn("S.X.G/.XXX./....."))
    assert greedy_steps(run) == 8
    run.apply(Edit((0, 2), "floor"))
    assert (run.q[2] == run.settings.initial_q).all()
    assert greedy_steps(run) == 4


def test_an_edit_gives_a_run_of_fixed_length_that_length_again():
    run = finished_run(TWO_WAYS, episodes=50)
    run.apply(Edit((0, 2), "wall"))
    run.advance()
    assert run.position.episodes == 100


def test_a_goal_that_is_cut_off_pauses_training():
    run = new_run(corridor(3))
    run.advance(5)
    run.apply(Edit((0, 2), "wall"))
    run.advance(100)
    assert (run.ending, run.position.steps) == ("cut-off", 5)
    run.apply(Edit((0, 2), "floor"))
    assert greedy_steps(run) == 3


def test_a_wall_on_the_agent_sends_it_back_to_the_start():
    run = new_run(TWO_WAYS)
    run.apply(Drive(RIGHT))
    run.apply(Edit((0, 1), "wall"))
    assert (run.position.state, run.position.episode_steps) == (0, 0)


def test_the_agent_learns_from_being_driven():
    run = new_run(corridor(2), initial_q=0)
    for action in (UP, RIGHT, RIGHT):
        run.apply(Drive(action))
    assert run.q[:2].tolist() == [[-1, -1, 0, 0], [0, 10, 0, 0]]
    assert (run.last_update.forced, run.position.episodes) == (True, 1)


def test_a_new_schedule_starts_from_the_moment_of_the_change():
    run = new_run("tutorial-5x5")
    run.advance(to_episode=50)
    run.apply(Change(parse_choices({"epsilon": "linear:1:0:10"})))
    run.advance(to_episode=52)
    run.apply(Change(parse_choices({"alpha": 0.7})))
    assert (run.exploration, run.alpha) == (0.8, 0.7)


@pytest.mark.parametrize(
    ("algorithm", "event", "complaint"),
    [
        ("sarsa", Drive(UP), "cannot be driven"),
        ("q-learning", Drive(4), "no action 4"),
        ("q-learning", Change({"gamma": 0.5}), "gamma cannot change"),
        ("q-learning", Edit((0, 0), "wall"), "start"),
        ("q-learning", Edit((0, 4), "floor"), "no goal"),
    ],
)
def test_a_refused_event_changes_nothing(algorithm, event, complaint):
    run = new_run(TWO_WAYS, algorithm=algorithm)
    run.advance(10)
    before = fingerprint(run)
    with pytest.raises(InputError, match=complaint):
        run.apply(event)
    assert fingerprint(run) == before


def test_a_total_that_was_passed_leaves_the_run_alone():
    run = finished_run("tutorial-5x5", episodes=50)
    extend(run, {"episodes": 20})
    assert (run.events, run.ending) == ([], "length")
