"""A terminal trainer for tabular reinforcement learning. The names here are its Python API."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tui_rl.api import Result, Solution, load, open_run, solve, train
    from tui_rl.errors import InputError
    from tui_rl.maps.model import Map

__all__ = ["InputError", "Map", "Result", "Solution", "load", "open_run", "solve", "train"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `tui-rl --help` and the app's first frame need no Numba.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from tui_rl import api

    return getattr(api, name)
