"""Run a function in a child process, since solvers cannot be interrupted but a process can be ended."""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from typing import IO, Any, TypeVar

from synth.errors import CrashError, SynthError, TooLargeError
from synth.runtime.watch import Watch

Result = TypeVar("Result")
_START = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer);"
    "from synth.runtime.child import serve; serve()"
)


def in_child(function: Callable[..., Result], arguments: tuple[Any, ...], watch: Watch) -> Result:
    """Return `function(*arguments, watch)`. The time limit or Ctrl-C ends the child at once."""
    messages: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
    with tempfile.TemporaryFile() as errors:
        child = subprocess.Popen(
            [sys.executable, "-P", "-c", _START],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        )
        job = (function, arguments)
        courier = threading.Thread(target=_exchange, args=(child, job, messages), daemon=True)
        try:
            courier.start()
            kind, value = _wait(messages, watch)
        finally:
            child.kill()
            child.wait()
        if kind == "raised":
            raise value
        if kind == "ended":
            errors.seek(0)
            last_words = errors.read().decode(errors="replace").strip().splitlines()[-1:]
            cause = last_words[0] if last_words else "it was killed, perhaps for lack of memory"
            raise CrashError(f"the worker process ended without an answer: {cause}")
    return value  # type: ignore[no-any-return]


def _wait(messages: "queue.SimpleQueue[tuple[str, Any]]", watch: Watch) -> tuple[str, Any]:
    state = ("starting", 0, 0)
    while True:
        with contextlib.suppress(queue.Empty):
            kind, value = messages.get(timeout=0.05)
            if kind != "tick":
                return kind, value
            state = value
        watch.tick(*state)


def _exchange(child: Any, job: Any, messages: "queue.SimpleQueue[tuple[str, Any]]") -> None:
    try:
        with (
            contextlib.suppress(EOFError, OSError, pickle.UnpicklingError),
            child.stdout,
            child.stdin,
        ):
            for value in (sys.path, job):
                _send(child.stdin, value)
            while True:
                messages.put(pickle.load(child.stdout))
    finally:
        messages.put(("ended", None))


def _send(pipe: IO[bytes], value: Any) -> None:
    pickle.dump(value, pipe, protocol=5)
    pipe.flush()


def serve() -> None:
    """The child's side."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(1, signal.SIGKILL)  # PR_SET_PDEATHSIG: do not outlive the parent.
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a solver prints must stay out of the pipe.
    last: tuple[str, float] = ("", 0.0)

    def progress(doing: str, done: int, total: int) -> None:
        nonlocal last
        if doing != last[0] or time.monotonic() > last[1] + 0.1:
            last = (doing, time.monotonic())
            _send(pipe, ("tick", (doing, done, total)))

    function, arguments = pickle.load(sys.stdin.buffer)
    try:
        _send(pipe, ("returned", function(*arguments, Watch(None, progress))))
    except MemoryError:
        _send(pipe, ("raised", TooLargeError("the machine ran out of memory")))
    except SynthError as error:
        _send(pipe, ("raised", error))
