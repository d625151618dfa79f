"""Saying how long some work will take. No verdict rests on this."""

import sys
from time import monotonic

from synth.reading import Tick

TRIAL_SECONDS = 1.0
"""Work is timed for so long, to learn how fast this machine does it."""
LONG_SECONDS = 10
"""Work that should take longer than this is announced."""
LAST_SHOWN = [monotonic()]


def show_progress(doing: str, done: int, total: int) -> None:
    """Say on standard error, every few seconds, how far some work has come. A total may be 0."""
    if monotonic() > LAST_SHOWN[0] + 5:
        LAST_SHOWN[0] = monotonic()
        print(f"{doing}: {100 * done // total}%" if total else doing, file=sys.stderr, flush=True)


def duration_in_words(seconds: float) -> str:
    """Round a time to the largest unit of which it holds at least two."""
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{round(seconds, -1):.0f} seconds"


class Pace:
    """Follows work of a known number of steps, which should each take about as long."""

    def __init__(self, doing: str, steps: int, tick: Tick) -> None:
        """Start the clock."""
        self.doing = doing
        self.steps = steps
        self.tick = tick
        self.done = 0
        self.next_look = 1
        self.started = monotonic()
        self.has_estimate = False

    def advance(self, steps: int = 1) -> None:
        """Count some steps as done. The clock is slow, so it is read only now and then."""
        self.done += steps
        if self.done < self.next_look:
            return
        elapsed = monotonic() - self.started
        self.next_look = self.done + int(self.done / (1 + 10 * elapsed))
        if elapsed < TRIAL_SECONDS:
            return
        if not self.has_estimate:
            self.has_estimate = True
            expected = elapsed * self.steps / self.done
            if expected > LONG_SECONDS:
                estimate = f"this should take about {duration_in_words(expected)}"
                print(f"{self.doing}: {estimate}", file=sys.stderr, flush=True)
        self.tick(self.doing, min(self.done, self.steps), self.steps)
