"""Answer the lines of standard input, as they come.

The lines that have arrived together are a *block*, and are answered together. A block never waits
for more lines, so whoever sends one line gets its answer at once.

Cards are typed as names (7S) or as numbers, and a line is answered in its own notation. A display
with every card face down has no notation, so it borrows that of the lines round it.
"""

import codecs
import io
import re
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import IO

from synth.check.core.csv_records import LONGEST_LINE
from synth.errors import SynthError
from synth.reading import as_text
from synth.strategies.cards import NAME

PATIENCE = 1.0
"""The seconds that a line waits for another to show which notation is in use."""

BYTES_IN_A_BLOCK = 1 << 16

Line = tuple[int, str]
"""The number of a line, from 1, and its text. Cards on the command line have the number 0."""
Answerer = Callable[[list[Line], list[bool]], None]
"""Answers a block. It is told, for each line, whether names are in use there."""


def typed_lines() -> Iterator[Line]:
    """Give each line of standard input that is not blank."""
    return chain.from_iterable(typed_blocks())


def typed_blocks() -> Iterator[list[Line]]:
    """Give the lines of standard input that are not blank, in blocks that are not empty."""
    pieces: Iterator[str]
    if hasattr(sys.stdin.buffer, "peek"):
        pieces = _text_as_it_arrives(sys.stdin.buffer)  # type: ignore[arg-type]
    else:
        pieces = _lines_of(sys.stdin)
    next_number = 1
    for lines in _whole_lines(pieces):
        numbered = enumerate(lines, next_number)
        block = [(number, line) for number, line in numbered if line.strip("\ufeff \t\r\n")]
        next_number += len(lines)
        if block:
            yield block


def _text_as_it_arrives(file: io.BufferedReader) -> Iterator[str]:
    """Decode a file as `as_text` does. Each piece is what had arrived, with no wait for more."""
    with as_text(file) as text:
        assert isinstance(text, io.TextIOWrapper)
        characters = codecs.getincrementaldecoder(text.encoding)(errors="replace")
        decoder = io.IncrementalNewlineDecoder(characters, translate=True)
        while arrived := file.read1(BYTES_IN_A_BLOCK):
            yield decoder.decode(arrived)
        yield decoder.decode(b"", final=True)


def _whole_lines(pieces: Iterable[str]) -> Iterator[list[str]]:
    """For each piece of a text, give the lines that it completes."""
    unfinished = ""
    for piece in pieces:
        lines = list(_lines_of(io.StringIO(unfinished + piece)))
        unfinished = ""
        if lines and not lines[-1].endswith("\n") and len(lines[-1]) <= LONGEST_LINE:
            unfinished = lines.pop()
        yield lines
    yield [unfinished]


def _lines_of(text: IO[str]) -> Iterator[str]:
    """Give each line. One that is too long is cut, so that it is refused without being read whole."""
    return iter(partial(text.readline, LONGEST_LINE + 1), "")


def answer_in_notation(blocks: Iterable[list[Line]], answer: Answerer) -> None:
    """Call `answer` on the lines, each with the notation that was last seen.

    Lines that come before any notation is seen wait for one. If none comes within PATIENCE, a
    timer answers them with names, so that someone typing at a terminal is not left waiting.
    """
    waiting: list[Line] = []
    failures: list[Exception] = []  # The timer's thread cannot raise to our caller.
    lock = threading.Lock()

    def answer_waiting(named: bool) -> None:
        with lock:
            try:
                if waiting and not failures:
                    answer(waiting, _notations(waiting, named))
            except (SynthError, OSError) as error:
                failures.append(error)
            waiting.clear()

    timer = threading.Timer(PATIENCE, answer_waiting, [True])
    timer.daemon = True
    named = None
    for block in blocks:
        if named is None:
            named = _first_notation(block)
        with lock:
            waiting.extend(block)
        if named is not None:
            timer.cancel()
            answer_waiting(named)
            last_seen = _first_notation(reversed(block))
            named = named if last_seen is None else last_seen
        elif timer.ident is None:
            timer.start()
        elif not timer.is_alive():
            answer_waiting(True)
        if failures:
            break
    timer.cancel()
    answer_waiting(True)
    if failures:
        raise failures[0]


def _first_notation(lines: Iterable[Line]) -> bool | None:
    """Return `_uses_names` for the first of these lines that has a card face up, if any has."""
    notations = (_uses_names(line) for _, line in lines)
    return next((named for named in notations if named is not None), None)


def _notations(lines: list[Line], named: bool) -> list[bool]:
    """Tell for each line whether names are in use, given whether they were before the first."""
    notations = []
    for _, line in lines:
        uses_names = _uses_names(line)
        if uses_names is not None:
            named = uses_names
        notations.append(named)
    return notations


def _uses_names(line: str) -> bool | None:
    """Tell whether a line gives its cards by name. Return None if no card in it is face up."""
    # A turn (/1) and JSON's word for a face-down card are no faces.
    faces = re.sub(r"/[0-9]+|(?i:null)", "", line)
    # Any letter, digit, suit symbol or Unicode playing card is part of a face.
    if not re.search(r"[^\W_]|[♠-♧🂠-🃟]", faces):
        return None
    return bool(NAME.search(faces.upper()))
