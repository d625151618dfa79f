"""How the kernels are compiled."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from synth.version import __version__

Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def _digest(folder: Path) -> str:
    """Of all the code that a kernel may call."""
    sources = b"".join(path.read_bytes() for path in sorted(folder.glob("*.py")))
    return hashlib.sha256(sources + __version__.encode()).hexdigest()[:12]


def kernel(function: Function) -> Function:
    """Compile on first call, free of the GIL, and cache the code where there is room for it."""
    # Numba's cache sees a change only in the function's own file. It goes by this name, though.
    function.__qualname__ += f"_{_digest(Path(__file__).parent)}"
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # Neither the install nor the home folder is writable.
        return cast(Function, numba.njit(**options)(function))


def inner(function: Function) -> Function:
    """A part of a kernel that allocates nothing, and so need not count references to arrays."""
    compiler = numba.njit(error_model="numpy", _nrt=False, no_cpython_wrapper=True)
    return cast(Function, compiler(function))
