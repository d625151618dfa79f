"""Every hand in colex order, a block at a time, with one array row for each place."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from synth.check.table_rules import TableRules

Array = NDArray[Any]
BLOCK = 1 << 17


def card_type(deck: int) -> type[np.signedinteger[Any]]:
    return np.int16 if deck < 1 << 15 else np.int64


def all_hands(rules: TableRules, size: int, rows_each: int = 1) -> Iterator[tuple[int, Array]]:
    """Blocks of hands, each with the number of hands before it."""
    deck, repeats = rules.faces, int(rules.repeats)
    most = max(BLOCK // rows_each, 1)
    # The hands of a smaller deck come first, so one list of lowest hands serves every deck.
    lowest = {0: np.zeros((0, 1), card_type(deck)), 1: np.arange(deck, dtype=card_type(deck))[None]}

    def pieces(
        size: int, deck: int, above: tuple[int, ...]
    ) -> Iterator[tuple[Array, tuple[int, ...]]]:
        count = rules.ranked(size, deck)
        if size in lowest and count <= lowest[size].shape[1]:
            yield lowest[size][:, :count], above
        else:
            for top in range(0 if repeats else size - 1, deck):
                yield from pieces(size - 1, top + repeats, (top, *above))

    def blocks(size: int, length: int) -> Iterator[Array]:
        block, filled = np.empty((size, length), card_type(deck)), 0
        for low, above in pieces(size, deck, ()):
            while low.shape[1]:
                part, low = low[:, : length - filled], low[:, length - filled :]
                span = slice(filled, filled + part.shape[1])
                block[: len(part), span] = part
                block[len(part) :, span] = np.array(above, block.dtype)[:, None]
                filled = span.stop
                if filled == length:
                    yield block
                    block, filled = np.empty_like(block), 0
        if filled:
            yield block[:, :filled]

    for smaller in range(2, size):
        lowest[smaller] = next(blocks(smaller, min(2 * BLOCK, rules.ranked(size))))
    for number, block in enumerate(blocks(size, most)):
        yield number * most, block


class Ranker:
    """The position of a sorted hand in `all_hands`: count those that first differ, from the top, lower."""

    def __init__(self, rules: TableRules, size: int) -> None:
        total, cards = 2**56, range(rules.faces)
        self.before = np.array(
            [[min(rules.ranked(place + 1, card), total) for card in cards] for place in range(size)]
        )

    def hands_at(self, ranks: Array) -> Array:
        hands = []
        for row in self.before[::-1]:
            hands.append(row.searchsorted(ranks, "right") - 1)
            ranks = ranks - row[hands[-1]]
        return np.array(hands[::-1], np.int32)

    def __call__(self, hands: Array | list[Array]) -> Array:
        return np.asarray(
            sum(row.take(cards) for row, cards in zip(self.before, hands, strict=True))
        )


def can_be_drawn(rules: TableRules, hands: Array) -> Array:
    drawn = np.ones(hands.shape[1], bool)
    for place in range(max(len(hands) - rules.copies, 0)):
        drawn &= (hands[place] != hands[place + rules.copies]) | (hands[place] == rules.deck)
    if 0 < rules.jokers < len(hands):
        drawn &= hands[-1 - rules.jokers] != rules.deck
    return drawn


def first_pick(rules: TableRules, hands: Array, hidden: Array) -> Array:
    """The first of the rules' picks that hides these cards, or -1."""
    found = np.full(hands.shape[1], -1)
    for number, pick in reversed(list(enumerate(rules.picks))):
        found[(hands[list(pick)] == hidden).all(axis=0)] = number
    return found


def real_picks(rules: TableRules, hands: Array) -> Array:
    """For each hand and pick: can it happen, and is it no earlier pick over again?"""
    real = np.repeat(can_be_drawn(rules, hands)[:, None], len(rules.picks), axis=1)
    if rules.repeats:
        for number, pick in enumerate(rules.picks):
            real[:, number] &= first_pick(rules, hands, hands[list(pick)]) == number
    return real
