"""Run several searches side by side, so that the same one wins on any machine.

A search is a generator that runs in a process of its own. Before each step it yields an estimate of
the seconds that the step will take, worked out from sizes and never from a real clock. The sum of
these is the search's own clock. It returns its outcome, or None if it gives up.

The outcome with the earliest time on its own clock wins. So an outcome is held back until each rival
has passed that time, and a tie goes to the search that is listed first. Which searches get the cores
changes how long that takes, but not who wins.
"""

import contextlib
import time
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from synth.runtime.child import Child, idle_child, keep_for_later
from synth.runtime.machine import cores
from synth.runtime.watch import Watch

Outcome = TypeVar("Outcome")
Steps = Generator[float, None, Outcome | None]

TURN_SECONDS = 0.1
"""A search takes steps until its clock has gone on by this much, and then reports."""
ALONE_SECONDS = 0.4
"""Most games are settled sooner than this, and then no second process is worth starting."""
HEAD_START_SECONDS = 5.0
"""For so long the first search has a core to itself, so that the others cannot slow an easy game."""
POLL_SECONDS = 0.002


@dataclass(frozen=True)
class Search:
    """One of the searches that take turns."""

    doing: str
    """What the progress report says."""
    steps: Callable[..., Steps[Any]]
    arguments: tuple[Any, ...]
    start: float
    """Its clock once it has loaded its libraries."""
    aims: frozenset[str]
    """The verdicts that it can reach. Searches with none in common cannot both succeed."""
    verdict_of: Callable[[Any], str] | None = None
    """For a search with several aims, which of them an outcome has reached."""


class _Runner:
    """A search, its process, and how far it has come."""

    def __init__(self, search: Search, number: int) -> None:
        self.search = search
        self.number = number
        self.clock = search.start
        """The time at which its next step ends. It can have no outcome before that."""
        self.child: Child | None = None
        self.is_busy = False
        self.has_ended = False
        self.outcome: Any = None

    @property
    def rank(self) -> tuple[float, int]:
        return self.clock, self.number

    @property
    def verdicts(self) -> frozenset[str]:
        """The verdicts that it has reached, or still may."""
        if self.outcome is None or self.search.verdict_of is None:
            return self.search.aims
        return frozenset({self.search.verdict_of(self.outcome)})

    def take_turn(self) -> None:
        new_search = None
        if self.child is None:
            self.child = idle_child()
            new_search = self.search
        self.child.submit((_take_turn, (new_search, self.clock)))
        self.is_busy = True

    def listen(self) -> None:
        """Take the report of its turn, if that has come."""
        assert self.child
        if self.child.has_answered(POLL_SECONDS):
            self.is_busy = False
            self.clock, self.has_ended, self.outcome = self.child.answer()

    def stop(self) -> None:
        """Give up its process. That cannot be interrupted, so it is kept only if the search has ended."""
        if self.child is None:
            return
        if self.has_ended:
            keep_for_later(self.child)
        else:
            self.child.close()
        self.child = None
        self.is_busy = False


def take_turns(searches: Sequence[Search], watch: Watch) -> tuple[int, Any] | None:
    """Return the number of the search that wins and its outcome, or None if all give up."""
    runners = [_Runner(search, number) for number, search in enumerate(searches)]
    started = time.monotonic()
    most_busy = cores()
    with contextlib.ExitStack() as stack:
        for runner in runners:
            stack.callback(runner.stop)
        while True:
            succeeded = [runner for runner in runners if runner.outcome is not None]
            leader = min(succeeded, key=lambda runner: runner.rank, default=None)
            in_the_race = [runner for runner in runners if _could_still_win(runner, leader)]
            if not in_the_race:
                return None if leader is None else (leader.number, leader.outcome)
            for runner in set(runners).difference(in_the_race):
                runner.stop()  # The next search to start may then take over its process.
            _hand_out_turns(in_the_race, most_busy, time.monotonic() - started)
            busy = [runner for runner in in_the_race if runner.is_busy]
            watch.tick(" and ".join(dict.fromkeys(runner.search.doing for runner in busy)))
            for runner in busy:
                runner.listen()


def _could_still_win(runner: _Runner, leader: _Runner | None) -> bool:
    if runner.has_ended:
        return False
    if leader is None:
        return True
    return runner.rank < leader.rank and not runner.verdicts.isdisjoint(leader.verdicts)


def _hand_out_turns(runners: list[_Runner], most_busy: int, elapsed: float) -> None:
    """Start the next turn of the searches that may run now, those whose clocks are behind first."""
    waiting = sorted((each for each in runners if not each.is_busy), key=lambda each: each.rank)
    busy = len(runners) - len(waiting)
    if elapsed < ALONE_SECONDS:
        most_busy = 1
    elif elapsed < HEAD_START_SECONDS:
        waiting.sort(key=lambda runner: runner.number != 0)
    else:
        # A step can take far longer than its estimate, and must not hold up a search that is behind.
        most_busy = max(most_busy, busy + sum(runner.clock < elapsed for runner in waiting))
    for runner in waiting[: max(most_busy - busy, 0)]:
        runner.take_turn()


_steps: Steps[Any]
"""In a child process, the search that it is running."""


def _take_turn(new_search: Search | None, clock: float, watch: Watch) -> tuple[float, bool, Any]:
    """In the child, take a few steps. Return the clock, whether the search ended, and its outcome."""
    global _steps
    if new_search is not None:
        _steps = new_search.steps(*new_search.arguments)
    end_of_turn = clock + TURN_SECONDS
    try:
        while clock < end_of_turn:
            clock += next(_steps)
    except StopIteration as ending:
        return clock, True, ending.value
    return clock, False, None
