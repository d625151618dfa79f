"""Send what a user's code prints to standard error, where it cannot spoil the output of `--json`.

`contextlib.redirect_stdout` acts on every thread, and two threads that use it can leave it in force.
"""

import contextlib
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from typing import Any

_lock = threading.Lock()
_redirected: Counter[int] = Counter()
"""How many times each thread has entered `printing_to_stderr`, and not left it."""


class _ByThread:
    """Stands in for `sys.stdout`, and is standard error for the threads that asked for that."""

    def __init__(self, usual: Any) -> None:
        self.usual = usual

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stderr if _redirected[threading.get_ident()] else self.usual, name)


@contextlib.contextmanager
def printing_to_stderr() -> Iterator[None]:
    thread = threading.get_ident()
    with _lock:
        if not isinstance(sys.stdout, _ByThread):
            sys.stdout = _ByThread(sys.stdout)
        _redirected[thread] += 1
    try:
        yield
    finally:
        with _lock:
            _redirected[thread] -= 1
            if not _redirected[thread]:
                del _redirected[thread]
            if not _redirected and isinstance(sys.stdout, _ByThread):
                sys.stdout = sys.stdout.usual
