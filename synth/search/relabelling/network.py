"""The orbit network: the trick's graph with all relabellings of the cards merged.

Relabelling turns a hand into any other of the same shape, so an orbit is a shape, and the network
is tiny at any deck size. Jokers are never relabelled. They are left out of an orbit's shape, so a
shape with too few cards is filled up by jokers.

Where the audience picks, a situation can leave only one shown set. All the situations whose shown
sets are in one orbit then share a node, which is named by that orbit.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice
from math import factorial, perm, prod
from typing import Generic, TypeVar

from synth.errors import TooLargeError
from synth.model.orders import Shape
from synth.rules.game import Game
from synth.rules.support import MATCHING
from synth.rules.trick import ONE_CARD, Trick, as_trick

MOST_ORBITS = 1000
Orbit = TypeVar("Orbit", Shape, int)


def has_orbits(game: Game) -> bool:
    """Whether the game has an orbit network, which can then at least refute it."""
    trick = as_trick(game)
    if trick is None or not trick.is_within(MATCHING | {ONE_CARD}):
        return False
    if trick.hand == 1 and trick.swaps:
        return False
    return trick.relabelling_preserves or trick.chooser == "assistant"


@dataclass(frozen=True)
class OrbitNetwork(Generic[Orbit]):
    """A trick names each orbit by a shape, and a card game by a number."""

    supply: dict[Orbit, int]
    """The situations in each orbit."""
    displays: dict[Orbit, int]
    """The displays of each orbit of shown sets."""
    neighbours: Mapping[Orbit, Collection[Orbit]]
    """For each orbit of situations, the orbits of the shown sets that they can leave."""

    def weigh(self, orbits: list[Orbit]) -> tuple[int, int]:
        """Count the situations in these orbits, and the displays that they can use."""
        present = [orbit for orbit in orbits if orbit in self.supply]
        reached = {shown for orbit in present for shown in self.neighbours[orbit]}
        situations = sum(self.supply[orbit] for orbit in present)
        return situations, sum(self.displays[shown] for shown in reached)


def orbit_network(trick: Trick, capacity: Callable[[Shape], int]) -> OrbitNetwork[Shape]:
    """Build the network of this trick, as if any place could be hidden."""
    shown_sets = _orbit_sizes(trick, trick.shown)
    if trick.chooser == "audience":
        sizes = {shown: size * _completions(trick, shown) for shown, size in shown_sets.items()}
        neighbours = {shown: frozenset([shown]) for shown in sizes}
    else:
        sizes = _orbit_sizes(trick, trick.hand)
        neighbours = {hand: _shown_orbits(trick, hand) for hand in sizes}
    supply = {orbit: size * trick.secret for orbit, size in sizes.items()}
    displays = {
        shown: size * capacity(_with_jokers(shown, trick.shown))
        for shown, size in shown_sets.items()
    }
    return OrbitNetwork(supply, displays, neighbours)


def _orbit_sizes(trick: Trick, cards: int) -> dict[Shape, int]:
    """Return the orbits of the ways to draw so many cards from the deck, each with its size."""
    orbits = []
    for jokers in range(min(trick.jokers, cards) + 1):
        orbits += shapes(cards - jokers, trick.copies)
    if len(orbits) > MOST_ORBITS:
        raise TooLargeError(f"too large: {trick} has over {MOST_ORBITS:,} shapes")
    return {orbit: orbit_size(trick.deck, orbit) for orbit in orbits if len(orbit) <= trick.deck}


@cache
def shapes(size: int, copies: int) -> list[Shape]:
    """List the shapes of so many cards, where no face has more than so many copies.

    >>> shapes(4, 2)
    [(1, 1, 1, 1), (2, 1, 1), (2, 2)]
    """
    found = list(islice(_partitions(size, copies), MOST_ORBITS + 1))
    if len(found) > MOST_ORBITS:
        raise TooLargeError(
            f"too large: {size} cards with {copies} copies have over {MOST_ORBITS:,} shapes"
        )
    return found


def _partitions(total: int, largest: int) -> Iterator[Shape]:
    if total == 0:
        yield ()
    for first in range(1, min(total, largest) + 1):
        for rest in _partitions(total - first, first):
            yield (first, *rest)


def orbit_size(deck: int, shape: Shape) -> int:
    """Count the ways to choose faces for a shape. Exchanging two equal parts changes nothing."""
    return perm(deck, len(shape)) // prod(map(factorial, Counter(shape).values()))


def _shown_orbits(trick: Trick, hand: Shape) -> frozenset[Shape]:
    """Return the orbits of the shown sets that a hand of this orbit can leave."""
    jokers = trick.hand - sum(hand)
    shown: set[Shape] = set()
    for hidden_jokers in range(min(jokers, trick.hidden) + 1):
        shown |= _remainders(hand, trick.hidden - hidden_jokers)
    return frozenset(shown)


@cache
def _remainders(shape: Shape, hidden: int) -> frozenset[Shape]:
    """Return the shapes that hiding so many cards can leave."""
    if hidden == 0:
        return frozenset([shape])
    left: set[Shape] = set()
    for face in range(len(shape)):
        copies = list(shape)
        copies[face] -= 1
        left |= _remainders(_as_shape(copies), hidden - 1)
    return frozenset(left)


def _with_jokers(orbit: Shape, cards: int) -> Shape:
    """Return the shape of so many cards on the table, where jokers are one more face."""
    return _as_shape([*orbit, cards - sum(orbit)])


def _as_shape(copies: list[int]) -> Shape:
    return tuple(sorted((count for count in copies if count), reverse=True))


def _completions(trick: Trick, shown: Shape) -> int:
    """Count the sets of hidden cards that can go with one shown set of this orbit."""
    shown_jokers = trick.shown - sum(shown)
    copies_left = [trick.copies - count for count in shown] + [trick.jokers - shown_jokers]
    # `ways[k]` counts the choices of k hidden cards that are jokers or repeat a shown face.
    ways = [1] + [0] * trick.hidden
    for most in copies_left:
        ways = [sum(ways[max(0, k - most) : k + 1]) for k in range(len(ways))]
    # The other hidden cards have faces that are not shown.
    other_faces = trick.deck - len(shown)
    total = 0
    for others in range(trick.hidden + 1):
        choices = sum(orbit_size(other_faces, shape) for shape in shapes(others, trick.copies))
        total += choices * ways[trick.hidden - others]
    return total
