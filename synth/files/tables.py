"""Strategy files of any of the three kinds, told apart by their extension."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import msgspec

from synth.check.findings import FaultError
from synth.check.rows import RowChecker, gather_displays, gather_moves
from synth.check.table_rules import FACE_DOWN, MATCHING
from synth.errors import SynthError
from synth.face_down.magician import Magician, MagicianTable
from synth.files import compact, csv_table, json_table
from synth.files.cyclic_rows import rows_of_orbits, table_of_orbits
from synth.files.disk import check_writable, suffix_of, write_atomically
from synth.files.documents import (
    STRATEGY,
    Json,
    as_shape,
    refuse_other_keys,
    stamped,
    trick_in,
    write_document,
)
from synth.learning.hiding_rule import HidingRule, HidingRuleText
from synth.model.ranking import hands_of
from synth.model.strategy import Rows, Strategy
from synth.model.table import Table
from synth.model.trick_strategy import TrickStrategy
from synth.runtime.watch import Watch
from synth.strategies.cards import Conventions
from synth.trick import Trick


class Naming(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """Which card of a real pack each number is."""

    suit_order: str
    major: str
    lowest_rank: str
    suits: str | None = None
    ranks: str | None = None


class Marks(msgspec.Struct, omit_defaults=True):
    """What a header says of a table, besides its trick."""

    partial: bool = False
    success_rate: float | None = None
    cards: Naming | None = None
    symmetry: Literal["cyclic"] | None = None
    """If set, each row stands for its orbit."""

    def put_on(self, strategy: TrickStrategy) -> TrickStrategy:
        strategy.partial, strategy.success_rate = self.partial, self.success_rate
        strategy.naming = self.naming
        return strategy

    @property
    def naming(self) -> dict[str, str]:
        return msgspec.to_builtins(self.cards) or {}


@dataclass(frozen=True)
class TableFile:
    """A strategy file whose header has been read."""

    path: Path
    trick: Trick
    marks: Marks
    header: Mapping[str, Any]
    conventions: Conventions

    @classmethod
    def open(cls, path: Path, header: Json, conventions: Conventions) -> "TableFile":
        trick, marks = trick_in(path, header), as_shape(path, header, Marks)
        if suffix_of(path) == ".csv" and csv_table.lists_orbits(path):
            marks.symmetry = "cyclic"
        trick.require_within(FACE_DOWN if trick.face_down else MATCHING, "a table of rows")
        if suffix_of(path) != ".npz":
            keys = "rule words" if "rule" in header else "cards partial success_rate symmetry rows"
            refuse_other_keys(path, header, f"trick {keys}")
        try:
            Conventions(**marks.naming)  # type: ignore[arg-type]
        except ValueError as error:
            raise SynthError(f"{path}: {error}") from None
        return cls(path, trick, marks, header, conventions)

    @property
    def lists_rows(self) -> bool:
        return suffix_of(self.path) == ".csv" or "rows" in self.header

    def rows(self, watch: Watch, lenient: bool = False) -> Iterator[Rows]:
        """The rows of a .json or .csv file, as they stand."""
        if suffix_of(self.path) == ".csv":
            blocks = csv_table.read_rows(self.path, self.trick, self.conventions, lenient)
        else:
            blocks = json_table.read_rows(self.path, self.trick)
        return _watched(blocks, self.trick, f"reading {self.path.name}", watch)

    def load(self, watch: Watch, lenient: bool = False) -> TrickStrategy:
        """With `lenient`, rows that break the rules are left out rather than reported."""
        if suffix_of(self.path) == ".npz":
            return self.marks.put_on(compact.read(self.path, self.trick, self.header))
        if "rule" in self.header and not self.lists_rows:
            rule = HidingRule(self.trick, as_shape(self.path, self.header["rule"], HidingRuleText))
            if self.header.get("words", rule.words()) != rule.words():
                raise FaultError("claim", "the words describe another rule")
            return rule
        unit = "line" if suffix_of(self.path) == ".csv" else "row"
        if self.marks.symmetry:
            return self.marks.put_on(table_of_orbits(self.trick, self.rows(watch), unit))
        dealt = suffix_of(self.path) == ".csv" and csv_table.lacks_displays(self.path)
        checker = RowChecker(self.trick, unit, lenient, dealt=dealt)
        return self.marks.put_on(tabulate(checker, self.rows(watch, lenient)))


def tabulate(checker: RowChecker, blocks: Iterable[Rows]) -> TrickStrategy:
    if checker.trick.face_down:
        return MagicianTable.from_displays(checker.trick, *gather_displays(checker, blocks))
    return Table(checker.trick, *gather_moves(checker, blocks))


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


def _header(trick: Trick, marks: Marks, **more: Any) -> Json:
    return stamped(STRATEGY, {"trick": trick.to_dict(), **msgspec.to_builtins(marks), **more})


def _named(trick: Trick, marks: Marks, conventions: Conventions) -> tuple[Marks, Conventions]:
    """A table made for other names than the usual ones must say so, or it would play other cards."""
    conventions = conventions.or_naming(marks.naming)
    unusual = conventions.naming and conventions.names(trick.deck)
    return msgspec.structs.replace(
        marks, cards=Naming(**conventions.naming) if unusual else None
    ), conventions


def write_rows(
    path: Path,
    trick: Trick,
    blocks: Iterable[Rows],
    marks: Marks,
    watch: Watch,
    conventions: Conventions,
) -> None:
    marks, conventions = _named(trick, marks, conventions)
    blocks = _watched(blocks, trick, f"writing {path.name}", watch)
    if suffix_of(path) == ".npz":
        save(path, marks.put_on(tabulate(RowChecker(trick, "row"), blocks)), watch, conventions)
        return
    with write_atomically(path) as file:
        if suffix_of(path) == ".csv":
            csv_table.write(file, trick, blocks, conventions, bool(marks.symmetry))
        else:
            json_table.write(file, _header(trick, marks), trick, blocks)


def save_rule(path: Path, rule: HidingRule) -> None:
    write_document(path, _header(rule.trick, Marks(), rule=rule.text, words=rule.words()))


def save(
    path: Path, strategy: Strategy, watch: Watch, conventions: Conventions, orbits: bool = False
) -> None:
    """Write a trick's strategy as a table, in the format that the extension names."""
    assert isinstance(strategy, TrickStrategy)
    strategy.trick.require_within(
        FACE_DOWN if strategy.trick.face_down else MATCHING, "a table of rows"
    )
    trick, cards = strategy.trick, Naming(**strategy.naming) if strategy.naming else None
    marks, conventions = _named(
        trick, Marks(strategy.partial, strategy.success_rate, cards), conventions
    )
    if suffix_of(path) == ".npz" and isinstance(strategy, Table | Magician):
        watch.tick(f"writing {path.name}")
        with write_atomically(path) as file:
            compact.write(file, _header(trick, marks), strategy)
        return
    if orbits:
        marks.symmetry = "cyclic"
        return write_rows(path, trick, rows_of_orbits(strategy), marks, watch, conventions)
    check_room(path, trick)
    if isinstance(strategy, HidingRule) and strategy.has_table:
        save(path, strategy.table(watch), watch, conventions)
    else:
        write_rows(path, trick, strategy.blocks(), marks, watch, conventions)
