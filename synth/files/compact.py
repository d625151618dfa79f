"""The arrays that each kind of table keeps in an .npz file."""

from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

import numpy as np

from synth.check import forms
from synth.errors import SynthError
from synth.face_down.affine import AffineMaps
from synth.face_down.affine_table import HANDS, AffineTable
from synth.face_down.displays import require_tabulable
from synth.face_down.magician import Magician, MagicianTable
from synth.files import npz
from synth.files.documents import Json, as_shape, refuse_other_keys
from synth.model.cyclic import CyclicTable
from synth.model.matching import code_type
from synth.model.ranking import Array, hands_of
from synth.model.table import Table
from synth.runtime.machine import require_memory
from synth.trick import Trick
from synth.words import unknown

KINDS: dict[type, str] = {
    Table: "table",
    CyclicTable: "cyclic",
    MagicianTable: "face-down",
    AffineTable: "face-down-orbits",
}
"""What a file's header calls each class of table."""


def _contents(table: Table | Magician) -> tuple[dict[str, int], dict[str, Array]]:
    """Return the numbers that stand in a table's header, and its arrays by their names."""
    match form := table.form():
        case forms.CodedRows():
            return {}, {"codes": form.codes, "places": form.places, "turns": form.turns}
        case forms.CyclicRows():
            steps = np.diff(form.orbits, prepend=0)
            return {}, {
                "codes": form.codes,
                "places": form.places,
                "turns": form.turns,
                "steps": steps,
            }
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


def write(file: IO[bytes], header: Json, table: Table | Magician) -> None:
    kind = KINDS[type(table)]
    numbers, arrays = _contents(table)
    for name in arrays.keys() - {"codes", "places", "turns"}:  # Those three are narrow already.
        arrays[name] = arrays[name].astype(code_type(arrays[name].max(initial=0)))
    # A full table's codes are close to random, so deflating them would only cost time.
    npz.write(file, header | {"kind": kind} | numbers, arrays, deflate=kind != KINDS[Table])


def read(path: Path, trick: Trick, header: Mapping[str, Any]) -> Table | Magician:
    classes = (MagicianTable, AffineTable) if trick.face_down else (Table, CyclicTable)
    kinds = [KINDS[each] for each in classes]
    if header.get("kind") not in kinds:
        raise unknown(f"kind of table in {path}:", header.get("kind"), kinds)
    read_table = _read_layers if trick.face_down else _read_moves
    table = read_table(path, trick, header)
    numbers, arrays = _contents(table)
    refuse_other_keys(path, header, f"trick cards partial success_rate kind {' '.join(numbers)}")
    npz.refuse_other_arrays(path, arrays)
    if complaint := table.malformed():
        raise SynthError(f"{path}: {complaint}")
    return table


def _most_entries(path: Path) -> int:
    """Moves and layers all differ, so they cannot be packed much. More is a file made to hang us."""
    return max(1 << 19, 100 * path.stat().st_size)


def _read_moves(path: Path, trick: Trick, header: Mapping[str, Any]) -> Table:
    hands = hands_of(trick).count
    require_memory(hands, f"a table of {trick}")
    places = npz.read_array(path, "places", (None, trick.places), _most_entries(path))
    moves = (places, npz.read_array(path, "turns", places.shape))
    if header["kind"] == KINDS[Table]:
        return Table(trick, npz.read_array(path, "codes", (hands * trick.slots,)), *moves)
    orbits = np.cumsum(npz.read_array(path, "steps", (None,), hands), dtype=np.int64)
    codes = npz.read_array(path, "codes", (len(orbits) * trick.slots,))
    return CyclicTable(trick, codes, *moves, orbits=orbits)


def _read_layers(path: Path, trick: Trick, header: Mapping[str, Any]) -> Magician:
    require_tabulable(trick)
    spares, group = (as_shape(path, header.get(key), int) for key in ("spares", "group"))
    if header["kind"] == KINDS[AffineTable]:
        if trick.hand not in HANDS:
            raise SynthError(
                f"{path}: a table of orbits is for a hand of {HANDS[0]} to {HANDS[-1]}"
            )
        maps = AffineMaps(
            *(as_shape(path, header.get(key), int) for key in ("modulus", "multiplier"))
        )
        free = {
            k: npz.read_array(path, f"free{k}", (k, None), _most_entries(path))
            for k in range(2, trick.hand)
        }
        prices = {k: npz.read_array(path, f"prices{k}", sets.shape[1:]) for k, sets in free.items()}
        return AffineTable(trick, spares, group, maps, free, prices)
    layers = [
        npz.read_array(path, f"layer{up}", (up + 4, None), _most_entries(path))
        for up in range(trick.hand)
    ]
    return MagicianTable(trick, spares, group, layers)
