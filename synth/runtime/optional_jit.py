"""Decorators for kernels that also run as plain Python, far more slowly, where Numba is missing."""

from collections.abc import Callable
from typing import Any, TypeVar

__all__ = ["COMPILED", "inner", "kernel"]

Function = TypeVar("Function", bound=Callable[..., Any])

try:
    from synth.runtime.jit import inner, kernel

    COMPILED = True
except ImportError:
    COMPILED = False

    def kernel(function: Function) -> Function:
        return function

    inner = kernel
