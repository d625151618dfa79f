"""Count the trapped situations of a card game, as `core/cards/trapped.py` does, but on arrays."""

from functools import cache, partial
from math import comb

import numpy as np

from synth.check.core.cards.hands import DealtHands
from synth.check.core.cards.trapped import SightGroup, Trap
from synth.check.fast.card_hands import NO_LOOK, HandBlocks
from synth.check.fast.hands import Array
from synth.reading import at_most
from synth.rules.game import Value
from synth.runtime.machine import in_parallel
from synth.runtime.watch import Watch

MOST_ROWS = 10**10


def count_trapped_on_arrays(
    hands: DealtHands, traps: list[set[Trap]], groups: list[SightGroup], watch: Watch
) -> int:
    """Go through every situation."""
    rows = sum(comb(hands.deck, size) for size in hands.size_of.values())
    at_most(rows, MOST_ROWS, "sets of cards to go through")
    sets = HandBlocks(hands)
    is_listed = [np.frombuffer(group.listed, bool) for group in groups]

    def count_with_look(look: int, block: Array) -> int:
        ranks = cache(partial(sets.ranks, block))
        is_trapped = np.ones(block.shape[1], bool)
        for trap in traps[look]:
            has_listed_sight = np.zeros_like(is_trapped)
            for group, places in trap:
                has_listed_sight |= is_listed[group][ranks(places)]
            is_trapped &= has_listed_sight
        return int(np.count_nonzero(is_trapped))

    def count_in(pattern: Value, numbered_block: tuple[int, Array]) -> int:
        start, block = numbered_block
        watch.tick("counting the violator", start, rows)
        looks = sets.looks(pattern, block)
        if looks.min() == looks.max() != NO_LOOK:
            return count_with_look(int(looks[0]), block)
        met = np.unique(looks[looks != NO_LOOK]).tolist()
        return sum(count_with_look(look, block[:, looks == look]) for look in met)

    return sum(
        sum(in_parallel(partial(count_in, pattern), sets.blocks(size)))
        for pattern, size in hands.size_of.items()
    )
