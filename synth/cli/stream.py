"""Answer the lines of standard input, as they come.

Cards are typed as names (7S) or as numbers, and a line is answered in its own notation. A display
with every card face down has no notation, so it borrows that of the lines round it.
"""

import re
import sys
import threading
from collections.abc import Callable, Iterator

from synth.errors import SynthError
from synth.files.disk import as_text
from synth.files.notation import LONGEST_LINE
from synth.strategies.cards import NAME

PATIENCE = 1.0
"""The seconds that a line waits for another to show which notation is in use."""

Line = tuple[str, str]
"""The words that say where a line stands, for an error message, and then its text."""


def typed_lines() -> Iterator[Line]:
    """Give each line of standard input that is not blank."""
    stream = as_text(sys.stdin.buffer) if hasattr(sys.stdin.buffer, "peek") else sys.stdin  # type: ignore[arg-type]
    for number, line in enumerate(iter(lambda: stream.readline(LONGEST_LINE + 1), ""), 1):
        if line.strip("\ufeff \t\r\n"):
            yield f"line {number}: ", line


def answer_each(lines: Iterator[Line], answer: Callable[[str, str, bool], None]) -> None:
    """Call `answer(where, line, named)` on each line, with the notation that was last seen.

    Lines that come before any notation is seen wait for one. If none comes within PATIENCE, a
    timer answers them with names, so that someone typing at a terminal is not left waiting.
    """
    waiting: list[Line] = []
    failures: list[Exception] = []  # The timer's thread cannot raise to our caller.
    lock = threading.Lock()

    def answer_waiting(named: bool) -> None:
        with lock:
            try:
                while waiting and not failures:
                    answer(*waiting.pop(0), named)
            except (SynthError, OSError) as error:
                failures.append(error)

    timer = threading.Timer(PATIENCE, answer_waiting, [True])
    timer.daemon = True
    named = True
    notation_seen = False
    for where, line in lines:
        uses_names = _uses_names(line)
        if uses_names is not None:
            named = uses_names
            notation_seen = True
        with lock:
            waiting.append((where, line))
        timer_started = timer.ident is not None
        if not notation_seen and not timer_started:
            timer.start()
        elif notation_seen or not timer.is_alive():
            answer_waiting(named)
        if failures:
            break
    timer.cancel()
    answer_waiting(named)
    if failures:
        raise failures[0]


def _uses_names(line: str) -> bool | None:
    """Tell whether a line gives its cards by name. Return None if no card in it is face up."""
    # A turn (/1) and JSON's word for a face-down card are no faces.
    faces = re.sub(r"/[0-9]+|(?i:null)", "", line)
    # Any letter, digit, suit symbol or Unicode playing card is part of a face.
    if not re.search(r"[^\W_]|[♠-♧🂠-🃟]", faces):
        return None
    return bool(NAME.search(faces.upper()))
