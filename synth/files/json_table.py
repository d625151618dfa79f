"""Tables as .json, read and written as a stream, however the JSON is laid out."""

import contextlib
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

import msgspec
import numpy as np

from synth.errors import SynthError
from synth.files.documents import Json
from synth.files.headers import row_texts
from synth.files.templates import as_rows, column, fill, plain_numbers, split_columns, widths
from synth.model.strategy import Rows
from synth.referee.reading import STRICTLY
from synth.runtime.machine import in_parallel
from synth.trick import Trick


class _Row(msgspec.Struct, gc=False, forbid_unknown_fields=True):
    hand: list[int]
    show: list[int | None]
    hide: list[int]
    turns: list[int] | msgspec.UnsetType = msgspec.UNSET
    secret: int | msgspec.UnsetType = msgspec.UNSET


_DECODER = msgspec.json.Decoder(list[_Row])


def _layout(trick: Trick) -> tuple[list[str], str]:
    """The keys of a row, and its text as this tool writes it."""
    names = ["hand", "show", "hide", *["turns"] * (trick.rotations > 1)]
    fields = [f'"{name}": [{", ".join(["%d"] * widths(trick)[name])}]' for name in names]
    secret = trick.secret > 1
    return names + ["secret"] * secret, ",\n{" + ", ".join(fields + ['"secret": %d'] * secret) + "}"


def write(file: IO[bytes], header: Json, trick: Trick, blocks: Iterable[Rows]) -> None:
    names, template = _layout(trick)
    file.write(f'{json.dumps(header)[:-1]}, "rows": ['.encode())
    first = True
    for rows in filter(len, blocks):
        text = fill(template, *(getattr(rows, name) for name in names))
        file.write(re.sub(r"-1\b", "null", text[first:]).encode())
        first = False
    file.write(b"\n]}\n")


def read_rows(path: Path, trick: Trick) -> Iterator[Rows]:
    done, (names, template) = 0, _layout(trick)
    for piece, numbers in in_parallel(
        lambda text: (text, plain_numbers(text, template)), row_texts(path)
    ):
        if done and not piece.startswith(","):
            raise SynthError(f"{path} is not valid JSON: no comma after row {done}")
        if done and numbers is not None:
            rows = as_rows(
                split_columns(trick, names, numbers), done + 1 + np.arange(numbers.shape[1])
            )
        else:
            rows = _block(path, trick, _decode(path, piece[1:] if done else piece, done), done)
        yield rows
        done += len(rows)


def _decode(path: Path, piece: str, done: int) -> list[_Row]:
    with contextlib.suppress(msgspec.ValidationError, msgspec.DecodeError, RecursionError):
        rows = _DECODER.decode(f"[{piece}]")
        # The fast decoder lets a key be given twice, but then there is a colon too many.
        keys = 3 * len(rows)
        if piece.count(":") > keys:
            keys += sum(
                (r.turns is not msgspec.UNSET) + (r.secret is not msgspec.UNSET) for r in rows
            )
        if piece.count(":") == keys:
            return rows
    try:
        return msgspec.convert(json.loads(f"[{piece}]", **STRICTLY), list[_Row])
    except RecursionError:
        raise SynthError(f"{path} is nested too deeply") from None
    except msgspec.ValidationError as error:
        cause = re.sub(
            r"`\$\[(\d+)\]\.?(.*)`", lambda m: f"row {done + int(m[1]) + 1} {m[2]}", str(error)
        )
        raise SynthError(f"{path}: {cause.strip()}") from None
    except json.JSONDecodeError as error:
        row = done + 1 + piece.count("}", 0, error.pos - 1)
        raise SynthError(f"{path} is not valid JSON near row {row}") from None
    except ValueError as error:
        raise SynthError(f"{path}, in a row: {error}") from None


def _block(path: Path, trick: Trick, rows: list[_Row], done: int) -> Rows:
    lines = np.arange(len(rows)) + done + 1
    columns = {
        name: column(trick, name, [getattr(row, name) for row in rows], lines, "row")
        for name in ("hand", "show", "hide")
    }
    for name, needed in (("turns", trick.rotations > 1), ("secret", trick.secret > 1)):
        cells = [getattr(row, name) for row in rows]
        if needed and msgspec.UNSET in cells:
            raise SynthError(f'{path}: row {lines[cells.index(msgspec.UNSET)]} has no "{name}"')
        if name == "turns" and any(cells):
            zeros = [0] * trick.places
            columns[name] = column(trick, name, [cell or zeros for cell in cells], lines, "row")
        elif any(cells):
            columns[name] = np.array([max(-1, min(cell or 0, 2**62)) for cell in cells])
    return as_rows(columns, lines)
