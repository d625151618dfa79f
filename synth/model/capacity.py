"""The capacity of a shown set: how many situations it can serve, and with which orders.

With no heckler, each order serves one situation for each guess. Under a heckler only the orders of
a packing can be used, and the largest packing may be known only between two bounds. A strategy
must then make do with `at_least`, and a refutation must allow for `at_most`.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from synth.model.orders import Shape, count_orders, orders, shape_of, turnings
from synth.model.packing import Packing
from synth.rules.hands import DOWN, Order
from synth.rules.trick import Trick


class Capacities:
    """The capacities of a trick, by shape. They are found on demand, and hold for any deck size."""

    def __init__(self, trick: Trick, pack: Callable[[Shape], Packing] | None = None) -> None:
        """Under a heckler, `pack` must find the packing for a shape."""
        self.trick = trick
        self.packings: dict[Shape, Packing] = {}
        self._pack = pack
        self._unheckled: dict[Shape, int] = {}

    def _packing(self, shape: Shape) -> Packing:
        if shape not in self.packings:
            assert self._pack is not None
            self.packings[shape] = self._pack(shape)
        return self.packings[shape]

    def at_least(self, shape: Shape) -> int:
        if self.trick.swaps:
            packing = self._packing(shape)
            return len(packing.orders) * packing.turnings
        if shape not in self._unheckled:
            self._unheckled[shape] = count_orders(self.trick, shape) * self.trick.guesses
        return self._unheckled[shape]

    def at_most(self, shape: Shape) -> int:
        if self.trick.swaps:
            packing = self._packing(shape)
            return packing.at_most * packing.turnings
        return self.at_least(shape)

    @property
    def exact(self) -> bool:
        """Whether the two bounds agree for every shape that has been asked about so far."""
        return all(len(packing.orders) == packing.at_most for packing in self.packings.values())

    def orders(self, cards: Sequence[int]) -> Iterator[Order]:
        """Yield the usable orders of these sorted cards, each as often as it can be used."""
        if self.trick.swaps:
            yield from self._packed_orders(cards)
            return
        for order in orders(self.trick, cards):
            for _ in range(self.trick.guesses):
                yield order

    def _packed_orders(self, cards: Sequence[int]) -> Iterator[Order]:
        """Put these cards for the faces of their packing, with any turns that it leaves open."""
        packing = self._packing(shape_of(cards))
        commonest_first = [card for card, _ in Counter(cards).most_common()]
        card_of = {DOWN: DOWN} | dict(enumerate(commonest_first))
        open_rotations = self.trick.rotations if packing.turnings > 1 else 1
        for order in packing.orders:
            for further_turns in turnings(open_rotations, len(order)):
                yield tuple(
                    (card_of[face], turn + further)
                    for (face, turn), further in zip(order, further_turns, strict=True)
                )
