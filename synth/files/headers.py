"""What a .json or .npz file says of itself. The rows of a table are passed over, not parsed."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from synth.errors import SynthError
from synth.files.disk import read_text, read_whole, suffix_of
from synth.files.documents import Json, parse_document
from synth.runtime.machine import require_memory

CHUNK = 1 << 20
_ROWS_START = re.compile(r'"rows"\s*:\s*\[')
_ROWS_END = re.compile(r"\}\s*\]")


def _pieces(path: Path, file: IO[str], text: str) -> Iterator[tuple[str, bool]]:
    """Runs of whole rows from just inside their list, then (True) the text from its `]` on."""
    text = text.lstrip()
    while not text.startswith("]"):
        if end := _ROWS_END.search(text):
            yield text[: end.start() + 1], False
            text = text[end.end() - 1 :]
            break
        if cut := text.rfind("}") + 1:
            yield text[:cut], False
        more = file.read(CHUNK)
        if not more:
            raise SynthError(f"{path} is truncated: its list of rows never closes")
        if len(text) - cut > CHUNK:
            raise SynthError(f"{path}: a row is not an object, or is over {CHUNK:,} characters")
        text = (text[cut:] + more).lstrip()
    yield text + file.read(CHUNK), True


def read_header(path: Path) -> Json:
    """The whole document, except that a table's `rows` is left empty."""
    if suffix_of(path) == ".npz":
        from synth.files import npz

        return npz.read_header(path)
    with read_text(path) as file:
        text = file.read(CHUNK)
        start = _ROWS_START.search(text)
        if not start:
            require_memory(20 * (size := path.stat().st_size), f"reading {path}")
            return parse_document(path, read_whole(path, size))
        tail = next(piece for piece, last in _pieces(path, file, text[start.end() :]) if last)
        if file.read(CHUNK).strip():
            raise SynthError(f"{path} goes on for too long after its rows")
    header = parse_document(path, text[: start.end()] + tail)
    if len(_ROWS_START.findall(text[: start.end()] + tail)) > 1 or header.get("rows") != []:
        raise SynthError(f'{path} must have one "rows", a list at the top level')
    return header


def row_texts(path: Path) -> Iterator[str]:
    """Runs of whole rows. Each but the first starts with a comma."""
    with read_text(path) as file:
        text = file.read(CHUNK)
        start = _ROWS_START.search(text)
        if not start:
            raise SynthError(f'{path} has no list of "rows"')
        yield from (piece for piece, last in _pieces(path, file, text[start.end() :]) if not last)
