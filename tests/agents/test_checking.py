import pytest

import tui_rl
from tests.agents.helpers import AHEAD, SARSA, STARTER, UPDATE, written

EXPECTED = STARTER.replace(
    "self.q[next_state].max()",
    "(1 - self.settings.epsilon) * self.q[next_state].max()"
    " + self.settings.epsilon * self.q[next_state].mean()",
)
SLIPS = [
    ("0.0 if terminated else ", "", "although the episode ended"),
    ("if terminated else", "if terminated or truncated else", "only cut short"),
    (".max()", ".min()", "min in place of max"),
    ("self.q[next_state].max()", "self.q[state].max()", "this state in place of the next"),
    ("self.settings.gamma * ahead", "ahead", "leaving out γ"),
    ("self.settings.gamma", "0.8", "a discount of 0.8"),
    ("self.settings.alpha", "0.25", "a step size of 0.25"),
    (UPDATE, UPDATE.replace("[state", "[next_state"), "the next state's row"),
    ("+= self", "-= self", "subtracting the error"),
    ("+= self", "= self", "= for +="),
    ("reward + self", "reward - self", "subtracting the next state's value"),
    ("target - self", "target + self", "adding the old value"),
    ("(target - self.q[state, action])", "target", "not subtracting the old value"),
    (UPDATE, "pass", "not storing the update"),
]


def checked(path, rule, map="tutorial-5x5", **settings):
    settings = {"episodes": 60, "initial_q": 3, "alpha": 0.5, "max_steps": 30} | settings
    return tui_rl.train(map, agent=path, check=rule, **settings)


@pytest.mark.parametrize(("old", "new", "named"), SLIPS)
def test_a_slip_is_named_at_its_first_wrong_update(tmp_path, old, new, named):
    result = checked(written(tmp_path, old, new), "q-learning")
    (found,) = result.report()["diagnosis"]
    assert found["code"] == result.report()["stopped_by"] == "update-differs"
    assert named in found["message"]
    assert found["step"] == result.run.position.steps
    assert found["actual"] == result.run.last_update.new != found["expected"]


def test_both_calculations_are_shown(tmp_path):
    path = written(tmp_path, AHEAD, "self.q[next_state].max()")
    (found,) = checked(path, "q-learning", "S G\n", gamma=0.5, epsilon=0).findings
    assert "3 + 0.5 × (10 + 0.5 × 0 − 3) = 6.5, but your agent made it 7.25" in found.message
    assert found.message.endswith("3 + 0.5 × (10 + 0.5 × 3 − 3) = 7.25.")
    assert found.details == {"step": 2, "expected": 6.5, "actual": 7.25}


@pytest.mark.parametrize("map", ["tutorial-5x5", "frozen-lake-4x4", "patrol", "chase"])
@pytest.mark.parametrize("rule", ["q-learning", "sarsa", "expected-sarsa"])
@pytest.mark.parametrize("author", ["q-learning", "sarsa", "expected-sarsa"])
def test_each_rule_passes_its_own_learner_and_no_other(tmp_path, map, rule, author):
    text = {"q-learning": STARTER, "sarsa": SARSA, "expected-sarsa": EXPECTED}[author]
    result = checked(
        written(tmp_path, text=text), rule, map, epsilon=0.3, alpha="inverse:1:9/visit"
    )
    assert result.run.ending == ("length" if rule == author else "update-differs")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("-np.inf)", "-np.inf).astype(np.float32)"),
        (
            UPDATE,
            "a = self.settings.alpha; "
            "self.q[state, action] = (1 - a) * self.q[state, action] + a * target",
        ),
    ],
)
def test_other_rounding_is_no_slip(tmp_path, old, new):
    assert checked(written(tmp_path, old, new), "q-learning", alpha=0.3).run.ending == "length"


def test_a_max_over_actions_that_are_not_allowed_is_named(tmp_path):
    assert checked(written(tmp_path), "q-learning", "maximization-bias").run.fault is None
    text = STARTER.replace("-np.inf", "9.0")
    path = written(tmp_path, "self.q[state].argmax()", "self.allowed[state].argmax()", text=text)
    (found,) = checked(path, "q-learning", "maximization-bias").findings
    assert "counting actions that are not allowed in the next state" in found.message
