"""Each of k spectators takes a card, and the assistant adds one. The magician says who took which.

The cards are shuffled first. More cards make this easier, so the question is the least deck.
Source: perplexus.info, puzzle 5585.
"""

from collections.abc import Iterable
from itertools import permutations

from synth import Game

Taken = tuple[int, ...]


class Added(Game):
    def __init__(self, deck: int, k: int) -> None:
        self.deck = deck
        self.k = k

    def situations(self) -> Iterable[Taken]:
        return permutations(range(self.deck), self.k)

    def moves(self, situation: Taken) -> Iterable[frozenset[int]]:
        return [frozenset((*situation, card)) for card in range(self.deck) if card not in situation]

    def answers(self, situation: Taken, sight: frozenset[int]) -> Iterable[Taken]:
        return [situation]

    def symmetry(self, card: int) -> int:
        return (card + 1) % self.deck
