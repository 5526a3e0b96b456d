from tests.agents.helpers import STARTER, before_update, written
from tests.app.driver import Launch, launched
from tests.session.helpers import map_of


def with_agent(path, check=None, **settings):
    return launched(Launch(map_of(**{"pace": "max"} | settings), agent=str(path), check=check))


async def test_from_a_wrong_update_to_a_proof_by_saving_the_file(tmp_path):
    async with with_agent(written(tmp_path, ".max()", ".min()"), "q-learning") as user:
        await user.see("taking min in place of max")
        await user.see("stopped")
        written(tmp_path, text="def (")
        await user.until(lambda: user.errors)
        assert user.errors == ["mine.py:1 has a SyntaxError: invalid syntax"]
        written(tmp_path)
        await user.see("8 steps, return 3. Optimal.")
        await user.press("g", "end")
        await user.see("End: goal")


async def test_an_endless_loop_is_ended_by_saving_the_file(tmp_path):
    async with launched(
        Launch(map_of(pace=0.1), agent=str(before_update(tmp_path, "while 1: 0")))
    ) as user:
        await user.until(lambda: user.snapshot)
        await user.pilot.press("m")
        await user.see("Waiting for your agent")
        written(tmp_path)
        await user.see("Optimal.")


async def test_a_step_shows_the_call_and_what_cannot_be_done_says_so(tmp_path):
    async with with_agent(written(tmp_path), pace=0.1) as user:
        await user.see("mine.py")
        await user.press("n")
        await user.see("learn(20, 2, -1, 20, terminated=False, truncated=False)")
        await user.press("b")
        assert "Rewinding works only with the built-in learners" in user.errors[-1]
        await user.press("d")
        assert "Only the built-in learners can be driven" in user.errors[-1]
        await user.press("escape", "enter")
        await user.see("Q over time needs a built-in learner")


async def test_edits_settings_and_comparisons_keep_the_agent(tmp_path):
    async with with_agent(written(tmp_path), episodes=100) as user:
        await user.finish()
        await user.press("w", "up", "w", "escape")
        await user.finish()
        await user.set("gamma", "0.9")
        await user.see("mine.py · α 0.1 γ 0.9")
        await user.press("C", "4")
        await user.see("60/60 runs, done")
        assert {"mine.py", "SARSA", "Q-learning"} <= set(user.text.split())


async def test_saving_a_helper_starts_a_new_run(tmp_path):
    (helper := tmp_path / "constants.py").write_text("G = 0.5\n")
    path = written(
        tmp_path, "self.settings.gamma", "constants.G", text="import constants\n" + STARTER
    )
    async with with_agent(path, "q-learning") as user:
        await user.see("discount of 0.5")
        helper.write_text("G = .95\n")
        await user.see("Each update that was checked is that of q-learning.")
