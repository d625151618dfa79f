"""The arrays that each kind of table keeps in an .npz file."""

from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

import numpy as np

from synth.errors import SynthError
from synth.files import npz
from synth.files.documents import Json, as_shape, refuse_other_keys
from synth.model.affine import AffineMaps
from synth.model.cyclic import CyclicTable
from synth.model.displays import require_tabulable
from synth.model.magician import Magician, MagicianTable
from synth.model.matching import code_type
from synth.model.orbit_table import HANDS, OrbitTable
from synth.model.ranking import Array, hands_of
from synth.model.table import Table
from synth.runtime.machine import require_memory
from synth.trick import Trick
from synth.words import unknown


def _arrays(table: Table | Magician) -> dict[str, Array]:
    if isinstance(table, MagicianTable):
        return {f"layer{up}": layer for up, layer in enumerate(table.layers)}
    if isinstance(table, OrbitTable):
        parts = {"free": table.free, "prices": table.prices}
        return {f"{name}{size}": a for name, part in parts.items() for size, a in part.items()}
    assert isinstance(table, Table)
    orbits = {"steps": table.orbits} if isinstance(table, CyclicTable) else {}
    return {"codes": table.codes, "places": table.places, "turns": table.turns, **orbits}


def _numbers(table: Table | Magician) -> dict[str, int]:
    """Those that stand in the header."""
    maps = table.maps if isinstance(table, OrbitTable) else None
    numbers = {"spares": table.spares, "group": table.group} if isinstance(table, Magician) else {}
    return numbers | ({"modulus": maps.modulus, "multiplier": maps.multiplier} if maps else {})


def write(file: IO[bytes], header: Json, table: Table | Magician) -> None:
    header, arrays = header | {"kind": table.kind}, _arrays(table)
    if isinstance(table, Magician):
        header |= _numbers(table)
        arrays = {name: a.astype(code_type(a.max(initial=0))) for name, a in arrays.items()}
    if isinstance(table, CyclicTable):
        steps = np.ediff1d(table.orbits, to_begin=table.orbits[0])
        arrays["steps"] = steps.astype(code_type(steps.max()))
    # A full table's codes are close to random, so deflating them would only cost time.
    npz.write(file, header, arrays, deflate=table.kind != Table.kind)


def read(path: Path, trick: Trick, header: Mapping[str, Any]) -> Table | Magician:
    kinds = (
        [MagicianTable.kind, OrbitTable.kind] if trick.face_down else [Table.kind, CyclicTable.kind]
    )
    if header.get("kind") not in kinds:
        raise unknown(f"kind of table in {path}:", header.get("kind"), kinds)
    table = (
        _read_layers(path, trick, header) if trick.face_down else _read_moves(path, trick, header)
    )
    own = " ".join(_numbers(table))
    refuse_other_keys(path, header, f"trick cards partial success_rate kind {own}")
    npz.refuse_other_arrays(path, _arrays(table))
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
    if header["kind"] == Table.kind:
        return Table(trick, npz.read_array(path, "codes", (hands * trick.slots,)), *moves)
    orbits = np.cumsum(npz.read_array(path, "steps", (None,), hands), dtype=np.int64)
    codes = npz.read_array(path, "codes", (len(orbits) * trick.slots,))
    return CyclicTable(trick, codes, *moves, orbits=orbits)


def _read_layers(path: Path, trick: Trick, header: Mapping[str, Any]) -> Magician:
    require_tabulable(trick)
    spares, group = (as_shape(path, header.get(key), int) for key in ("spares", "group"))
    if header["kind"] == OrbitTable.kind:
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
        return OrbitTable(trick, spares, group, maps, free, prices)
    layers = [
        npz.read_array(path, f"layer{up}", (up + 4, None), _most_entries(path))
        for up in range(trick.hand)
    ]
    return MagicianTable(trick, spares, group, layers)
