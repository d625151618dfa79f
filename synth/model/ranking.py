"""Colex ranks of sorted hands. A block of hands has one array row for each place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from synth.trick import Trick

Array = NDArray[Any]
BLOCK = 1 << 16


@dataclass(frozen=True)
class SortedHands:
    """Every sorted choice of `size` cards, in colex order.

    With copies, every multiset has a rank, even one that repeats a face too often to be drawn.

    >>> SortedHands(deck=5, size=3).rank([0, 2, 4])
    5
    """

    deck: int
    size: int
    copies: int = 1
    last_copies: int = 1
    """The copies of the highest face, which may be a joker."""

    @property
    def spread(self) -> int:
        """Adding `place * spread` to each card turns a multiset into a set."""
        return int(max(self.copies, self.last_copies) > 1)

    @property
    def count(self) -> int:
        return comb(self.deck + self.spread * (self.size - 1), self.size)

    @cached_property
    def terms(self) -> Array:
        """`terms[place, card]` is what that card adds to the rank."""
        terms = np.empty((self.size, self.deck + 1), np.int64)
        ceiling = 2**62 // (self.deck + 1)
        terms[0] = np.arange(self.deck + 1)
        for place in range(1, self.size):
            below = terms[place - 1]
            # Terms that no hand uses could overflow.
            terms[place] = np.minimum(np.cumsum(below) - below * (1 - self.spread), ceiling)
        return terms

    def rank(self, cards: Sequence[int]) -> int:
        spread = self.spread
        return sum(comb(card + place * spread, place + 1) for place, card in enumerate(cards))

    def ranks(self, cards: Array) -> Array:
        return np.asarray(sum(self.terms[place][cards[place]] for place in range(self.size)))

    def unrank(self, ranks: Array) -> Array:
        cards = np.empty((self.size, len(ranks)), np.int64)
        for place in reversed(range(self.size)):
            cards[place] = np.searchsorted(self.terms[place], ranks, side="right") - 1
            ranks = ranks - self.terms[place][cards[place]]
        return cards

    def blocks(self, rows_each: int = 1) -> Iterator[tuple[int, Array]]:
        """All the hands, a block at a time, each with the rank of its first."""
        step = max(1, BLOCK // rows_each)
        for start in range(0, self.count, step):
            yield start, self.block(start, min(start + step, self.count))

    @cached_property
    def _above(self) -> "SortedHands":
        return replace(self, deck=self.deck - 1 + self.spread, size=self.size - 1)

    def block(self, start: int, stop: int) -> Array:
        """The hands with these ranks. Those that differ only in the lowest card are unranked once."""
        if self.size == 1:
            return np.arange(start, stop)[None]
        above, ends, gap = self._above, self.unrank(np.array([start, stop - 1])), 1 - self.spread
        first, last = (above.rank((cards[1:] - gap).tolist()) for cards in ends.T)
        tops = above.block(first, last + 1) + gap
        lengths = tops[0] + self.spread
        lowest = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        return np.vstack([lowest, np.repeat(tops, lengths, axis=1)])[:, ends[0, 0] :][
            :, : stop - start
        ]

    def drawable(self, cards: Array) -> Array:
        last, step = cards == self.deck - 1, min(self.copies, self.size)
        apart = (cards[step:] != cards[:-step]) | last[step:]
        return np.asarray(apart.all(axis=0) & (last.sum(axis=0) <= self.last_copies))

    def resized(self, size: int) -> "SortedHands":
        return replace(self, size=size)


@lru_cache(maxsize=8)
def hands_of(trick: Trick) -> SortedHands:
    return SortedHands(trick.faces, trick.hand, trick.copies, trick.jokers or trick.copies)


@lru_cache(maxsize=8)
def shown_sets_of(trick: Trick) -> SortedHands:
    return hands_of(trick).resized(trick.shown)


def ties(cards: Array) -> Array:
    """For each sorted hand, a mask whose bit i says that places i and i+1 hold the same face."""
    mask = np.zeros(cards.shape[1], np.int64)
    for place in range(len(cards) - 1):
        mask |= (cards[place] == cards[place + 1]).astype(np.int64) << place
    return mask


def faces(mask: int, size: int) -> tuple[int, ...]:
    """The lowest hand with these ties.

    >>> faces(0b010, 4)
    (0, 1, 1, 2)
    """
    return tuple(place - (mask % (1 << place)).bit_count() for place in range(size))
