"""Progress in Jupyter, where no caller passes a `progress` of its own.

IPython is imported where it is used, since it may be missing outside a notebook.
"""

import time
from functools import cache
from html import escape
from typing import Any

QUIET_SECONDS = 1.5
"""A cell that ends sooner shows no progress."""
REDRAW_SECONDS = 0.25


class Bar:
    """A progress bar that appears under a cell that runs long, and goes when the cell ends."""

    def __init__(self, shell: Any) -> None:
        self.handle: Any = None
        self.due = time.monotonic() + QUIET_SECONDS
        shell.events.register("pre_run_cell", self._reset)
        shell.events.register("post_run_cell", self._reset)

    def _reset(self, *_: object) -> None:
        if self.handle:
            self.handle.update({"text/html": "", "text/plain": ""}, raw=True)
        self.handle = None
        self.due = time.monotonic() + QUIET_SECONDS

    def __call__(self, doing: str, done: int, total: int) -> None:
        from IPython.display import display

        if time.monotonic() < self.due:
            return
        self.due = time.monotonic() + REDRAW_SECONDS
        value = f' value="{done / total:.3f}"' if total else ""
        shown = {"text/html": f"<progress{value}></progress> {escape(doing)}", "text/plain": doing}
        if self.handle:
            self.handle.update(shown, raw=True)
        else:
            self.handle = display(shown, raw=True, display_id=True)


@cache
def bar() -> Bar | None:
    """Return the notebook's one bar, or None if IPython runs in no notebook."""
    from IPython import get_ipython

    shell = get_ipython()
    return Bar(shell) if hasattr(shell, "kernel") else None
