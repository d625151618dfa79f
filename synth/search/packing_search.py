"""Search for a packing of some unturned cards, and for a proof that none is larger.

`synth.model.packing` says what a packing is. The search stops as soon as its two bounds meet:

1. Where a packing is a code in a distance, choose orders that lie far apart. This needs no list
   of all the orders.
2. List the orders with their sights. That is a packing problem as any game may have, in which the
   sights are the points and an order is the set of its sights. `parts/packing.py` bounds it.
"""

import time
from itertools import combinations, permutations
from math import factorial, inf

import numpy as np
from more_itertools import distinct_permutations

from synth.errors import TooLargeError
from synth.model.orders import Shape
from synth.model.packing import UnturnedPacking, has_distance, plotkin_bound
from synth.model.ranking import Array
from synth.rules.hands import Cards, Order
from synth.rules.trick import Trick
from synth.runtime.watch import Watch
from synth.search.capacities import MOST_CHOSEN, MOST_ORDERS
from synth.search.parts.packing import bound_packing
from synth.words import spell

MOST_SIGHTS = 10**6
"""The most sights that all the orders may have between them, if they are to be listed."""
MOST_TRIED = 24
"""So few orders are each tried in and out. The checker does the same, and needs no tree."""
MOST_COMPARED = 199
"""The most orders that the checker compares pair by pair."""


def search_for_packing(
    trick: Trick, shape: Shape, distinct: bool, seconds: float | None, watch: Watch
) -> UnturnedPacking:
    """Pack the orders of cards of this shape. After so many seconds, return the best so far.

    `distinct` says that the cards differ even without their turns. Only then does the checker
    accept a bound that comes from a distance.
    """
    watch.tick("packing orders against the heckler")
    deadline = time.monotonic() + (seconds or inf)
    cards = tuple(face for face, count in enumerate(shape) for _ in range(count))

    code = None
    if distinct and has_distance(trick) and len(cards) >= 5:
        code = _code(trick, deadline)
        if len(code.rows) == code.at_most or not _can_list_orders(trick):
            return code

    orders = _Orders(trick, cards)
    known = []
    at_most = orders.sphere_packing_bound()
    if code is not None:
        known = [orders.number[row] for row in code.rows]
        at_most = min(at_most, code.at_most)
    if trick.guesses == 1 and len(orders.rows) <= MOST_TRIED:
        # Where greedy choice meets this bound, no solver has to load.
        at_most = _most_that_stay_apart([set(sights) for sights in orders.reach])
    room = [trick.guesses] * len(orders.rows)
    chosen, tree = bound_packing(
        orders.reach, room, watch, known=known, enough=at_most, deadline=deadline
    )
    rows = [orders.rows[order] for order in chosen]
    if tree.bound < at_most:
        return UnturnedPacking(rows, tree.bound, tree)
    # The checker works out this bound for itself.
    return UnturnedPacking(rows, at_most)


def _most_that_stay_apart(reach: list[set[int]]) -> int:
    """Count the most sets of sights that are disjoint, by trying each as the first of them."""
    most = 0
    for position, first in enumerate(reach):
        later = [sights for sights in reach[position + 1 :] if first.isdisjoint(sights)]
        most = max(most, 1 + _most_that_stay_apart(later))
    return most


def _code(trick: Trick, deadline: float) -> UnturnedPacking:
    """Pack distinct cards by their distances alone, under Plotkin's or the sphere-packing bound."""
    bound = plotkin_bound(trick) or factorial(trick.places) // _ball_size(trick)
    return UnturnedPacking(_far_apart(trick, min(bound, MOST_COMPARED), deadline), bound)


def _can_list_orders(trick: Trick) -> bool:
    count = factorial(trick.places)
    return count <= MOST_ORDERS and count * _ball_size(trick) <= MOST_SIGHTS


def _ball_size(trick: Trick) -> int:
    """Count the orders that S swaps of neighbours can make of one order of distinct cards."""
    # `ways[k]` counts the orders of the cards so far that have k inversions: the Mahonian numbers.
    # Each further card adds from 0 inversions up to one for every card before it.
    ways = [1] + [0] * min(trick.swaps, trick.places**2)
    for before in range(trick.places):
        ways = [sum(ways[max(k - before, 0) : k + 1]) for k in range(len(ways))]
    size = sum(ways)
    if size * trick.places > 400_000 and not plotkin_bound(trick):
        raise TooLargeError(f"too large: the heckler can turn one order into {spell(size)}")
    return size


def _far_apart(trick: Trick, wanted: int, deadline: float) -> list[Cards]:
    """Choose up to `wanted` orders that stay apart, as the best of many random greedy runs."""
    random = np.random.default_rng(0)
    rows = _candidates(trick.places, random)
    # An order becomes one bit for each pair of cards, and a distance counts the bits that differ.
    place_of = rows.argsort(axis=1)
    first, second = np.array(list(combinations(range(trick.places), 2))).T
    bits = np.packbits(place_of[:, first] < place_of[:, second], axis=1)

    best: list[int] = []
    for _ in range(2000 // wanted):
        allowed = np.arange(len(rows))
        chosen: list[int] = []
        while len(allowed) and len(chosen) < wanted:
            # Favour the orders nearest to the last choice: they leave the most room for the rest.
            position = min(random.geometric(0.1) - 1, len(allowed) - 1)
            chosen.append(int(allowed[position]))
            distance = np.bitwise_count(bits[allowed] ^ bits[chosen[-1]]).sum(axis=1, dtype=int)
            nearest_first = np.argsort(distance + random.random(len(allowed)))
            far_enough = distance[nearest_first] > 2 * trick.swaps
            allowed = allowed[nearest_first[far_enough]]
        best = max(best, chosen, key=len)
        if len(best) == wanted or time.monotonic() > deadline:
            break
    return [tuple(row) for row in rows[best].tolist()]


def _candidates(places: int, random: np.random.Generator) -> Array:
    """Return all the orders of distinct cards, or if they are many, a sample and its reversals."""
    if places <= 8:
        return np.array(list(permutations(range(places))))
    sample = random.permuted(np.tile(np.arange(places), (5000, 1)), axis=1)
    return np.vstack([sample, sample[:, ::-1]])


class _Orders:
    """The orders of some cards, numbered lexicographically.

    `rows[n]` is order n as a row of faces. A sight is an order too, and `reach[n]` has the numbers
    of those that the heckler can make of order n.
    """

    def __init__(self, trick: Trick, cards: Cards) -> None:
        self.trick = trick
        self.guesses = trick.guesses
        arrangements = [cards] if trick.arrangement.unordered else distinct_permutations(cards)
        self.rows: list[Cards] = sorted({self._as_seen(row) for row in arrangements})
        self.number = {row: number for number, row in enumerate(self.rows)}
        if len(self._sights(self.rows[0])) * len(self.rows) > MOST_SIGHTS:
            raise TooLargeError(
                f"too large: the orders have over {MOST_SIGHTS:,} sights between them"
            )
        self.reach = [self._sights(row) for row in self.rows]
        if self.guesses * len(self.rows) // max(map(len, self.reach)) > MOST_CHOSEN:
            raise TooLargeError(f"too large: the packing may have over {MOST_CHOSEN:,} orders")

    def _as_seen(self, row: Cards) -> Cards:
        return _faces_of(self.trick.as_seen(_unturned(row)))

    def _sights(self, row: Cards) -> list[int]:
        return [self.number[_faces_of(sight)] for sight in self.trick.sights(None, _unturned(row))]

    def sphere_packing_bound(self) -> int:
        """Divide the guesses of all the sights by the fewest that one order uses up."""
        return self.guesses * len(self.rows) // min(map(len, self.reach))


def _unturned(row: Cards) -> Order:
    return tuple((face, 0) for face in row)


def _faces_of(order: Order) -> Cards:
    return tuple(face for face, _ in order)
