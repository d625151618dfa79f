"""Run a function in a copy of this process, so that nothing which it remembers can come back."""

import contextlib
import os
import select
import signal
import warnings
from collections.abc import Callable
from typing import TypeVar

from synth.errors import CrashError
from synth.runtime.jobs import Guard, outcome_of
from synth.runtime.pipes import receive, send
from synth.runtime.watch import Watch

Result = TypeVar("Result")
CAN_FORK = hasattr(os, "fork")


def in_a_copy(work: Callable[[Watch], Result], watch: Watch) -> Result:
    """Return `work(watch)`. The copy has every object of this process, even one that pickle refuses."""
    reading, writing = os.pipe()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # About threads.
        copy = os.fork()
    if copy == 0:
        try:
            os.close(reading)
            _work_and_report(work, writing)
        finally:
            os._exit(0)
    os.close(writing)
    try:
        with os.fdopen(reading, "rb") as pipe, contextlib.closing(Guard(copy)):
            while True:
                while not select.select([pipe], [], [], 0.05)[0]:
                    watch.check_time()
                kind, value = receive(pipe)
                if kind == "returned":
                    return value  # type: ignore[no-any-return]
                if kind == "raised":
                    raise value
                watch.tick(*value)
    except EOFError:
        raise CrashError("the worker process ended without an answer") from None
    finally:
        with contextlib.suppress(OSError):
            os.kill(copy, signal.SIGKILL)
            os.waitpid(copy, 0)


def _work_and_report(work: Callable[[Watch], Result], writing: int) -> None:
    pipe = os.fdopen(writing, "wb")
    watch = Watch(None, lambda *step: send(pipe, ("tick", step)))
    try:
        send(pipe, outcome_of(work, (watch,)))
    except Exception as error:
        send(pipe, ("raised", CrashError(f"{type(error).__name__}: {error}")))
