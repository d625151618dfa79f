"""Give orders to rows that say only what is hidden.

The load of a shown set is the number of rows that leave it, and its capacity is the number of rows
that its orders can tell apart. It is overloaded if the load is the greater.
"""

from collections import defaultdict
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

import numpy as np

from synth.errors import SynthError
from synth.model.build import AMPLE, Moves, lay
from synth.model.capacity import Capacities
from synth.model.matching import groups, turns_in_queue
from synth.model.orders import Shape, shape_of
from synth.model.ranking import Array, lowest_hand, ties
from synth.rules.hands import DOWN, Cards


class Overload(NamedTuple):
    shown: Cards
    load: int
    capacity: int


class Dealer:
    """Deals each shown set's orders in turn, and starts again if they run out."""

    def __init__(self, capacities: Capacities) -> None:
        trick = capacities.trick
        if trick.face_down:
            raise SynthError("a face-down table needs a column named show")
        self.capacities = capacities
        self.moves = Moves(trick, self.capacities)
        self.size = trick.shown
        self.set_numbers: dict[bytes, int] = defaultdict(count().__next__)
        """The shown sets, numbered as they are met. A faulty row may leave one that has no rank."""
        self.loads = np.zeros(0, np.int64)
        """The load of each set, by its number."""

    def deal(self, hands: Array, hidden: Array) -> tuple[Array, Array]:
        """Return the cards on the table and their turns, for a block of rows."""
        shown = np.sort(_without(hands, hidden), axis=0)
        earlier_rows = self._add_loads(shown)
        show = np.empty((self.moves.trick.places, len(earlier_rows)), np.int64)
        turns = np.empty_like(show)
        for mask, rows in groups(ties(shown)):
            places, turns[:, rows] = self._orders(mask, earlier_rows[rows])
            show[:, rows] = np.where(places == DOWN, DOWN, shown[places, rows])
        return show, turns

    def _add_loads(self, shown: Array) -> Array:
        """Count a block of rows, and return how many rows left the same set before each."""
        as_bytes = np.ascontiguousarray(shown.T, np.int64).view(f"V{8 * self.size}").ravel()
        sets = np.fromiter(map(self.set_numbers.__getitem__, as_bytes.tolist()), np.int64)
        if len(self.set_numbers) > len(self.loads):
            self.loads = np.pad(self.loads, (0, len(self.set_numbers)))
        earlier_rows = self.loads[sets] + turns_in_queue(sets)
        np.add.at(self.loads, sets, 1)
        return np.asarray(earlier_rows)

    def _orders(self, mask: int, earlier_rows: Array) -> tuple[Array, Array]:
        """Return the next orders of sets with these ties, as places of the sorted set and turns."""
        lowest = lowest_hand(mask, self.size)
        capacity = min(self.capacities.at_least(shape_of(lowest)), AMPLE)
        numbers, which = np.unique(earlier_rows % capacity, return_inverse=True)
        every_place = tuple(range(self.size))
        moves = [lay(lowest, every_place, self.moves.order(lowest, n)) for n in numbers.tolist()]
        places, turns = np.array(moves).transpose(2, 1, 0).take(which, axis=2)
        return places, turns

    def first_overload(self) -> Overload | None:
        """Return the first shown set that the rows dealt so far overload, if there is one.

        Under a heckler, a capacity may be known only between two bounds. A load between them
        decides nothing, and is an error unless another set is overloaded.
        """
        if overload := self._first_above(self.capacities.at_most):
            return overload
        if doubt := self._first_above(self.capacities.at_least):
            raise SynthError(
                f"{doubt.load} rows leave the same shown set, "
                f"and no {doubt.load} orders that survive the heckler are known"
            )
        return None

    def _first_above(self, capacity: Callable[[Shape], int]) -> Overload | None:
        """Return the first set whose load is above this bound on its capacity."""
        sets = np.frombuffer(b"".join(self.set_numbers), np.int64).reshape(-1, self.size)
        is_above = np.zeros(len(sets), bool)
        for mask, numbers in groups(ties(sets.T)):
            shape = shape_of(lowest_hand(mask, self.size))
            is_above[numbers] = self.loads[numbers] > capacity(shape)
        if not is_above.any():
            return None
        first = is_above.argmax()
        shown = tuple(sets[first].tolist())
        return Overload(shown, int(self.loads[first]), capacity(shape_of(shown)))


def _without(hands: Array, hidden: Array) -> Array:
    """Take the hidden cards out of each hand.

    A card that is not in the hand costs it its first, and is left for the checker to name.
    """
    for cards in hidden:
        before_hidden = np.arange(len(hands) - 1)[:, None] < (hands == cards).argmax(axis=0)
        hands = np.where(before_hidden, hands[:-1], hands[1:])
    return hands
