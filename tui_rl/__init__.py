"""A terminal trainer for tabular reinforcement learning. The names here are its Python API."""

from tui_rl.support import display as _display

# Lazy, so that `tui-rl --help` and the app's first frame need no Numba.
lazy from tui_rl.api import (
    ExampleResult,
    Judgement,
    Plan,
    Result,
    Solution,
    compare,
    judge,
    judge_all,
    load,
    open_run,
    plan,
    run_example,
    solve,
    train,
)
lazy from tui_rl.comparing.comparison import Comparison
lazy from tui_rl.examples.catalogue import list_examples
lazy from tui_rl.maps.arrays import from_arrays
lazy from tui_rl.maps.model import Map
lazy from tui_rl.maps.transitions import from_transitions
lazy from tui_rl.notebook import mime_bundle as _mime_bundle
lazy from tui_rl.support.errors import InputError

# The lambda keeps the import lazy.
_display.render_with(lambda shown: _mime_bundle(shown))

__all__ = [
    "Comparison",
    "ExampleResult",
    "InputError",
    "Judgement",
    "Map",
    "Plan",
    "Result",
    "Solution",
    "compare",
    "from_arrays",
    "from_transitions",
    "judge",
    "judge_all",
    "list_examples",
    "load",
    "open_run",
    "plan",
    "run_example",
    "solve",
    "train",
]
