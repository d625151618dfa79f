"""Each of k spectators takes a card, and the assistant adds one. The magician says who took which.

The cards are shuffled first. More cards make this easier, so the question is the least deck.
Source: perplexus.info, puzzle 5585.
"""

from collections.abc import Hashable, Iterable
from itertools import permutations

from synth import CardGame

Taken = tuple[Hashable, ...]
Pile = frozenset[Hashable]


class Added(CardGame):
    extra = 1

    def __init__(self, k: int) -> None:
        self.k = k
        self.hand = k

    def situations(self) -> Iterable[Taken]:
        return permutations(self.cards, self.k)

    def moves(self, situation: Taken) -> Iterable[Pile]:
        return [frozenset((*situation, card)) for card in self.cards if card not in situation]

    def answers(self, situation: Taken, sight: Pile) -> Iterable[Taken]:
        return [situation]
