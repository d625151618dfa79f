"""Kernels that walk a HandGraph without storing it.

A run is the hands that differ only in their lowest card. Along a run, each option's shown set
either stays put or steps up by one, so memory is read in order.
"""

from typing import NamedTuple

import numpy as np

from synth.model.graph import HandGraph
from synth.model.ranking import Array
from synth.runtime.jit import inner, kernel

# Unsigned indices spare Numba its test for negative ones.
unsigned = np.uint64


class Implicit(NamedTuple):
    """A HandGraph as arrays."""

    deck: int
    copies: int
    last_copies: int
    gap: int
    """The least step from one card of a hand to the next."""
    demand: int
    terms: Array
    """As in SortedHands, with a last row of zeros for cards that are hidden."""
    seat: Array
    """`seat[option, place]` is the row of `terms` for that card within the shown set."""


def flatten(graph: HandGraph) -> Implicit:
    hands = graph.hands
    terms = np.vstack([hands.terms, np.zeros(hands.deck + 1, np.int64)])
    seat = np.full((graph.width, hands.size), hands.size, np.int64)
    for option, kept in enumerate(graph.kept):
        seat[option, list(kept)] = range(len(kept))
    copies = (min(count, hands.size) for count in (hands.copies, hands.last_copies))
    return Implicit(
        hands.deck, next(copies), next(copies), 1 - hands.spread, graph.demand, terms, seat
    )


@inner
def unrank(g: Implicit, rank: int, size: int, cards: Array) -> None:
    for place in range(size - 1, -1, -1):
        card, span = 0, g.deck
        while span > 1:
            half = span >> 1
            card += half * (g.terms[unsigned(place), unsigned(card + half)] <= rank)
            span -= half
        cards[unsigned(place)] = card
        rank -= g.terms[unsigned(place), unsigned(card)]


@inner
def open_run(g: Implicit, cards: Array, first_set: Array, fresh: bool) -> int:
    """Find each option's first shown set, and return how many hands of the run can be drawn."""
    width, size = g.seat.shape
    second = unsigned(cards[1])
    if not fresh and cards[1] > g.gap:  # Since the last run, only the second card has moved.
        for option in range(width):
            seat = unsigned(g.seat[unsigned(option), 1])
            first_set[unsigned(option)] += (
                g.terms[seat, second] - g.terms[seat, second - unsigned(1)]
            )
    else:
        for option in range(width):
            rank = 0
            for place in range(1, size):
                seat = unsigned(g.seat[unsigned(option), unsigned(place)])
                rank += g.terms[seat, unsigned(cards[unsigned(place)])]
            first_set[unsigned(option)] = rank
    if g.gap:
        return int(cards[1])
    for place in range(size - 1, -1, -1):
        card = cards[max(place, 1)]  # The run's last hand repeats its second card.
        further = place + (g.last_copies if card == g.deck - 1 else g.copies)
        if further < size and cards[further] == card:
            return 0 if place else int(card)
    return int(cards[1] + 1)


@inner
def next_run(g: Implicit, cards: Array) -> int:
    """Step to the next run, and return the length of the one left."""
    gap = g.gap
    length: int = cards[1] + 1 - gap
    place = 1
    while place + 1 < len(cards) and cards[unsigned(place)] + gap == cards[unsigned(place + 1)]:
        cards[unsigned(place)] = place * gap
        place += 1
    cards[unsigned(place)] += 1
    return length


@kernel
def count_degrees(g: Implicit, spans: Array, degree: Array) -> None:
    width, size = g.seat.shape
    cards, first_set = np.empty(size, np.int64), np.empty(width, np.int64)
    for span in range(len(spans)):
        hand = spans[span, 0]
        unrank(g, hand, size, cards)
        while hand < spans[span, 1]:
            length = open_run(g, cards, first_set, hand == spans[span, 0])
            for option in range(width):
                if g.seat[option, 0] == 0:
                    for lowest in range(length):
                        degree[unsigned(first_set[option] + lowest)] += g.demand
                elif length:
                    degree[first_set[option]] += g.demand * length
            hand += next_run(g, cards)


@kernel
def place_greedily(
    g: Implicit,
    spans: Array,
    choice: Array,
    room: Array,
    to_come: Array,
    scale: Array,
    noise: Array,
) -> None:
    """Give each row to the shown set with the best score. A score's low bits carry its option."""
    width, size = g.seat.shape
    cards, first_set = np.empty(size, np.int64), np.empty(width, np.int64)
    steps = (g.seat[:, 0] == 0).astype(np.int64)
    for span in range(len(spans)):
        hand = spans[span, 0]
        unrank(g, hand, size, cards)
        while hand < spans[span, 1]:
            row = hand * g.demand
            for lowest in range(open_run(g, cards, first_set, hand == spans[span, 0])):
                for _ in range(g.demand):
                    best, luck = -(1 << 62), (row * 5) & (len(noise) // 2 - 1)
                    for option in range(width):
                        shown = unsigned(
                            first_set[unsigned(option)] + lowest * steps[unsigned(option)]
                        )
                        left = unsigned(to_come[shown])
                        to_come[shown] -= 1
                        score = room[shown] * scale[left, 0] + scale[left, 1]
                        best = max(best, score + noise[unsigned(luck + option)] + option)
                    best &= 0xFFFF
                    choice[unsigned(row)] = best + 1
                    room[unsigned(first_set[unsigned(best)] + lowest * steps[unsigned(best)])] -= 1
                    row += 1
            hand += next_run(g, cards)


@kernel
def deal(
    g: Implicit, spans: Array, choice: Array, codes: Array, dealt: Array, capacity: Array
) -> None:
    """Number the rows of each shown set, and leave those past its capacity unserved."""
    width, size = g.seat.shape
    cards, first_set = np.empty(size, np.int64), np.empty(width, np.int64)
    steps = (g.seat[:, 0] == 0).astype(np.int64)
    for span in range(len(spans)):
        hand = spans[span, 0]
        unrank(g, hand, size, cards)
        while hand < spans[span, 1]:
            row = hand * g.demand
            for lowest in range(open_run(g, cards, first_set, hand == spans[span, 0])):
                for _ in range(g.demand):
                    option = choice[unsigned(row)] - 1
                    shown = unsigned(first_set[unsigned(option)] + lowest * steps[unsigned(option)])
                    order = dealt[shown]
                    dealt[shown] = order + 1
                    codes[unsigned(row)] = (
                        order * width + option + 1 if order < capacity[shown] else 0
                    )
                    row += 1
            hand += next_run(g, cards)


@inner
def find_arcs(
    g: Implicit, choice: Array, shown: int, option: int, inward: bool, arcs: Array, scratch: Array
) -> int:
    """List the moves of rows that reach `shown` by `option`, and return how many there are.

    An arc is (row, option, other shown set). Outward, the row is at `shown` and could move to the
    other set. Inward, it is at the other set and could move here.
    """
    width, size = g.seat.shape
    gap = g.gap
    cards, kept, rest = scratch[0], scratch[1], scratch[2]
    seat = g.seat[option]
    low, count = 0, 0
    for place in range(size - 1, -1, -1):
        if seat[place] == size:
            low = place
        else:
            count += 1
    unrank(g, shown, count, kept)
    for place in range(size):
        least = cards[place - 1] + gap if place else 0
        cards[place] = least if seat[place] == size else kept[seat[place]]
        if cards[place] < least or cards[place] >= g.deck:
            return 0
    cards[size] = g.deck - 1 + gap
    count = 0
    while True:
        hand = 0
        for place in range(size):
            hand += g.terms[unsigned(place), unsigned(cards[unsigned(place)])] * (place != low)
        for other in range(width):
            rank = 0
            for place in range(size):
                term = g.terms[
                    unsigned(g.seat[unsigned(other), unsigned(place)]),
                    unsigned(cards[unsigned(place)]),
                ]
                rank += term * (place != low)
            rest[unsigned(other)] = rank
        # Gather first, without a branch, so that the cache misses overlap.
        found = 0
        for card in range(cards[low], cards[low + 1] + 1 - gap):
            first_row = (hand + g.terms[unsigned(low), unsigned(card)]) * g.demand
            for row in range(first_row, first_row + g.demand):
                now = choice[unsigned(row)]
                scratch[3, unsigned(found)] = row
                scratch[4, unsigned(found)] = card
                found += (now != 0) & ((now == option + 1) != inward)
        for index in range(found):
            row, card = scratch[3, unsigned(index)], scratch[4, unsigned(index)]
            first = choice[unsigned(row)] - 1 if inward else 0
            for other in range(first, first + 1 if inward else width):
                end = (
                    rest[unsigned(other)]
                    + g.terms[unsigned(g.seat[unsigned(other), unsigned(low)]), unsigned(card)]
                )
                arcs[unsigned(count), 0], arcs[unsigned(count), 1], arcs[unsigned(count), 2] = (
                    row,
                    other,
                    end,
                )
                count += end != shown
        # Any further hidden cards turn like an odometer.
        place = low + 1
        while place < size and (seat[place] != size or cards[place] + gap == cards[place + 1]):
            place += 1
        if place == size:
            return count
        cards[place] += 1
        for lower in range(low + 1, place):
            if seat[lower] == size:
                cards[lower] = cards[lower - 1] + gap
