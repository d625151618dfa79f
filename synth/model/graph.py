"""The bipartite graph that engines search: rows on one side, shown sets on the other.

A row is one situation. Each of its options leads to a shown set, which can take as many rows
as it has displays: its capacity. Nothing here knows which variant the graph came from.
"""

from dataclasses import dataclass
from math import comb
from typing import ClassVar

import numpy as np

from synth.model.cyclic import representatives, shifted
from synth.model.ranking import Array, SortedHands

NOWHERE = -1


@dataclass(frozen=True)
class ListedGraph:
    """A graph with every edge written out."""

    ends: Array
    """`ends[row, option]` is a shown set, or NOWHERE. A row with no option needs no display."""
    capacity: Array
    kind: ClassVar[str] = "listed"

    @property
    def rows(self) -> int:
        return len(self.ends)

    @property
    def width(self) -> int:
        return int(self.ends.shape[1])

    def listed(self) -> "ListedGraph":
        return self

    def degrees(self) -> Array:
        return np.bincount(self.ends[self.ends != NOWHERE], minlength=len(self.capacity))

    def edges(self, seed: int) -> tuple[Array, Array, Array]:
        """The row, option and shown set of every edge. The seed shuffles each row's options."""
        tried = np.tile(np.arange(self.width, dtype=np.int32), (self.rows, 1))
        options = np.random.default_rng(seed).permuted(tried, axis=1).ravel()
        rows = np.repeat(np.arange(self.rows, dtype=np.int32), self.width)
        ends = self.ends[rows, options]
        real = ends != NOWHERE
        return rows[real], options[real], ends[real]

    def wanted(self) -> Array:
        """Which rows need a display."""
        return np.asarray((self.ends != NOWHERE).any(axis=1))


@dataclass(frozen=True)
class HandGraph:
    """A graph whose edges follow from colex ranks, and so take no memory."""

    hands: SortedHands
    kept: tuple[tuple[int, ...], ...]
    """For each option, the places of the sorted hand that it shows."""
    demand: int
    """Rows for each hand."""
    capacity: Array
    kind: ClassVar[str] = "hands"

    @property
    def rows(self) -> int:
        return self.hands.count * self.demand

    @property
    def width(self) -> int:
        return len(self.kept)

    @property
    def shown_sets(self) -> SortedHands:
        return self.hands.resized(len(self.kept[0]))

    def common_degree(self) -> int | None:
        """The number of rows next to each shown set, where all have the same."""
        deck, hand, shown = self.hands.deck, self.hands.size, self.shown_sets.size
        if self.hands.spread or self.width < comb(hand, shown):
            return None
        return comb(deck - shown, hand - shown) * self.demand

    def listed(self) -> ListedGraph:
        ends = np.empty((self.hands.count, self.width), np.int32)
        for start, cards in self.hands.blocks():
            ends[start : start + cards.shape[1]] = self.ends_of(cards)
        return ListedGraph(np.repeat(ends, self.demand, axis=0), self.capacity)

    def ends_of(self, cards: Array) -> Array:
        """The shown sets that a block of hands can leave."""
        shown_sets = self.shown_sets
        ends = np.stack([shown_sets.ranks(cards[list(kept)]) for kept in self.kept], axis=1)
        if self.hands.spread:
            drop_repeats(ends)  # Hiding either of two equal cards is one option, not two.
            ends[~self.hands.drawable(cards)] = NOWHERE
        return ends


@dataclass(frozen=True)
class CyclicGraph:
    """A HandGraph with one card hidden and its shifts merged, where no shift fixes a hand or a set.

    Only the native engine takes it. Its codes are `1 + (order * width + start) * width + option`,
    where the shown card at `start` is the one that the set's lowest shift begins with.
    """

    hands: SortedHands
    sets: Array
    """The lowest shown set of each orbit."""
    orbit_of: Array
    """For a shown set that starts with 0, by the rank of the rest less one: `orbit * width + start`."""
    capacity: Array
    kind: ClassVar[str] = "orbits"

    @classmethod
    def of(cls, deck: int, hand: int, capacity: Array | int) -> "CyclicGraph":
        sets, rest = (
            representatives(SortedHands(deck, hand - 1))[0],
            SortedHands(deck - 1, hand - 2),
        )
        orbit_of, first = np.zeros(rest.count, np.int32), hand * np.arange(sets.shape[1])
        for place in range(hand - 1):
            orbit_of[rest.ranks(shifted(sets, place, deck)[1:] - 1)] = first + -place % (hand - 1)
        return cls(SortedHands(deck, hand), sets, orbit_of, np.full(sets.shape[1], capacity))

    @property
    def rows(self) -> int:
        return self.hands.count // self.hands.deck

    @property
    def slots(self) -> int:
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
        ends[(ends[:, :option] == ends[:, [option]]).any(axis=1), option] = NOWHERE
    return ends


Graph = ListedGraph | HandGraph | CyclicGraph
