"""How Numba compiles the hot loops.

A kernel is a compiled function that Python calls. An inner function is one that only kernels call.
"""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from synth.version import __version__

Function = TypeVar("Function", bound=Callable[..., Any])

unsigned = np.uint64
"""In a hot loop, `array[unsigned(index)]` spares Numba its test for a negative index."""


@cache
def _digest(folder: Path) -> str:
    """Hash all the code that a kernel may call, which is that in its own folder."""
    sources = b"".join(path.read_bytes() for path in sorted(folder.glob("*.py")))
    return hashlib.sha256(sources + __version__.encode()).hexdigest()[:12]


def kernel(function: Function) -> Function:
    """Compile on first call, free of the GIL, and cache the code where there is room for it."""
    # Numba's cache would miss a change in another file that the kernel calls. But it looks a
    # kernel up by name, so a name that changes with any of those files keeps the cache fresh.
    folder = Path(function.__code__.co_filename).parent
    function.__qualname__ += f"_{_digest(folder)}"
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # Neither the install nor the home folder is writable.
        return cast(Function, numba.njit(**options)(function))


def inner(function: Function) -> Function:
    """Compile a part of a kernel. It may allocate nothing, so it need not count references."""
    compiler = numba.njit(error_model="numpy", _nrt=False, no_cpython_wrapper=True)
    return cast(Function, compiler(function))


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """In a kernel, `prefetch(array, index)` starts to load an entry that is needed soon."""

    def compiled(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        builder.call(hint, [address, *map(cgutils.int32_t, (0, 3, 1))])  # A read, of data.

    return numba.void(array, index), compiled
