"""Answer the lines of standard input, as they come."""

import re
import sys
import threading
from collections.abc import Callable, Iterator

from synth.errors import SynthError
from synth.strategies.cards import NAME

PATIENCE = 1.0
"""The seconds that a line waits for another to show which notation is in use."""


def typed_lines() -> Iterator[tuple[str, str]]:
    from synth.files.disk import as_text
    from synth.files.notation import LONGEST_LINE

    stream = as_text(sys.stdin.buffer) if hasattr(sys.stdin.buffer, "peek") else sys.stdin  # type: ignore[arg-type]
    for number, line in enumerate(iter(lambda: stream.readline(LONGEST_LINE + 1), ""), 1):
        if line.strip("\ufeff \t\r\n"):
            yield f"line {number}: ", line


def answer_each(
    lines: Iterator[tuple[str, str]], answer: Callable[[str, str, bool], None], named: bool | None
) -> None:
    """A line with every card face down is answered in the notation of the lines round it.

    If it comes first, it waits a moment for one. With none to go by, it gets a name.
    """
    held, turn, failures = list[tuple[str, str]](), threading.Lock(), list[Exception]()

    def release(named: bool) -> None:
        with turn:
            try:
                while held and not failures:
                    answer(*held.pop(0), named)
            except (SynthError, OSError) as error:
                failures.append(error)

    timer, watching = threading.Timer(PATIENCE, release, [True]), named is None
    timer.daemon = True
    for where, line in lines:
        if watching and re.search(
            r"[^\W_]|[♠-♧🂠-🃟]", shown := re.sub(r"/[0-9]+|(?i:null)", "", line)
        ):
            named = bool(NAME.search(shown.upper()))
        with turn:
            held.append((where, line))
        if named is None and timer.ident is None:
            timer.start()
        elif named is not None or not timer.is_alive():
            release(named is not False)
        if failures:
            break
    timer.cancel()
    release(named is not False)
    for error in failures:
        raise error
