"""A quicker greedy pass over a HandGraph in which all the shown sets have one capacity and one degree.

A set's score is then a single number, `behind`: its room times the width, less its rows to come.
It counts many times over at the set's last row, since a set that is not put right then never will be.
That leaves a tenth as many rows for the repair. `hands.py` explains the runs.
"""

import numpy as np

from synth.model.ranking import Array
from synth.runtime.jit import inner, kernel, unsigned
from synth.search.engines.native.hands import (
    FlatHandGraph,
    next_run,
    open_run,
    set_along_run,
    unrank,
)
from synth.search.engines.native.scores import NO_SCORE, OPTION_MASK, noise_start

SHIFT = 27
"""A score is shifted by so many bits, which clears the noise and the option."""
LAST_SHIFT = 32
"""The shift at a set's last row, where its score counts 32 times over."""


@kernel
def place_among_equals(
    graph: FlatHandGraph, spans: Array, choice: Array, behind: Array, noise: Array
) -> None:
    """Give each row to the shown set with the best score. Some option must hide the lowest card.

    The options that show the lowest card lead each hand of a run to another set, so the processor can
    score several hands at once. Only the other options must be taken hand by hand.
    """
    width, size = graph.seat.shape
    cards = np.empty(size, np.int64)
    first_set = np.empty(width, np.int64)
    steps = (graph.seat[:, 0] == 0).astype(np.int64)
    showing_lowest = np.flatnonzero(steps)
    hiding_lowest = np.flatnonzero(steps == 0)
    copied_option = hiding_lowest[0]
    other_options = hiding_lowest[1:]
    best_so_far = np.empty(graph.deck, np.int64)
    for span in range(len(spans)):
        hand = spans[span, 0]
        unrank(graph, hand, size, cards)
        while hand < spans[span, 1]:
            length = open_run(graph, cards, first_set, hand == spans[span, 0])
            for copy in range(graph.demand):
                for lowest in range(length):
                    best_so_far[unsigned(lowest)] = NO_SCORE
                for option in showing_lowest:
                    first = first_set[unsigned(option)]
                    luck = noise_start(noise, (hand + copy) * width + option)
                    # A set's last hand is the one that adds the highest cards that it can.
                    place = graph.lowest_hidden[unsigned(option)]
                    is_last_hand = cards[unsigned(place)] == graph.deck - size + place
                    shift = LAST_SHIFT if is_last_hand and copy == graph.demand - 1 else SHIFT
                    for lowest in range(length):
                        score = _visit(behind, first + lowest) << shift
                        score += noise[unsigned(luck + lowest)] + option
                        best_so_far[unsigned(lowest)] = max(best_so_far[unsigned(lowest)], score)

                # With one score in a register, no hand waits for what the one before it wrote.
                copied_set = unsigned(first_set[unsigned(copied_option)])
                copied_score = np.int64(behind[copied_set])
                behind[copied_set] += length
                for lowest in range(length):
                    row = (hand + lowest) * graph.demand + copy
                    rival = best_so_far[unsigned(lowest)]
                    luck = noise_start(noise, row)
                    for option in other_options:
                        score = _visit(behind, first_set[unsigned(option)]) << SHIFT
                        rival = max(rival, score + noise[unsigned(luck + option)] + option)
                    tie_breaker = noise[unsigned(luck + copied_option)] + copied_option
                    best = max(rival, (copied_score << SHIFT) + tie_breaker)
                    copied_score += 1 - width * (best != rival)
                    taken = best & OPTION_MASK
                    choice[unsigned(row)] = taken + 1
                    behind[set_along_run(first_set, steps, taken, lowest)] -= width
            hand += next_run(graph, cards)


@inner
def _visit(behind: Array, shown: int) -> int:
    """Return a set's score, and count one row fewer to come."""
    score = behind[unsigned(shown)]
    behind[unsigned(shown)] = score + 1
    return int(np.int64(score))
