"""Hands on arrays: list them all, rank them, and say which can occur.

A *block* of hands has a column for each hand, and a row for each place of the sorted hand. Hands
come in colex order: by their highest card, then by the next, and so on. If a face can repeat, every
multiset has a rank, even one that the deck cannot supply, and `can_be_drawn` tells those apart.

The search has its own code for all this, so that a slip there cannot hide itself here.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from synth.check.core.tricks.rules import TrickRules
from synth.check.core.tricks.shapes import Cards

Array = NDArray[Any]
BLOCK = 1 << 17
"""About how many rows of a table are checked at once."""


def card_type(deck: int) -> type[np.signedinteger[Any]]:
    return np.int16 if deck < 1 << 15 else np.int64


def all_hands(rules: TrickRules, size: int, rows_each: int = 1) -> Iterator[tuple[int, Array]]:
    """Yield all the sets of `size` cards, in blocks, each with the number of sets before it.

    The blocks are shorter if the caller makes several rows of each set.
    """
    # The sets of a smaller deck come first. So one list of the first sets of k cards gives the
    # lowest k cards of a long run of hands, whatever their higher cards are.
    kind = card_type(rules.faces)
    first_sets = {0: np.zeros((0, 1), kind), 1: np.arange(rules.faces, dtype=kind)[None]}
    kept = min(2 * BLOCK, rules.ranked(size))
    for smaller in range(2, size):
        first_sets[smaller] = next(_blocks(rules, first_sets, smaller, kept))

    length = max(BLOCK // rows_each, 1)
    for number, block in enumerate(_blocks(rules, first_sets, size, length)):
        yield number * length, block


def _runs(
    rules: TrickRules, first_sets: dict[int, Array], size: int, faces: int, above: Cards
) -> Iterator[tuple[Array, Cards]]:
    """Yield the hands that have `size` cards among the lowest `faces`, and then the cards `above`.

    They come in runs. A run is a block of low cards, and the high cards that its hands share.
    """
    count = rules.ranked(size, faces)
    if size in first_sets and count <= first_sets[size].shape[1]:
        yield first_sets[size][:, :count], above
        return
    lowest_top = 0 if rules.repeats else size - 1
    for top in range(lowest_top, faces):
        faces_below = top + 1 if rules.repeats else top
        yield from _runs(rules, first_sets, size - 1, faces_below, (top, *above))


def _blocks(
    rules: TrickRules, first_sets: dict[int, Array], size: int, length: int
) -> Iterator[Array]:
    """Copy the runs of all sets of `size` cards into blocks of this length. The last may be short."""
    block = np.empty((size, length), card_type(rules.faces))
    filled = 0
    for low, high in _runs(rules, first_sets, size, rules.faces, ()):
        while low.shape[1]:
            taken = min(low.shape[1], length - filled)
            columns = slice(filled, filled + taken)
            block[: len(low), columns] = low[:, :taken]
            block[len(low) :, columns] = np.array(high, block.dtype)[:, None]
            low = low[:, taken:]
            filled += taken
            if filled == length:
                yield block
                block = np.empty_like(block)
                filled = 0
    if filled:
        yield block[:, :filled]


class Ranker:
    """Finds the ranks of sorted sets of `size` cards: their positions in `all_hands`.

    A set comes before a hand if, at the highest place where they differ, its card is lower. So the
    rank is a sum with a term for each place p: the sets of p + 1 cards below the card at p.
    """

    def __init__(self, rules: TrickRules, size: int) -> None:
        beyond_any_table = 2**56  # Capping the terms keeps their sums within 64 bits.
        self.terms = np.array(
            [
                [
                    min(rules.ranked(place + 1, card), beyond_any_table)
                    for card in range(rules.faces)
                ]
                for place in range(size)
            ]
        )

    def __call__(self, hands: Array | list[Array]) -> Array:
        terms = (row.take(cards) for row, cards in zip(self.terms, hands, strict=True))
        return np.asarray(sum(terms))

    def hands_at(self, ranks: Array) -> Array:
        """Return the block of the hands with these ranks, by taking the largest term each time."""
        from_the_top = []
        for row in self.terms[::-1]:
            cards = row.searchsorted(ranks, "right") - 1
            from_the_top.append(cards)
            ranks = ranks - row[cards]
        return np.array(from_the_top[::-1], np.int32)


def can_be_drawn(rules: TrickRules, hands: Array) -> Array:
    """For each sorted hand, whether the deck has enough copies of its faces, and enough jokers."""
    joker = rules.deck
    drawn = np.ones(hands.shape[1], bool)
    for place in range(len(hands) - rules.copies):
        drawn &= (hands[place] != hands[place + rules.copies]) | (hands[place] == joker)
    if 0 < rules.jokers < len(hands):
        drawn &= hands[-1 - rules.jokers] != joker
    return drawn


def first_pick(rules: TrickRules, hands: Array, hidden: Array) -> Array:
    """For each hand, the number of the first of `rules.picks` that hides these cards, or -1."""
    found = np.full(hands.shape[1], -1)
    for number, pick in reversed(list(enumerate(rules.picks))):
        found[(hands[list(pick)] == hidden).all(axis=0)] = number
    return found


def real_picks(rules: TrickRules, hands: Array) -> Array:
    """For each hand and each pick, whether the two make a situation.

    The hand must be one that can be drawn. If its faces repeat, several picks may hide the same
    cards, and then only the first of them counts.
    """
    real = np.repeat(can_be_drawn(rules, hands)[:, None], len(rules.picks), axis=1)
    if rules.repeats:
        for number, pick in enumerate(rules.picks):
            real[:, number] &= first_pick(rules, hands, hands[list(pick)]) == number
    return real
