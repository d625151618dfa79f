"""The sets of cards of a card game's deck, on arrays.

The deck is sorted by the remainders of its cards modulo `by_suit`, and then by their numbers. A set is
given by the *positions* of its cards in that order, and sets are ranked in colex order.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from synth.model.ranking import Array, SortedHands
from synth.rules.cards.patterns import CardSet
from synth.rules.cards.templates import ByRank, Carrying
from synth.rules.cards.tokens import number_of

UNLISTED = -1


class CardSets:
    """Lists and ranks the sets of one deck."""

    def __init__(self, deck: int, by_suit: int) -> None:
        self.deck = deck
        self.by_suit = by_suit
        self.numbers = np.argsort(np.arange(deck) % by_suit, kind="stable")
        """The card at each position."""
        self.position_of = np.argsort(self.numbers)
        self._hands: dict[int, SortedHands] = {}

    def of_size(self, size: int) -> SortedHands:
        return self._hands.setdefault(size, SortedHands(self.deck, size))

    def blocks(self, size: int) -> Iterator[tuple[slice, Array]]:
        """Yield all the sets of so many positions, each block with the span of its ranks."""
        blocks = self.of_size(size).blocks() if size else [(0, np.zeros((0, 1), np.int64))]
        for start, block in blocks:
            yield slice(start, start + block.shape[1]), block

    def ranks(self, block: Array) -> Array:
        if not len(block):
            return np.zeros(block.shape[1], np.int64)
        return self.of_size(len(block)).ranks(block)

    def rank(self, positions: Sequence[int]) -> int:
        return int(self.ranks(np.array(positions, np.int64)[:, None])[0])

    def unranked(self, size: int, ranks: Array) -> Array:
        return self.of_size(size).unrank(ranks) if size else np.zeros((0, len(ranks)), np.int64)

    def templates(self, size: int, listed: Sequence[CardSet], carrying: Carrying) -> Array:
        """For each set of this size, by rank, give the index of its template in a list, or UNLISTED."""
        found = np.zeros(self.of_size(size).count, np.int32)
        if carrying.suits == 1 or not size:
            return found
        outlines = np.array([carrying.outline(list(map(number_of, cards))) for cards in listed])
        ranks, suits = np.divmod(np.arange(self.deck), carrying.suits)
        marks = 2 * carrying.suits

        # Number the beginnings of the listed outlines, one place at a time. The last row of each
        # table is for all other beginnings.
        tables = []
        begun = np.zeros(len(listed), np.int64)
        for place in range(size):
            tables.append(np.full((begun.max() + 2) * marks, UNLISTED, np.int32))
            longer, begun = np.unique(begun * marks + outlines[:, place], return_inverse=True)
            tables[-1][longer] = np.arange(len(longer))
        index_of = np.append(np.argsort(begun), UNLISTED)

        for span, block in self.blocks(size):
            cards = self.numbers[block]
            if carrying.by_suit != self.by_suit:
                cards.sort(axis=0)
            state = np.zeros(block.shape[1], np.int64)
            for place, table in enumerate(tables):
                mark = suits[cards[place]]
                if place and isinstance(carrying, ByRank):
                    mark += carrying.suits * (ranks[cards[place]] == ranks[cards[place - 1]])
                state = table[state * marks + mark]
            found[span] = index_of[state]
        return found
