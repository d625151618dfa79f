"""The clock and the progress report that long work carries with it."""

import contextlib
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator

from synth.errors import OutOfTimeError, SynthError
from synth.runtime.lazy import deferred

_notebook_bar = deferred("synth.runtime.notebook:bar")

LONGEST_ALARM = 10**8
"""A time limit of more seconds is as good as none, and the system's timer may refuse it."""
Progress = Callable[[str, int, int], None]
"""Called with what is being done, the steps done and the steps in all (0 if not known)."""


class Watch:
    """Long loops call `tick`, which reports progress and enforces the time limit."""

    def __init__(self, time_limit: float | None = None, progress: Progress | None = None) -> None:
        if time_limit is not None and not time_limit > 0:
            raise SynthError(f"the time limit must be more than 0 seconds, not {time_limit}")
        if progress is None and "ipykernel" in sys.modules:
            progress = _notebook_bar()
        self.time_limit = time_limit
        self.progress = progress
        self.started = time.perf_counter()

    @property
    def elapsed(self) -> float:
        return time.perf_counter() - self.started

    @property
    def left(self) -> float:
        return float("inf") if self.time_limit is None else self.time_limit - self.elapsed

    def untimed(self) -> "Watch":
        return Watch(None, self.progress)

    def extended(self, seconds: float) -> "Watch":
        """A watch that runs out so much later."""
        longer = Watch(self.time_limit, self.progress)
        longer.started = self.started + seconds
        return longer

    def share(self, fraction: float) -> float | None:
        """Give one part of the work a time limit of its own: this fraction of what is left."""
        if self.time_limit is None:
            return None
        return max(self.left * fraction, 1e-9)

    def check_time(self) -> None:
        if self.left <= 0:
            raise OutOfTimeError(f"the time limit of {self.time_limit:g} s ran out")

    def tick(self, doing: str, done: int = 0, total: int = 0) -> None:
        self.check_time()
        if self.progress:
            self.progress(doing, done, total)

    @contextlib.contextmanager
    def alarm(self) -> Iterator[None]:
        """Enforce the limit on Python code that never ticks, where a signal is free to do so."""
        if self.left > LONGEST_ALARM or not _timer_is_free():
            yield
            return
        usual = signal.signal(signal.SIGALRM, lambda *_: self.check_time())
        try:
            # It rings again every half second, in case the code within catches the exception.
            signal.setitimer(signal.ITIMER_REAL, max(self.left, 0.001), 0.5)
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, usual)


def _timer_is_free() -> bool:
    """Whether this thread can get signals from a timer, and no one else has set that timer."""
    if threading.current_thread() is not threading.main_thread():
        return False
    if not hasattr(signal, "setitimer"):
        return False
    seconds_left, _ = signal.getitimer(signal.ITIMER_REAL)
    return not seconds_left
