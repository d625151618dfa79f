"""Count, hand by hand, a Hall violator that is given as a list of shown sets."""

from itertools import groupby
from math import comb

import numpy as np

from synth.check.findings import FaultError
from synth.check.hands import Array, Ranker, all_hands, can_be_drawn, real_picks
from synth.check.hecklers import Bounds
from synth.check.rules import Rules
from synth.errors import TooLargeError
from synth.runtime.machine import in_parallel, require_memory
from synth.runtime.watch import Watch
from synth.words import spell

MOST_STEPS = 10**11


def weigh_shown_sets(
    rules: Rules, runs: list[tuple[int, int]], bounds: Bounds, watch: Watch
) -> tuple[int, int]:
    """The situations that can leave only these shown sets, and the sets' displays."""
    trick = rules.trick
    sets, hands = rules.ranked(rules.face_up), rules.ranked(trick.hand)
    require_memory(sets, f"a list of {spell(sets)} shown sets")
    if hands * comb(len(rules.may_hide), trick.hidden) > MOST_STEPS:
        raise TooLargeError(f"too large: this violator is counted over {spell(hands)} hands")
    listed = np.zeros(sets, bool)
    for start, stop in runs:
        if not 0 <= start < stop <= sets:
            raise FaultError("violator", f"there are no shown sets with ranks {start} to {stop}")
        listed[start:stop] = True
    rank = Ranker(rules, rules.face_up)

    def trapped(block: tuple[int, Array]) -> int:
        start, cards = block
        watch.tick("counting the violator", start, hands)
        left = ([c for place, c in enumerate(cards) if place not in pick] for pick in rules.picks)
        inside = np.array([listed[rank(shown)] for shown in left])
        if rules.audience:
            return int(np.count_nonzero(inside.T & real_picks(rules, cards)))
        return int(np.count_nonzero(inside.all(axis=0) & can_be_drawn(rules, cards)))

    situations = trick.secret * sum(in_parallel(trapped, all_hands(rules, trick.hand)))
    displays = 0
    for start, cards in all_hands(rules, rules.face_up):
        cards = cards[:, listed[start : start + cards.shape[1]] & can_be_drawn(rules, cards)]
        changes = (cards[1:] != cards[:-1]).T @ (1 << np.arange(len(cards) - 1))
        _, examples, counts = np.unique(changes, return_index=True, return_counts=True)
        for example, count in zip(cards[:, examples].T.tolist(), counts.tolist(), strict=True):
            shape = sorted((len(list(run)) for _, run in groupby(example)), reverse=True)
            displays += count * bounds(tuple(shape), most=True)
    return situations, displays
