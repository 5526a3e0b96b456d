import pytest

import tui_rl
from tests.app.driver import using
from tui_rl.app.dialogs.settings import settings_for, used_by_learner
from tui_rl.settings.algorithms import ALGORITHMS
from tui_rl.settings.choices import public_name
from tui_rl.settings.layouts import LAYOUT_NAMES


async def test_a_live_setting_goes_on_and_is_marked_and_another_restarts():
    async with using(pace=0.1) as user:
        await user.press("e", "e")
        await user.see("episode 2/1000")
        await user.set("alpha", "0.5")
        await user.see("α 0.5")
        await user.see("▲")
        assert user.snapshot.position.episodes == 2
        await user.set("gamma", "0.5")
        await user.see("α 0.5 γ 0.5")
        assert user.snapshot.position.episodes == 0


async def test_a_bad_setting_is_a_message_and_the_run_carries_on():
    async with using(pace=0.1, gamma=1) as user:
        before = user.run
        await user.set("alpha", "7")
        await user.see("alpha is '7', but must be above 0 and at most 1")
        await user.press("escape")
        await user.set("step_reward", "1")
        await user.see("the return has no bound")
        assert user.run is before


def fields(user):
    return [each.name for each in user.app.screen._applying()]


async def test_only_the_settings_that_apply_are_shown():
    async with using(pace=0.1) as user:
        await user.press("s")
        assert not {"lambda", "planning-steps", "temperature", "hole-reward"} & set(fields(user))
        await user.press(*["right"] * [*ALGORITHMS].index("sarsa-lambda"))
        await user.see("eligibility traces")
        await user.fill("lambda", "0.9")
        await user.click("Exploring")
        await user.fill("explore", ["right"])
        await user.see("higher explores more")
        assert "epsilon" not in fields(user)
        await user.click("Apply")
        settings = user.run.settings
        assert (settings.algorithm, settings.lambda_) == ("sarsa-lambda", 0.9)
        assert settings.explore == "softmax"
    async with using("gym:Taxi-v4", pace=0.1) as user:
        await user.press("s")
        assert not {"slip", "step-reward", "start"} & set(fields(user))


@pytest.mark.parametrize(
    ("source", "algorithm", "own"),
    [
        ("windy", "n-step-sarsa", {"gusts", "n-steps"}),
        ("pacman", "dyna-q-plus", {"all-goals", "kappa"}),
        ("coins", "monte-carlo", {"visits"}),
    ],
)
def test_a_learners_or_a_worlds_own_settings_show_only_with_it(source, algorithm, own):
    problem = tui_rl.solve(source).problem
    names, is_used = map(public_name, settings_for(problem.map)), used_by_learner(problem)
    shown = {name for name in names if is_used(name, {"algorithm": algorithm})}
    assert shown & {"gusts", "n-steps", "all-goals", "kappa", "visits"} == own


async def test_a_choice_is_made_from_its_list():
    async with using(pace=0.1) as user:
        await user.press("s", "space", "down", "enter", "enter")
        await user.see("SARSA")


async def test_looking_through_the_settings_changes_nothing():
    async with using(pace=0.1) as user:
        before = user.run
        await user.press("s", "right", "left", *["pagedown"] * 7, "enter")
        assert user.run is before
        assert not before.events


async def test_a_refusal_leads_back_to_the_field_on_its_tab():
    async with using(pace=0.1) as user:
        await user.press("s", "down", "7", "pagedown", "pagedown", "enter")
        await user.see("alpha is '7'")
        await user.enter("0.7")
        await user.see("α 0.7")


async def test_the_note_says_what_a_change_will_do():
    async with using(pace="max") as user:
        await user.finish()
        await user.press("s", "down")
        await user.see("unless you also")
        await user.press("escape", "b", "s", "down")
        await user.see("a new run from this")


async def test_a_process_has_starts_and_goals_by_name_and_no_rules_of_a_grid():
    async with using("six-rooms", pace=0.1) as user:
        await user.press("s")
        assert {"start", "goal"} <= set(fields(user))
        assert not {"slip", "step-reward", "continuing", "legend"} & set(fields(user))
        await user.fill("goal", "5")
        await user.press("enter")
        assert user.run.problem.optimum.values[2] == pytest.approx(64)
        await user.set("goal", ["end", "backspace"])
        assert user.run.problem.optimum.values[2] == pytest.approx(320)


async def test_another_layout_reads_the_file_again(tmp_path):
    (path := tmp_path / "rooms.txt").write_text("-1 0 100\n0 -1 0\n0 0 -1\n")
    async with using(path, pace=0.1, layout="reward-matrix", alpha=0.5) as user:
        assert user.run.problem.world.dynamics.states == 3
        further = LAYOUT_NAMES.index("reward-grid") - LAYOUT_NAMES.index("reward-matrix")
        await user.press("s")
        await user.fill("start", "0,1")
        await user.fill("layout", ["right"] * further)
        await user.press("enter")
        assert user.errors == []
        assert user.run.problem.world.dynamics.states == 9
        assert user.run.settings.alpha.start == 0.5
