"""Count, hand by hand, a Hall violator that is given as a list of shown sets."""

from collections import Counter
from math import comb

import numpy as np

from synth.check.hands import Array, Ranker, all_hands, can_be_drawn, real_picks
from synth.check.table_rules import TableRules
from synth.errors import TooLargeError
from synth.referee.shapes import Cards, shape_of
from synth.runtime.machine import in_parallel, require_memory
from synth.runtime.watch import Watch
from synth.words import spell

MOST_STEPS = 10**11


def trapped_in(rules: TableRules, runs: list[Cards], watch: Watch) -> tuple[int, dict[Cards, int]]:
    """The situations that can leave only these shown sets, and the sets by shape."""
    trick = rules.trick
    sets, hands = rules.ranked(rules.shown), rules.ranked(trick.hand)
    require_memory(sets, f"a list of {spell(sets)} shown sets")
    if hands * comb(len(rules.may_hide), trick.hidden) > MOST_STEPS:
        raise TooLargeError(f"too large: this violator is counted over {spell(hands)} hands")
    listed = np.zeros(sets, bool)
    for start, stop in runs:
        listed[start:stop] = True
    rank = Ranker(rules, rules.shown)

    def trapped(block: tuple[int, Array]) -> int:
        start, cards = block
        watch.tick("counting the violator", start, hands)
        left = ([c for place, c in enumerate(cards) if place not in pick] for pick in rules.picks)
        inside = np.array([listed[rank(shown)] for shown in left])
        if rules.audience:
            return int(np.count_nonzero(inside.T & real_picks(rules, cards)))
        return int(np.count_nonzero(inside.all(axis=0) & can_be_drawn(rules, cards)))

    situations = trick.secret * sum(in_parallel(trapped, all_hands(rules, trick.hand)))
    return situations, totals_by_shape(rules, listed)


def totals_by_shape(rules: TableRules, weights: Array) -> dict[Cards, int]:
    """The weights of the shown sets that can occur, summed by their shape without jokers."""
    totals = Counter[Cards]()
    for start, cards in all_hands(rules, rules.shown):
        some = weights[start : start + cards.shape[1]] * can_be_drawn(rules, cards)
        cards, some = cards[:, some != 0], some[some != 0]
        marks = np.vstack([cards[1:] != cards[:-1], cards[-1] == rules.deck])
        kinds = marks.T @ (1 << np.arange(len(cards)))
        for kind, example in zip(*np.unique(kinds, return_index=True), strict=True):
            shape = shape_of(card for card in cards[:, example].tolist() if card < rules.deck)
            totals[shape] += int(some[kinds == kind].sum())
    return totals
