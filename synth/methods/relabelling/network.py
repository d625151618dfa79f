"""The orbit network: the trick's graph with all relabellings of the cards merged.

An orbit is a pattern of multiplicities, and any cards that it leaves over are jokers. So the network
is tiny at any deck size. Where the audience picks, a situation has one shown set only, and all those
with one shown pattern share a node.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from math import factorial, perm, prod

from synth.errors import TooLargeError
from synth.game import Game
from synth.model.orders import Pattern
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


def _partitions(total: int, largest: int) -> Iterator[Pattern]:
    if not total:
        yield ()
    for first in range(1, min(total, largest) + 1):
        yield from ((first, *rest) for rest in _partitions(total - first, first))


@cache
def patterns(size: int, copies: int) -> list[Pattern]:
    """
    >>> patterns(4, 2)
    [(1, 1, 1, 1), (2, 1, 1), (2, 2)]
    """
    found = list(islice(_partitions(size, copies), MOST_ORBITS + 1))
    if len(found) > MOST_ORBITS:
        raise TooLargeError(
            f"too large: {size} cards with {copies} copies have over {MOST_ORBITS:,} patterns"
        )
    return found


def orbit_size(deck: int, pattern: Pattern) -> int:
    return perm(deck, len(pattern)) // prod(map(factorial, Counter(pattern).values()))


@cache
def remainders(pattern: Pattern, hidden: int) -> frozenset[Pattern]:
    """The patterns that hiding so many cards can leave."""
    if not hidden:
        return frozenset([pattern])
    less_one = (
        sorted(filter(None, (*pattern[:i], count - 1, *pattern[i + 1 :])), reverse=True)
        for i, count in enumerate(pattern)
    )
    return frozenset().union(*(remainders(tuple(less), hidden - 1) for less in less_one))


def _leaves(pattern: Pattern, jokers: int, hidden: int) -> frozenset[Pattern]:
    return frozenset().union(
        *(remainders(pattern, hidden - j) for j in range(min(jokers, hidden) + 1))
    )


def _with_jokers(pattern: Pattern, size: int) -> Pattern:
    """On the table, jokers are one more face."""
    return tuple(sorted(filter(None, (*pattern, size - sum(pattern))), reverse=True))


def _completions(trick: Trick, shown: Pattern) -> int:
    """How many sets of hidden cards can go with one shown set."""
    ways = [1] + [0] * trick.hidden  # By the number of hidden cards that repeat a shown face.
    for spare in (
        *(trick.copies - count for count in shown),
        trick.jokers - trick.shown + sum(shown),
    ):
        ways = [sum(ways[max(0, size - spare) : size + 1]) for size in range(len(ways))]
    fresh = trick.deck - len(shown)
    return sum(
        ways[trick.hidden - size] * orbit_size(fresh, pattern)
        for size in range(trick.hidden + 1)
        for pattern in patterns(size, trick.copies)
    )


@dataclass(frozen=True)
class OrbitNetwork:
    supply: dict[Pattern, int]
    """The situations in each orbit."""
    displays: dict[Pattern, int]
    """The displays of each orbit of shown sets."""
    neighbours: dict[Pattern, frozenset[Pattern]]

    def weigh(self, orbits: list[Pattern]) -> tuple[int, int]:
        """The situations in these orbits, and the displays that they can use."""
        orbits = [orbit for orbit in orbits if orbit in self.supply]
        reach = frozenset().union(*(self.neighbours[orbit] for orbit in orbits))
        return sum(self.supply[o] for o in orbits), sum(self.displays[shown] for shown in reach)


def orbit_network(trick: Trick, capacity: Callable[[Pattern], int]) -> OrbitNetwork:
    """The network of this trick, as if any place could be hidden."""

    def present(size: int) -> dict[Pattern, int]:
        found = [
            p for j in range(min(trick.jokers, size) + 1) for p in patterns(size - j, trick.copies)
        ]
        if len(found) > MOST_ORBITS:
            raise TooLargeError(f"too large: {trick} has over {MOST_ORBITS:,} patterns")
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
