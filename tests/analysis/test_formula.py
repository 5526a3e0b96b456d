import re

import pytest

import tui_rl
from tests.helpers import new_run
from tui_rl.analysis.formula import formula_lines
from tui_rl.analysis.verdict_text import describe_context
from tui_rl.learning.registry import LEARNERS


@pytest.mark.parametrize(
    ("map", "algorithm"),
    [*(("four-by-three", name) for name in LEARNERS), ("chase", "q-learning")],
)
def test_the_numbers_stand_under_their_symbols_and_add_up(map, algorithm):
    run, shown = new_run(map, algorithm=algorithm, max_steps=9), 0
    for _ in range(300):
        run.advance(1)
        if not (lines := formula_lines(run.problem, update := run.last_update)):
            assert update.new == update.old
            continue
        symbols, numbers = lines
        new, arithmetic = numbers.translate(str.maketrans("[]×−", "()*-", ",")).split("←")
        assert eval(arithmetic.replace(" (", " * (", 1)) == pytest.approx(
            update.new, rel=0.01, abs=0.002
        )
        assert float(new) == pytest.approx(update.new, rel=0.001)
        for symbol, value in (("α", update.alpha), ("R", update.reward)):
            under = re.match(r"[-\d.e]+", numbers[symbols.index(symbol) :])[0]
            assert float(under) == pytest.approx(value, rel=0.001)
        shown += 1
    assert shown > 30


def test_a_lakes_verdict_comes_with_what_the_optimum_achieves():
    assert describe_context(tui_rl.train("frozen-lake-4x4").verdict) == (
        "The optimal policy wins 74.0% of the time. The curve includes exploring moves. "
        "A value is a return that is discounted by γ 0.99."
    )


def test_nothing_is_added_where_the_curve_meets_the_optimum():
    assert describe_context(tui_rl.train("tutorial-5x5").verdict) == ""


def test_exploring_is_not_blamed_where_there_was_hardly_any():
    result = tui_rl.train("tutorial-5x5", epsilon=0.0001, alpha=0.5, episodes=60)
    assert (result.optimal, describe_context(result.verdict)) == (True, "")
