"""Take a .json or .npz file apart: its *header*, which is all that it says but the rows, and those.

A table in JSON may be larger than memory, and its other keys may stand after the rows. So the list
of rows is found in the text, and cut into pieces unparsed. A row is an object that holds only
numbers and lists of them, so each `}` ends a row, and the first `}` with a `]` after it ends the
list. A file in which that is untrue is no table, and the parser rejects its pieces.

msgspec cannot read a stream. ijson can, but takes about four times the CPU of the whole reader,
and would have to parse every row once more to reach the keys that follow them.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

from synth.errors import SynthError
from synth.files.disk import read_text, read_whole, suffix_of
from synth.files.documents import Json, parse_document
from synth.runtime.lazy import deferred
from synth.runtime.machine import require_memory

CHUNK = 1 << 20
"""How many characters are read at once. A row, and the text on either side of the rows, must fit."""
MEMORY_PER_BYTE = 20
"""Roughly how much a JSON text grows when it is parsed."""
_ROWS_START = re.compile(r'"rows"\s*:\s*\[')
_ROWS_END = re.compile(r"\}\s*\]")
_read_npz_header: Callable[[Path], Json] = deferred("synth.files.npz:read_header")


class _Piece(NamedTuple):
    text: str
    is_tail: bool = False
    """Whether this is the text from the list's `]` on, and not a run of whole rows."""


def read_header(path: Path) -> Json:
    """Return the whole document, except that a table's `rows` is left empty."""
    if suffix_of(path) == ".npz":
        return _read_npz_header(path)
    with read_text(path) as file:
        text = file.read(CHUNK)
        start = _ROWS_START.search(text)
        if not start:
            size = path.stat().st_size
            require_memory(MEMORY_PER_BYTE * size, f"reading {path}")
            return parse_document(path, read_whole(path, size))
        pieces = _pieces(path, file, text[start.end() :])
        tail = next(piece.text for piece in pieces if piece.is_tail)
        if file.read(CHUNK).strip():
            raise SynthError(f"{path} goes on for too long after its rows")
    without_rows = text[: start.end()] + tail
    header = parse_document(path, without_rows)
    if len(_ROWS_START.findall(without_rows)) > 1 or header.get("rows") != []:
        raise SynthError(f'{path} must have one "rows", a list at the top level')
    return header


def row_texts(path: Path) -> Iterator[str]:
    """Yield the text of the rows, in runs of whole rows. Each but the first starts with a comma."""
    with read_text(path) as file:
        text = file.read(CHUNK)
        start = _ROWS_START.search(text)
        if not start:
            raise SynthError(f'{path} has no list of "rows"')
        for piece in _pieces(path, file, text[start.end() :]):
            if not piece.is_tail:
                yield piece.text


def _pieces(path: Path, file: IO[str], text: str) -> Iterator[_Piece]:
    """Yield runs of whole rows, and then the tail. `text` is what has been read since the `[`."""
    text = text.lstrip()
    while not text.startswith("]"):
        end = _ROWS_END.search(text)
        if end:
            yield _Piece(text[: end.start() + 1])
            text = text[end.end() - 1 :]
            break
        after_last_row = text.rfind("}") + 1
        if after_last_row:
            yield _Piece(text[:after_last_row])
        unfinished = text[after_last_row:]
        more = file.read(CHUNK)
        if not more:
            raise SynthError(f"{path} is truncated: its list of rows never closes")
        if len(unfinished) > CHUNK:
            raise SynthError(f"{path}: a row is not an object, or is over {CHUNK:,} characters")
        text = (unfinished + more).lstrip()
    yield _Piece(text + file.read(CHUNK), is_tail=True)
