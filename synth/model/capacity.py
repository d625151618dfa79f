"""How many rows a shown set can serve, and with which orders."""

from collections import Counter
from collections.abc import Iterator, Sequence

from synth.hands import DOWN, Order
from synth.model.orders import Shape, count_orders, orders, shape_of, turnings
from synth.model.packing import Packing, Part, pack
from synth.runtime.watch import Watch
from synth.trick import Trick


class Capacities:
    """The capacities of a trick at any deck size. The two bounds differ only under a heckler."""

    def __init__(self, trick: Trick, watch: Watch) -> None:
        self.trick, self.watch = trick, watch
        self.packings: dict[Shape, Packing] = {}
        self._parts: dict[tuple[Shape, bool], Part] = {}
        self._counts: dict[Shape, int] = {}

    def _packing(self, shape: Shape) -> Packing:
        if shape not in self.packings:
            self.packings[shape] = pack(self.trick, shape, self.watch, self._parts)
        return self.packings[shape]

    def at_least(self, shape: Shape) -> int:
        if self.trick.swaps:
            return len(self._packing(shape).orders) * self._packing(shape).turnings
        if shape not in self._counts:
            self._counts[shape] = count_orders(self.trick, shape) * self.trick.guesses
        return self._counts[shape]

    def at_most(self, shape: Shape) -> int:
        if self.trick.swaps:
            return self._packing(shape).at_most * self._packing(shape).turnings
        return self.at_least(shape)

    @property
    def exact(self) -> bool:
        return all(len(packing.orders) == packing.at_most for packing in self.packings.values())

    def orders(self, cards: Sequence[int]) -> Iterator[Order]:
        """The usable orders of these sorted cards, each as often as it can be used."""
        if not self.trick.swaps:
            yield from (o for o in orders(self.trick, cards) for _ in range(self.trick.guesses))
            return
        packing = self._packing(shape_of(cards))
        card_of = {DOWN: DOWN} | dict(enumerate(card for card, _ in Counter(cards).most_common()))
        for order in packing.orders:
            for turns in turnings(self.trick.rotations if packing.turnings > 1 else 1, len(order)):
                yield tuple(
                    (card_of[f], t + turn) for (f, t), turn in zip(order, turns, strict=True)
                )
