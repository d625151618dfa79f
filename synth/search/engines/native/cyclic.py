"""Kernels that walk a CyclicGraph, whose rows and shown sets are orbits under the shifts.

A hand that starts with card 0 has a slot: the rank of its other cards, each less one. The hand of an
orbit that has the least slot is its lowest shift, and stands for the orbit. `choice` is indexed by
slot, and so is 0 at all the other slots. An option is the place of the card that is hidden.

A pass is given one span of slots.
"""

from typing import NamedTuple

import numpy as np

from synth.model.graph import CyclicGraph
from synth.model.ranking import Array
from synth.runtime.jit import inner, kernel, unsigned
from synth.runtime.pipes import zeros_to_hand_over
from synth.search.engines.native.scores import NO_SCORE, OPTION_MASK, noise_start

NO_PLACE = -1


class FlatCyclicGraph(NamedTuple):
    """A CyclicGraph as numbers and arrays, which Numba can take."""

    deck: int
    terms: Array
    sets: Array
    orbit_of: Array
    ranks: Array
    """The rank of each row's hand, which `deal` fills in."""
    done: Array
    """Its one entry counts the rows that `deal` has been through."""


def flatten(graph: CyclicGraph) -> FlatCyclicGraph:
    sets = np.ascontiguousarray(graph.sets.T, np.int32)
    ranks = zeros_to_hand_over(graph.rows, np.dtype(np.int64))
    done = np.zeros(1, np.int64)
    return FlatCyclicGraph(graph.hands.deck, graph.hands.terms, sets, graph.orbit_of, ranks, done)


@inner
def wrapped(place: int, size: int) -> int:
    """Reduce a place that is below `2 * size` modulo `size`, with no division and no branch."""
    return place - size * (place >= size)


@inner
def slot_from(graph: FlatCyclicGraph, cards: Array, size: int, start: int, skipped: int) -> int:
    """Find the slot of these cards, less the place `skipped`, when the one at `start` is shifted to 0."""
    slot = 0
    seat = 0
    shift = cards[unsigned(start)]
    for step in range(1, size):
        place = wrapped(start + step, size)
        if place != skipped:
            # The cards before `start` go round the end of the deck.
            card = cards[unsigned(place)] - shift + graph.deck * (place < start)
            slot += graph.terms[unsigned(seat), unsigned(card - 1)]
            seat += 1
    return slot


@inner
def lowest_start(graph: FlatCyclicGraph, cards: Array, size: int) -> int:
    """Find the place of the card that is 0 in the hand's lowest shift. It follows a widest gap."""
    best = 0
    widest = graph.deck + cards[0] - cards[size - 1]
    for place in range(1, size):
        gap = cards[unsigned(place)] - cards[unsigned(place - 1)]
        if gap > widest or (
            gap == widest
            and slot_from(graph, cards, size, place, NO_PLACE)
            < slot_from(graph, cards, size, best, NO_PLACE)
        ):
            best = place
            widest = gap
    return best


@inner
def left_by(graph: FlatCyclicGraph, cards: Array, size: int, hidden: int) -> int:
    """Look up the set that hiding this place leaves, as `orbit * size + start`.

    `start` is the place within that set at which its lowest shift starts.
    """
    first_shown = int(hidden == 0)
    return int(graph.orbit_of[unsigned(slot_from(graph, cards, size, first_shown, hidden))])


@inner
def hand_at(graph: FlatCyclicGraph, slot: int, cards: Array) -> None:
    """Write the hand that has this slot into `cards`."""
    cards[0] = 0
    for place in range(len(cards) - 1, 0, -1):
        card = place - 1
        while graph.terms[place - 1, card + 1] <= slot:
            card += 1
        cards[place] = card + 1
        slot -= graph.terms[place - 1, card]


@inner
def next_hand(cards: Array) -> None:
    """Turn `cards` into the hand of the next slot."""
    place = 1
    while place + 1 < len(cards) and cards[unsigned(place)] + 1 == cards[unsigned(place + 1)]:
        cards[unsigned(place)] = place
        place += 1
    cards[unsigned(place)] += 1


@kernel
def place_greedily(
    graph: FlatCyclicGraph,
    spans: Array,
    choice: Array,
    room: Array,
    to_come: Array,
    scale: Array,
    noise: Array,
) -> None:
    """Give each row to the shown set with the best score. A score's low bits carry its option."""
    size = len(graph.terms)
    cards = np.empty(size, np.int64)
    ends = np.empty(size, np.int64)
    hand_at(graph, spans[0, 0], cards)
    for slot in range(spans[0, 0], spans[0, 1]):
        if lowest_start(graph, cards, size) == 0:
            best = NO_SCORE
            luck = noise_start(noise, slot)
            for option in range(size):
                ends[option] = left_by(graph, cards, size, option) // size
            for option, shown in enumerate(ends):
                left = to_come[shown]
                to_come[shown] -= 1
                score = room[shown] * scale[left, 0] + scale[left, 1]
                best = max(best, score + noise[luck + option] + option)
            taken = best & OPTION_MASK
            choice[slot] = taken + 1
            room[ends[taken]] -= 1
        next_hand(cards)


@kernel
def deal(
    graph: FlatCyclicGraph, spans: Array, choice: Array, codes: Array, dealt: Array, capacity: Array
) -> None:
    """Write the code and the rank of each row. Those past a set's capacity stay unserved."""
    size = len(graph.terms)
    cards = np.empty(size, np.int64)
    hand_at(graph, spans[0, 0], cards)
    for slot in range(spans[0, 0], spans[0, 1]):
        if choice[slot]:
            row = graph.done[0]
            option = choice[slot] - 1
            shown, start = divmod(left_by(graph, cards, size, option), size)
            if dealt[shown] < capacity[shown]:
                codes[row] = (dealt[shown] * size + start) * size + option + 1
            for place in range(size):
                graph.ranks[row] += graph.terms[place, cards[place]]
            dealt[shown] += 1
            graph.done[0] += 1
        next_hand(cards)


@inner
def find_arcs(
    graph: FlatCyclicGraph,
    choice: Array,
    shown: int,
    part: int,
    inward: bool,
    arcs: Array,
    scratch: Array,
) -> int:
    """List the arcs of all the rows next to `shown`: see `repair.find_arcs`.

    Their hands are the set's lowest shift with one card added. It goes through those cards twice.
    The first time it only gathers their slots, so that the cache misses in `choice` overlap.
    """
    size = len(graph.terms)
    kept = graph.sets[shown]
    cards = scratch[0]
    # For each added card: where its hand's lowest shift starts, that shift's slot, and its choice.
    starts = scratch[1]
    slots = scratch[2]
    choices = scratch[3]
    count = 0
    for gathering in (True, False):
        # Leave the place `added` open for the card. It moves up as that card passes the kept ones.
        added = 1
        for place in range(size - 1):
            cards[place + (place > 0)] = kept[place]
        for card in range(1, graph.deck):
            cards[added] = card
            if added < size - 1 and card == kept[added]:
                added += 1
                continue
            if gathering:
                start = lowest_start(graph, cards, size)
                starts[card] = start
                slots[card] = slot_from(graph, cards, size, start, NO_PLACE)
                continue
            # Options count the places of the lowest shift, so from `start` on in `cards`.
            start = starts[card]
            hidden = wrapped(start + choices[card] - 1, size)
            is_here = hidden == added
            if is_here != inward:
                # Inward, only the place that the row hides matters. Outward, all of them do.
                first = hidden if inward else 0
                stop = hidden + 1 if inward else size
                for other in range(first, stop):
                    end = left_by(graph, cards, size, other) // size
                    arcs[count, 0] = slots[card]
                    arcs[count, 1] = wrapped(other - start + size, size)
                    arcs[count, 2] = end
                    count += end != shown
        if gathering:
            # The slots of kept cards hold rubbish, which must not be read out of bounds.
            last_slot = unsigned(len(choice) - 1)
            for card in range(1, graph.deck):
                choices[card] = choice[min(unsigned(slots[card]), last_slot)]
    return count
