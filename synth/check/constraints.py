"""Check that a strategy does what was asked of it, beyond being a strategy."""

from collections.abc import Sequence

import numpy as np

from synth.check.findings import FaultError
from synth.check.hands import Array
from synth.check.rules import Card, Rules
from synth.model.trick import Trick


def check_row(
    trick: Trick, laid: Sequence[Card], named: Sequence[Card], pinned: bool, text: str
) -> None:
    if (tuple(named) in Rules(trick).starts(laid)) != pinned:
        raise FaultError("constraint", f"the strategy ignores {text!r}")


def check_balance(trick: Trick, codes: Array, places: Array) -> list[int]:
    """How often each place that may be hidden is."""
    uses = np.bincount(codes, minlength=len(places))
    counts = [int(uses[(places != place).all(axis=1)].sum()) for place in Rules(trick).may_hide]
    if max(counts) - min(counts) > 1:
        raise FaultError("constraint", f"the places are hidden {counts} times")
    return counts
