"""The audience mixes a card from outside the hand into those passed on. The magician finds it.

The assistant passes on `given` cards of the hand.
Source: VII Festival of Young Mathematicians, Sozopol.
"""

from collections.abc import Iterable
from itertools import combinations

from synth import Game

Pile = frozenset[int]


class Intruder(Game):
    def __init__(self, deck: int, hand: int, given: int) -> None:
        self.deck = deck
        self.hand = hand
        self.given = given

    def situations(self) -> Iterable[Pile]:
        return map(frozenset, combinations(range(self.deck), self.hand))

    def moves(self, situation: Pile) -> Iterable[Pile]:
        return map(frozenset, combinations(sorted(situation), self.given))

    def sights(self, situation: Pile, move: Pile) -> Iterable[Pile]:
        return [move | {card} for card in range(self.deck) if card not in situation]

    def answers(self, situation: Pile, sight: Pile) -> Iterable[int]:
        return sight - situation

    def symmetry(self, card: int) -> int:
        return (card + 1) % self.deck
