"""The compact form: a JSON header and a few integer arrays, in a zip that NumPy can open."""

import contextlib
import json
import zipfile
from collections.abc import Iterable, Iterator
from math import prod
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from synth.errors import SynthError, TooLargeError
from synth.files.documents import Json, parse_document
from synth.model.ranking import Array
from synth.reading import opened
from synth.runtime.machine import require_memory

LONGEST_HEADER = 1 << 20
_UNIX = 3
"""The number by which a zip names that system."""
Lengths = tuple[int | None, ...]
"""The length that each axis of an array must have, or None where any will do."""


def write(file: IO[bytes], header: Json, arrays: dict[str, Array], deflate: bool = False) -> None:
    """Write the zip with no trace of the date or the system, so that its bytes never vary."""
    members = {"header": np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays}
    with zipfile.ZipFile(file, "w") as archive:
        for name, array in members.items():
            entry = zipfile.ZipInfo(f"{name}.npy")
            entry.create_system = _UNIX
            entry.external_attr = 0o644 << 16  # The file's permissions.
            entry.compress_type = zipfile.ZIP_DEFLATED if deflate else zipfile.ZIP_STORED
            entry.file_size = array.nbytes  # So that zipfile knows when it needs 64-bit sizes.
            with archive.open(entry, "w") as member:
                npy.write_array(member, np.ascontiguousarray(array), allow_pickle=False)


def read_array(path: Path, name: str, lengths: Lengths, most: int = 0) -> Array:
    """Read one array of integers. If a length is left open, it may have at most `most` entries.

    A small zip can claim a vast array, so the claim is checked before anything is unpacked.
    """
    with _open_member(path, name) as (member, unpacked_size):
        found, dtype = _claim_of(member)
        entries = prod(found)
        if None in lengths and entries > most:
            raise TooLargeError(
                f"too large: {name} in {path} has {entries:,} entries, and the most is {most:,}"
            )
        if dtype.kind not in "iu" or not _fits(found, lengths):
            raise SynthError(f"{path}: {name} is {dtype} of shape {found}, which does not fit")
        size = entries * dtype.itemsize
        if size > unpacked_size:
            raise SynthError(f"{path} is truncated: {name} is shorter than it claims")
        require_memory(size, f"reading {path}")
        member.seek(0)
        array = npy.read_array(member, allow_pickle=False)
        member.read(1)  # The checksum is compared at the end of a member.
        return np.asarray(array)


@contextlib.contextmanager
def _open_member(path: Path, name: str) -> Iterator[tuple[IO[bytes], int]]:
    """Open one array's file in the zip, with its size. Any failure in reading it is a SynthError."""
    with opened(path) as file:
        try:
            with zipfile.ZipFile(file) as archive, archive.open(f"{name}.npy") as member:
                yield member, archive.getinfo(member.name).file_size
        except KeyError:
            raise SynthError(f"{path} is not a strategy: it has no array named {name}") from None
        except SynthError:
            raise
        except Exception as error:
            # A damaged file can fail anywhere in zipfile or in NumPy's parser.
            raise SynthError(f"{path} is damaged or is no .npz file: {error}") from None


def _claim_of(member: IO[bytes]) -> tuple[tuple[int, ...], np.dtype[Any]]:
    """Return the lengths of the axes, and the type of entry, that a .npy file begins by stating."""
    if npy.read_magic(member) == (1, 0):
        lengths, _, dtype = npy.read_array_header_1_0(member)
    else:
        lengths, _, dtype = npy.read_array_header_2_0(member)
    return lengths, dtype


def _fits(found: tuple[int, ...], lengths: Lengths) -> bool:
    if len(found) != len(lengths):
        return False
    return all(wanted in (None, length) for wanted, length in zip(lengths, found, strict=True))


def refuse_other_arrays(path: Path, names: Iterable[str]) -> None:
    """Refuse a file unless it holds just its header and these arrays, each once."""
    with opened(path) as file, zipfile.ZipFile(file) as archive:
        if sorted(archive.namelist()) != sorted(f"{name}.npy" for name in ("header", *names)):
            raise SynthError(f"{path} holds an array twice, or one that has no meaning there")


def read_header(path: Path) -> Json:
    return parse_document(path, read_array(path, "header", (None,), LONGEST_HEADER).tobytes())
