"""The capacities of a trick, with a search for the packings that a heckler makes necessary."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations_with_replacement, product

from synth.errors import TooLargeError
from synth.model.capacity import Capacities
from synth.model.orders import Shape, count_orders, shape_of
from synth.model.packing import Packing, UnturnedPacking, has_distance
from synth.rules.hands import DOWN
from synth.rules.trick import Trick
from synth.runtime.child import in_child
from synth.runtime.lazy import deferred
from synth.runtime.watch import Watch
from synth.words import spell

search_for_packing = deferred("synth.search.packing_search:search_for_packing")

MOST_ORDERS = 5040
"""The most orders that a search lists and chooses from."""
MOST_CHOSEN = 20_000
"""The most orders that a packing may hold."""
FEW_ORDERS = 24
"""So few orders are packed in less time than it takes to start a child process."""


def searched_capacities(trick: Trick, watch: Watch) -> Capacities:
    return Capacities(trick, Packer(trick, watch).pack)


class Packer:
    """Packs the shapes of one trick, and remembers the searches that several of them share.

    A swap keeps each card's turn, so two orders can be confused only if they have the same turned
    cards. Each choice of turns is therefore packed by itself, as if a turned card were a face of
    its own. If the cards all differ, these choices are all alike, and one stands for the rest.
    """

    def __init__(self, trick: Trick, watch: Watch) -> None:
        self.trick = trick
        self.watch = watch
        self._searched: dict[tuple[Shape, bool], UnturnedPacking] = {}

    def pack(self, shape: Shape) -> Packing:
        trick = self.trick
        copies = {DOWN: trick.places - trick.shown} | dict(enumerate(shape))
        distinct = max(copies.values()) == 1
        rotations = 1 if distinct else trick.rotations
        size = count_orders(replace(trick, rotations=rotations), shape)
        if size > MOST_ORDERS and not (distinct and has_distance(trick)):
            raise TooLargeError(
                f"too large: --swaps needs a packing of {spell(size)} orders, "
                f"and the most is {MOST_ORDERS:,}"
            )

        orders = []
        at_most = 0
        trees = {}
        for cards in _choices_of_turns(copies, rotations):
            turned_shape = shape_of(cards)
            found = self._search(turned_shape, distinct, size)
            card_of = [card for card, _ in Counter(cards).most_common()]
            for row in found.rows:
                orders.append(trick.as_seen(tuple(card_of[face] for face in row)))
            at_most += found.at_most
            if found.tree is not None:
                trees[turned_shape] = found.tree
        if len(orders) > MOST_CHOSEN:
            raise TooLargeError(f"too large: the packing has over {MOST_CHOSEN:,} orders")
        turnings = trick.rotations**trick.places if distinct else 1
        return Packing(orders, at_most, turnings, trees)

    def _search(self, shape: Shape, distinct: bool, size: int) -> UnturnedPacking:
        if (shape, distinct) not in self._searched:
            watch = self.watch
            # Leave time for the other shapes, and for the work that wants the capacity.
            seconds = None if watch.time_limit is None else max(watch.left / 3, 0.01)
            arguments = (replace(self.trick, rotations=1), shape, distinct, seconds)
            if size <= FEW_ORDERS:
                found = search_for_packing(*arguments, watch)
            else:
                found = in_child(search_for_packing, arguments, watch)
            self._searched[shape, distinct] = found
        return self._searched[shape, distinct]


def _choices_of_turns(copies: dict[int, int], rotations: int) -> Iterator[list[tuple[int, int]]]:
    """Yield each way to turn so many copies of each face, as a list of (face, turn)."""
    ways = [combinations_with_replacement(range(rotations), count) for count in copies.values()]
    for choice in product(*ways):
        yield [(face, turn) for face, turns in zip(copies, choice, strict=True) for turn in turns]
