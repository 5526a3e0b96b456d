import ast
from pathlib import Path

import pytest

import tui_rl
from tui_rl.learning.registry import LEARNERS
from tui_rl.settings.declarations import SETTINGS

PACKAGE = Path(tui_rl.__file__).parent
MANUAL = Path(__file__).parents[2] / "docs" / "learners.md"
# The order of a list with the default, ready-made comparisons, and advice to use one.
MAY_NAME_THEM = {"settings/algorithms.py", "comparing/presets.py", "analysis/training_findings.py"}


def test_no_other_source_holds_a_learners_name():
    words = {word for name, learner in LEARNERS.items() for word in (name, learner.title)}
    holders = {
        path.relative_to(PACKAGE).as_posix()
        for path in PACKAGE.rglob("*.py")
        if path.parent.name != "learners"
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Constant) and node.value in words
    }
    # There `td` is a cell of an HTML table.
    assert holders - {"notebook/markup.py"} == MAY_NAME_THEM


@pytest.mark.parametrize("name", LEARNERS)
def test_the_manual_has_each_learners_section_and_equation(name):
    learner = LEARNERS[name]
    assert f"| `{name}` | {learner.section} | {learner.equation} |" in MANUAL.read_text("utf-8")
    assert set(learner.settings) <= set(SETTINGS)
