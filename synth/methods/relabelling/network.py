"""The orbit network: the trick's graph with all relabellings of the cards merged.

An orbit is a shape of multiplicities, and any cards that it leaves over are jokers. So the network
is tiny at any deck size. Where the audience picks, a situation has one shown set only, and all those
with one shown shape share a node.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from math import factorial, perm, prod

from synth.errors import TooLargeError
from synth.game import Game
from synth.model.orders import Shape
from synth.support import MATCHING
from synth.trick import ONE_CARD, Trick, as_trick

MOST_ORBITS = 1000


def has_orbits(game: Game) -> bool:
    """Whether the game has an orbit network, which can then at least refute it."""
    trick = as_trick(game)
    if trick is None or not trick.is_within(MATCHING | {ONE_CARD}):
        return False
    if trick.hand == 1 and trick.swaps:
        return False
    return trick.relabelling_preserves or trick.chooser == "assistant"


def _partitions(total: int, largest: int) -> Iterator[Shape]:
    if not total:
        yield ()
    for first in range(1, min(total, largest) + 1):
        yield from ((first, *rest) for rest in _partitions(total - first, first))


@cache
def shapes(size: int, copies: int) -> list[Shape]:
    """
    >>> shapes(4, 2)
    [(1, 1, 1, 1), (2, 1, 1), (2, 2)]
    """
    found = list(islice(_partitions(size, copies), MOST_ORBITS + 1))
    if len(found) > MOST_ORBITS:
        raise TooLargeError(
            f"too large: {size} cards with {copies} copies have over {MOST_ORBITS:,} shapes"
        )
    return found


def orbit_size(deck: int, shape: Shape) -> int:
    return perm(deck, len(shape)) // prod(map(factorial, Counter(shape).values()))


@cache
def remainders(shape: Shape, hidden: int) -> frozenset[Shape]:
    """The shapes that hiding so many cards can leave."""
    if not hidden:
        return frozenset([shape])
    less_one = (
        sorted(filter(None, (*shape[:i], count - 1, *shape[i + 1 :])), reverse=True)
        for i, count in enumerate(shape)
    )
    return frozenset().union(*(remainders(tuple(less), hidden - 1) for less in less_one))


def _leaves(shape: Shape, jokers: int, hidden: int) -> frozenset[Shape]:
    return frozenset().union(
        *(remainders(shape, hidden - j) for j in range(min(jokers, hidden) + 1))
    )


def _with_jokers(shape: Shape, size: int) -> Shape:
    """On the table, jokers are one more face."""
    return tuple(sorted(filter(None, (*shape, size - sum(shape))), reverse=True))


def _completions(trick: Trick, shown: Shape) -> int:
    """How many sets of hidden cards can go with one shown set."""
    ways = [1] + [0] * trick.hidden  # By the number of hidden cards that repeat a shown face.
    for spare in (
        *(trick.copies - count for count in shown),
        trick.jokers - trick.shown + sum(shown),
    ):
        ways = [sum(ways[max(0, size - spare) : size + 1]) for size in range(len(ways))]
    fresh = trick.deck - len(shown)
    return sum(
        ways[trick.hidden - size] * orbit_size(fresh, shape)
        for size in range(trick.hidden + 1)
        for shape in shapes(size, trick.copies)
    )


@dataclass(frozen=True)
class OrbitNetwork:
    supply: dict[Shape, int]
    """The situations in each orbit."""
    displays: dict[Shape, int]
    """The displays of each orbit of shown sets."""
    neighbours: dict[Shape, frozenset[Shape]]

    def weigh(self, orbits: list[Shape]) -> tuple[int, int]:
        """The situations in these orbits, and the displays that they can use."""
        orbits = [orbit for orbit in orbits if orbit in self.supply]
        reach = frozenset().union(*(self.neighbours[orbit] for orbit in orbits))
        return sum(self.supply[o] for o in orbits), sum(self.displays[shown] for shown in reach)


def orbit_network(trick: Trick, capacity: Callable[[Shape], int]) -> OrbitNetwork:
    """The network of this trick, as if any place could be hidden."""

    def present(size: int) -> dict[Shape, int]:
        found = [
            p for j in range(min(trick.jokers, size) + 1) for p in shapes(size - j, trick.copies)
        ]
        if len(found) > MOST_ORBITS:
            raise TooLargeError(f"too large: {trick} has over {MOST_ORBITS:,} shapes")
        return {p: orbit_size(trick.deck, p) for p in found if len(p) <= trick.deck}

    shown_sets = present(trick.shown)
    if trick.chooser == "audience":
        sizes = {p: size * _completions(trick, p) for p, size in shown_sets.items()}
        neighbours = {p: frozenset([p]) for p in sizes}
    else:
        sizes = present(trick.hand)
        neighbours = {p: _leaves(p, trick.hand - sum(p), trick.hidden) for p in sizes}
    return OrbitNetwork(
        {p: size * trick.secret for p, size in sizes.items()},
        {p: size * capacity(_with_jokers(p, trick.shown)) for p, size in shown_sets.items()},
        neighbours,
    )
