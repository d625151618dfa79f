"""From a reader's lists of numbers to Rows, and from Rows to lines of text."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from synth.check.findings import FaultError
from synth.model.ranking import Array
from synth.model.strategy import Rows
from synth.trick import Trick

Cells = Sequence[Sequence[int | None]]


def widths(trick: Trick) -> dict[str, int]:
    return {"hand": trick.hand, "show": trick.places, "hide": trick.hidden, "turns": trick.places}


def column(trick: Trick, name: str, cells: Cells, lines: Array, unit: str) -> Array:
    """One column of a block. A row of the wrong length makes the table invalid, not unreadable."""
    width = widths(trick)[name]
    if set(map(len, cells)) != {width}:
        row = next(row for row, cell in enumerate(cells) if len(cell) != width)
        message = f"{unit} {lines[row]}: {name} has {len(cells[row])} entries, and the trick needs {width}"
        raise FaultError("count", message, **{unit: int(lines[row])})
    values = list(chain.from_iterable(cells))
    try:
        try:
            numbers = np.array(values, np.int64)
            numbers[numbers < 0] -= 1  # A card -1 must not pass for a face-down one.
        except TypeError:
            numbers = np.array([-1 if v is None else v - (v < 0) for v in values], np.int64)
    except OverflowError:
        raise FaultError(
            "hand", f"{unit}s {lines[0]} to {lines[-1]} hold a number past 64 bits"
        ) from None
    return np.ascontiguousarray(numbers.reshape(-1, width).T)


def as_rows(columns: dict[str, Array], lines: Array) -> Rows:
    turns = columns.get("turns", np.zeros_like(columns["show"]))
    secret = columns.get("secret", np.zeros(len(lines), np.int64))
    hand, show, hide = (columns[name] for name in ("hand", "show", "hide"))
    return Rows(hand, show, hide, turns, secret, np.ones(len(lines), bool), lines)


def plain_numbers(text: str, template: str) -> Array | None:
    """The inverse of `fill`, many times faster than a parser; None unless the text is just that.

    One row of the result for each `%d`.
    """
    data = np.frombuffer(b" " + text.encode(errors="replace") + b" ", np.uint8)
    values = data - np.uint8(ord("0"))
    digit = values < 10
    edges = np.flatnonzero(digit[1:] != digit[:-1]) + 1
    starts, lengths = edges[::2], edges[1::2] - edges[::2]
    rows, extra = divmod(len(starts), template.count("%d"))
    if extra or not rows or lengths.max() > 9 or ((values[starts] == 0) & (lengths > 1)).any():
        return None
    shape = data * ~digit  # Each number becomes one zero byte.
    digit[starts] = False
    if (
        shape[~digit][1:-1].tobytes() != template.replace("%d", "\0").encode() * rows
        or "\0" in text
    ):
        return None
    numbers = values[starts].astype(np.int64)
    for place in range(1, int(lengths.max())):
        numbers = np.where(
            lengths > place, numbers * 10 + values.take(starts + place, mode="clip"), numbers
        )
    return np.ascontiguousarray(numbers.reshape(rows, -1).T)


def split_columns(trick: Trick, names: Sequence[str], numbers: Array) -> dict[str, Array]:
    stops = np.cumsum([widths(trick).get(name, 1) for name in names])
    parts = zip(names, np.split(numbers, stops[:-1]), strict=True)
    return {name: part[0] if name == "secret" else part for name, part in parts}


def fill(template: str, *columns: Array) -> str:
    """The template once for each row, its `%d`s taken from the columns in turn."""
    numbers = np.vstack(columns)
    return str((template * numbers.shape[1]) % tuple(numbers.T.ravel().tolist()))
