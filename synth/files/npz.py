"""The compact form: a JSON header and a few integer arrays, in a zip that NumPy can open."""

import json
import zipfile
from collections.abc import Iterable
from math import prod
from pathlib import Path
from typing import IO

import numpy as np
from numpy.lib import format as npy

from synth.errors import SynthError, TooLargeError
from synth.files.disk import read_bytes
from synth.files.documents import Json, parse_document
from synth.model.ranking import Array
from synth.runtime.machine import require_memory


def write(file: IO[bytes], header: Json, arrays: dict[str, Array], deflate: bool = False) -> None:
    """Unlike `numpy.savez`, this writes no date."""
    members = {"header": np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays}
    with zipfile.ZipFile(file, "w") as archive:
        for name, array in members.items():
            entry = zipfile.ZipInfo(f"{name}.npy")
            entry.create_system, entry.external_attr = 3, 0o644 << 16
            entry.compress_type = zipfile.ZIP_DEFLATED if deflate else zipfile.ZIP_STORED
            entry.file_size = array.nbytes  # So that zipfile knows when it needs 64-bit sizes.
            with archive.open(entry, "w") as member:
                npy.write_array(member, np.ascontiguousarray(array), allow_pickle=False)


def read_array(path: Path, name: str, shape: tuple[int | None, ...], most: int = 0) -> Array:
    """One array of integers. Its shape (None: any length) is checked before anything is unpacked."""
    with read_bytes(path) as file:
        try:
            with zipfile.ZipFile(file) as archive, archive.open(f"{name}.npy") as member:
                first = npy.read_magic(member) == (1, 0)
                found, _, kind = (
                    npy.read_array_header_1_0 if first else npy.read_array_header_2_0
                )(member)
                fits = len(found) == len(shape) and all(
                    s in (None, f) for s, f in zip(shape, found, strict=True)
                )
                if None in shape and prod(found) > most:
                    raise TooLargeError(
                        f"too large: {name} in {path} has {prod(found):,} entries, and the most is {most:,}"
                    )
                if kind.kind not in "iu" or not fits:
                    raise SynthError(
                        f"{path}: {name} is {kind} of shape {found}, which does not fit"
                    )
                size = prod(found) * kind.itemsize
                if size > archive.getinfo(member.name).file_size:
                    raise SynthError(f"{path} is truncated: {name} is shorter than it claims")
                require_memory(size, f"reading {path}")
                member.seek(0)
                array = npy.read_array(member, allow_pickle=False)
                member.read(1)  # The checksum is compared at the end of a member.
                return np.asarray(array)
        except KeyError:
            raise SynthError(f"{path} is not a strategy: it has no array named {name}") from None
        except SynthError:
            raise
        except (
            Exception
        ) as error:  # A damaged header can fail anywhere in zipfile or NumPy's parser.
            raise SynthError(f"{path} is damaged or is no .npz file: {error}") from None


def refuse_other_arrays(path: Path, names: Iterable[str]) -> None:
    with read_bytes(path) as file, zipfile.ZipFile(file) as archive:
        if sorted(archive.namelist()) != sorted(f"{name}.npy" for name in ("header", *names)):
            raise SynthError(f"{path} holds an array twice, or one that has no meaning there")


def read_header(path: Path) -> Json:
    return parse_document(path, read_array(path, "header", (None,), 1 << 20).tobytes())
