"""Name a function now, and import it when it is first called.

NumPy and the solvers take longer to load than `synth prove` takes to answer. So a table that lists
many functions, of which a command needs one or two, names them through `deferred`. Such a function
can also be sent to a child process, and then only the child loads its libraries.
"""

import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pkgutil import resolve_name
from typing import Any


def deferred(name: str) -> Callable[..., Any]:
    """Stand in for the function `package.module:function`."""
    return partial(_import_and_call, name)


def _import_and_call(name: str, /, *arguments: Any, **keywords: Any) -> Any:
    return resolve_name(name)(*arguments, **keywords)


def import_without(module: str, unwanted: str) -> Any:
    """Import a library, and hide from it a slow one that it would load for features we never use."""
    if unwanted in sys.modules:
        return import_module(module)
    sys.modules[unwanted] = None  # type: ignore[assignment]
    try:
        return import_module(module)
    finally:
        del sys.modules[unwanted]
