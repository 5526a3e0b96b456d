from pathlib import Path

from tests.app.driver import launched, using
from tests.session.helpers import map_of
from tui_rl.maps.writing import write_map
from tui_rl.session.launch import Launch


async def test_sweeps_are_stepped_both_ways_with_a_backup(tmp_path):
    path = tmp_path / "car.txt"
    path.write_text(write_map(map_of("racecar")))
    async with using(str(path), size=(80, 24), gamma=0.5, pace=1) as user:
        await user.press("i", "right", "right", "left")
        await user.see("sweep 1: largest change 2; largest error 1.5")
        await user.see("V(cool) ← max(2, 2.75) = 2.75")
        await user.see("fast 0.5 × (2 + 0.5 × 2) + 0.5 × (2 + 0.5 × 1) = 2.75")
        await user.press("L")
        await user.see("V(warm) ← max(1.75, -10) = 1.75")
        await user.press("end")
        await user.see("Converged")
        await user.see("optimal from sweep 0")
        assert "Q-learning" not in user.text
        path.write_text(path.read_text().replace("-10", "-20"))
        await user.see("car.txt was saved")
        await user.see("Converged")
        await user.see("-20.0")
        await user.press("escape")
        assert "Convergence" not in user.text


async def test_the_method_and_its_policy_are_chosen(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with using("small-gridworld", pace=1) as user:
        await user.press("i", "3", "p")
        await user.see("Policy evaluation of the random policy, in place")
        await user.press("2", "s")
        await user.enter("up")
        await user.see("Policy iteration from the policy up")
        await user.press("n")
        await user.see("policy change 1, in")
        await user.press("s")
        await user.enter("sideways")
        await user.until(lambda: user.errors)
        assert "neither random" in user.errors[0]
        await user.press("end")
        await user.see("policy changes; largest error 0")
        await user.press("x", "enter")
        await user.until(lambda: [*Path().glob("small-gridworld-sweep-*.csv")])


async def test_a_prediction_is_evaluated_action_by_action():
    async with launched(Launch(map_of("small-gridworld"), policy="random", paused=True)) as user:
        await user.press("i")
        await user.see("Policy evaluation of the random policy")
        await user.press("right")
        await user.see("V(0,1) ← 0.25 × (-2) + 0.25 × (-2) + 0.25 × (-2) + 0.25 × (-1) = -1.75")
        await user.press("end")
        await user.see("Converged")
        assert "optimal" not in user.text.lower()
