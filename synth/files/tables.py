"""Read and write a trick's strategy as .json, .csv or .npz, told apart by the extension.

The two text formats list rows, which pass through as a stream of blocks. An .npz file holds the
arrays of a whole table. A .json file may hold a hiding rule in place of rows.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import msgspec

from synth.check.fast.rows import RowChecker, gather_displays, gather_moves
from synth.check.forms import Rows
from synth.errors import FaultError, SynthError
from synth.files import compact, csv_table, json_table
from synth.files.columns import CARD_COLUMNS, Columns
from synth.files.cyclic_rows import rows_of_orbits, table_of_orbits
from synth.files.disk import check_writable, suffix_of, write_atomically
from synth.files.documents import (
    STRATEGY,
    Json,
    as_shape,
    refuse_other_keys,
    stamped,
    write_document,
)
from synth.model.capacity import Capacities
from synth.model.face_down.layer_table import LayerTable
from synth.model.face_down.table import FaceDownTable
from synth.model.hiding_rules.rule import HidingRule, HidingRuleText
from synth.model.ranking import hands_of
from synth.model.strategy import Strategy
from synth.model.table import Table
from synth.model.trick_strategy import TrickStrategy
from synth.rules.support import FACE_DOWN, MATCHING
from synth.rules.trick import Trick
from synth.runtime.watch import Watch
from synth.strategies.cards import Conventions

_KEYS_OF_A_RULE = ("trick", "rule", "words")
_KEYS_OF_A_TABLE = ("trick", "cards", "partial", "success_rate", "symmetry", "rows")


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
    """If set, each row stands for all its shifts."""

    def put_on(self, strategy: TrickStrategy) -> TrickStrategy:
        """Copy these marks to a strategy, and return it."""
        strategy.partial = self.partial
        strategy.success_rate = self.success_rate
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
    capacities: Capacities
    """With these, orders are dealt to the rows of a .csv file that says only what is hidden."""
    is_dealt: bool

    @classmethod
    def open(
        cls, path: Path, header: Json, conventions: Conventions, capacities: Capacities
    ) -> "TableFile":
        """Check what the header says. No row is checked yet."""
        trick = capacities.trick
        marks = as_shape(path, header, Marks)
        opening = csv_table.opening_of(path) if suffix_of(path) == ".csv" else None
        if opening and opening.lists_orbits:
            marks.symmetry = "cyclic"
        _require_table_of_rows(trick)
        if suffix_of(path) != ".npz":
            keys = _KEYS_OF_A_RULE if "rule" in header else _KEYS_OF_A_TABLE
            refuse_other_keys(path, header, keys)
        try:
            Conventions(**marks.naming)  # type: ignore[arg-type]
        except ValueError as error:
            raise SynthError(f"{path}: {error}") from None
        return cls(
            path,
            trick,
            marks,
            header,
            conventions,
            capacities,
            bool(opening and opening.lacks_displays),
        )

    @property
    def lists_rows(self) -> bool:
        return "rows" in self.header

    def rows(self, watch: Watch, lenient: bool = False) -> Iterator[Rows]:
        """Yield the rows of a .json or .csv file in blocks, unchecked."""
        if suffix_of(self.path) == ".csv":
            blocks = csv_table.read_rows(self.path, self.capacities, self.conventions, lenient)
        else:
            blocks = json_table.read_rows(self.path, self.trick)
        return _watched(blocks, self.trick, f"reading {self.path.name}", watch)

    def load(self, watch: Watch, lenient: bool = False) -> TrickStrategy:
        """Read the strategy. With `lenient`, rows that break the rules are left out, not reported."""
        if suffix_of(self.path) == ".npz":
            return self.marks.put_on(compact.read(self.path, self.trick, self.header))
        if "rule" in self.header and not self.lists_rows:
            return self._hiding_rule()
        return self.marks.put_on(self._table_of_rows(watch, lenient))

    def _hiding_rule(self) -> HidingRule:
        rule = HidingRule(self.trick, as_shape(self.path, self.header["rule"], HidingRuleText))
        if self.header.get("words", rule.words()) != rule.words():
            raise FaultError("claim", "the words describe another rule")
        return rule

    def _table_of_rows(self, watch: Watch, lenient: bool) -> TrickStrategy:
        unit = "line" if suffix_of(self.path) == ".csv" else "row"
        if self.marks.symmetry:
            return table_of_orbits(self.trick, self.rows(watch), unit)
        checker = RowChecker(self.trick, unit, lenient, dealt=self.is_dealt)
        return tabulate(checker, self.rows(watch, lenient))


def tabulate(checker: RowChecker, blocks: Iterable[Rows]) -> TrickStrategy:
    """Make a table of these rows, each of which must pass the checker."""
    if checker.trick.face_down:
        return LayerTable.from_displays(checker.trick, *gather_displays(checker, blocks))
    return Table(checker.trick, *gather_moves(checker, blocks))


def require_rows(strategy: Strategy) -> TrickStrategy:
    """Return a strategy if it can give its rows in blocks, and otherwise refuse it."""
    if not isinstance(strategy, TrickStrategy):
        raise SynthError("a strategy from the general methods has no rows to set beside others")
    return strategy


def _require_table_of_rows(trick: Trick) -> None:
    trick.require_within(FACE_DOWN if trick.face_down else MATCHING, "a table of rows")


def _watched(blocks: Iterable[Rows], trick: Trick, doing: str, watch: Watch) -> Iterator[Rows]:
    """Pass the blocks on, reporting progress and heeding the clock."""
    total = hands_of(trick).count * trick.slots
    done = 0
    for rows in blocks:
        watch.tick(doing, done, total)
        done += len(rows)
        yield rows


# Writing.


def save(
    path: Path, strategy: Strategy, watch: Watch, conventions: Conventions, orbits: bool = False
) -> None:
    """Write a trick's strategy as a table, in the format that the extension names.

    With `orbits`, a cyclic table in a text format gets one row for each orbit under the shifts.
    """
    assert isinstance(strategy, TrickStrategy)
    trick = strategy.trick
    _require_table_of_rows(trick)
    conventions = conventions.or_naming(strategy.naming)
    marks = Marks(strategy.partial, strategy.success_rate, _naming_to_state(trick, conventions))
    if suffix_of(path) == ".npz" and isinstance(strategy, Table | FaceDownTable):
        watch.tick(f"writing {path.name}")
        with write_atomically(path) as file:
            compact.write(file, _header(trick, marks), strategy)
    elif orbits:
        marks.symmetry = "cyclic"
        write_rows(path, trick, rows_of_orbits(strategy), marks, watch, conventions)
    else:
        check_room(path, trick)
        if isinstance(strategy, HidingRule) and strategy.has_table:
            save(path, strategy.table(watch), watch, conventions)
        else:
            write_rows(path, trick, strategy.blocks(), marks, watch, conventions)


def write_rows(
    path: Path,
    trick: Trick,
    blocks: Iterable[Rows],
    marks: Marks,
    watch: Watch,
    conventions: Conventions,
) -> None:
    """Write rows as they come. For an .npz file they must first be gathered into a table."""
    conventions = conventions.or_naming(marks.naming)
    marks = msgspec.structs.replace(marks, cards=_naming_to_state(trick, conventions))
    blocks = _watched(blocks, trick, f"writing {path.name}", watch)
    if suffix_of(path) == ".npz":
        table = tabulate(RowChecker(trick, "row"), blocks)
        save(path, marks.put_on(table), watch, conventions)
        return
    with write_atomically(path) as file:
        if suffix_of(path) == ".csv":
            csv_table.write(file, trick, blocks, conventions, orbits=bool(marks.symmetry))
        else:
            json_table.write(file, _header(trick, marks), trick, blocks)


def save_rule(path: Path, rule: HidingRule) -> None:
    """Write a hiding rule as itself, with its words, and not as a table."""
    write_document(path, _header(rule.trick, Marks(), rule=rule.text, words=rule.words()))


def check_room(path: Path, trick: Trick) -> None:
    """Refuse at once a table that the disk cannot take, by a rough estimate of its size."""
    widths = Columns(trick).widths
    cards = sum(widths[name] for name in CARD_COLUMNS)
    characters = cards * (len(str(trick.deck)) + 1)
    keys_and_brackets = 40
    bytes_per_row = {".npz": 1, ".csv": characters, ".json": characters + keys_and_brackets}
    rows = hands_of(trick).count * trick.slots
    check_writable(path, rows * bytes_per_row[suffix_of(path)])


def _header(trick: Trick, marks: Marks, **more: Any) -> Json:
    return stamped(STRATEGY, {"trick": trick.to_dict(), **msgspec.to_builtins(marks), **more})


def _naming_to_state(trick: Trick, conventions: Conventions) -> Naming | None:
    """Return the names of the cards if they are unusual. Unstated, they would be misread."""
    if conventions.naming and conventions.names(trick.deck):
        return Naming(**conventions.naming)
    return None
