"""Number the sorted hands in colex order, and list them a block at a time.

Colex order compares the highest cards first: 012, 013, 023, 123, 014, ... So a hand's rank does
not depend on the deck, and the hand a < b < c < ... has the rank C(a,1) + C(b,2) + C(c,3) + ...

A block is an array of many hands side by side: `cards[place, n]` is a card of hand n.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from synth.rules.trick import Trick

Array = NDArray[Any]
BLOCK = 1 << 16
"""About how many rows of a table are handled at a time."""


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
        """1 if faces can repeat, or else 0. Adding `place * spread` makes the cards all differ."""
        return int(max(self.copies, self.last_copies) > 1)

    @property
    def count(self) -> int:
        return comb(self.deck + self.spread * (self.size - 1), self.size)

    @cached_property
    def terms(self) -> Array:
        """`terms[place, card]` is what that card adds to the rank."""
        terms = np.empty((self.size, self.deck + 1), np.int64)
        ceiling = 2**62 // (self.deck + 1)  # Terms that no hand uses could overflow.
        terms[:1] = np.arange(self.deck + 1)
        for place in range(1, self.size):
            # As in Pascal's triangle, a term is the sum of those of the cards that can lie below.
            below = terms[place - 1]
            sums = np.cumsum(below)
            if not self.spread:
                sums -= below
            terms[place] = np.minimum(sums, ceiling)
        return terms

    def rank(self, cards: Sequence[int]) -> int:
        spread = self.spread
        return sum(comb(card + place * spread, place + 1) for place, card in enumerate(cards))

    def ranks(self, cards: Array) -> Array:
        """Return the rank of each hand of a block."""
        return np.asarray(sum(self.terms[place][cards[place]] for place in range(self.size)))

    def unrank(self, ranks: Array) -> Array:
        """Return the block of hands with these ranks. From the top, each card is the most that fits."""
        cards = np.empty((self.size, len(ranks)), np.int64)
        for place in reversed(range(self.size)):
            cards[place] = np.searchsorted(self.terms[place], ranks, side="right") - 1
            ranks = ranks - self.terms[place][cards[place]]
        return cards

    def blocks(self, rows_each: int = 1) -> Iterator[tuple[int, Array]]:
        """Yield all the hands in blocks, each with the rank of its first.

        If a hand will become several rows, the blocks are so many times smaller.
        """
        step = max(1, BLOCK // rows_each)
        for start in range(0, self.count, step):
            yield start, self.block(start, min(start + step, self.count))

    @cached_property
    def _tops(self) -> "SortedHands":
        """The hands without their lowest card. If faces cannot repeat, each card is lowered by 1."""
        return replace(self, deck=self.deck - 1 + self.spread, size=self.size - 1)

    def block(self, start: int, stop: int) -> Array:
        """Return the hands with the ranks from `start` to before `stop`, faster than `unrank`.

        Hands come in runs that share a top, which is all but the lowest card. In a run, the lowest
        card counts up from 0. The tops have consecutive ranks too, and so are a smaller block.
        """
        if self.size == 1:
            return np.arange(start, stop)[None]
        gap = 1 - self.spread
        first_hand, last_hand = self.unrank(np.array([start, stop - 1])).T
        first_top = self._tops.rank((first_hand[1:] - gap).tolist())
        last_top = self._tops.rank((last_hand[1:] - gap).tolist())
        tops = self._tops.block(first_top, last_top + 1) + gap

        run_lengths = tops[0] + self.spread
        run_starts = np.cumsum(run_lengths) - run_lengths
        lowest = np.arange(run_lengths.sum()) - np.repeat(run_starts, run_lengths)
        whole_runs = np.vstack([lowest, np.repeat(tops, run_lengths, axis=1)])
        skipped = first_hand[0]
        return whole_runs[:, skipped : skipped + stop - start]

    def drawable(self, cards: Array) -> Array:
        """Return a mask of the hands of a block that hold no face more often than the deck does."""
        is_last_face = cards == self.deck - 1
        # In a sorted hand, a face has too many copies if it is still there `copies` places on.
        step = min(self.copies, self.size)
        has_changed = cards[step:] != cards[:-step]
        others_fit = (has_changed | is_last_face[step:]).all(axis=0)
        last_face_fits = is_last_face.sum(axis=0) <= self.last_copies
        return np.asarray(others_fit & last_face_fits)

    def resized(self, size: int) -> "SortedHands":
        return replace(self, size=size)


@lru_cache(maxsize=8)
def hands_of(trick: Trick) -> SortedHands:
    return SortedHands(trick.faces, trick.hand, trick.copies, trick.jokers or trick.copies)


@lru_cache(maxsize=8)
def shown_sets_of(trick: Trick) -> SortedHands:
    return hands_of(trick).resized(trick.shown)


def ties(cards: Array) -> Array:
    """Return the ties of each hand: a mask whose bit i says that places i and i+1 hold one face."""
    mask = np.zeros(cards.shape[1], np.int64)
    for place in range(len(cards) - 1):
        mask |= (cards[place] == cards[place + 1]).astype(np.int64) << place
    return mask


def lowest_hand(mask: int, size: int) -> tuple[int, ...]:
    """Return the lowest hand with these ties.

    >>> lowest_hand(0b010, 4)
    (0, 1, 1, 2)
    """
    hand = []
    face = 0
    for place in range(size):
        hand.append(face)
        if not mask >> place & 1:
            face += 1
    return tuple(hand)


def scrambled(numbers: Array) -> Array:
    """Hash 64-bit numbers, so that different sums of them are unlikely to be equal."""
    for _ in range(2):
        folded = numbers ^ (numbers >> np.uint64(31))
        numbers = folded * np.uint64(0x9E3779B97F4A7C15) + np.uint64(1)
    return numbers
