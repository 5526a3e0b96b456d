"""What went wrong in the user's code, and at which of their lines."""

import os
import sysconfig
import traceback
from pathlib import Path

from tui_rl.analysis.findings import Finding
from tui_rl.support.text import printable, shortened

AGENT_ERROR = "agent-error"
LONGEST_MESSAGE = 300
_LIBRARIES = (
    f"{Path(__file__).parents[1]}{os.sep}",
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    "<frozen",
)


class FaultError(Exception):
    """Training cannot go on."""

    def __init__(self, finding: Finding) -> None:
        self.finding = finding


def fault(step: int, what: str) -> FaultError:
    """Step 0 is the making of the agent."""
    when = f"At step {step:,}" if step else "Before the first step"
    return FaultError(Finding(AGENT_ERROR, printable(f"{when}, {what}"), {}, {"step": step}))


def is_library(file: str) -> bool:
    return file.startswith(_LIBRARIES)


def place_in(stack: traceback.StackSummary) -> str:
    """The innermost of the user's own lines, or nothing."""
    for frame in reversed(stack):
        if not is_library(frame.filename):
            line = f" ({shortened(frame.line, 80)})" if frame.line else ""
            return f"{Path(frame.filename).name}:{frame.lineno}{line}"
    return ""


def describe_exception(error: BaseException) -> str:
    name = type(error).__name__
    if isinstance(error, SyntaxError):
        return f"{Path(error.filename or '').name}:{error.lineno} has a {name}: {error.msg}"
    place = place_in(traceback.extract_tb(error.__traceback__)) or "calling the agent"
    text = f": {shortened(str(error), LONGEST_MESSAGE)}" if str(error) else ""
    return f"{place} raised {name}{text}"
