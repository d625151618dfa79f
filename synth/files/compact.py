"""The arrays that each kind of table keeps in an .npz file. docs/formats.md has examples."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import IO, Any

import numpy as np

from synth.check import forms
from synth.errors import SynthError
from synth.files import npz
from synth.files.documents import Json, as_shape, refuse_other_keys
from synth.model.cyclic import CyclicTable
from synth.model.face_down.affine import AffineMaps
from synth.model.face_down.affine_table import HANDS, AffineTable
from synth.model.face_down.displays import require_tabulable
from synth.model.face_down.layer_table import LayerTable
from synth.model.face_down.table import FaceDownTable
from synth.model.matching import code_type
from synth.model.ranking import Array, hands_of
from synth.model.table import Table
from synth.rules.trick import Trick
from synth.runtime.machine import require_memory
from synth.words import unknown

KINDS: dict[type, str] = {
    Table: "table",
    CyclicTable: "cyclic",
    LayerTable: "face-down",
    AffineTable: "face-down-orbits",
}
"""What a file's header calls each class of table."""
_HEADER_KEYS = ("trick", "cards", "partial", "success_rate", "kind")
_ENTRY_FIELDS = 4
"""An entry of a layer has `named`, `start`, `count` and `first`, after its face-up groups."""


def _contents(table: Table | FaceDownTable) -> tuple[dict[str, int], dict[str, Array]]:
    """Return the numbers that stand in a table's header, and its arrays by their names."""
    match form := table.form():
        case forms.CodedRows():
            return {}, {"codes": form.codes, "places": form.places, "turns": form.turns}
        case forms.CyclicRows():
            moves = {"codes": form.codes, "places": form.places, "turns": form.turns}
            return {}, moves | {"steps": form.steps}
        case forms.Layers():
            layers = {f"layer{up}": layer for up, layer in enumerate(form.layers)}
            return {"spares": form.spares, "group": form.group}, layers
        case forms.AffineOrbits():
            numbers = {"spares": form.spares, "group": form.group}
            numbers |= {"modulus": form.modulus, "multiplier": form.multiplier}
            free = {f"free{size}": sets for size, sets in form.free.items()}
            prices = {f"prices{size}": each for size, each in form.prices.items()}
            return numbers, free | prices
    raise TypeError(f"{table} is no table")


def write(file: IO[bytes], header: Json, table: Table | FaceDownTable) -> None:
    """Write a table, with each array in the narrowest type that holds it."""
    kind = KINDS[type(table)]
    numbers, arrays = _contents(table)
    for name in arrays.keys() - {"codes", "places", "turns"}:  # Those three are narrow already.
        arrays[name] = arrays[name].astype(code_type(arrays[name].max(initial=0)))
    # A full table's codes are close to random, so deflating them would only cost time.
    npz.write(file, header | {"kind": kind} | numbers, arrays, deflate=kind != KINDS[Table])


def read(path: Path, trick: Trick, header: Mapping[str, Any]) -> Table | FaceDownTable:
    """Read a table, and refuse one that cannot even be played. Whether it is valid is not checked."""
    classes = (LayerTable, AffineTable) if trick.face_down else (Table, CyclicTable)
    kinds = [KINDS[each] for each in classes]
    if header.get("kind") not in kinds:
        raise unknown(f"kind of table in {path}:", header.get("kind"), kinds)
    table = _READERS[header["kind"]](path, trick, header)
    numbers, arrays = _contents(table)
    refuse_other_keys(path, header, [*_HEADER_KEYS, *numbers])
    npz.refuse_other_arrays(path, arrays)
    complaint = table.malformed()
    if complaint:
        raise SynthError(f"{path}: {complaint}")
    return table


def _read_list(path: Path, name: str, lengths: npz.Lengths) -> Array:
    """Read an array of any number of moves, entries or free sets.

    Those all differ, so they cannot be packed much. A small file that claims very many is refused,
    since it could only waste our time.
    """
    most = max(1 << 19, 100 * path.stat().st_size)
    return npz.read_array(path, name, lengths, most)


def _read_moves(path: Path, trick: Trick) -> tuple[Array, Array]:
    """Read the places and the turns of the moves that the codes stand for."""
    require_memory(hands_of(trick).count, f"a table of {trick}")
    places = _read_list(path, "places", (None, trick.places))
    return places, npz.read_array(path, "turns", places.shape)


def _integers(path: Path, header: Mapping[str, Any], *keys: str) -> list[int]:
    return [as_shape(path, header.get(key), int) for key in keys]


def _read_plain(path: Path, trick: Trick, header: Mapping[str, Any]) -> Table:
    places, turns = _read_moves(path, trick)
    codes = npz.read_array(path, "codes", (hands_of(trick).count * trick.slots,))
    return Table(trick, codes, places, turns)


def _read_cyclic(path: Path, trick: Trick, header: Mapping[str, Any]) -> CyclicTable:
    places, turns = _read_moves(path, trick)
    steps = npz.read_array(path, "steps", (None,), most=hands_of(trick).count)
    codes = npz.read_array(path, "codes", (len(steps) * trick.slots,))
    return CyclicTable(trick, codes, places, turns, orbits=np.cumsum(steps, dtype=np.int64))


def _read_layered(path: Path, trick: Trick, header: Mapping[str, Any]) -> LayerTable:
    require_tabulable(trick)
    spares, group = _integers(path, header, "spares", "group")
    layers = [
        _read_list(path, f"layer{face_up}", (face_up + _ENTRY_FIELDS, None))
        for face_up in range(trick.hand)
    ]
    return LayerTable(trick, spares, group, layers)


def _read_affine(path: Path, trick: Trick, header: Mapping[str, Any]) -> AffineTable:
    require_tabulable(trick)
    spares, group = _integers(path, header, "spares", "group")
    if trick.hand not in HANDS:
        raise SynthError(f"{path}: a table of orbits is for a hand of {HANDS[0]} to {HANDS[-1]}")
    maps = AffineMaps(*_integers(path, header, "modulus", "multiplier"))
    sizes = range(2, trick.hand)
    free = {size: _read_list(path, f"free{size}", (size, None)) for size in sizes}
    prices = {size: npz.read_array(path, f"prices{size}", free[size].shape[1:]) for size in sizes}
    return AffineTable(trick, spares, group, maps, free, prices)


_READERS: dict[str, Callable[[Path, Trick, Mapping[str, Any]], Table | FaceDownTable]] = {
    KINDS[Table]: _read_plain,
    KINDS[CyclicTable]: _read_cyclic,
    KINDS[LayerTable]: _read_layered,
    KINDS[AffineTable]: _read_affine,
}
