"""How many rows a shown set can serve, and with which orders."""

from collections import Counter
from collections.abc import Iterator, Sequence

from synth.hands import DOWN, Order
from synth.model.orders import Pattern, count_orders, orders, pattern_of, turnings
from synth.model.packing import Packing, Part, pack
from synth.runtime.watch import Watch
from synth.trick import Trick


class Capacities:
    """The capacities of a trick at any deck size. The two bounds differ only under a heckler."""

    def __init__(self, trick: Trick, watch: Watch) -> None:
        self.trick, self.watch = trick, watch
        self.packings: dict[Pattern, Packing] = {}
        self._parts: dict[tuple[Pattern, bool], Part] = {}
        self._counts: dict[Pattern, int] = {}

    def _packing(self, pattern: Pattern) -> Packing:
        if pattern not in self.packings:
            self.packings[pattern] = pack(self.trick, pattern, self.watch, self._parts)
        return self.packings[pattern]

    def at_least(self, pattern: Pattern) -> int:
        if self.trick.swaps:
            return len(self._packing(pattern).orders) * self._packing(pattern).turnings
        if pattern not in self._counts:
            self._counts[pattern] = count_orders(self.trick, pattern) * self.trick.guesses
        return self._counts[pattern]

    def at_most(self, pattern: Pattern) -> int:
        if self.trick.swaps:
            return self._packing(pattern).at_most * self._packing(pattern).turnings
        return self.at_least(pattern)

    @property
    def exact(self) -> bool:
        return all(len(packing.orders) == packing.at_most for packing in self.packings.values())

    def orders(self, cards: Sequence[int]) -> Iterator[Order]:
        """The usable orders of these sorted cards, each as often as it can be used."""
        if not self.trick.swaps:
            yield from (o for o in orders(self.trick, cards) for _ in range(self.trick.guesses))
            return
        packing = self._packing(pattern_of(cards))
        card_of = {DOWN: DOWN} | dict(enumerate(card for card, _ in Counter(cards).most_common()))
        for order in packing.orders:
            for turns in turnings(self.trick.rotations if packing.turnings > 1 else 1, len(order)):
                yield tuple(
                    (card_of[f], t + turn) for (f, t), turn in zip(order, turns, strict=True)
                )
