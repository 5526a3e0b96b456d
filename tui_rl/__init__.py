"""A terminal trainer for tabular reinforcement learning. The names here are its Python API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tui_rl.api import (
        Judgement,
        Result,
        Solution,
        compare,
        judge,
        judge_all,
        load,
        open_run,
        solve,
        train,
    )
    from tui_rl.comparing.comparison import Comparison
    from tui_rl.maps.model import Map
    from tui_rl.maps.transitions import from_transitions
    from tui_rl.support.errors import InputError

__all__ = [
    "Comparison",
    "InputError",
    "Judgement",
    "Map",
    "Result",
    "Solution",
    "compare",
    "from_transitions",
    "judge",
    "judge_all",
    "load",
    "open_run",
    "solve",
    "train",
]
_HOMES = {
    "Comparison": "comparing.comparison",
    "InputError": "support.errors",
    "Map": "maps.model",
    "from_transitions": "maps.transitions",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `tui-rl --help` and the app's first frame need no Numba.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
