"""Count, hand by hand, a Hall violator that is given as a list of shown sets.

A situation is *trapped* if every shown set that it can leave is listed. If more situations are
trapped than the listed sets can serve, there is no strategy. The core makes that
comparison. This module only does its counting, on arrays.
"""

from collections import Counter

import numpy as np

from synth.check.core.tricks.rules import TrickRules
from synth.check.core.tricks.shapes import Shape, shape_of
from synth.check.fast.hands import Array, Ranker, all_hands, can_be_drawn, real_picks
from synth.errors import TooLargeError
from synth.runtime.machine import in_parallel, require_memory
from synth.runtime.watch import Watch
from synth.words import spell

MOST_STEPS = 10**11
"""The most pairs of a hand and a pick that are gone through."""


def trapped_in(
    rules: TrickRules, runs: list[tuple[int, ...]], watch: Watch
) -> tuple[int, dict[Shape, int]]:
    """Count the trapped situations, and the listed sets of each shape. `runs` are ranges of ranks."""
    set_count = rules.ranked(rules.shown)
    hand_count = rules.ranked(rules.hand)
    require_memory(set_count, f"a list of {spell(set_count)} shown sets")
    if hand_count * rules.count_picks() > MOST_STEPS:
        raise TooLargeError(f"too large: this violator is counted over {spell(hand_count)} hands")
    is_listed = np.zeros(set_count, bool)
    for start, stop in runs:
        is_listed[start:stop] = True
    rank = Ranker(rules, rules.shown)

    def count_trapped(block: tuple[int, Array]) -> int:
        start, hands = block
        watch.tick("counting the violator", start, hand_count)
        by_pick = []
        for pick in rules.picks:
            shown = [cards for place, cards in enumerate(hands) if place not in pick]
            by_pick.append(is_listed[rank(shown)])
        leaves_listed = np.array(by_pick)
        if rules.audience:
            trapped = leaves_listed.T & real_picks(rules, hands)
        else:
            trapped = leaves_listed.all(axis=0) & can_be_drawn(rules, hands)
        return int(np.count_nonzero(trapped))

    situations = rules.secret * sum(in_parallel(count_trapped, all_hands(rules, rules.hand)))
    return situations, totals_by_shape(rules, is_listed)


def totals_by_shape(rules: TrickRules, weights: Array) -> dict[Shape, int]:
    """Sum the weights of the shown sets that can be drawn, by their shape without the jokers."""
    joker = rules.deck
    totals = Counter[Shape]()
    for start, sets in all_hands(rules, rules.shown):
        block_weights = weights[start : start + sets.shape[1]]
        matters = (block_weights != 0) & can_be_drawn(rules, sets)
        sets = sets[:, matters]
        block_weights = block_weights[matters]
        # The shape follows from where the face changes, and whether the last card is a joker.
        # So read those bits as a number, and find the shape of one set for each number.
        bits = np.vstack([sets[1:] != sets[:-1], sets[-1] == joker])
        kinds = bits.T @ (1 << np.arange(len(sets)))
        for kind, example in zip(*np.unique(kinds, return_index=True), strict=True):
            shape = shape_of(card for card in sets[:, example].tolist() if card != joker)
            totals[shape] += int(block_weights[kinds == kind].sum())
    return totals
