"""Each finding appears in a run that has gone wrong, and its advice cures that run."""

import random
import re
from pathlib import Path

import pytest

from tests.helpers import codes, corridor, drawn, maze, new_run
from tests.solving.brute_force import Grid
from tui_rl import api
from tui_rl.analysis import problem_findings, training_findings
from tui_rl.problems import defaults
from tui_rl.runs.events import Edit

TWO_PRIZES = drawn(f"+1 . S {'. ' * 11}+50")
TIMID = {"alpha": 0.5, "gamma": 1, "initial_q": 0, "episodes": 1000}
# The code, the map, its settings, and what the message must say.
CASES = [
    ("greedy-loop", maze(21), {"episodes": 2}, r"(circles|stays at) \d+,\d+"),
    ("greedy-loop", maze(21), {"steps": 500}, "--steps auto"),
    (
        "goal-never-reached",
        corridor(30),
        {"step_reward": 0, "initial_q": 0, "max_steps": 50, "episodes": 10},
        "all zero",
    ),
    ("cap-too-short", corridor(30), {"max_steps": 20, "episodes": 200}, "at 20 steps.* takes 30"),
    (
        "looping-is-optimal",
        drawn("S.G"),
        {"step_reward": 1, "gamma": 0.95},
        r"worth 20\. .* only 10\.5",
    ),
    ("looping-is-optimal", corridor(30), {"step_reward": 1, "gamma": 0.99}, "--step-reward -1"),
    ("looping-is-optimal", corridor(30), {"bump_reward": 0}, "--bump-reward -1"),
    ("looping-is-optimal", corridor(5), {"goal_reward": -50, "gamma": 0.9}, "--gamma 1"),
    ("dying-is-optimal", drawn(f"HS{'.' * 29}G"), {"hole_reward": -10}, "-10.* -19.*--hole-reward"),
    ("dying-is-optimal", corridor(30), {"bump_ends": True, "bump_reward": -1}, "--bump-reward"),
    ("longer-route-is-optimal", "motorbike", {"gamma": 0.9}, r"19, not 18.*above γ 0\.9948"),
    ("discount-too-small", corridor(100), {"gamma": 0.5, "episodes": 500}, "100 steps.*--gamma 1"),
    (
        "exploration-ended-early",
        TWO_PRIZES,
        TIMID | {"epsilon": "exp:1:0.01:0.9"},
        r"floor of 0\.01 at episode 44\b",
    ),
    ("better-route-untried", TWO_PRIZES, TIMID | {"epsilon": 0.01}, r"goes right from 0,\d"),
    ("on-policy-route", "cliff-walking", {"algorithm": "sarsa"}, "--alpha .* --epsilon"),
    (
        "on-policy-route",
        "motorbike",
        {"algorithm": "sarsa", "epsilon": 0.1, "episodes": 999},
        "0.002",
    ),
    (
        "on-policy-route",
        "cliff-walking",
        {"algorithm": "sarsa", "explore": "softmax", "temperature": 50},
        "--algorithm q-learning",
    ),
    ("no-reason-to-finish", corridor(4), {"step_reward": 0, "gamma": 1, "episodes": 99}, "0.99"),
    (
        "alpha-never-settles",
        "frozen-lake-4x4",
        {"alpha": 1, "initial_q": 1, "episodes": 3000},
        "constant α of 1",
    ),
    ("bonus-misleads", TWO_PRIZES, {"algorithm": "dyna-q-plus", "kappa": 5, "episodes": 50}, "κ"),
    ("needs-more-training", "four-by-three", {"initial_q": 1, "episodes": 3}, "after 3 episodes"),
    (
        "dying-is-optimal",
        drawn(f"S{'.' * 11}G/{'H' * 13}"),
        {"slip": 0.5, "hole_reward": -100},
        r"99\.7% of the time.* only -301\. Try --hole-reward -500",
    ),
    (
        "cap-too-short",
        drawn(f"S{'.' * 11}G/{'H' * 13}"),
        {"slip": 0.5, "max_steps": 100},
        "takes 312 on average",
    ),
    (
        "looping-is-optimal",
        drawn("S.../.H../...G"),
        {"slip": 0.2, "gamma": 0.9, "step_reward": 2},
        "circles",
    ),
    (
        "rewards-too-far-apart",
        corridor(5),
        {"step_reward": -1e-6, "goal_reward": 1e12, "episodes": 500},
        "lost in rounding",
    ),
    ("mostly-exploring", "gym:Taxi-v4", {"epsilon": 0.9}, r"policy is fine.*7\.93.*--epsilon 0\.1"),
    ("gave-up", maze(21), {"alpha": 1e-9}, "whole budget.*--alpha 1"),
]


@pytest.mark.parametrize(("code", "map", "settings", "says"), CASES, ids=[row[0] for row in CASES])
def test_a_finding_appears_and_its_advice_cures_the_run(code, map, settings, says, monkeypatch):
    if code == "gave-up":
        monkeypatch.setattr(defaults, "SMALLEST_BUDGET", 1_000_000)
    appeared = 0
    for seed in range(5):
        ailing = api.train(map, seed=seed, **settings)
        for found in ailing.findings:
            if found.code == code:
                appeared += 1
                assert re.search(says, found.message)
                cured = api.train(map, seed=seed, **settings | found.advice)
                assert (cured.optimal, codes(cured)) == (True, [])
                assert cured.run.assess()[0].goal_chance > 0.5
    assert appeared >= 3


def test_a_goal_that_an_edit_cuts_off():
    run = new_run(corridor(3))
    run.apply(Edit((0, 1), "wall"))
    assert codes(run.judge())[0] == "goal-cut-off"
    run.apply(Edit((0, 1), "floor"))
    run.advance()
    assert codes(run.judge()) == []


def test_every_code_has_a_case_and_a_row_in_the_manual():
    sources = "".join(
        Path(module.__file__).read_text("utf-8") for module in (problem_findings, training_findings)
    )
    known = set(re.findall(r'finding\(\s*"([a-z-]+)"', sources))
    manual = (Path(__file__).parents[2] / "docs" / "verdict.md").read_text("utf-8")
    # These two have tests of their own, since they need an edit, or millions of steps.
    assert known == {"goal-cut-off", "maximization-bias", *(row[0] for row in CASES)}
    assert [code for code in known if f"| `{code}` |" not in manual] == []


def test_a_run_on_flat_values_is_never_optimal_while_it_loops():
    result = api.train(corridor(100), gamma=0.5, episodes=500)
    assert (result.route.outcome, result.optimal) == ("loop", False)


def test_a_longer_route_is_no_finding_under_chance():
    assert "longer-route-is-optimal" not in codes(api.solve("motorbike", gamma=0.9, slip=1e-6))


def test_advice_after_training_removes_its_finding():
    choices = {
        "algorithm": ["sarsa", "double-q"],
        "alpha": [0.01, 0.1, 0.5, 1],
        "epsilon": [0, 0.01, 0.1, 0.9, "exp:1:0.01:0.9"],
        "gamma": [0.5, 0.9, 1],
        "initial_q": [0, -5],
        "max_steps": [3, 10, 50],
        "step_reward": [0, -2],
        "ties": ["first", "random"],
    }
    followed = set()
    for seed in range(150):
        draws = random.Random(seed)
        chosen = {
            name: draws.choice(each) for name, each in choices.items() if draws.random() < 0.4
        }
        grid = Grid.random(seed, episodes=draws.choice([3, 30, 300, 2000]), **chosen)
        if not grid.solution():
            continue
        result = api.train(grid.text, **grid.settings)
        assert result.optimal or result.findings, grid
        for found in result.findings:
            assert not re.search(r"\b(inf|nan)\b", found.message)
            if set(found.advice) - {"episodes", "steps"}:
                followed.add(found.code)
                cured = api.train(grid.text, **grid.settings | found.advice)
                assert found.code not in codes(cured), grid
    assert len(followed) >= 7
