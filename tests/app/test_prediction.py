from tests.app.driver import launched, using
from tests.session.helpers import map_of
from tui_rl.session.launch import Launch


async def test_the_settings_switch_between_control_and_prediction():
    async with using("small-gridworld", pace="max") as user:
        await user.finish()
        await user.set("policy", "random")
        await user.see("against the true values of the random policy")
        assert user.run.settings.algorithm == "td"
        assert "optimal" not in user.text.lower()
        assert "Why not" not in user.text
        assert user.main.panes.options.chart == "error"

        await user.press("s")
        await user.fill("policy", ["end", *["backspace"] * len("random")])
        await user.press("enter")
        await user.see("Optimal.")
        assert (user.run.settings.algorithm, user.errors) == ("q-learning", [])


async def test_a_learner_that_does_not_fit_the_policy_is_refused_in_the_form():
    async with using("small-gridworld", algorithm="sarsa") as user:
        await user.set("policy", "random")
        await user.see("sarsa looks for the best policy")
        assert user.run.problem.prediction is None


async def test_a_prediction_is_stepped_rewound_and_compared():
    map = map_of("small-gridworld", episodes=20)
    async with launched(Launch(map, policy="random", paused=True)) as user:
        await user.press("n", "n", "b")
        await user.see("V(S) ← V(S) + α")
        assert user.snapshot.position.steps == 1
        await user.press("C", "3")
        await user.see("80/80 runs, done")
        await user.see("final error")
        await user.press("enter")
        await user.until(lambda: user.snapshot.problem.settings.algorithm == "n-step-td")
        assert (user.snapshot.problem.prediction.name, user.errors) == ("random", [])
