"""Tables as .json, read and written as a stream, however the JSON is laid out."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

import msgspec
import numpy as np

from synth.errors import SynthError
from synth.files.blocks import as_rows, column, fill, widths
from synth.files.disk import read_text, read_whole
from synth.files.documents import LARGEST_DOCUMENT, parse_document
from synth.model.strategy import Rows
from synth.trick import Trick

CHUNK = 1 << 20
_ROWS_START = re.compile(r'"rows"\s*:\s*\[')
_ROWS_END = re.compile(r"\}\s*\]")


class _Row(msgspec.Struct, gc=False):
    hand: list[int]
    show: list[int | None]
    hide: list[int]
    turns: list[int] | None = None
    secret: int | None = None


_DECODER = msgspec.json.Decoder(list[_Row])


def write(file: IO[bytes], header: dict[str, Any], trick: Trick, blocks: Iterable[Rows]) -> None:
    names = ["hand", "show", "hide", *["turns"] * (trick.rotations > 1)]
    fields = [f'"{name}": [{", ".join(["%d"] * widths(trick)[name])}]' for name in names]
    if trick.secret > 1:
        names.append("secret")
        fields.append('"secret": %d')
    file.write(f'{json.dumps(header)[:-1]}, "rows": ['.encode())
    first = True
    for rows in filter(len, blocks):
        text = fill(",\n{" + ", ".join(fields) + "}", *(getattr(rows, name) for name in names))
        file.write(re.sub(r"-1\b", "null", text[first:]).encode())
        first = False
    file.write(b"\n]}\n")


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


def read_header(path: Path) -> dict[str, Any]:
    """The whole document, except that a table's `rows` is left empty."""
    with read_text(path) as file:
        text = file.read(CHUNK)
        start = _ROWS_START.search(text)
        if not start:
            return parse_document(path, read_whole(path, LARGEST_DOCUMENT))
        tail = next(piece for piece, last in _pieces(path, file, text[start.end() :]) if last)
        if file.read(CHUNK).strip():
            raise SynthError(f"{path} goes on for too long after its rows")
    header = parse_document(path, text[: start.end()] + tail)
    if len(_ROWS_START.findall(text[: start.end()] + tail)) > 1 or header.get("rows") != []:
        raise SynthError(f'{path} must have one "rows", a list at the top level')
    return header


def read_rows(path: Path, trick: Trick) -> Iterator[Rows]:
    with read_text(path) as file:
        text = file.read(CHUNK)
        start = _ROWS_START.search(text)
        if not start:
            raise SynthError(f'{path} has no list of "rows"')
        done = 0
        for piece, last in _pieces(path, file, text[start.end() :]):
            if last:
                return
            if done and not piece.startswith(","):
                raise SynthError(f"{path} is not valid JSON: no comma after row {done}")
            rows = _decode(path, piece[1:] if done else piece, done)
            yield _block(path, trick, rows, done)
            done += len(rows)


def _decode(path: Path, piece: str, done: int) -> list[_Row]:
    try:
        return _DECODER.decode(f"[{piece}]")
    except RecursionError:
        raise SynthError(f"{path} is nested too deeply") from None
    except msgspec.ValidationError as error:
        cause = re.sub(
            r"`\$\[(\d+)\]\.?(.*)`", lambda m: f"row {done + int(m[1]) + 1} {m[2]}", str(error)
        )
        raise SynthError(f"{path}: {cause.strip()}") from None
    except msgspec.DecodeError as error:
        fault = re.search(r"\(byte (\d+)\)", str(error))
        row = done + 1 + (piece.count("}", 0, int(fault[1]) - 1) if fault else 0)
        raise SynthError(f"{path} is not valid JSON near row {row}") from None


def _block(path: Path, trick: Trick, rows: list[_Row], done: int) -> Rows:
    lines = np.arange(len(rows)) + done + 1
    columns = {
        name: column(trick, name, [getattr(row, name) for row in rows], lines, "row")
        for name in ("hand", "show", "hide")
    }
    for name, needed in (("turns", trick.rotations > 1), ("secret", trick.secret > 1)):
        cells = [getattr(row, name) for row in rows]
        if needed and None in cells:
            raise SynthError(f'{path}: row {lines[cells.index(None)]} has no "{name}"')
        if name == "turns" and any(cells):
            zeros = [0] * trick.places
            columns[name] = column(trick, name, [cell or zeros for cell in cells], lines, "row")
        elif any(cells):
            columns[name] = np.array([max(-1, min(cell or 0, 2**62)) for cell in cells])
    return as_rows(columns, lines)
