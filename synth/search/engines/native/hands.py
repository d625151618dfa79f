"""Kernels that walk a HandGraph without storing it.

A run is the hands that differ only in their lowest card. Their ranks are consecutive, and along a
run each option's shown set either stays put or steps up by one. So memory is read in order.

A pass is given `spans` of hands, each of whole runs. It keeps the current hand in `cards`, and in
`first_set[option]` the shown set that the option leads to at the start of the run.
"""

from typing import NamedTuple

import numpy as np

from synth.model.graph import HandGraph
from synth.model.ranking import Array
from synth.runtime.jit import inner, kernel, unsigned
from synth.search.engines.native.scores import NO_SCORE, OPTION_MASK, noise_start


class FlatHandGraph(NamedTuple):
    """A HandGraph as numbers and arrays, which Numba can take."""

    deck: int
    copies: int
    last_copies: int
    gap: int
    """The least step from one card of a hand to the next: 0 if faces can repeat, or else 1."""
    demand: int
    terms: Array
    """As in SortedHands, with a last row of zeros for cards that are hidden."""
    seat: Array
    """`seat[option, place]` is that card's place in the shown set, or the hand's size if hidden."""
    lowest_hidden: Array
    """For each option, the lowest place that it hides."""
    first_sets: Array
    sets: int
    """An option leads to one of so many shown sets, which are numbered from `first_sets[option]`."""


def flatten(graph: HandGraph) -> FlatHandGraph:
    hands = graph.hands
    terms = np.vstack([hands.terms, np.zeros(hands.deck + 1, np.int64)])
    seat = np.full((graph.width, hands.size), hands.size, np.int64)
    for option, kept in enumerate(graph.kept):
        seat[option, list(kept)] = range(len(kept))
    copies = min(hands.copies, hands.size)
    last_copies = min(hands.last_copies, hands.size)
    return FlatHandGraph(
        hands.deck,
        copies,
        last_copies,
        1 - hands.spread,
        graph.demand,
        terms,
        seat,
        seat.argmax(axis=1),
        graph.first_sets,
        graph.shown_sets.count,
    )


@inner
def unrank(graph: FlatHandGraph, rank: int, size: int, cards: Array) -> None:
    """Write the `size` cards that have this rank into `cards`, each found by bisection."""
    for place in range(size - 1, -1, -1):
        card = 0
        span = graph.deck
        while span > 1:
            half = span >> 1
            # Multiplying by the condition avoids a branch that the processor could not predict.
            card += half * (graph.terms[unsigned(place), unsigned(card + half)] <= rank)
            span -= half
        cards[unsigned(place)] = card
        rank -= graph.terms[unsigned(place), unsigned(card)]


@inner
def open_run(graph: FlatHandGraph, cards: Array, first_set: Array, fresh: bool) -> int:
    """Fill in `first_set`, and return how many hands of the run can be drawn.

    Unless this run is the `fresh` start of a span, `first_set` still holds the last run's sets.
    """
    width, size = graph.seat.shape
    second = unsigned(cards[1])
    if not fresh and cards[1] > graph.gap:  # Since the last run, only the second card has moved.
        for option in range(width):
            seat = unsigned(graph.seat[unsigned(option), 1])
            rise = graph.terms[seat, second] - graph.terms[seat, second - unsigned(1)]
            first_set[unsigned(option)] += rise
    else:
        for option in range(width):
            rank = graph.first_sets[unsigned(option)]
            for place in range(1, size):
                seat = unsigned(graph.seat[unsigned(option), unsigned(place)])
                rank += graph.terms[seat, unsigned(cards[unsigned(place)])]
            first_set[unsigned(option)] = rank
    if graph.gap:
        return int(cards[1])
    # Look for a face that occurs too often. Among the higher cards, it spoils the whole run.
    # At place 0 it spoils only the run's last hand, whose lowest card repeats its second.
    for place in range(size - 1, -1, -1):
        card = cards[max(place, 1)]
        copies = graph.last_copies if card == graph.deck - 1 else graph.copies
        if place + copies < size and cards[place + copies] == card:
            return 0 if place else int(card)
    return int(cards[1] + 1)


@inner
def next_run(graph: FlatHandGraph, cards: Array) -> int:
    """Step to the next run, and return the length of the one left."""
    gap = graph.gap
    length: int = cards[1] + 1 - gap
    place = 1
    while place + 1 < len(cards) and cards[unsigned(place)] + gap == cards[unsigned(place + 1)]:
        cards[unsigned(place)] = place * gap
        place += 1
    cards[unsigned(place)] += 1
    return length


@inner
def set_along_run(first_set: Array, steps: Array, option: int, lowest: int) -> np.uint64:
    """Find the shown set of an option for the hand of the run with this `lowest` card.

    `steps[option]` is 1 if the option shows that card, and 0 if it hides it.
    """
    return unsigned(first_set[unsigned(option)] + lowest * steps[unsigned(option)])


@kernel
def count_degrees(graph: FlatHandGraph, spans: Array, degree: Array) -> None:
    """Add each row to the `degree` of every shown set that it is next to."""
    width, size = graph.seat.shape
    cards = np.empty(size, np.int64)
    first_set = np.empty(width, np.int64)
    for span in range(len(spans)):
        hand = spans[span, 0]
        unrank(graph, hand, size, cards)
        while hand < spans[span, 1]:
            length = open_run(graph, cards, first_set, hand == spans[span, 0])
            for option in range(width):
                shows_lowest = graph.seat[option, 0] == 0
                if shows_lowest:
                    for lowest in range(length):
                        degree[unsigned(first_set[option] + lowest)] += graph.demand
                elif length:
                    degree[first_set[option]] += graph.demand * length
            hand += next_run(graph, cards)


@kernel
def place_greedily(
    graph: FlatHandGraph,
    spans: Array,
    choice: Array,
    room: Array,
    to_come: Array,
    scale: Array,
    noise: Array,
) -> None:
    """Give each row to the shown set with the best score. A score's low bits carry its option."""
    width, size = graph.seat.shape
    cards = np.empty(size, np.int64)
    first_set = np.empty(width, np.int64)
    steps = (graph.seat[:, 0] == 0).astype(np.int64)
    for span in range(len(spans)):
        hand = spans[span, 0]
        unrank(graph, hand, size, cards)
        while hand < spans[span, 1]:
            row = hand * graph.demand
            for lowest in range(open_run(graph, cards, first_set, hand == spans[span, 0])):
                for _ in range(graph.demand):
                    best = NO_SCORE
                    luck = noise_start(noise, row)
                    for option in range(width):
                        shown = set_along_run(first_set, steps, option, lowest)
                        left = unsigned(to_come[shown])
                        to_come[shown] -= 1
                        score = room[shown] * scale[left, 0] + scale[left, 1]
                        best = max(best, score + noise[unsigned(luck + option)] + option)
                    taken = best & OPTION_MASK
                    choice[unsigned(row)] = taken + 1
                    room[set_along_run(first_set, steps, taken, lowest)] -= 1
                    row += 1
            hand += next_run(graph, cards)


@kernel
def deal(
    graph: FlatHandGraph, spans: Array, choice: Array, codes: Array, dealt: Array, capacity: Array
) -> None:
    """Number the rows of each shown set, and leave those past its capacity unserved."""
    width, size = graph.seat.shape
    cards = np.empty(size, np.int64)
    first_set = np.empty(width, np.int64)
    steps = (graph.seat[:, 0] == 0).astype(np.int64)
    for span in range(len(spans)):
        hand = spans[span, 0]
        unrank(graph, hand, size, cards)
        while hand < spans[span, 1]:
            row = hand * graph.demand
            for lowest in range(open_run(graph, cards, first_set, hand == spans[span, 0])):
                for _ in range(graph.demand):
                    option = choice[unsigned(row)] - 1
                    shown = set_along_run(first_set, steps, option, lowest)
                    order = dealt[shown]
                    dealt[shown] = order + 1
                    code = order * width + option + 1
                    codes[unsigned(row)] = code if order < capacity[shown] else 0
                    row += 1
            hand += next_run(graph, cards)


@inner
def find_arcs(
    graph: FlatHandGraph,
    choice: Array,
    shown: int,
    option: int,
    inward: bool,
    arcs: Array,
    scratch: Array,
) -> int:
    """List the arcs of the rows that are next to `shown` by this `option`: see `repair.find_arcs`.

    Their hands are the set's cards, with any that fit in the option's hidden places. The inner
    loop runs through the cards at the lowest of those places, `low`.
    """
    shown_rank = shown - graph.first_sets[option]
    if not 0 <= shown_rank < graph.sets:
        return 0
    width, size = graph.seat.shape
    terms = graph.terms
    gap = graph.gap
    cards = scratch[0]
    kept = scratch[1]
    # For each option, the rank of its shown set without the term of the card at `low`.
    partial_set = scratch[2]
    seat = graph.seat[option]
    low = 0
    kept_count = 0
    for place in range(size - 1, -1, -1):
        if seat[place] == size:
            low = place
        else:
            kept_count += 1

    # Start from the hand whose hidden cards are least. There may be no room for them.
    # The parts of a set are asked for in turn, so `kept` ends with the set whose cards it holds.
    if kept[-1] != shown:
        unrank(graph, shown_rank, kept_count, kept)
        kept[-1] = shown
    for place in range(size):
        least = cards[place - 1] + gap if place else 0
        cards[place] = least if seat[place] == size else kept[seat[place]]
        if cards[place] < least or cards[place] >= graph.deck:
            return 0
    cards[size] = graph.deck - 1 + gap  # This stops the highest card at the end of the deck.

    count = 0
    while True:
        partial_hand = 0
        for place in range(size):
            partial_hand += terms[unsigned(place), unsigned(cards[unsigned(place)])] * (
                place != low
            )
        for other in range(width):
            rank = graph.first_sets[unsigned(other)]
            for place in range(size):
                other_seat = unsigned(graph.seat[unsigned(other), unsigned(place)])
                rank += terms[other_seat, unsigned(cards[unsigned(place)])] * (place != low)
            partial_set[unsigned(other)] = rank

        # Gather the rows that can move, with their cards, in scratch[3] and scratch[4]. Each is
        # written, and kept only if it is counted: with no branch, the cache misses overlap.
        found = 0
        for card in range(cards[low], cards[low + 1] + 1 - gap):
            first_row = (partial_hand + terms[unsigned(low), unsigned(card)]) * graph.demand
            for row in range(first_row, first_row + graph.demand):
                taken = choice[unsigned(row)]
                is_here = taken == option + 1
                scratch[3, unsigned(found)] = row
                scratch[4, unsigned(found)] = card
                found += (taken != 0) & (is_here != inward)

        for index in range(found):
            row = scratch[3, unsigned(index)]
            card = scratch[4, unsigned(index)]
            # Inward, only the option that the row has taken matters. Outward, all of them do.
            first = choice[unsigned(row)] - 1 if inward else 0
            stop = first + 1 if inward else width
            for other in range(first, stop):
                other_seat = unsigned(graph.seat[unsigned(other), unsigned(low)])
                end = partial_set[unsigned(other)] + terms[other_seat, unsigned(card)]
                arcs[unsigned(count), 0] = row
                arcs[unsigned(count), 1] = other
                arcs[unsigned(count), 2] = end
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
