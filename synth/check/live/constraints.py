"""Check that a strategy obeys its constraints, and is balanced if it was asked to be.

Both are read straight off the strategy. That it is a strategy at all is checked elsewhere.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from synth.check.fast.hands import Array
from synth.check.findings import FaultError, listing
from synth.check.table_rules import TableRules
from synth.rules.hands import Cards, Display, Order, Situation, as_order
from synth.rules.trick import Trick


class RowDemand(NamedTuple):
    """A pin, or a forbidden row. It gives a display, or else what is hidden."""

    pinned: bool
    situation: Situation
    laid: Order
    hide: Cards = ()

    def is_obeyed_by(self, rules: TableRules, laid: Order) -> bool:
        """Whether this constraint lets its situation be laid out in this order."""
        if self.laid:
            matches = rules.as_seen(self.laid) == rules.as_seen(laid)
        else:
            matches = sorted([*self.hide, *shown_set(laid)]) == list(self.situation.hand)
        return matches if self.pinned else not matches


def shown_set(laid: Order) -> Cards:
    """Return the cards of an order, sorted, without its blanks."""
    return tuple(sorted(card for card, _ in laid if card >= 0))


def check_rows(
    trick: Trick, rows: Sequence[RowDemand], encode: Callable[[Situation], Display]
) -> None:
    """Raise a fault for the first constraint that the strategy's encoder breaks."""
    rules = TableRules(trick)
    for row in rows:
        if not row.is_obeyed_by(rules, as_order(encode(row.situation))):
            message = f"the strategy ignores a constraint on {listing(row.situation.hand)}"
            raise FaultError("constraint", message)


def check_balance(trick: Trick, codes: Array, places: Array) -> list[int]:
    """Count how often a table hides each place that it may. No two counts may differ by over 1."""
    rows_by_move = np.bincount(codes, minlength=len(places))
    counts = []
    for place in TableRules(trick).may_hide:
        moves_that_hide_it = (places != place).all(axis=1)
        counts.append(int(rows_by_move[moves_that_hide_it].sum()))
    if max(counts) - min(counts) > 1:
        raise FaultError("constraint", f"the places are hidden {counts} times")
    return counts
