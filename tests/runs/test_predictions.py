"""A prediction is saved, resumed, rewound, edited and explained as any run is."""

import numpy as np
import pytest

from tests.helpers import fingerprint
from tui_rl import InputError, api
from tui_rl.api.training import problem_to_train
from tui_rl.jit.kernels import interpreting
from tui_rl.learning.registry import PREDICTORS
from tui_rl.runs.events import Drive, Edit
from tui_rl.runs.explaining import explain
from tui_rl.runs.run import Run
from tui_rl.runs.timeline import Timeline

LINE = "start = 'a'\n[transitions]\na go b 1 1\nb go c 1 2\nc go end 1 4\n"


def run_of(world="small-gridworld", policy="random", **settings):
    return Run(problem_to_train(world, None, policy, **settings))


@pytest.mark.parametrize("algorithm", PREDICTORS)
def test_a_saved_run_goes_on_exactly_and_rewinds_without_the_policys_file(algorithm, tmp_path):
    file = tmp_path / "leaning.npy"
    np.save(file, np.tile([0.4, 0.1, 0.1, 0.4], (16, 1)))
    whole, part, early = (run_of(policy=file, algorithm=algorithm, episodes=300) for _ in range(3))
    file.unlink()
    whole.advance()
    early.advance(41)
    part.advance(777)
    while part.position.episode_steps < 2:
        part.advance(1)
    api.Result(part.judge(), part).save(tmp_path / "a.run")
    resumed = api.open_run(tmp_path / "a.run").resume()
    assert fingerprint(resumed.run) == fingerprint(whole)
    assert resumed.report()["policy"] == "leaning.npy"
    timeline = Timeline(resumed.run)
    list(timeline.seek(steps=41))
    assert fingerprint(timeline.run) == fingerprint(early)


def test_the_truth_follows_an_edit(tmp_path):
    run = run_of(episodes=100)
    run.advance(200)
    before = run.problem.prediction.values[1]
    run.apply(Edit((1, 1), "wall"))
    run.advance()
    assert len(run.problem.prediction.scored) == 13
    assert run.problem.prediction.values[1] != pytest.approx(before)
    api.Result(run.judge(), run).save(tmp_path / "a.run")
    assert fingerprint(api.open_run(tmp_path / "a.run").run) == fingerprint(run)


def test_a_given_policy_acts_in_a_cell_that_an_edit_opens():
    run = run_of("four-by-three", api.solve("four-by-three").policy, episodes=200)
    run.apply(Edit((1, 1), "floor"))
    run.advance()
    assert run.tables.visits[5].sum() > 0


def test_it_cannot_be_driven():
    with pytest.raises(InputError, match="policy chooses every action"):
        run_of().apply(Drive(0))


def explained(steps, world=LINE, **settings):
    with interpreting():
        run = run_of(world, alpha=0.5, gamma=0.5, initial_q=8, **settings)
        run.advance(steps)
    return explain(run, run.last_update)


def test_an_n_step_update_names_the_earlier_state_and_each_reward():
    two = {"algorithm": "n-step-td", "n_steps": 2}
    assert explained(1, **two).words[1:] == ("no target until there are 2 rewards", "V(a) stays 8")
    words, formula, state, _ = explained(2, **two)
    assert words[1:] == (
        "target 4 = 1 + 0.5 × 2 + 0.25 × 8 [V(c)]",
        "V(a) 8 → 6, by α 0.5 × error -4",
    )
    assert formula == (
        "V(a) ← V(a) + α   [R₁ + γ R₂    + γ²     V(S′) − V(a)]",
        "6    ← 8    + 0.5 [1  + 0.5 × 2 + 0.25 × 8     − 8]",
    )
    assert state == 0
    assert explained(3, **two).words[1] == "target 4 = 2 + 0.5 × 4, as the episode ended"


def test_a_trace_is_shown_with_its_error():
    ring = "start = 'a'\n[transitions]\na go b 1 1\nb go a 1 2\n"
    words, formula, *_ = explained(3, ring, algorithm="td-lambda", lambda_=1)
    assert "by α 0.5 × error -1.5 × trace 1.25; earlier states share" in words[2]
    assert formula[1].endswith("× 1.25")


def test_an_update_names_the_action_that_the_policy_took():
    assert explained(1, "racecar", policy="fast").words[0].startswith("Step 1: cool fast → ")
