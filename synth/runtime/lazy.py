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

_is_own_process = False


def deferred(name: str) -> Callable[..., Any]:
    """Stand in for the function `package.module:function`."""
    return partial(_import_and_call, name)


def _import_and_call(name: str, /, *arguments: Any, **keywords: Any) -> Any:
    return resolve_name(name)(*arguments, **keywords)


def own_this_process() -> None:
    """Say that no other program runs in this process, as in a command or a child of one."""
    global _is_own_process
    _is_own_process = True


@contextmanager
def hidden(library: str) -> Iterator[None]:
    """Within this, a slow library seems not to be installed, unless it is loaded already.

    Other libraries then pass over it, where they would load it for features that we never use.
    In a user's program nothing is hidden, since that program may want those features.
    """
    if library in sys.modules or not _is_own_process:
        yield
        return
    sys.modules[library] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules[library]
