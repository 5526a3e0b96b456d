import sys

import numpy as np
import pytest

import tui_rl
from tests.agents.helpers import SARSA, STARTER, before_update, written
from tests.helpers import fingerprint
from tui_rl.agents import supervising
from tui_rl.agents.loading import load_agent
from tui_rl.agents.run import AgentRun, new_run
from tui_rl.problems.author import AGENT_BUDGET
from tui_rl.problems.problem import Problem


def run_of(path, map="tutorial-5x5", carry_on=None, **settings):
    problem = tui_rl.solve(map, **settings).problem
    fields = {name: getattr(problem, name) for name in Problem.__dataclass_fields__}
    return new_run(Problem(**fields | {"author": load_agent(path, None)}), carry_on)


@pytest.mark.parametrize(
    "map",
    [
        "tutorial-5x5",
        "frozen-lake-4x4",
        "motorbike",
        "patrol",
        "windy",
        "recycling-robot",
        "six-rooms",
    ],
)
def test_the_starter_is_proven_optimal(tmp_path, map):
    result = tui_rl.train(map, agent=written(tmp_path), episodes="auto")
    assert (result.optimal, result.findings, result.report()["agent"]) == (True, [], "mine.py")


@pytest.mark.parametrize(
    "map",
    ["frozen-lake-4x4", "gym:Taxi-v4", "chase", "cliff-walking", "maximization-bias", "racecar"],
)
def test_without_exploring_it_has_the_very_run_of_our_learner(tmp_path, map):
    settings = {"epsilon": 0, "alpha": "inverse:1:50/visit", "initial_q": 1, "steps": 5000}
    ours = tui_rl.train(map, ties="first", **settings)
    theirs = tui_rl.train(map, agent=written(tmp_path), **settings)
    playable = ours.run.problem.world.playable
    assert np.allclose(ours.q[playable], theirs.q[playable], rtol=1e-12)
    assert np.array_equal(ours.visits, theirs.visits)
    assert np.array_equal(ours.returns, theirs.returns)
    assert np.array_equal(ours.run.history.buckets, theirs.run.history.buckets)
    assert ours.run.position == theirs.run.position


def test_the_settings_hold_the_values_in_force():
    seen = []

    class Agent:
        def __init__(self, world, settings, rng):
            self.q, self.settings = np.zeros((world.states, world.actions)), settings
            assert (world.rows, world.cols, world.allowed.all()) == (1, 2, True)

        def act(self, state):
            return 1

        def learn(self, *move):
            seen.append((self.settings.alpha, self.settings.epsilon, *move))

    tui_rl.train(
        "S G\n", agent=Agent, episodes=2, alpha="exp:1:0.1:0.5", epsilon="linear:1:0:4/step"
    )
    assert seen == [(1, 1, 0, 1, 10, 1, True, False), (0.5, 0.75, 0, 1, 10, 1, True, False)]


def test_batching_does_not_change_a_run(tmp_path):
    whole, stepped = (
        run_of(written(tmp_path, text=SARSA), "frozen-lake-4x4", steps=900) for _ in "ab"
    )
    whole.advance()
    while not stepped.ending:
        stepped.advance(7)
    assert fingerprint(whole) == fingerprint(stepped)


def test_a_saved_run_goes_on_exactly_but_only_if_the_agent_is_named(tmp_path):
    path = written(tmp_path)
    half = tui_rl.train("frozen-lake-4x4", agent=path, steps=700)
    half.save(tmp_path / "a.run")
    whole, opened = (
        tui_rl.train("frozen-lake-4x4", agent=path, steps=1500),
        tui_rl.open_run(tmp_path / "a.run"),
    )
    with pytest.raises(tui_rl.InputError, match="never runs code by itself"):
        opened.resume(steps=1500)
    for resumed in (
        opened.resume(steps=1500, agent=path),
        *(half.resume(steps=1500) for _ in "ab"),
    ):
        assert np.array_equal(resumed.q, whole.q)
        assert np.array_equal(resumed.returns, whole.returns)


EXPLORING = "self.rng.choice(np.flatnonzero(self.allowed[state]))"
FAULTS = [
    (
        "ahead = 0.0",
        "ahead = 1 / 0",
        r"At step \d+, mine.py:20 \(ahead = 1 / 0 .*ZeroDivisionError",
    ),
    (EXPLORING, "4", "At step 1, act returned 4 in the state 4,0"),
    (EXPLORING, "-1", "act returned -1"),
    (EXPLORING, "'up'", "act returned 'up'"),
    (EXPLORING, "", "act returned None"),
    (
        "target = reward",
        "target = np.nan",
        r"At step 1, Q\(4,0 down\), which is q\[20, 2\], became nan",
    ),
    ("ahead = 0.0", "self.q[0, 1] = np.inf; ahead = 0.0", r"q\[0, 1\], (had become|became) inf"),
    (
        "np.where(world.allowed,",
        "np.where(world.allowed.reshape(5, 5, 4),",
        r"Before the first step, q has the shape \(5, 5, 4\)",
    ),
    ("settings.initial_q, -np.inf)", "0, 0)", "q holds int64, which cannot keep a fraction"),
    ("self.q = np.where", "self.table = np.where", "the agent has no q"),
    (", truncated):", "):", "calling the agent raised TypeError"),
    ("ahead = 0.0", "raise SystemExit; ahead = 0.0", "raised SystemExit"),
    ("ahead = 0.0", "self.q = {}; return; ahead = 0.0", "the agent has a dict for q"),
]


@pytest.mark.parametrize(("old", "new", "message"), FAULTS)
def test_a_fault_has_its_place_and_the_run_survives(tmp_path, old, new, message):
    path = written(tmp_path, old, new)
    with pytest.raises(tui_rl.InputError, match=message):
        tui_rl.train("tutorial-5x5", agent=path)
    run = run_of(path)
    run.advance()
    tui_rl.Result(run.judge(), run).save(tmp_path / "a.run")
    assert tui_rl.open_run(tmp_path / "a.run").findings == [run.fault]


@pytest.mark.parametrize("line", ["while True: pass", "__import__('time').sleep(5)"])
def test_a_call_that_never_returns_is_given_up(tmp_path, monkeypatch, line):
    monkeypatch.setattr(supervising, "GRACE_SECONDS", 0.05)
    run = run_of(before_update(tmp_path, line), carry_on=lambda: True)
    run.carry_on = lambda: False
    run.advance()
    assert f"mine.py:22 ({line}) was still running" in run.fault.message
    assert (run.position.steps, run.tables.visits.sum()) == (0, 0)


def test_auto_has_a_budget_and_a_large_world_is_refused(tmp_path):
    assert run_of(written(tmp_path)).problem.budget == AGENT_BUDGET
    with pytest.raises(tui_rl.InputError, match="An agent can have 300,000"):
        run_of(
            written(tmp_path), "S" + "." * 599 + "\n" + ("." * 600 + "\n") * 500 + "G" * 600 + "\n"
        )
    assert isinstance(run_of(written(tmp_path)), AgentRun)


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("def f(:\n", "", "mine.py:1 has a SyntaxError"),
        ("import nothing_here\n", "", r"mine.py:1 \(import nothing_here\) raised ModuleNotFound"),
        ("x = 1\n", "", "has no class with act and learn"),
        ("class Agent:\n    pass\n", "", "Agent has no method act"),
        ("class agent:\n    pass\n", ":Agnet", "has no class Agnet. Did you mean agent"),
        ("class A:\n    act = learn = id\nclass B(A):\n    pass\n", "", "mine.py:A or mine.py:B"),
    ],
)
def test_a_file_with_no_usable_agent_is_refused(tmp_path, text, name, message):
    with pytest.raises(tui_rl.InputError, match=message):
        load_agent(f"{written(tmp_path, text=text)}{name}", None)


def test_a_map_cannot_name_an_agent(tmp_path):
    with pytest.raises(tui_rl.InputError, match="there is no setting agent"):
        tui_rl.train(f'agent = "{written(tmp_path)}"\n[map]\nS . G\n')


def test_agents_are_compared_beside_our_learners(tmp_path):
    good, bad = (
        written(tmp_path),
        written(tmp_path, "target = reward", "target = -reward", "bad.py"),
    )
    lists = {"algorithm": "sarsa", "alpha": [0.01, 1], "steps": 1000, "seeds": 2}
    rows = tui_rl.compare("tutorial-5x5", agent=[good, bad], **lists).rows()
    shares = {row.label: row.optimal_share for row in rows}
    assert len(shares) == 6
    assert (shares["mine.py, alpha 1"], shares["bad.py, alpha 0.01"]) == (1, 0)
    with pytest.raises(tui_rl.InputError, match=r"bad.py with seed .: At step"):
        tui_rl.compare("tutorial-5x5", agent=bad, check="q-learning", seeds=2)


def test_without_a_check_the_numbers_name_the_bug(tmp_path):
    path = written(tmp_path, "self.settings.gamma", "0.8")
    result = tui_rl.train("tutorial-5x5", agent=path, alpha=1, epsilon=0.5)
    assert [(found.code, found.advice) for found in result.findings] == [
        ("gamma-differs", {"gamma": 0.8})
    ]


@pytest.mark.parametrize("where", ["import numpy as np", "        # Nothing follows"])
def test_two_agents_each_get_their_own_helper(tmp_path, where):
    files = []
    for name, sign in (("ada", 1), ("bo", -1)):
        (folder := tmp_path / name).mkdir()
        (folder / "helper.py").write_text(f"SIGN = {sign}\n")
        indent = where.removesuffix(where.lstrip())
        text = STARTER.replace(where, f"{indent}import helper\n{where}")
        files.append(written(folder, "target = reward", "target = helper.SIGN * reward", text=text))
    rows = tui_rl.compare("tutorial-5x5", agent=files, alpha=1, steps=2000, seeds=2).rows()
    assert {row.label: row.optimal_share for row in rows} == {str(files[0]): 1, str(files[1]): 0}
    assert "helper" not in sys.modules


def test_the_keyboard_and_the_settings_are_not_the_agents(tmp_path):
    for line, message in (("input()", "no keyboard"), ("self.settings.epsilon = 0", "by the run")):
        run = run_of(before_update(tmp_path, line), carry_on=lambda: True)
        run.advance()
        assert f"mine.py:22 ({line})" in run.fault.message
        assert message in run.fault.message


def test_sarsas_safe_route_is_not_blamed_on_the_agent(tmp_path):
    result = tui_rl.train("cliff-walking", agent=written(tmp_path, text=SARSA), check="sarsa")
    assert not result.optimal
    assert [found.code for found in result.findings if found.code != "greedy-loop"] == [
        "on-policy-route"
    ]


def test_an_action_that_is_not_allowed_is_named(tmp_path):
    path = written(tmp_path, EXPLORING, "2")
    message = r"in the state high, where that action, recharge, is not allowed.* only for 0, 1"
    with pytest.raises(tui_rl.InputError, match=message):
        tui_rl.train("recycling-robot", agent=path, epsilon=1, start="high")


def test_a_run_on_named_states_goes_on_as_if_it_had_not_stopped(tmp_path):
    path, settings = written(tmp_path), {"epsilon": 0.5, "ties": "first"}
    tui_rl.train("maximization-bias", agent=path, episodes=20, **settings).save(tmp_path / "a.run")
    resumed = tui_rl.open_run(tmp_path / "a.run").resume(episodes=50, agent=path)
    whole = tui_rl.train("maximization-bias", agent=path, episodes=50, **settings)
    assert np.array_equal(resumed.q, whole.q)
