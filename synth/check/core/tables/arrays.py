"""Reading an .npz file, which is a zip of arrays of integers in NumPy's format.

Each array begins by stating its type and its shape. A small zip can state a vast array, so those
are tested before anything is unpacked. No other type is read, so a file cannot run code.
"""

import contextlib
import re
import sys
from array import array
from collections.abc import Iterable, Iterator, Sequence
from math import prod
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from synth.check.core.context import Context
from synth.errors import SynthError
from synth.reading import Json, at_most, parse_json

ARRAY_PREAMBLE = re.compile(
    rb"\{'descr': '(?P<order>[<>|])(?P<type>[iu][1248])', "
    rb"'fortran_order': (?P<by_columns>True|False), 'shape': \((?P<shape>[0-9, ]{1,60})\), \}\s*"
)
BYTES_AT_ONCE = 1 << 20
ARRAY_TYPES = {
    "i1": "b",
    "u1": "B",
    "i2": "h",
    "u2": "H",
    "i4": "i",
    "u4": "I",
    "i8": "q",
    "u8": "Q",
}
"""What Python's `array` calls each of NumPy's types."""


class ArrayFile:
    """The arrays of one file."""

    def __init__(self, context: Context) -> None:
        """Open the file that is being checked."""
        self.path = context.path
        self.context = context
        # Moves, entries and free sets all differ, so an honest list of them cannot be packed much.
        self.longest_list = max(2**19, 100 * self.path.stat().st_size)

    @contextlib.contextmanager
    def opened(self) -> Iterator[ZipFile]:
        """Open the zip. A damaged one can fail anywhere within."""
        if not self.path.is_file():
            raise SynthError(f"cannot read {self.path}: it is not an ordinary file")
        try:
            with ZipFile(self.path) as archive:
                yield archive
        except SynthError:
            raise
        except Exception as error:
            raise SynthError(f"{self.path} is damaged or is no .npz file: {error}") from None

    def header(self) -> Json:
        """Return the JSON object that says what the file is."""
        return parse_json(bytes(iter(self.vector("header", most=2**20))))

    def require_just(self, names: Iterable[str]) -> None:
        """Refuse the file unless it holds its header and these arrays, each once, and no other."""
        expected = sorted(f"{name}.npy" for name in ("header", *names))
        with self.opened() as archive:
            if sorted(archive.namelist()) != expected:
                raise SynthError(f"{self.path.name} must hold just {', '.join(expected)}")

    def vector(self, name: str, length: int | None = None, most: int = 2**40) -> Any:
        """Read an array with one axis, which must have this length if one is given."""
        return self.read(name, (length,), most)[0]

    def rows(self, name: str, width: int) -> list[tuple[int, ...]]:
        """Read a matrix of this width, and list its rows."""
        entries, by_columns = self.read(name, (None, width), self.longest_list)
        return cut_into_tuples(entries, width, are_adjacent=not by_columns)

    def columns(self, name: str, height: int) -> list[tuple[int, ...]]:
        """Read a matrix of this height, and list its columns."""
        entries, by_columns = self.read(name, (height, None), self.longest_list)
        return cut_into_tuples(entries, height, are_adjacent=by_columns)

    def read(
        self, name: str, lengths: tuple[int | None, ...], most: int
    ) -> tuple[Sequence[int], bool]:
        """Return an array's entries as they are stored, and whether that is column by column.

        Its axes must have these lengths, where None allows any.
        """
        where = f"{name} in {self.path.name}"
        with self.opened() as archive:
            # Python unpacks the other methods of compression with no bound on the size.
            if archive.getinfo(f"{name}.npy").compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise SynthError(f"{where} is compressed in a way that NumPy does not use")
            with archive.open(f"{name}.npy") as member:
                stated = read_preamble(member, where)
                shape = tuple(map(int, re.findall(rb"[0-9]+", stated["shape"])))
                at_most(prod(shape), most, f"entries of {where}")
                if not shape_fits(shape, lengths):
                    raise SynthError(f"{where} has the shape {shape}, which does not fit")
                entries = array(ARRAY_TYPES[stated["type"].decode()])
                size = prod(shape) * entries.itemsize
                self.context.require_room(size, where)
                while len(entries) <= prod(shape) and (piece := member.read(BYTES_AT_ONCE)):
                    entries.frombytes(piece)
        if len(entries) != prod(shape):
            raise SynthError(f"{where} is not as long as it says")
        if (stated["order"] == b">") != (sys.byteorder == "big"):
            entries.byteswap()
        return entries, stated["by_columns"] == b"True"


def read_preamble(member: IO[bytes], where: str) -> re.Match[bytes]:
    """Read the text with which an array states its type and its shape."""
    if member.read(8) == b"\x93NUMPY\x01\x00":
        length = int.from_bytes(member.read(2), "little")
        stated = ARRAY_PREAMBLE.fullmatch(member.read(length))
        if stated:
            return stated
    raise SynthError(f"{where} is not an array of integers")


def shape_fits(shape: tuple[int, ...], lengths: tuple[int | None, ...]) -> bool:
    """Say whether a shape has these lengths, where None allows any."""
    if len(shape) != len(lengths):
        return False
    return all(wanted in (None, found) for wanted, found in zip(lengths, shape, strict=True))


def cut_into_tuples(entries: Sequence[int], size: int, are_adjacent: bool) -> list[tuple[int, ...]]:
    """Cut a matrix into its rows or its columns, whose entries are stored together or else apart."""
    count = len(entries) // size
    at_most(count, 10**7, "rows or columns of a matrix")
    if are_adjacent:
        by_place = [entries[place::size] for place in range(size)]
    else:
        by_place = [entries[place * count : (place + 1) * count] for place in range(size)]
    return list(zip(*by_place, strict=True))
