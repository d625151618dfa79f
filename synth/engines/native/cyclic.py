"""Kernels that walk an CyclicGraph. Each has a twin in `implicit`.

A hand that starts with card 0 has a slot: the rank of its other cards, each less one. Only the
lowest hand of each orbit uses its slot.
"""

from typing import NamedTuple

import numpy as np

from synth.engines.native.implicit import unsigned
from synth.model.graph import CyclicGraph
from synth.model.ranking import Array
from synth.runtime.jit import inner, kernel
from synth.runtime.pipes import zeros_to_hand_over


class Cyclic(NamedTuple):
    """An CyclicGraph as arrays."""

    deck: int
    terms: Array
    sets: Array
    orbit_of: Array
    ranks: Array
    """Of each row's hand. `deal` fills it in, and counts its rows in `done`."""
    done: Array


def flatten(graph: CyclicGraph) -> Cyclic:
    sets = np.ascontiguousarray(graph.sets.T, np.int32)
    ranks = zeros_to_hand_over(graph.rows, np.dtype(np.int64))
    return Cyclic(
        graph.hands.deck, graph.hands.terms, sets, graph.orbit_of, ranks, np.zeros(1, np.int64)
    )


@inner
def slot_from(g: Cyclic, cards: Array, size: int, start: int, skipped: int) -> int:
    """The slot of these cards, less the place `skipped`, shifted so that the one at `start` is 0."""
    slot, seat, low = 0, 0, cards[unsigned(start)]
    for step in range(1, size):
        place = start + step - size * (start + step >= size)
        if place != skipped:
            card = cards[unsigned(place)] - low + g.deck * (place < start)
            slot += g.terms[unsigned(seat), unsigned(card - 1)]
            seat += 1
    return slot


@inner
def lowest_start(g: Cyclic, cards: Array, size: int) -> int:
    """The lowest shift starts just after a widest gap."""
    best, widest = 0, g.deck + cards[0] - cards[size - 1]
    for place in range(1, size):
        gap = cards[unsigned(place)] - cards[unsigned(place - 1)]
        if gap > widest or (
            gap == widest
            and slot_from(g, cards, size, place, -1) < slot_from(g, cards, size, best, -1)
        ):
            best, widest = place, gap
    return best


@inner
def left_by(g: Cyclic, cards: Array, size: int, hidden: int) -> int:
    """The orbit of the shown set, times `size`, plus the place at which its lowest shift starts."""
    return int(g.orbit_of[unsigned(slot_from(g, cards, size, int(hidden == 0), hidden))])


@inner
def open_at(g: Cyclic, slot: int, cards: Array) -> None:
    cards[0] = 0
    for place in range(len(cards) - 1, 0, -1):
        card = place - 1
        while g.terms[place - 1, card + 1] <= slot:
            card += 1
        cards[place], slot = card + 1, slot - g.terms[place - 1, card]


@inner
def step(cards: Array) -> None:
    place = 1
    while place + 1 < len(cards) and cards[unsigned(place)] + 1 == cards[unsigned(place + 1)]:
        cards[unsigned(place)] = place
        place += 1
    cards[unsigned(place)] += 1


@kernel
def place_greedily(
    g: Cyclic, spans: Array, choice: Array, room: Array, to_come: Array, scale: Array, noise: Array
) -> None:
    size = len(g.terms)
    cards, ends = np.empty(size, np.int64), np.empty(size, np.int64)
    open_at(g, spans[0, 0], cards)
    for slot in range(spans[0, 0], spans[0, 1]):
        if lowest_start(g, cards, size) == 0:
            best, luck = -(1 << 62), (slot * 5) & (len(noise) // 2 - 1)
            for option in range(size):
                ends[option] = left_by(g, cards, size, option) // size
            for option, shown in enumerate(ends):
                left = to_come[shown]
                to_come[shown] -= 1
                best = max(
                    best,
                    room[shown] * scale[left, 0] + scale[left, 1] + noise[luck + option] + option,
                )
            choice[slot] = (best & 0xFFFF) + 1
            room[ends[best & 0xFFFF]] -= 1
        step(cards)


@kernel
def deal(
    g: Cyclic, spans: Array, choice: Array, codes: Array, dealt: Array, capacity: Array
) -> None:
    size = len(g.terms)
    cards = np.empty(size, np.int64)
    open_at(g, spans[0, 0], cards)
    for slot in range(spans[0, 0], spans[0, 1]):
        if choice[slot]:
            row, option = g.done[0], choice[slot] - 1
            shown, start = divmod(left_by(g, cards, size, option), size)
            if dealt[shown] < capacity[shown]:
                codes[row] = (dealt[shown] * size + start) * size + option + 1
            for place in range(size):
                g.ranks[row] += g.terms[place, cards[place]]
            dealt[shown] += 1
            g.done[0] += 1
        step(cards)


@inner
def find_arcs(
    g: Cyclic, choice: Array, shown: int, part: int, inward: bool, arcs: Array, scratch: Array
) -> int:
    size = len(g.terms)
    cards, kept, count = scratch[0], g.sets[shown], 0
    # The slots are gathered first, so that the cache misses overlap.
    for gather in (True, False):
        added = 1
        for place in range(size - 1):
            cards[place + (place > 0)] = kept[place]
        for card in range(1, g.deck):
            if added < size - 1 and card == kept[added]:
                cards[added], added = card, added + 1
                continue
            cards[added] = card
            if gather:
                scratch[1, card] = start = lowest_start(g, cards, size)
                scratch[2, card] = slot_from(g, cards, size, start, -1)
                continue
            start, now = scratch[1, card], scratch[3, card] - 1
            now += start - size * (now + start >= size)
            if (now == added) != inward:
                for other in range(now if inward else 0, now + 1 if inward else size):
                    end = left_by(g, cards, size, other) // size
                    option = other - start + size * (other < start)
                    arcs[count, 0], arcs[count, 1], arcs[count, 2] = scratch[2, card], option, end
                    count += end != shown
        for card in range(1, g.deck if gather else 0):
            scratch[3, card] = choice[min(unsigned(scratch[2, card]), unsigned(len(choice) - 1))]
    return count
