"""Cheney's trick, in which the assistant also says "higher", "lower" or "same".

The word compares the hidden card's rank with that of the first card of the row. With four suits, four
cards and that word are enough for a real pack.
Source: a variant of Fitch Cheney's trick, made for this gallery.
"""

from collections.abc import Iterable
from itertools import permutations
from typing import Any

from synth import CardGame

Hand = frozenset[Any]
Row = tuple[Any, ...]


class HigherOrLower(CardGame):
    def __init__(self, hand: int, suits: int = 1) -> None:
        self.hand = hand
        self.suits = suits

    def moves(self, situation: Hand) -> Iterable[Row]:
        return permutations(situation, self.hand - 1)

    def sights(self, situation: Hand, move: Row) -> Iterable[tuple[Row, str]]:
        [hidden] = situation - set(move)
        if hidden.rank == move[0].rank:
            return [(move, "same")]
        return [(move, "higher" if hidden.rank > move[0].rank else "lower")]

    def answers(self, situation: Hand, sight: tuple[Row, str]) -> Iterable[Any]:
        row, _ = sight
        return situation - set(row)
