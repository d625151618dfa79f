"""The columns of a trick's table, for every reader and writer of rows as text.

A *column* is a field of `Rows`, and its *width* is how many numbers one row has in it. A *cell* is
those numbers. In a block of rows, a column is an array whose last axis runs over the rows.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from synth.check.forms import Rows
from synth.errors import FaultError
from synth.model.ranking import Array
from synth.rules.hands import DOWN
from synth.rules.trick import Trick

CARD_COLUMNS = ("hand", "show", "hide")
ALL_COLUMNS = (*CARD_COLUMNS, "turns", "secret")
HUGE_SECRET = 2**62
"""Stands for any larger secret in a file. It fits an array, and the checker rejects it too."""


class Columns:
    """Which columns a trick needs, and how wide every column is.

    >>> columns = Columns(Trick(13, 5, hidden=2, secret=3))
    >>> {name: columns.widths[name] for name in columns.needed}
    {'hand': 5, 'show': 3, 'hide': 2, 'secret': 1}
    """

    def __init__(self, trick: Trick) -> None:
        self.widths = {
            "hand": trick.hand,
            "show": trick.places,
            "hide": trick.hidden,
            "turns": trick.places,
            "secret": 1,
        }
        self.needed = list(CARD_COLUMNS)
        if trick.rotations > 1:
            self.needed.append("turns")
        if trick.secret > 1:
            self.needed.append("secret")

    def template(self, name: str, entry: str = "%d", separator: str = " ") -> str:
        """Return the template of one cell: `entry`, as many times as the column is wide."""
        return separator.join([entry] * self.widths[name])

    def split(self, names: Sequence[str], numbers: Array) -> dict[str, Array]:
        """Cut an array that holds these columns, one after another, into the columns."""
        stops = np.cumsum([self.widths[name] for name in names])
        arrays = dict(zip(names, np.split(numbers, stops[:-1]), strict=True))
        if "secret" in arrays:
            arrays["secret"] = arrays["secret"][0]  # It is one number, and not a list of one.
        return arrays

    def from_cells(
        self, name: str, cells: Sequence[Sequence[int | None]], lines: Array, unit: str
    ) -> Array:
        """Make a column of its cells. A cell of the wrong width makes the table invalid.

        `lines` numbers the cells for messages, and `unit` says what it counts: "line" or "row".
        """
        width = self.widths[name]
        if set(map(len, cells)) != {width}:
            row = next(row for row, cell in enumerate(cells) if len(cell) != width)
            message = (
                f"{unit} {lines[row]}: {name} has {len(cells[row])} entries, "
                f"and the trick needs {width}"
            )
            raise FaultError("count", message, **{unit: int(lines[row])})
        try:
            numbers = _as_array(list(chain.from_iterable(cells)))
        except OverflowError:
            message = f"{unit}s {lines[0]} to {lines[-1]} hold a number past 64 bits"
            raise FaultError("hand", message) from None
        return np.ascontiguousarray(numbers.reshape(len(cells), width).T)


def _as_array(entries: list[int | None]) -> Array:
    """Turn None into DOWN, which is -1. Negative cards are lowered, so that none passes for it."""
    try:
        numbers = np.array(entries, np.int64)
    except TypeError:  # Some entry is None.
        return np.array([_as_number(entry) for entry in entries], np.int64)
    numbers[numbers < 0] -= 1
    return numbers


def _as_number(entry: int | None) -> int:
    if entry is None:
        return DOWN
    return entry - 1 if entry < 0 else entry


def as_rows(arrays: dict[str, Array], lines: Array) -> Rows:
    """Make a block of the columns that a file gave. Turns and secrets that it left out are 0."""
    return Rows(
        hand=arrays["hand"],
        show=arrays["show"],
        hide=arrays["hide"],
        turns=arrays.get("turns", np.zeros_like(arrays["show"])),
        secret=arrays.get("secret", np.zeros(len(lines), np.int64)),
        served=np.ones(len(lines), bool),
        lines=lines,
    )


def lines_after(done: int, count: int) -> Array:
    """Number, from 1, the `count` lines or rows that follow the first `done`."""
    return np.arange(done + 1, done + 1 + count)
