"""Run a function in a child process, since solvers cannot be interrupted but a process can be ended.

A child that finishes quickly is kept for the next call, which then need not load Numba again.
"""

import atexit
import contextlib
import gc
import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from typing import IO, Any, TypeVar

from synth.errors import CrashError, SynthError, TooLargeError
from synth.runtime.machine import lift_memory_cap
from synth.runtime.pipes import receive, send
from synth.runtime.watch import Watch

Result = TypeVar("Result")
Job = tuple[Callable[..., Any], tuple[Any, ...]]
QUICK_SECONDS = 5.0
"""After a longer job a child may hold much memory, and starting another costs little beside it."""
_START = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); sys.path[:] = sys.argv[1:];"
    "from synth.runtime.child import serve; serve()"
)
# A solver may hold the GIL for hours, so another process must notice that the parent is gone.
_GUARD = (
    "import os, signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN);"
    "sys.stdin.buffer.read(); os.kill(int(sys.argv[1]), 9)"
)
_idle: list["_Child"] = []


def in_child(function: Callable[..., Result], arguments: tuple[Any, ...], watch: Watch) -> Result:
    """Return `function(*arguments, watch)`. The time limit or Ctrl-C ends the child at once."""
    child, started, keep = _take(), time.monotonic(), False
    try:
        child.submit((function, arguments))
        kind, value = child.wait(watch)
        keep = time.monotonic() - started < QUICK_SECONDS
    finally:
        _idle.append(child) if keep else child.close()
    return _returned(kind, value)  # type: ignore[no-any-return]


def in_children(
    function: Callable[..., Result], jobs: list[tuple[Any, ...]], watch: Watch
) -> list[Result]:
    """`in_child` for several jobs side by side, each in a new process."""
    with contextlib.ExitStack() as stack:
        children = [stack.enter_context(contextlib.closing(_Child())) for _ in jobs]
        for child, arguments in zip(children, jobs, strict=True):
            child.submit((function, arguments))
        return [_returned(*child.wait(watch)) for child in children]


def _returned(kind: str, value: Any) -> Any:
    if kind == "raised":
        raise value
    return value


def get_ready(function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
    """Have the next child run this meanwhile, and drop its result."""
    child = _take()
    child.submit((function, arguments))
    _idle.append(child)


@atexit.register
def end_idle_children() -> None:
    while _idle:
        _idle.pop().close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


def _surroundings() -> tuple[dict[str, str], list[str]]:
    return {**os.environ, "OPENBLAS_NUM_THREADS": "1"}, list(map(os.path.abspath, sys.path))


def _take() -> "_Child":
    with contextlib.suppress(IndexError):
        while child := _idle.pop():
            if child.process.poll() is None and child.surroundings == _surroundings():
                return child
            child.close()
    return _Child()


class _Child:
    def __init__(self) -> None:
        self.surroundings = environment, path = _surroundings()
        self.errors, pipe, null = tempfile.TemporaryFile(), subprocess.PIPE, subprocess.DEVNULL  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *path],
            stdin=pipe,
            stdout=pipe,
            stderr=self.errors,
            env=environment,
        )
        guard = [sys.executable, "-I", "-S", "-c", _GUARD, str(self.process.pid)]
        self.guard = subprocess.Popen(guard, stdin=pipe, stdout=null, stderr=null)
        self.jobs: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self.messages: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        self.unanswered = 0
        threading.Thread(target=self._exchange, args=(self.process,), daemon=True).start()

    def submit(self, job: Job) -> None:
        self.unanswered += 1
        self.jobs.put(job)

    def wait(self, watch: Watch) -> tuple[str, Any]:
        """The outcome of the last job."""
        state = ("starting", 0, 0)
        while True:
            with contextlib.suppress(queue.Empty):
                kind, value = self.messages.get(timeout=0.05)
                if kind == "ended":
                    raise CrashError(
                        f"the worker process ended without an answer: {self._last_words()}"
                    )
                if kind == "tick":
                    state = value
                else:
                    self.unanswered -= 1
                    if not self.unanswered:
                        return kind, value
            watch.tick(*state)

    def _last_words(self) -> str:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(2)
        self.errors.seek(0)
        lines = self.errors.read().decode(errors="replace").strip().splitlines()
        return lines[-1] if lines else "it was killed, perhaps for lack of memory"

    def _exchange(self, process: Any) -> None:
        try:
            with (
                contextlib.suppress(EOFError, OSError, pickle.UnpicklingError),
                process.stdout,
                process.stdin,
            ):
                while job := self.jobs.get():
                    send(process.stdin, job)
                    del job  # It may be large.
                    while self._relay(process.stdout) == "tick":
                        pass
        finally:
            self.messages.put(("ended", None))

    def _relay(self, pipe: IO[bytes]) -> str:
        self.messages.put(message := receive(pipe))
        return str(message[0])

    def close(self) -> None:
        self.jobs.put(None)
        self.process.kill()
        self.guard.kill()
        self.guard.communicate()
        self.process.wait()
        self.errors.close()


def serve() -> None:
    """The child's side."""
    lift_memory_cap()
    gc.set_threshold(100_000)  # Collecting while the libraries load would slow every start.
    jobs, pipe = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Whatever a solver or a user's code prints or reads must stay out of the pipes.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    last: tuple[str, float] = ("", 0.0)

    def progress(doing: str, done: int, total: int) -> None:
        nonlocal last
        if doing != last[0] or time.monotonic() > last[1] + 0.1:
            last = (doing, time.monotonic())
            send(pipe, ("tick", (doing, done, total)))

    def outcome(function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[str, Any]:
        try:
            return "returned", function(*arguments, Watch(None, progress))
        except MemoryError:
            return "raised", TooLargeError("the machine ran out of memory")
        except SynthError as error:
            return "raised", error

    while True:
        send(pipe, outcome(*receive(jobs)), last_use=True)
