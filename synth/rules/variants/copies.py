"""`--copies C`: each face occurs C times, and copies look alike."""

from __future__ import annotations

from typing import TYPE_CHECKING

from synth.rules.variants import Option

if TYPE_CHECKING:
    from synth.rules.trick import Trick

OPTIONS = [Option("copies", 1, "Copies of each card in the deck.", least=1)]
SHRINKS = True


def stock(trick: Trick, before: list[tuple[int, int]]) -> list[tuple[int, int]]:
    _, *beside_the_deck = before
    return [(trick.deck, trick.copies), *beside_the_deck]
