"""Run the command as a process of its own, and interrupt it."""

import signal
import sys
import time

SYNTH = [sys.executable, "-m", "synth"]


def wait_for(condition):
    for _ in range(3000):
        if found := condition():
            return found
        time.sleep(0.02)
    raise AssertionError("it never happened")


def interrupt(process):
    process.send_signal(signal.SIGINT)
    _, errors = process.communicate(timeout=60)
    assert process.returncode == 130 and b"Traceback" not in errors
