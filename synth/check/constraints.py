"""Check that a strategy does what was asked of it, beyond being a strategy."""

import numpy as np

from synth.check.findings import FaultError
from synth.check.hands import Array
from synth.check.table_rules import TableRules
from synth.referee.check import Order
from synth.trick import Trick


def check_row(trick: Trick, laid: Order, named: Order, pinned: bool, text: str) -> None:
    rules = TableRules(trick)
    if (rules.as_seen(named) == rules.as_seen(laid)) != pinned:
        raise FaultError("constraint", f"the strategy ignores {text!r}")


def check_balance(trick: Trick, codes: Array, places: Array) -> list[int]:
    """How often each place that may be hidden is."""
    uses = np.bincount(codes, minlength=len(places))
    counts = [
        int(uses[(places != place).all(axis=1)].sum()) for place in TableRules(trick).may_hide
    ]
    if max(counts) - min(counts) > 1:
        raise FaultError("constraint", f"the places are hidden {counts} times")
    return counts
