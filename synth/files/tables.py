"""Strategy files of any of the three kinds, told apart by their extension."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from strategies.cards import Conventions
from synth.check.rows import RowChecker, gather_displays, gather_moves
from synth.errors import SynthError
from synth.files import csv_table, json_table, npz
from synth.files.disk import check_writable, write_atomically
from synth.files.documents import STRATEGY, as_shape, is_partial, stamped, trick_in, write_document
from synth.model.cyclic import CyclicTable
from synth.model.magician import MagicianTable, require_tabulable
from synth.model.matching import code_type
from synth.model.ranking import hands_of
from synth.model.rule import Rule, RuleText
from synth.model.strategy import Rows, Strategy
from synth.model.table import Table
from synth.model.trick import Trick
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch
from synth.words import unknown

SUFFIXES = (".json", ".csv", ".npz")


def suffix_of(path: Path) -> str:
    if path.suffix.lower() not in SUFFIXES:
        raise SynthError(f"{path}: a table's name must end in .json, .csv or .npz")
    return path.suffix.lower()


@dataclass(frozen=True)
class TableFile:
    """A strategy file whose header has been read."""

    path: Path
    trick: Trick
    header: Mapping[str, Any]
    conventions: Conventions

    @classmethod
    def open(cls, path: Path, header: dict[str, Any], conventions: Conventions) -> "TableFile":
        if header["format"] != STRATEGY:
            raise SynthError(f"{path} is a {header['format']}, not a strategy")
        is_partial(path, header)
        return cls(path, trick_in(path, header), header, conventions)

    @property
    def lists_rows(self) -> bool:
        return suffix_of(self.path) != ".npz" and "rule" not in self.header

    @property
    def partial(self) -> bool:
        return bool(self.header.get("partial"))

    def rows(self, watch: Watch) -> Iterator[Rows]:
        """The rows of a .json or .csv file, as they stand."""
        if suffix_of(self.path) == ".csv":
            blocks = csv_table.read_rows(self.path, self.trick, self.conventions)
        else:
            blocks = json_table.read_rows(self.path, self.trick)
        return _watched(blocks, self.trick, f"reading {self.path.name}", watch)

    def load(self, watch: Watch, lenient: bool = False) -> Strategy:
        """With `lenient`, rows that break the rules are left out rather than reported."""
        if suffix_of(self.path) == ".npz":
            return self._load_arrays()
        if "rule" in self.header:
            return Rule(self.trick, as_shape(self.path, self.header["rule"], RuleText))
        unit = "line" if suffix_of(self.path) == ".csv" else "row"
        return tabulate(RowChecker(self.trick, unit, lenient), self.rows(watch), self.partial)

    def _load_arrays(self) -> Strategy:
        path, trick = self.path, self.trick
        kind, hands = self.header.get("kind"), hands_of(trick).count
        if trick.face_down:
            return self._load_layers()
        if kind not in (Table.kind, CyclicTable.kind):
            raise unknown(f"kind of strategy in {path}:", kind, [Table.kind, CyclicTable.kind])
        places = npz.read_array(path, "places", (None, trick.places))
        moves = (places, npz.read_array(path, "turns", places.shape))
        if kind == CyclicTable.kind:
            require_memory(hands, f"checking {trick}")
            orbits = np.cumsum(npz.read_array(path, "steps", (None,), hands), dtype=np.int64)
            codes = npz.read_array(path, "codes", (len(orbits) * trick.slots,))
            table: Table = CyclicTable(trick, codes, *moves, orbits=orbits)
        else:
            table = Table(
                trick, npz.read_array(path, "codes", (hands * trick.slots,)), *moves, self.partial
            )
        if complaint := table.malformed():
            raise SynthError(f"{path}: {complaint}")
        return table

    def _load_layers(self) -> Strategy:
        path, trick = self.path, self.trick
        require_tabulable(trick)
        spares, group = (as_shape(path, self.header.get(key), int) for key in ("spares", "group"))
        layers = [
            npz.read_array(path, f"layer{up}", (up + 4, None), 1 << 28) for up in range(trick.hand)
        ]
        table = MagicianTable(trick, spares, group, layers)
        if complaint := table.malformed():
            raise SynthError(f"{path}: {complaint}")
        return table


def read_header(path: Path) -> dict[str, Any]:
    return npz.read_header(path) if suffix_of(path) == ".npz" else json_table.read_header(path)


def tabulate(checker: RowChecker, blocks: Iterable[Rows], partial: bool) -> Strategy:
    if checker.trick.face_down:
        return MagicianTable.from_displays(checker.trick, *gather_displays(checker, blocks))
    return Table(checker.trick, *gather_moves(checker, blocks), partial)


def _watched(blocks: Iterable[Rows], trick: Trick, doing: str, watch: Watch) -> Iterator[Rows]:
    done, total = 0, hands_of(trick).count * trick.slots
    for rows in blocks:
        watch.tick(doing, done, total)
        done += len(rows)
        yield rows


def check_room(path: Path, trick: Trick) -> None:
    """Refuse at once a table that the disk cannot take."""
    text = (trick.hand + trick.places + trick.hidden) * (len(str(trick.deck)) + 1)
    per_row = {".npz": 1, ".csv": text, ".json": text + 40}[suffix_of(path)]
    check_writable(path, hands_of(trick).count * trick.slots * per_row)


def _header(trick: Trick, partial: bool, **more: Any) -> dict[str, Any]:
    return stamped(
        STRATEGY, {"trick": trick.to_dict(), **({"partial": True} if partial else {}), **more}
    )


def write_rows(
    path: Path,
    trick: Trick,
    blocks: Iterable[Rows],
    partial: bool,
    watch: Watch,
    first_card: int = 0,
) -> None:
    if suffix_of(path) == ".npz":
        save(path, tabulate(RowChecker(trick, "row"), blocks, partial), watch)
        return
    blocks = _watched(blocks, trick, f"writing {path.name}", watch)
    with write_atomically(path) as file:
        if suffix_of(path) == ".csv":
            csv_table.write(file, trick, blocks, first_card)
        else:
            json_table.write(file, _header(trick, partial), trick, blocks)


def save_rule(path: Path, rule: Rule) -> None:
    write_document(path, _header(rule.trick, False, rule=rule.text, words=rule.words()))


def save(path: Path, strategy: Strategy, watch: Watch, first_card: int = 0) -> None:
    if isinstance(strategy, Rule):
        check_room(path, strategy.trick)
        strategy = strategy.table(watch)
    if suffix_of(path) == ".npz" and isinstance(strategy, MagicianTable):
        shape = {"kind": strategy.kind, "spares": strategy.spares, "group": strategy.group}
        layers = {
            f"layer{up}": a.astype(code_type(a.max(initial=0)))
            for up, a in enumerate(strategy.layers)
        }
        with write_atomically(path) as file:
            npz.write(file, _header(strategy.trick, False, **shape), layers, deflate=True)
    elif suffix_of(path) == ".npz" and isinstance(strategy, Table):
        watch.tick(f"writing {path.name}")
        arrays = {"codes": strategy.codes, "places": strategy.places, "turns": strategy.turns}
        if isinstance(strategy, CyclicTable):
            arrays["steps"] = np.diff(strategy.orbits, prepend=0)
        with write_atomically(path) as file:
            npz.write(
                file,
                _header(strategy.trick, strategy.partial, kind=strategy.kind),
                arrays,
                "steps" in arrays,
            )
    else:
        check_room(path, strategy.trick)
        write_rows(path, strategy.trick, strategy.rows(), strategy.partial, watch, first_card)
