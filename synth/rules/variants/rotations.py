"""`--rotations R`: each card on the table, even a face-down one, lies in one of R directions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import product
from typing import TYPE_CHECKING

from synth.rules.hands import Order, Situation
from synth.rules.variants import Option

if TYPE_CHECKING:
    from synth.rules.trick import Trick

OPTIONS = [Option("rotations", 1, "Directions in which a card can lie.", least=1, most=10**6)]
SHRINKS = True


def moves(trick: Trick, situation: Situation, before: Iterable[Order]) -> Iterator[Order]:
    for order in before:
        for turns in product(range(trick.rotations), repeat=len(order)):
            yield tuple((card, turn) for (card, _), turn in zip(order, turns, strict=True))
