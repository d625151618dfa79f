"""The clock and the progress report that long work carries with it."""

import time
from collections.abc import Callable

from synth.errors import OutOfTimeError, SynthError

Progress = Callable[[str, int, int], None]
"""Called with what is being done, the steps done and the steps in all (0 if not known)."""


class Watch:
    """Long loops call `tick`, which reports progress and enforces the time limit."""

    def __init__(self, time_limit: float | None = None, progress: Progress | None = None) -> None:
        if time_limit is not None and not time_limit > 0:
            raise SynthError(f"the time limit must be more than 0 seconds, not {time_limit}")
        self.time_limit, self.progress = time_limit, progress
        self.started = time.perf_counter()

    @property
    def elapsed(self) -> float:
        return time.perf_counter() - self.started

    @property
    def left(self) -> float:
        return float("inf") if self.time_limit is None else self.time_limit - self.elapsed

    def untimed(self) -> "Watch":
        return Watch(None, self.progress)

    def check_time(self) -> None:
        if self.left <= 0:
            raise OutOfTimeError(f"the time limit of {self.time_limit:g} s ran out")

    def tick(self, doing: str, done: int = 0, total: int = 0) -> None:
        self.check_time()
        if self.progress:
            self.progress(doing, done, total)
