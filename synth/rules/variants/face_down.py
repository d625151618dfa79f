"""`--face-down`: any card on the table may lie face down."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import product
from typing import TYPE_CHECKING

from synth.rules.hands import DOWN, Order, Situation
from synth.rules.variants import Option

if TYPE_CHECKING:
    from synth.rules.trick import Trick

OPTIONS = [Option("face_down", False, "Any card on the table may lie face down.")]
SHRINKS = True


def moves(trick: Trick, situation: Situation, before: Iterable[Order]) -> Iterator[Order]:
    for order in before:
        up_or_down = [((card, turn), (DOWN, turn)) for card, turn in order]
        yield from product(*up_or_down)
