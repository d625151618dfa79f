"""The bipartite graph that engines search: rows on one side, shown sets on the other.

A row is one situation. Each of its options leads to a shown set, which can take as many rows
as it has displays: its capacity. Nothing here knows which variant the graph came from.
"""

from dataclasses import dataclass
from math import comb

import numpy as np

from synth.model.ranking import Array, SortedHands

NOWHERE = -1


@dataclass(frozen=True)
class ListedGraph:
    """A graph with every edge written out."""

    ends: Array
    """`ends[row, option]` is a shown set, or NOWHERE. A row with no option needs no display."""
    capacity: Array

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


def drop_repeats(ends: Array) -> Array:
    """Where two options of a row lead to one shown set, keep the first."""
    for option in range(1, ends.shape[1]):
        ends[(ends[:, :option] == ends[:, [option]]).any(axis=1), option] = NOWHERE
    return ends


Graph = ListedGraph | HandGraph
