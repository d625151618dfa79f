"""Write and read many rows at once, where all have the same text around their numbers.

A *template* is the text of one row, with `%d` for each number. A table may have hundreds of
millions of rows, so neither direction has a Python loop over them.

`plain_numbers` is only a short cut: any text that it declines goes to the JSON or CSV parser, which
also words the errors. No library does its job as fast. Decoding the rows with msgspec takes about
three times the CPU. NumPy's own readers do not check the text between the numbers, and with a
regular expression for that they take nearly twice the CPU.
"""

import re
from collections.abc import Callable, Iterable

import numpy as np

from synth.model.ranking import Array

MOST_DIGITS = 9
"""Longer numbers are left to the parser, so nothing here can overflow."""


def fill(template: str, *columns: Array, word: Callable[[int], str] = str) -> bytes:
    """Write the template once for each row, with its entries taken from the columns in turn.

    A `%s` stands for the `word` of an entry. Each entry is looked up, with the text that follows it,
    in a list of texts that are padded to one length with zero bytes. Those are then left out.

    >>> fill("%d-%s;", np.array([1, 30]), np.array([2, 4]), word=lambda count: "x" * count)
    b'1-xx;30-xxxx;'
    """
    opening, *pieces = re.split("(?=%[ds])", template)
    entries = [entry for column in columns for entry in np.atleast_2d(column)]
    texts = []
    for piece, entry in zip(pieces, entries, strict=True):
        values, positions = _values_in(entry)
        written = map(word if piece.startswith("%s") else str, values)
        padded = np.array([f"{opening}{each}{piece[2:]}".encode() for each in written])
        texts.append(padded.take(positions))
        opening = ""
    return bytes(np.rec.fromarrays(texts).tobytes().translate(None, b"\0"))


def _values_in(entry: Array) -> tuple[Iterable[int], Array]:
    """Give some values, and the position of each entry among them."""
    lowest, highest = int(entry.min()), int(entry.max())
    if highest - lowest < len(entry) and entry.dtype != object:
        return range(lowest, highest + 1), entry.astype(np.int64, copy=False) - lowest
    values, positions = np.unique(entry, return_inverse=True)
    return values.tolist(), positions


def plain_numbers(text: str, template: str) -> Array | None:
    """Undo `fill`: return, for each `%d`, its number in every row.

    Return None unless the text is just the template over and over, with numbers that are not
    negative and have no leading zero.

    >>> plain_numbers("1-2;30-4;", "%d-%d;").tolist(), plain_numbers("1-2;30+4;", "%d-%d;")
    ([[1, 30], [2, 4]], None)
    """
    if "\0" in text:  # A zero byte will stand for a number.
        return None
    # With a space at each end, every run of digits has a character before it and one after it.
    characters = np.frombuffer(b" " + text.encode(errors="replace") + b" ", np.uint8)
    digits = characters - np.uint8(ord("0"))  # What lies below "0" wraps round, past 9.
    is_digit = digits < 10
    edges = np.flatnonzero(is_digit[1:] != is_digit[:-1]) + 1
    starts = edges[::2].copy()  # NumPy would copy a strided array each time it is an index.
    lengths = edges[1::2] - starts

    row_count, left_over = divmod(len(starts), template.count("%d"))
    if left_over or not row_count or lengths.max() > MOST_DIGITS:
        return None
    has_leading_zero = (digits.take(starts) == 0) & (lengths > 1)
    if has_leading_zero.any():
        return None
    expected_outline = template.replace("%d", "\0").encode() * row_count
    if _outline(characters, is_digit, starts) != expected_outline:
        return None
    numbers = _read_runs(digits, starts, lengths)
    return np.ascontiguousarray(numbers.reshape(row_count, -1).T, np.int64)


def _outline(characters: Array, is_digit: Array, starts: Array) -> bytes:
    """Return the text with one zero byte for each number, and without the two added spaces."""
    kept = ~is_digit
    digits_zeroed = characters * kept
    kept[starts] = True
    return bytes(digits_zeroed.compress(kept)[1:-1].tobytes())


def _read_runs(digits: Array, starts: Array, lengths: Array) -> Array:
    """Read all the runs of digits side by side, by Horner's rule."""
    numbers = digits.take(starts).astype(np.int32)
    for position in range(1, int(lengths.max())):
        next_digits = digits[position:].take(starts, mode="clip")
        numbers = np.where(lengths > position, numbers * 10 + next_digits, numbers)
    return numbers
