import subprocess
import sys

import numpy as np
import pytest

import tui_rl


def modules_after(*arguments):
    script = (
        "import sys; from tui_rl.cli import commands; "
        f"commands.main({list(arguments)}, standalone_mode=False); print(*sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    return set(printed.splitlines()[-1].split())


def test_every_public_name_is_there():
    assert [getattr(tui_rl, name).__name__ for name in tui_rl.__all__] == tui_rl.__all__
    assert not hasattr(tui_rl, "pose")


def test_a_map_is_a_name_a_path_its_text_or_a_map(tmp_path):
    (tmp_path / "hall.txt").write_text("S..G\n")
    sources = [tmp_path / "hall.txt", str(tmp_path / "hall.txt"), "S..G\n", tui_rl.load("S..G\n")]
    assert [tui_rl.solve(each, start=(0, 1), goal_reward=5).value for each in sources] == [4] * 4
    assert tui_rl.solve("tutorial-5x5").route.steps == 8


def test_training_gives_arrays_and_writes_nothing(state_home):
    result = tui_rl.train("tutorial-5x5", episodes=300)
    assert result.optimal
    assert (result.q.shape, result.q.dtype, result.returns.shape) == ((25, 4), np.float64, (300,))
    assert result.lengths.sum() == result.visits.sum()
    assert np.array_equal(result.returns, 11 - result.lengths)
    assert not state_home.exists()


def test_a_saved_run_opens_and_goes_on_as_if_never_stopped(tmp_path):
    tui_rl.train("tutorial-5x5", episodes=50).save(tmp_path / "half.run")
    half = tui_rl.open_run(tmp_path / "half.run")
    assert np.array_equal(half.resume(episodes=100).q, tui_rl.train("tutorial-5x5", episodes=100).q)
    assert len(half.returns) == 50


def test_a_comparison_of_one_seed_is_that_run():
    (row,) = tui_rl.compare("tutorial-5x5", seeds=1, seed=3).rows()
    assert np.array_equal(row.curve.mean, tui_rl.train("tutorial-5x5", seed=3).returns)


@pytest.mark.parametrize("call", [tui_rl.load, tui_rl.solve, tui_rl.train, tui_rl.compare])
def test_a_misspelt_setting_is_refused(call):
    with pytest.raises(tui_rl.InputError, match="Did you mean gamma"):
        call("tutorial-5x5", gama=0.5)


def test_help_imports_nothing_heavy():
    assert not modules_after("--help") & {"numpy", "numba", "textual"}


def test_plain_training_imports_nothing_that_compares_or_exports():
    loaded = modules_after("train", "tutorial-5x5", "--no-save")
    assert "tui_rl.runs.run" in loaded
    assert not loaded & {
        "tui_rl.comparing",
        "tui_rl.exporting",
        "tui_rl.gym",
        "tui_rl.support.extras",
    }
