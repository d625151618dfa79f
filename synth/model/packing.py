"""The largest set of orders that a heckler cannot confuse, and the evidence that none is larger.

A packing is a list of orders of one shown set, such that no sight can come from more of them than
the magician has guesses. Its length is a capacity that a table can really use. It depends only on
the shape of the shown set, so its faces are called 0, 1, ..., the commonest first.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement, product
from math import comb

from synth.errors import TooLargeError
from synth.model.certificate import CertificateObject
from synth.model.orders import Shape, count_orders, shape_of
from synth.rules.hands import DOWN, Cards, Order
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

Tree = CertificateObject
"""A tree of cases which bounds the size of every packing: see docs/formats.md."""


@dataclass(frozen=True)
class Packing:
    """The largest packing that was found for one shape, and a bound on how large any could be."""

    orders: list[Order]
    at_most: int
    turnings: int
    """How many orders each one stands for. It is 1 unless all the cards on the table differ."""
    trees: dict[Shape, Tree]


@dataclass(frozen=True)
class UnturnedPacking:
    """A packing of cards that have no turns, with its bound, and the tree if one proves that."""

    rows: list[Cards]
    at_most: int
    tree: Tree | None = None


def has_distance(trick: Trick) -> bool:
    """Whether a packing of distinct cards is a code in Kendall's tau distance.

    That distance counts the pairs of cards that two orders put the opposite way round.
    Against S swaps of neighbours, two orders stay apart exactly if it is over 2S.
    """
    return (
        trick.guesses == 1 and trick.layout in ("row", "inline") and trick.swap_kind == "adjacent"
    )


def plotkin_bound(trick: Trick) -> int | None:
    """Bound a packing of distinct cards by Plotkin's argument, or return None if it gives nothing.

    Among M orders, at most M²/4 pairs disagree on which of two given cards is first. That bounds
    the sum of all their distances, and yet each distance must be at least 2S + 1.
    """
    card_pairs = comb(trick.places, 2)
    distance = 2 * trick.swaps + 1
    if not has_distance(trick) or 2 * distance <= card_pairs:
        return None
    size = 2
    while comb(size, 2) * distance <= card_pairs * (size * size // 4):
        size += 1
    return size - 1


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
