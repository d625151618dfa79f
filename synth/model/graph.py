"""The bipartite graph that engines search: rows on one side, shown sets on the other.

A row is one situation. Each of its options leads to a shown set, which can take as many rows
as it has displays: its capacity. Nothing here knows which variant the graph came from.

There are three kinds of graph. Each has `rows`, a `width`, which is the number of options of a row,
and a `capacity` for each shown set. Its `kind` tells the native engine which kernels walk it.
"""

from dataclasses import dataclass
from math import comb
from typing import ClassVar, Literal

import numpy as np

from synth.model.cyclic import representatives, shifted
from synth.model.ranking import Array, SortedHands

NOWHERE = -1
GraphKind = Literal["listed", "hands", "cyclic"]
"""Names ListedGraph, HandGraph or CyclicGraph, for code that runs before NumPy is loaded."""


@dataclass(frozen=True)
class ListedGraph:
    """A graph with every edge written out."""

    ends: Array
    """`ends[row, option]` is a shown set, or NOWHERE. A row with no option needs no display."""
    capacity: Array
    kind: ClassVar[GraphKind] = "listed"

    @property
    def rows(self) -> int:
        return len(self.ends)

    @property
    def width(self) -> int:
        return int(self.ends.shape[1])

    def listed(self) -> "ListedGraph":
        return self

    def degrees(self) -> Array:
        """Count the edges at each shown set."""
        return np.bincount(self.ends[self.ends != NOWHERE], minlength=len(self.capacity))

    def edges(self, seed: int) -> tuple[Array, Array, Array]:
        """Return the row, option and shown set of every edge. The seed shuffles a row's options."""
        in_order = np.tile(np.arange(self.width, dtype=np.int32), (self.rows, 1))
        options = np.random.default_rng(seed).permuted(in_order, axis=1).ravel()
        rows = np.repeat(np.arange(self.rows, dtype=np.int32), self.width)
        ends = self.ends[rows, options]
        exists = ends != NOWHERE
        return rows[exists], options[exists], ends[exists]

    def wanted(self) -> Array:
        """Return a mask of the rows that need a display."""
        return np.asarray((self.ends != NOWHERE).any(axis=1))


@dataclass(frozen=True)
class HandGraph:
    """A graph whose edges follow from colex ranks, and so take no memory."""

    hands: SortedHands
    kept: tuple[tuple[int, ...], ...]
    """For each option, the places of the sorted hand that it shows."""
    demand: int
    """How many rows each hand has. They all have the same edges."""
    capacity: Array
    pools: tuple[int, ...] = ()
    """For each option, which copy of the shown sets it leads to, if there are several."""
    kind: ClassVar[GraphKind] = "hands"

    @property
    def rows(self) -> int:
        return self.hands.count * self.demand

    @property
    def width(self) -> int:
        return len(self.kept)

    @property
    def shown_sets(self) -> SortedHands:
        return self.hands.resized(len(self.kept[0]))

    @property
    def first_sets(self) -> Array:
        """For each option, the number of the first shown set of its copy."""
        return np.array(self.pools or [0] * self.width, np.int64) * self.shown_sets.count

    def common_degree(self) -> int | None:
        """Return the number of rows next to each shown set, or None if that may vary."""
        hand = self.hands.size
        shown = self.shown_sets.size
        if self.hands.spread or any(self.pools) or self.width < comb(hand, shown):
            return None
        return comb(self.hands.deck - shown, hand - shown) * self.demand

    def listed(self) -> ListedGraph:
        ends = np.empty((self.hands.count, self.width), np.int32)
        for start, cards in self.hands.blocks():
            ends[start : start + cards.shape[1]] = self.ends_of(cards)
        return ListedGraph(np.repeat(ends, self.demand, axis=0), self.capacity)

    def ends_of(self, cards: Array) -> Array:
        """Return `ListedGraph.ends` for a block of hands, with one row for each."""
        shown_sets = self.shown_sets
        ends = np.stack([shown_sets.ranks(cards[list(kept)]) for kept in self.kept], axis=1)
        ends += self.first_sets
        if self.hands.spread:
            drop_repeats(ends)  # Hiding either of two equal cards is one option, not two.
            ends[~self.hands.drawable(cards)] = NOWHERE
        return ends


@dataclass(frozen=True)
class CyclicGraph:
    """A HandGraph with one card hidden, in which each orbit under the shifts is one node.

    No shift may fix a hand or a shown set. Each orbit of shown sets is represented by its lowest
    member. When a set is shifted to that one, its cards keep their cyclic order, and `start` is
    the position of the card that becomes the first.

    Only the native engine takes this graph.
    Its codes are `1 + (order * width + start) * width + option`.
    """

    hands: SortedHands
    sets: Array
    """The lowest shown set of each orbit."""
    orbit_of: Array
    """`orbit * width + start`, for each shown set whose first card is 0.

    Such a set is found by the rank that its other cards have, once each is lowered by one.
    """
    capacity: Array
    kind: ClassVar[GraphKind] = "cyclic"

    @classmethod
    def of(cls, deck: int, hand: int, capacity: Array | int) -> "CyclicGraph":
        shown = hand - 1
        sets, _ = representatives(SortedHands(deck, shown))
        orbits = np.arange(sets.shape[1])
        other_cards = SortedHands(deck - 1, shown - 1)
        orbit_of = np.zeros(other_cards.count, np.int32)
        for place in range(shown):
            from_zero = shifted(sets, place, deck)
            start = -place % shown
            orbit_of[other_cards.ranks(from_zero[1:] - 1)] = orbits * hand + start
        return cls(SortedHands(deck, hand), sets, orbit_of, np.full(len(orbits), capacity))

    @property
    def rows(self) -> int:
        return self.hands.count // self.hands.deck

    @property
    def slots(self) -> int:
        """How many hands hold the card 0. The engine has a slot for each, used or not."""
        return self.rows * self.width

    @property
    def width(self) -> int:
        return self.hands.size

    def common_degree(self) -> int:
        return self.hands.deck - self.width + 1

    def listed(self) -> ListedGraph:
        raise NotImplementedError("only the native engine searches on orbits alone")


def drop_repeats(ends: Array) -> Array:
    """Where two options of a row lead to one shown set, keep the first."""
    for option in range(1, ends.shape[1]):
        is_repeat = (ends[:, :option] == ends[:, [option]]).any(axis=1)
        ends[is_repeat, option] = NOWHERE
    return ends


Graph = ListedGraph | HandGraph | CyclicGraph
