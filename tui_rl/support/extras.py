"""The optional packages, and what to tell someone who lacks one."""

import importlib.util
import shlex
import sys

from tui_rl.support.errors import InputError

# Each extra's module, its requirement as in pyproject.toml, and what it is for.
EXTRAS = {
    "cluster": ("distributed", "distributed>=2027.1", "a Dask cluster"),
    "gym": ("gymnasium", "gymnasium>=1.4", "a Gymnasium environment"),
    "plots": ("matplotlib", "matplotlib>=3.11", "a chart or an animation"),
}


def has_extra(extra: str) -> bool:
    return importlib.util.find_spec(EXTRAS[extra][0]) is not None


def require_extra(extra: str) -> None:
    if has_extra(extra):
        return
    module, requirement, purpose = EXTRAS[extra]
    # Environments made by uv or pipx have no pip of their own.
    if importlib.util.find_spec("pip") is None:
        command = ["uv", "pip", "install", "--python", sys.executable, requirement]
    else:
        command = [sys.executable, "-m", "pip", "install", requirement]
    raise InputError(
        f"{purpose} needs {module}, from the extra `{extra}`. Install it: {shlex.join(command)}"
    )
