"""How code is compiled: the options that make it fast, and a cache that never goes stale."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numba
from llvmlite import ir
from numba.core.caching import FunctionCache
from numba.core.registry import cpu_target
from numba.extending import intrinsic, overload, register_jitable

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

# Reordering and fused multiplies are left out: they make results differ between processors.
FINITE_MATH = {"nnan", "ninf", "nsz"}
# The loop allocates nothing, and counting references to its arrays would take most of its time.
LOOP_OPTIONS = {"_nrt": False, "fastmath": FINITE_MATH}
_INLINE = {"forceinline": True, "_nrt": False}
COMPILED_SOURCES = (
    "jit/*.py",
    "settings/schedules.py",
    "worlds/dynamics.py",
    "learning/*.py",
    "solving/kernels.py",
)


def inlined(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Marks a piece of the loop. It stays a plain function, which Python can call too."""
    register_jitable(forceinline=True, error_model="numpy", **LOOP_OPTIONS)(function)
    return function


def fixed(values: Any, indices: tuple[int, ...]) -> tuple[float, ...]:
    """`values` as a tuple. Its length is then part of its type, so loops over it are unrolled."""
    return tuple(values[index] for index in indices)


def _compiled_fixed(values: Any, indices: Any) -> Any:
    # Written out element by element. LLVM does not unroll a loop here for every processor.
    elements = "".join(f"values[{index}], " for index in range(len(indices)))
    return eval(f"lambda values, indices: ({elements})")


cast(Any, overload)(fixed, jit_options=_INLINE, strict=False)(_compiled_fixed)


def prefetch(array: Any, index: Any) -> None:
    """Asks the processor to begin loading `array[index]`. It changes no result."""


def _prefetch_instruction(context: Any, array: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address, number = builder.bitcast(data, ir.IntType(8).as_pointer()), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        instruction = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        # For reading, into every level of the cache, as data.
        builder.call(instruction, [address, number(0), number(3), number(1)])

    return numba.void(array), generate


_prefetch = cast(Any, intrinsic)(_prefetch_instruction)
cast(Any, overload)(prefetch, jit_options=_INLINE, strict=False)(
    lambda array, index: lambda array, index: _prefetch(array[index])
)


class _ForgivingCache(FunctionCache):
    """A damaged entry is compiled again. On a full disk, code is still used, and only not kept.

    Numba has no public way to do this, so pyproject.toml caps its version.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return cast(Any, super()).load_overload(sig, target_context)
        except Exception:  # A damaged pickle can raise nearly anything.
            with suppress(OSError):
                cast(Any, self).flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            cast(Any, super()).save_overload(sig, data)


def kernel(
    function: Callable[Parameters, Result], variant: str = "", **options: Any
) -> Callable[Parameters, Result]:
    """Compiles `function` at its first call, or loads it from Numba's cache."""
    # Numba names cache files after the function, and by itself watches only that function's file.
    function.__qualname__ = f"{function.__name__}_{variant}_{_fingerprint()}"
    compiled: Any = numba.njit(nogil=True, error_model="numpy", **options)(function)
    # Numba raises where neither the package's folder nor the user's cache can be written.
    with suppress(RuntimeError):
        compiled._cache = cast(Any, _ForgivingCache)(function)
    return cast(Callable[Parameters, Result], compiled)


def is_cached(compiled: Any) -> bool:
    """Whether a call of this kernel would need no compiling."""
    folder, index = compiled.stats.cache_path, f"*.{compiled.py_func.__qualname__}-*.nbi"
    return bool(compiled.signatures or (folder and any(Path(folder).glob(index))))


@cache
def _fingerprint() -> str:
    """Of all that compiled code depends on. Machines that share a home folder differ in it."""
    target = cast(Any, cpu_target).target_context.codegen().magic_tuple()
    digest = hashlib.sha256(f"{sys.version} {numba.__version__} {target}".encode())
    for pattern in COMPILED_SOURCES:
        for source in sorted(Path(__file__).parents[1].glob(pattern)):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:12]
