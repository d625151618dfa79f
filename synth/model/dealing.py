"""Give orders to rows that say only what is hidden.

The load of a shown set is the number of rows that leave it, and its capacity is the number of rows
that its orders can tell apart. It is overloaded if the load is the greater.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from synth.errors import SynthError
from synth.hands import Cards, Order
from synth.model.build import Moves
from synth.model.capacity import Capacities
from synth.model.orders import shape_of
from synth.model.ranking import Array
from synth.runtime.watch import Watch
from synth.trick import Trick


class Overload(NamedTuple):
    shown: Cards
    load: int
    capacity: int


class Dealer:
    """Deals each shown set's orders in turn, and starts again if they run out."""

    def __init__(self, trick: Trick) -> None:
        if trick.face_down:
            raise SynthError("a face-down table needs a column named show")
        self.capacities = Capacities(trick, Watch())
        self.moves = Moves(trick, self.capacities)
        self.loads = Counter[Cards]()

    def deal(self, hands: Array, hidden: Array) -> tuple[Array, Array]:
        """Return the cards on the table and their turns, for a block of rows."""
        laid = []
        for hand, hide in zip(hands.T.tolist(), hidden.T.tolist(), strict=True):
            for card in hide:  # One that is not in the hand is left for the checker to name.
                hand.remove(card if card in hand else hand[0])
            laid.append(self._next_order(tuple(sorted(hand))))
        show, turns = np.array(laid).transpose(2, 1, 0)
        return show, turns

    def _next_order(self, shown: Cards) -> Order:
        number = self.loads[shown] % self.capacities.at_least(shape_of(shown))
        self.loads[shown] += 1
        return self.moves.order(shown, number)

    def first_overload(self) -> Overload | None:
        """Return the first shown set that the rows dealt so far overload, if there is one.

        Under a heckler, a capacity may be known only between two bounds. A load between them
        decides nothing, and is an error unless another set is overloaded.
        """
        for shown, load in self.loads.items():
            capacity = self.capacities.at_most(shape_of(shown))
            if load > capacity:
                return Overload(shown, load, capacity)
        for shown, load in self.loads.items():
            if load > self.capacities.at_least(shape_of(shown)):
                raise SynthError(
                    f"{load} rows leave the same shown set, "
                    f"and no {load} orders that survive the heckler are known"
                )
        return None
