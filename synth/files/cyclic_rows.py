"""A cyclic table as text, with one row for each orbit."""

from collections.abc import Iterable, Iterator

import numpy as np

from synth.check.cyclic_tables import KNOWN
from synth.check.findings import FaultError
from synth.check.rows import RowChecker
from synth.errors import SynthError
from synth.hands import Order, Situation
from synth.model.cyclic import CyclicTable
from synth.model.listed import lowest_shift, shift_order, table_from
from synth.model.ranking import BLOCK, hands_of
from synth.model.strategy import Rows, Strategy
from synth.model.table import Table
from synth.trick import Trick


def rows_of_orbits(table: Strategy) -> Iterator[Rows]:
    if not isinstance(table, CyclicTable):
        raise SynthError(
            "--orbits needs a table that `solve --symmetry cyclic` saved as .npz, or one in orbits"
        )
    trick, flat = table.trick, Table(table.trick, table.codes, table.places, table.turns)
    for start in range(0, len(table.orbits), BLOCK):
        rows = flat.rows_of(start, hands_of(trick).unrank(table.orbits[start : start + BLOCK]))
        yield rows.select(rows.served)


def table_of_orbits(trick: Trick, blocks: Iterable[Rows], unit: str) -> Table:
    """A row may stand for its orbit by any of its hands."""
    trick.require_within(KNOWN, "a table of orbits")
    checker, found = RowChecker(trick, unit, whole=False), dict[Situation, Order]()
    for rows in (checker.admit(block)[0] for block in blocks):
        parts = (
            np.sort(rows.hand, axis=0),
            np.sort(rows.hide, axis=0),
            rows.secret,
            rows.show,
            rows.turns,
        )
        for row, (hand, hide, secret, show, turns) in enumerate(
            zip(*(part.T.tolist() for part in parts), strict=True)
        ):
            pick = tuple(hide) if trick.chooser == "audience" else ()
            situation, (by, *_) = lowest_shift(Situation(tuple(hand), pick, secret), trick.deck)
            if situation in found:
                raise checker.fault(rows, row, "repeated", "is a shift of an earlier row's")
            found[situation] = shift_order(tuple(zip(show, turns, strict=True)), by, trick.deck)
    if not found:
        raise FaultError("missing", "the table has no rows")
    return table_from(trick, found.items(), cyclic=True)
