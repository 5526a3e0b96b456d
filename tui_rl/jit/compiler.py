"""Numba: the options that make code fast, and a cache that never goes stale."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
from llvmlite import ir
from numba._dispatcher import compute_fingerprint
from numba.core.caching import FunctionCache
from numba.core.cgutils import alloca_once_value, unpack_tuple
from numba.core.registry import cpu_target
from numba.extending import intrinsic, overload, register_jitable

from tui_rl.jit.primitives import FLOOR, call, entry, fixed, guessed, prefetch, width

# Reordering and fused multiplies are left out: they make results differ between processors.
FINITE_MATH = {"nnan", "ninf", "nsz"}
# Kernels allocate nothing, and counting references to their arrays would take most of their time.
OPTIONS = {"_nrt": False, "no_cfunc_wrapper": True, "error_model": "numpy"}
_INLINE = {"forceinline": True, "_nrt": False}
# All that a kernel may call or read a constant from.
COMPILED_SOURCES = (
    "jit/*.py",
    "settings/schedules.py",
    "worlds/dynamics.py",
    "worlds/spans.py",
    "learning/**/*.py",
    "solving/*kernels.py",
)
_addresses: dict[tuple[Any, bytes], int] = {}


def register(function: Callable[..., Any]) -> None:
    register_jitable(forceinline=True, fastmath=FINITE_MATH, **OPTIONS)(function)


def dispatcher(function: Callable[..., Any], variant: str, finite: bool) -> Any:
    # Numba names cache files after the function, and by itself watches only that function's file.
    function.__qualname__ = f"{function.__name__}_{variant}_{_fingerprint()}"
    options: Any = {"nogil": True, "fastmath": FINITE_MATH if finite else False, **OPTIONS}
    compiled: Any = numba.njit(**options)(function)
    # Numba raises where neither the package's folder nor the user's cache can be written.
    with suppress(RuntimeError):
        compiled._cache = cast(Any, _ForgivingCache)(function)
    return compiled


def is_cached(compiled: Any) -> bool:
    folder, index = compiled.stats.cache_path, f"*.{compiled.py_func.__qualname__}-*.nbi"
    return bool(compiled.signatures or (folder and any(Path(folder).glob(index))))


def address(compiled: Any, arguments: tuple[Any, ...]) -> int:
    # Working out the types takes a millisecond, and their fingerprint a microsecond.
    if (key := (compiled, compute_fingerprint(arguments))) not in _addresses:
        signature = tuple(map(compiled.typeof_pyval, arguments))
        compiled.compile(signature)
        code = compiled.overloads[signature]
        _addresses[key] = code.library.get_pointer_to_function(code.fndesc.llvm_func_name)
    return _addresses[key]


def _compiled_fixed(values: Any, indices: Any, floor: Any) -> Any:
    if indices == numba.none:
        # In a tuple, since code that counts no references may not return a bare array.
        return lambda values, indices, floor: (values,)
    # Written out element by element. LLVM does not unroll a loop here for every processor.
    element = "values[{}], " if floor == numba.none else "max(values[{}], floor), "
    elements = "".join(map(element.format, range(len(indices))))
    return eval(f"lambda values, indices, floor: ({elements})")


def _compiled_entry(row: Any, index: Any) -> Any:
    if isinstance(row[0], numba.types.Array):
        return lambda row, index: max(row[0][index], FLOOR)
    return lambda row, index: row[index]


def _compiled_width(row: Any) -> Any:
    if isinstance(row[0], numba.types.Array):
        return lambda row: len(row[0])
    return lambda row: len(row)


def _prefetch_instruction(context: Any, array: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address, number = builder.bitcast(data, ir.IntType(8).as_pointer()), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        instruction = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        # For reading, into every level of the cache, as data.
        builder.call(instruction, [address, number(0), number(3), number(1)])

    return numba.void(array), generate


def _guess_instruction(context: Any, value: Any, guess: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        # Empty assembly hides the copy, or LLVM would see that both branches give `value`.
        def hidden(number: Any) -> Any:
            kind = ir.FunctionType(number.type, [number.type])
            return builder.asm(kind, "", "=r,0", [number], side_effect=True)

        result = alloca_once_value(builder, hidden(arguments[1]))
        with builder.if_then(builder.icmp_signed("!=", *arguments), likely=False):
            builder.store(hidden(arguments[0]), result)
        return builder.load(result)

    return numba.int64(numba.int64, numba.int64), generate


def _call_instruction(context: Any, kernel: Any, arguments: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        convention, kinds = context.call_conv, tuple(arguments)
        kind = convention.get_function_type(numba.boolean, kinds).as_pointer()
        function, unpacked = builder.inttoptr(values[0], kind), unpack_tuple(builder, values[1])
        status, result = convention.call_function(builder, function, numba.boolean, kinds, unpacked)
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return result

    return numba.boolean(kernel, arguments), generate


_call = cast(Any, intrinsic)(_call_instruction)
cast(Any, overload)(call, jit_options=_INLINE, strict=False)(
    lambda kernel, arguments: lambda kernel, arguments: _call(kernel, arguments)
)
_guess = cast(Any, intrinsic)(_guess_instruction)
cast(Any, overload)(guessed, jit_options=_INLINE, strict=False)(
    lambda value, guess: lambda value, guess: _guess(value, guess)
)
_prefetch = cast(Any, intrinsic)(_prefetch_instruction)
cast(Any, overload)(fixed, jit_options=_INLINE, strict=False)(_compiled_fixed)
cast(Any, overload)(entry, jit_options=_INLINE, strict=False)(_compiled_entry)
cast(Any, overload)(width, jit_options=_INLINE, strict=False)(_compiled_width)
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


@cache
def _fingerprint() -> str:
    """Of all that compiled code depends on. Machines that share a home folder differ in it."""
    target = cast(Any, cpu_target).target_context.codegen().magic_tuple()
    digest = hashlib.sha256(f"{sys.version} {numba.__version__} {target}".encode())
    for pattern in COMPILED_SOURCES:
        for source in sorted(Path(__file__).parents[1].glob(pattern)):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:12]
