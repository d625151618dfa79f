"""How the kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first call, free of the GIL, and cache the code where there is room for it."""
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # Neither the install nor the home folder is writable.
        return cast(Function, numba.njit(**options)(function))


def inner(function: Function) -> Function:
    """A part of a kernel that allocates nothing, and so need not count references to arrays."""
    compiler = numba.njit(error_model="numpy", _nrt=False, no_cpython_wrapper=True)
    return cast(Function, compiler(function))
