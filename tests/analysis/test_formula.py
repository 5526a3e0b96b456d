import re

import pytest

import tui_rl
from tests.helpers import new_run
from tui_rl.analysis.verdict_text import describe_context
from tui_rl.learning.registry import CONTROLLERS
from tui_rl.runs.explaining import explain


@pytest.mark.parametrize(
    ("map", "algorithm"),
    [*(("four-by-three", name) for name in CONTROLLERS), ("chase", "q-learning")],
)
def test_the_numbers_stand_under_their_symbols_and_add_up(map, algorithm):
    run, shown = new_run(map, algorithm=algorithm, max_steps=9), 0
    for _ in range(300):
        run.advance(1)
        step = run.last_update
        _, lines, state, action = explain(run, step)
        if not lines:
            assert step.new == step.old
            continue
        credit = next(iter(run.problem.learner.credits(run.tables.memory, step)))
        update = credit.update
        assert (state, action) == credit[:2]
        symbols, numbers = lines
        numbers = numbers.partition(" to ")[0]
        new, arithmetic = numbers.translate(str.maketrans("[]×−", "()*-", ",")).split("←")
        assert eval(arithmetic.replace(" (", " * (", 1)) == pytest.approx(
            update.new, rel=0.01, abs=0.002
        )
        assert float(new) == pytest.approx(update.new, rel=0.001)
        first = ("G", update.target) if credit.from_return else ("R", credit.rewards[0])
        for symbol, value in (("α", update.alpha), first):
            under = re.match(r"[-\d.e]+", numbers[symbols.index(symbol) :])[0]
            assert float(under) == pytest.approx(value, rel=0.001)
        shown += 1
    assert shown > 30


def test_a_lakes_verdict_comes_with_what_the_optimum_achieves():
    assert describe_context(tui_rl.train("frozen-lake-4x4").verdict) == (
        "The optimal policy wins 74.0% of the time. The curve includes exploring moves. "
        "Q is still far from Q*, but it ranks the actions well enough. "
        "Greedy return (undiscounted, within 100 steps): mean 0.7402, standard deviation 0.4385. "
        "Chart: the undiscounted sum over up to 100 steps. Value: discounted by γ 0.99."
    )


def test_nothing_is_added_where_the_curve_meets_the_optimum():
    assert describe_context(tui_rl.train("tutorial-5x5").verdict) == ""


def test_exploring_is_not_blamed_where_there_was_hardly_any():
    result = tui_rl.train("tutorial-5x5", epsilon=0.0001, alpha=0.5, episodes=60)
    assert (result.optimal, describe_context(result.verdict)) == (True, "")


@pytest.mark.parametrize("algorithm", ["n-step-sarsa", "dyna-q", "q-learning", "double-q"])
def test_an_entry_that_moves_again_within_the_step_is_shown_as_the_table_has_it(algorithm):
    run, again = new_run("tutorial-5x5", algorithm=algorithm, max_steps=12, alpha=0.5), 0
    for _ in range(300):
        run.advance(1)
        _, lines, *entry = explain(run, run.last_update)
        held = run.q[*entry]
        if lines and lines[0].endswith("updated again"):
            assert float(lines[1].split(" to ")[1]) == pytest.approx(held, rel=0.001)
            again += 1
        elif lines and algorithm != "double-q":
            assert float(lines[1].split()[0]) == pytest.approx(held, rel=0.001)
    assert (again > 0) == run.problem.learner.updates_others
