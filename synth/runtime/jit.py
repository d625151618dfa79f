"""How Numba compiles the hot loops.

A kernel is a compiled function that Python calls. An inner function is one that only kernels call.
"""

import contextlib
import hashlib
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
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


class _QuickCache(FunctionCache):  # type: ignore[misc]
    """Numba's cache, except that loading from it does not set up the compiler.

    Numba would first `refresh` its tables of all that it can compile, which takes longer than the
    loading itself. Compiled code needs only the allocator, unless it hashes strings, as no kernel
    does. If a kernel has to be compiled after all, the compiler refreshes the tables.

    A cache that cannot be read or written costs only the time to compile again.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh = partial(rtsys.initialize, target_context)
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # A damaged file can make pickle raise anything.
            with contextlib.suppress(OSError):
                self.flush()
            return None
        finally:
            del target_context.refresh

    def save_overload(self, sig: Any, data: Any) -> None:
        with contextlib.suppress(Exception):
            super().save_overload(sig, data)


def kernel(function: Function) -> Function:
    """Compile on first call, free of the GIL, and cache the code where there is room for it."""
    # Numba's cache would miss a change in another file that the kernel calls. But it looks a
    # kernel up by name, so a name that changes with any of those files keeps the cache fresh.
    folder = Path(function.__code__.co_filename).parent
    function.__qualname__ += f"_{_digest(folder)}"
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    with contextlib.suppress(RuntimeError):  # Neither the install nor the home folder is writable.
        compiled._cache = _QuickCache(function)
    return cast(Function, compiled)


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
