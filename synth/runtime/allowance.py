"""A cap on memory that moves up as work is done, so that it stops one call and not a long run."""

import contextlib
import threading
from collections.abc import Iterator
from typing import NamedTuple

from synth.runtime.machine import may_cap_memory, memory_cap, memory_in_use, set_memory_cap

RENEWED_AFTER = 1 << 13
"""Moving the cap takes longer than a small call, so it waits for this many values."""


class _Terms(NamedTuple):
    step: int
    """The bytes that may be taken between two renewals."""
    start: int
    """The bytes in use when the run began."""
    ceiling: int
    """The cap that was in force then, which is never passed. It is negative if there was none."""


class Allowance(threading.local):
    """Taking too much between two renewals raises MemoryError. It has effect only if `may_cap_memory`."""

    def __init__(self) -> None:
        self._terms: _Terms | None = None
        self._values = 0

    @contextlib.contextmanager
    def of(self, step: int) -> Iterator[None]:
        """Within this, memory may grow by `step` bytes from one renewal to the next."""
        if not may_cap_memory():
            yield
            return
        outer = self._terms
        ceiling = memory_cap()
        self._terms = _Terms(step, memory_in_use(), ceiling)
        try:
            self.renew()
            yield
        finally:
            set_memory_cap(ceiling)
            self._terms = outer

    def count(self, values: int) -> None:
        """Note that a call has ended, and gave so many values."""
        self._values += values + 1
        if self._values > RENEWED_AFTER:
            self.renew()

    def renew(self) -> None:
        self._values = 0
        if self._terms is None:
            return
        step, start, ceiling = self._terms
        in_use = memory_in_use()
        # What has been kept so far may double at once, when a list or a dict is resized.
        kept = max(in_use - start, 0)
        cap = in_use + step + 2 * kept
        set_memory_cap(cap if ceiling < 0 else min(cap, ceiling))
