"""Tables as .json, read and written as a stream, however the JSON is laid out.

`headers.row_texts` cuts the list of rows into *pieces*, each a run of whole rows. A piece is read
by the fastest of three readers that accepts it:

1. `plain_numbers`, if it is laid out just as this tool writes it;
2. msgspec, if it is any other valid list of rows;
3. the standard library, which is slow, but strict about repeated keys, and says what is wrong.
"""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

import msgspec
import numpy as np
from msgspec import UNSET, UnsetType

from synth.check.forms import Rows
from synth.errors import SynthError
from synth.files.columns import CARD_COLUMNS, HUGE_SECRET, Columns, as_rows, lines_after
from synth.files.documents import Json
from synth.files.headers import row_texts
from synth.files.templates import fill, plain_numbers
from synth.model.ranking import Array
from synth.reading import STRICTLY
from synth.rules.hands import DOWN
from synth.rules.trick import Trick
from synth.runtime.machine import in_parallel


class _JsonRow(msgspec.Struct, gc=False, forbid_unknown_fields=True):
    hand: list[int]
    show: list[int | None]
    hide: list[int]
    turns: list[int] | UnsetType = UNSET
    secret: int | UnsetType = UNSET


_DECODER = msgspec.json.Decoder(list[_JsonRow])
_PLACE_OF_ERROR = re.compile(r"`\$\[(?P<index>\d+)\]\.?(?P<key>.*)`")
"""How msgspec says where a fault lies, such as `$[3].hand`."""


def _row_template(columns: Columns) -> str:
    """Return a row's text as this tool writes it, with the comma that comes before it."""
    fields = []
    for name in columns.needed:
        cell = columns.template(name, separator=", ")
        fields.append(f'"{name}": {cell}' if name == "secret" else f'"{name}": [{cell}]')
    return ",\n{" + ", ".join(fields) + "}"


def write(file: IO[bytes], header: Json, trick: Trick, blocks: Iterable[Rows]) -> None:
    """Write the header's keys, and then the rows, one on each line."""
    columns = Columns(trick)
    template = _row_template(columns).replace("%d", "%s")
    unclosed_header = json.dumps(header).removesuffix("}")
    file.write(f'{unclosed_header}, "rows": ['.encode())

    def text_of(rows: Rows) -> bytes:
        entries = (getattr(rows, name) for name in columns.needed)
        return fill(template, *entries, word=_card_or_null)

    for number, text in enumerate(in_parallel(text_of, filter(len, blocks))):
        file.write(text if number else text.removeprefix(b","))
    file.write(b"\n]}\n")


def _card_or_null(entry: int) -> str:
    return "null" if entry == DOWN else str(entry)


def read_rows(path: Path, trick: Trick) -> Iterator[Rows]:
    """Yield the rows in blocks, in the order of the file."""
    columns = Columns(trick)
    template = _row_template(columns)

    def with_plain_numbers(piece: str) -> tuple[str, Array | None]:
        return piece, plain_numbers(piece, template)

    done = 0
    for piece, numbers in in_parallel(with_plain_numbers, row_texts(path)):
        if done and not piece.startswith(","):
            raise SynthError(f"{path} is not valid JSON: no comma after row {done}")
        # The template starts with a comma, which the first piece must not have.
        if done and numbers is not None:
            lines = lines_after(done, numbers.shape[1])
            rows = as_rows(columns.split(columns.needed, numbers), lines)
        else:
            decoded = _decode(path, piece[1:] if done else piece, done)
            rows = _as_block(path, columns, decoded, done)
        yield rows
        done += len(rows)


def _decode(path: Path, piece: str, done: int) -> list[_JsonRow]:
    """Parse a piece that has no comma before it, and that follows `done` rows."""
    try:
        rows = _DECODER.decode(f"[{piece}]")
    except (msgspec.ValidationError, msgspec.DecodeError, RecursionError):
        return _decode_strictly(path, piece, done)
    if _repeats_a_key(piece, rows):
        return _decode_strictly(path, piece, done)
    return rows


def _repeats_a_key(piece: str, rows: list[_JsonRow]) -> bool:
    """msgspec lets a key be given twice, but the text then has more colons than the rows keys."""
    spare_colons = piece.count(":") - len(CARD_COLUMNS) * len(rows)
    if not spare_colons:
        return False
    optional_keys = sum((row.turns is not UNSET) + (row.secret is not UNSET) for row in rows)
    return spare_colons != optional_keys


def _decode_strictly(path: Path, piece: str, done: int) -> list[_JsonRow]:
    """Parse a piece with the standard library. An error names its row, counted in the whole file."""

    def in_words(place: re.Match[str]) -> str:
        return f"row {done + int(place['index']) + 1} {place['key']}"

    try:
        return msgspec.convert(json.loads(f"[{piece}]", **STRICTLY), list[_JsonRow])
    except RecursionError:
        raise SynthError(f"{path} is nested too deeply") from None
    except msgspec.ValidationError as error:
        cause = _PLACE_OF_ERROR.sub(in_words, str(error))
        raise SynthError(f"{path}: {cause.strip()}") from None
    except json.JSONDecodeError as error:
        row = done + 1 + piece.count("}", 0, error.pos - 1)
        raise SynthError(f"{path} is not valid JSON near row {row}") from None
    except ValueError as error:
        raise SynthError(f"{path}, in a row: {error}") from None


def _as_block(path: Path, columns: Columns, rows: list[_JsonRow], done: int) -> Rows:
    """Gather parsed rows into arrays. Turns or secrets that the trick lacks go to the checker too."""
    lines = lines_after(done, len(rows))

    def cells_of(name: str) -> list[Any]:
        return [getattr(row, name) for row in rows]

    def optional_cells(name: str) -> list[Any]:
        cells = cells_of(name)
        if name in columns.needed and UNSET in cells:
            raise SynthError(f'{path}: row {lines[cells.index(UNSET)]} has no "{name}"')
        return cells

    arrays = {name: columns.from_cells(name, cells_of(name), lines, "row") for name in CARD_COLUMNS}
    turns = optional_cells("turns")
    if any(turns):
        unturned = [0] * columns.widths["turns"]
        turns = [cell or unturned for cell in turns]
        arrays["turns"] = columns.from_cells("turns", turns, lines, "row")
    secrets = optional_cells("secret")
    if any(secrets):
        arrays["secret"] = np.array([max(-1, min(cell or 0, HUGE_SECRET)) for cell in secrets])
    return as_rows(arrays, lines)
