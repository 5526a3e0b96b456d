from tests.app.driver import using
from tui_rl import run_example


async def test_a_planning_example_opens_in_plan_with_its_lesson():
    async with using(pace="max") as user:
        await user.press("o", *"figure-4.1")
        await user.see("$ tui-rl plan small-gridworld")
        await user.press("enter")
        await user.see("sweep 0: Policy evaluation of the random policy")
        await user.see("figure-4.1: The values of the random policy take hundreds")
        await user.press(":", *"figure-3.5")
        await user.see("The optimal values and policy")
        await user.press("enter")
        await user.see("The greedy policy is optimal from sweep 29")
        await user.see("figure-3.5: The best")
        await user.press("escape")
        await user.until(lambda: "figure-" not in user.text)


async def test_the_palette_offers_each_part_and_a_comparison_gives_the_commands_result():
    run, comparison = run_example("first-maze").results
    async with using("two-pits", pace="max") as user:
        await user.press(":", *"first-maze")
        await user.see("Q-learning in the first maze")
        await user.press("enter")
        await user.see("Compare: The return while learning")
        await user.press("2")
        await user.see("100/100 runs, done")
        await user.see(comparison.conclusion())
        await user.click("first-maze: The agent wanders")
        await user.until(lambda: "first-maze" not in user.text)
        await user.press("escape", "o", *"first-maze", "enter", "1")
        await user.finish()
        assert (user.run.q == run.q).all()
