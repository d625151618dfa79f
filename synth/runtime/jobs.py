"""What a child process and a copy of this process have in common."""

import subprocess
import sys
from collections.abc import Callable
from typing import Any

from synth.errors import CrashError, DiskError, SynthError, TooLargeError

_GUARD = (
    "import os, signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN);"
    "sys.stdin.buffer.read(); os.kill(int(sys.argv[1]), 9)"
)


class Guard:
    """A small process that ends a worker if this process dies.

    The worker cannot watch for that itself, since a solver may hold its GIL for hours.
    """

    def __init__(self, process_id: int) -> None:
        command = [sys.executable, "-I", "-S", "-c", _GUARD, str(process_id)]
        null = subprocess.DEVNULL
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=null, stderr=null)

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()


def outcome_of(function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[str, Any]:
    """Call a function, and give the message that says what it returned or raised."""
    try:
        return "returned", function(*arguments)
    except MemoryError:
        return "raised", TooLargeError("the machine ran out of memory")
    except OSError as error:
        return "raised", DiskError(f"{error.strerror or error} {error.filename or ''}".strip())
    except (SynthError, CrashError) as error:
        return "raised", error
