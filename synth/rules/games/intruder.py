"""The audience mixes a card from outside the hand into those passed on. The magician finds it.

The assistant passes on `given` cards of the hand.
Source: VII Festival of Young Mathematicians, Sozopol.
"""

from collections.abc import Hashable, Iterable
from itertools import combinations

from synth import CardGame

Pile = frozenset[Hashable]


class Intruder(CardGame):
    extra = 1

    def __init__(self, hand: int, given: int) -> None:
        self.hand = hand
        self.given = given

    def moves(self, situation: Pile) -> Iterable[Pile]:
        return map(frozenset, combinations(situation, self.given))

    def sights(self, situation: Pile, move: Pile) -> Iterable[Pile]:
        return [move | {card} for card in self.cards if card not in situation]

    def answers(self, situation: Pile, sight: Pile) -> Iterable[Hashable]:
        return sight - situation
