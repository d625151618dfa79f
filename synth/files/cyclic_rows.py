"""A cyclic table as text, with one row for each orbit under the shifts."""

from collections.abc import Iterable, Iterator

import numpy as np

from synth.check.fast.rows import RowChecker
from synth.check.forms import Rows
from synth.errors import FaultError, SynthError
from synth.model.cyclic import CyclicTable
from synth.model.listed import lowest_shift, shift_order, table_from
from synth.model.ranking import BLOCK, hands_of
from synth.model.strategy import Strategy
from synth.model.table import Table
from synth.rules.hands import Order, Situation
from synth.rules.support import MATCHING
from synth.rules.trick import Trick


def rows_of_orbits(table: Strategy) -> Iterator[Rows]:
    """Yield, in blocks, the rows of the lowest hand of each orbit."""
    if not isinstance(table, CyclicTable):
        raise SynthError(
            "--orbits needs a table that `solve --symmetry cyclic` saved as .npz, or one in orbits"
        )
    hands = hands_of(table.trick)
    # Read as a plain table, the codes give one hand after another, with no shifting.
    unshifted = Table(table.trick, table.codes, table.places, table.turns)
    for start in range(0, len(table.orbits), BLOCK):
        ranks = table.orbits[start : start + BLOCK]
        rows = unshifted.rows_of(start, hands.unrank(ranks))
        yield rows.select(rows.served)


def table_of_orbits(trick: Trick, blocks: Iterable[Rows], unit: str) -> Table:
    """Make a cyclic table of rows that each stand for an orbit, by any one of its hands."""
    trick.require_within(MATCHING - {"hide", "jokers"}, "a table of orbits")
    checker = RowChecker(trick, unit, whole=False)
    orders: dict[Situation, Order] = {}
    for block in blocks:
        rows = checker.admit(block)[0]
        for row, (situation, order) in enumerate(_moves_in(trick, rows)):
            lowest, shifts = lowest_shift(situation, trick.deck)
            if lowest in orders:
                raise checker.fault(rows, row, "repeated", "is a shift of an earlier row's")
            orders[lowest] = shift_order(order, shifts[0], trick.deck)
    if not orders:
        raise FaultError("missing", "the table has no rows")
    return table_from(trick, orders.items(), cyclic=True)


def _moves_in(trick: Trick, rows: Rows) -> Iterator[tuple[Situation, Order]]:
    """Yield the situation and the order of each row."""
    hands = np.sort(rows.hand, axis=0)
    hidden = np.sort(rows.hide, axis=0)
    columns = [array.T.tolist() for array in (hands, hidden, rows.secret, rows.show, rows.turns)]
    for hand, hide, secret, show, turns in zip(*columns, strict=True):
        pick = tuple(hide) if trick.chooser == "audience" else ()
        yield Situation(tuple(hand), pick, secret), tuple(zip(show, turns, strict=True))
