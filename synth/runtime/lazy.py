"""Name a function now, and import it when it is first called.

NumPy and the solvers take longer to load than `synth prove` takes to answer. So a table that lists
many functions, of which a command needs one or two, names them through `deferred`. Such a function
can also be sent to a child process, and then only the child loads its libraries.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pkgutil import resolve_name
from typing import Any


def deferred(name: str) -> Callable[..., Any]:
    """Stand in for the function `package.module:function`."""
    return partial(_import_and_call, name)


def _import_and_call(name: str, /, *arguments: Any, **keywords: Any) -> Any:
    return resolve_name(name)(*arguments, **keywords)


@contextmanager
def hidden(library: str) -> Iterator[None]:
    """Within this, a slow library seems not to be installed, unless it is loaded already.

    Other libraries then pass over it, where they would load it for features that we never use.
    """
    if library in sys.modules:
        yield
        return
    sys.modules[library] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules[library]
