"""`--jokers J`: J identical cards beside the deck. In a deck of d cards, they have the face d."""

from __future__ import annotations

from typing import TYPE_CHECKING

from synth.rules.variants import Option

if TYPE_CHECKING:
    from synth.rules.trick import Trick

OPTIONS = [Option("jokers", 0, "Identical jokers added to the deck.")]
SHRINKS = True


def stock(trick: Trick, before: list[tuple[int, int]]) -> list[tuple[int, int]]:
    return [*before, (1, trick.jokers)]
