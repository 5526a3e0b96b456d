"""Functions that run compiled, or in the interpreter with the same results."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Lock
from typing import Any

import numpy as np

lazy from tui_rl.jit import compiler

_interpreting = ContextVar("interpreting", default=False)
_unregistered: list[Callable[..., Any]] = []
_loading = Lock()


def inlined[**Arguments, Result](
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    """Marks a piece of a kernel. It stays a plain function, which Python can call too."""
    _unregistered.append(function)
    return function


@contextmanager
def interpreting() -> Iterator[None]:
    """Within this, the thread's kernels run as plain Python, which needs no Numba."""
    before = _interpreting.set(True)
    try:
        yield
    finally:
        _interpreting.reset(before)


class Kernel[**Arguments, Result]:
    """Is compiled at its first call, or loaded from Numba's cache. It must allocate nothing.

    `variant` tells apart the closures of one function. With `finite`, no value may be inf or NaN.
    """

    def __init__(
        self, function: Callable[Arguments, Result], variant: str = "", finite: bool = False
    ) -> None:
        self._function, self._variant, self._finite = function, variant, finite
        self._compiled: Any = None

    def __call__(self, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        if _interpreting.get():
            # Compiled code wraps round and divides by zero on purpose, and without a warning.
            with np.errstate(all="ignore"):
                return self._function(*arguments, **keywords)
        result: Result = (self._compiled or self.compiled())(*arguments, **keywords)
        return result

    def address(self, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Any:
        """What `primitives.call` takes, in a kernel that passes arguments of these same types."""
        return self if _interpreting.get() else compiler.address(self.compiled(), arguments)

    def compiled(self) -> Any:
        """Numba's dispatcher. This is where Numba is first imported."""
        with _loading:
            if self._compiled is None:
                while _unregistered:
                    compiler.register(_unregistered.pop())
                self._compiled = compiler.dispatcher(self._function, self._variant, self._finite)
        return self._compiled

    def is_cached(self) -> bool:
        """Whether a call would need no compiling."""
        compiled = self.compiled()
        return compiler.is_cached(compiled)
