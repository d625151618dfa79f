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

from synth.errors import CrashError
from synth.runtime.jobs import Guard, outcome_of
from synth.runtime.lazy import own_this_process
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
_idle: list["Child"] = []


def in_child(function: Callable[..., Result], arguments: tuple[Any, ...], watch: Watch) -> Result:
    """Return `function(*arguments, watch)`. The time limit or Ctrl-C ends the child at once."""
    child = idle_child()
    try:
        child.submit((function, arguments))
        child.wait(watch)
    except BaseException:
        child.close()
        raise
    try:
        return child.answer()  # type: ignore[no-any-return]
    finally:
        keep_for_later(child)


def in_children(
    function: Callable[..., Result], jobs: list[tuple[Any, ...]], watch: Watch
) -> list[Result]:
    """Do as `in_child` does for several jobs side by side, each in a new process."""
    with contextlib.ExitStack() as stack:
        children = [stack.enter_context(contextlib.closing(Child())) for _ in jobs]
        for child, arguments in zip(children, jobs, strict=True):
            child.submit((function, arguments))
        results = []
        for child in children:
            child.wait(watch)
            results.append(child.answer())
        return results


def get_ready(function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
    """Have the next child run this meanwhile, and drop its result."""
    child = idle_child()
    child.submit((function, arguments))
    _idle.append(child)


@atexit.register
def end_idle_children() -> None:
    while _idle:
        _idle.pop().close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


def idle_process_ids() -> list[int]:
    return [child.process.pid for child in _idle]


def _surroundings() -> tuple[dict[str, str], list[str]]:
    return {**os.environ, "OPENBLAS_NUM_THREADS": "1"}, list(map(os.path.abspath, sys.path))


def idle_child() -> "Child":
    """Take a child that was kept, if it would still behave as a new one does, or else start one."""
    with contextlib.suppress(IndexError):  # Another thread may take the last one.
        while True:
            child = _idle.pop()
            if child.process.poll() is None and child.surroundings == _surroundings():
                child.taken = time.monotonic()
                return child
            child.close()
    return Child()


def keep_for_later(child: "Child") -> None:
    """Keep a child that has finished its work, if that was quick."""
    if time.monotonic() - child.taken < QUICK_SECONDS:
        _idle.append(child)
    else:
        child.close()


class Child:
    """A Python process that runs jobs one after another, and reports their progress."""

    def __init__(self) -> None:
        self.taken = time.monotonic()
        self.surroundings = _surroundings()
        environment, path = self.surroundings
        self.errors = tempfile.TemporaryFile()  # noqa: SIM115 (`close` closes it)
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *path],
            stdin=pipe,
            stdout=pipe,
            stderr=self.errors,
            env=environment,
        )
        self.guard = Guard(self.process.pid)
        self.jobs: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self.messages: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        self.unanswered = 0
        self.progress = ("starting", 0, 0)
        threading.Thread(target=self._exchange, args=(self.process,), daemon=True).start()

    def submit(self, job: Job) -> None:
        self.unanswered += 1
        self.progress = ("starting", 0, 0)
        self.jobs.put(job)

    def has_answered(self, seconds: float) -> bool:
        """Wait so long for a message, and say whether the last job has ended."""
        try:
            kind, value = self.messages.get(timeout=seconds)
        except queue.Empty:
            return False
        if kind == "ended":
            raise CrashError(f"the worker process ended without an answer: {self._last_words()}")
        if kind == "tick":
            self.progress = value
            return False
        self.unanswered -= 1
        self._outcome = (kind, value)
        return not self.unanswered

    def wait(self, watch: Watch) -> None:
        """Wait for the last job to end, and pass on its progress meanwhile."""
        while not self.has_answered(0.05):
            watch.tick(*self.progress)

    def answer(self) -> Any:
        """Hand over what the last job returned, or raise what it raised."""
        kind, value = self._outcome
        del self._outcome  # It may be large.
        if kind == "raised":
            raise value
        return value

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
        self.guard.close()
        self.process.wait()
        self.errors.close()


def serve() -> None:
    """In the child, run each job that comes in, and send back its progress and its outcome."""
    own_this_process()
    lift_memory_cap()
    gc.set_threshold(300_000)  # Collecting while the libraries load would slow every start.
    jobs = os.fdopen(os.dup(0), "rb")
    pipe = os.fdopen(os.dup(1), "wb")
    # Whatever a solver or a user's code prints or reads must stay out of the pipes.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    last_doing = ""
    last_sent = 0.0

    def progress(doing: str, done: int, total: int) -> None:
        nonlocal last_doing, last_sent
        if doing != last_doing or time.monotonic() > last_sent + 0.1:
            last_doing = doing
            last_sent = time.monotonic()
            send(pipe, ("tick", (doing, done, total)))

    while True:
        function, arguments = receive(jobs)
        send(pipe, outcome_of(function, (*arguments, Watch(None, progress))), last_use=True)
        del function, arguments  # They may be large.
