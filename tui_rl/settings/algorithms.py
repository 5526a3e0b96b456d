"""The learners' names, which are those of their files, so that `--help` imports none of them."""

from pathlib import Path

DEFAULT_ALGORITHM = "q-learning"
# Where a policy is given.
DEFAULT_PREDICTOR = "td"
# Those whose rule a user's agent can be held against.
CHECKED_RULES = (DEFAULT_ALGORITHM, "sarsa", "expected-sarsa")
# Only the order of a list. Learners that are not named here follow in alphabetical order.
TEACHING_ORDER = (
    DEFAULT_ALGORITHM,
    "sarsa",
    "expected-sarsa",
    "double-q",
    "n-step-sarsa",
    "sarsa-lambda",
    "q-lambda",
    "dyna-q",
    "dyna-q-plus",
    "prioritized-sweeping",
    "r-max",
    "monte-carlo",
    DEFAULT_PREDICTOR,
    "n-step-td",
    "td-lambda",
)

_FILES = (Path(__file__).parents[1] / "learning" / "learners").glob("[a-z]*.py")
_NAMES = {file.stem.replace("_", "-") for file in _FILES if file.stem.isidentifier()}
ALGORITHMS = (*TEACHING_ORDER, *sorted(_NAMES.difference(TEACHING_ORDER)))
