"""Functions that run compiled, or in the interpreter with the same results.

Loading Numba takes longer than a small job does. So a process interprets its kernels until that
has taken as long as loading would have, or until a call would.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from threading import Lock
from typing import Any, ClassVar

import numpy as np

lazy from tui_rl.jit import compiler

LOADING_SECONDS = 0.6
# A unit of work is one turn of a kernel's innermost loop.
SECONDS_PER_UNIT = 2.5e-6

Work = Callable[..., float]
"""From a kernel's arguments, about the most units that the call takes."""

_must_interpret: ContextVar[bool | None] = ContextVar("must_interpret", default=None)
_unregistered: list[Callable[..., Any]] = []
_loading = Lock()


def inlined[**Arguments, Result](
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    """Marks a piece of a kernel. It stays a plain function, which Python can call too."""
    _unregistered.append(function)
    return function


def kernel[**Arguments, Result](
    work: Work,
) -> Callable[[Callable[Arguments, Result]], Kernel[Arguments, Result]]:
    return lambda function: Kernel(function, work=work)


def interpreting() -> AbstractContextManager[None]:
    """Within this, the thread's kernels run as plain Python, however long that takes."""
    return _choosing(True)


def compiling() -> AbstractContextManager[None]:
    """Within this, the thread's kernels run compiled, however short they are."""
    return _choosing(False)


@contextmanager
def _choosing(must_interpret: bool) -> Iterator[None]:
    before = _must_interpret.set(must_interpret)
    try:
        yield
    finally:
        _must_interpret.reset(before)


def work_left() -> float:
    """The units that this process will still interpret before it loads Numba."""
    seconds = 0 if Kernel.has_numba else LOADING_SECONDS - Kernel.interpreted_seconds
    return max(seconds, 0) / SECONDS_PER_UNIT


class Kernel[**Arguments, Result]:
    """Is compiled once that pays, or loaded from Numba's cache. It must allocate nothing.

    `variant` tells apart the closures of one function. With `finite`, no value may be inf or NaN.
    With no `work` it is compiled at its first call.
    """

    has_numba: ClassVar[bool] = False
    interpreted_seconds: ClassVar[float] = 0.0

    def __init__(
        self,
        function: Callable[Arguments, Result],
        variant: str = "",
        finite: bool = False,
        work: Work | None = None,
    ) -> None:
        self._function, self._variant, self._finite, self._work = function, variant, finite, work
        self._compiled: Any = None
        self._own_seconds, self._is_missing = 0.0, False

    def __call__(self, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        if (interprets := _must_interpret.get()) is None:
            interprets = self._work is not None and self.interprets(self._work(*arguments))
        if not interprets:
            result: Result = (self._compiled or self.compiled())(*arguments, **keywords)
            self._work = None
            return result
        began = time.thread_time()
        try:
            # Compiled code wraps round and divides by zero on purpose, and without a warning.
            with np.errstate(all="ignore"):
                return self._function(*arguments, **keywords)
        finally:
            seconds = time.thread_time() - began
            self._own_seconds += seconds
            Kernel.interpreted_seconds += seconds

    def interprets(self, work: float) -> bool:
        """Whether it would interpret so much more. Once Numba is there, only to save compiling."""
        if (chosen := _must_interpret.get()) is not None:
            return chosen
        if self._work is None or self._own_seconds + work * SECONDS_PER_UNIT > LOADING_SECONDS:
            return False
        if work < work_left():
            return True
        # Looking takes longer than many a call.
        self._is_missing = self._is_missing or not self.is_cached()
        return self._is_missing

    def address(self, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Any:
        """What `primitives.call` takes, in a kernel that passes arguments of these same types."""
        return self if _must_interpret.get() else compiler.address(self.compiled(), arguments)

    def compiled(self) -> Any:
        """Numba's dispatcher. This is where Numba is first imported."""
        with _loading:
            if self._compiled is None:
                while _unregistered:
                    compiler.register(_unregistered.pop())
                self._compiled = compiler.dispatcher(self._function, self._variant, self._finite)
                Kernel.has_numba = True
        return self._compiled

    def is_cached(self) -> bool:
        """Whether a compiled call would need no compiling."""
        compiled = self.compiled()
        return compiler.is_cached(compiled)
