"""Check that a strategy does what was asked of it, beyond being a strategy."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from synth.check.findings import FaultError, listing
from synth.check.hands import Array
from synth.check.table_rules import TableRules
from synth.hands import Cards, Display, Order, Situation, as_order
from synth.trick import Trick


class RowDemand(NamedTuple):
    """A pin, or a forbidden row. It gives a display, or else what is hidden."""

    pinned: bool
    situation: Situation
    laid: Order
    hide: Cards = ()

    def is_obeyed_by(self, rules: TableRules, laid: Order) -> bool:
        cards = sorted([*self.hide, *(card for card, _ in laid if card >= 0)])
        same = (
            rules.as_seen(self.laid) == rules.as_seen(laid)
            if self.laid
            else cards == [*self.situation.hand]
        )
        return bool(same == self.pinned)


def check_rows(
    trick: Trick, rows: Sequence[RowDemand], encode: Callable[[Situation], Display]
) -> None:
    rules = TableRules(trick)
    for row in rows:
        if not row.is_obeyed_by(rules, as_order(encode(row.situation))):
            raise FaultError(
                "constraint", f"the strategy ignores a constraint on {listing(row.situation.hand)}"
            )


def check_balance(trick: Trick, codes: Array, places: Array) -> list[int]:
    """How often each place that may be hidden is."""
    uses = np.bincount(codes, minlength=len(places))
    counts = [
        int(uses[(places != place).all(axis=1)].sum()) for place in TableRules(trick).may_hide
    ]
    if max(counts) - min(counts) > 1:
        raise FaultError("constraint", f"the places are hidden {counts} times")
    return counts
