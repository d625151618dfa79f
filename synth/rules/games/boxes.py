"""Two of n boxes hold a coin. The assistant opens an empty one, and the magician must find both.

The magician opens `opened` other boxes at once.
Source: Tournament of Towns 2019, juniors, problem 5.
"""

from collections.abc import Iterable
from itertools import combinations

from synth import Game

BoxSet = frozenset[int]


class Boxes(Game):
    def __init__(self, n: int, opened: int) -> None:
        self.n = n
        self.opened = opened

    def situations(self) -> Iterable[BoxSet]:
        return map(frozenset, combinations(range(self.n), 2))

    def moves(self, situation: BoxSet) -> Iterable[int]:
        return [box for box in range(self.n) if box not in situation]

    def answers(self, situation: BoxSet, sight: int) -> Iterable[BoxSet]:
        if self.opened < 2:
            return []
        empty = [box for box in self.moves(situation) if box != sight]
        spare = combinations(empty, self.opened - 2)
        return map(situation.union, spare)

    def symmetry(self, card: int) -> int:
        return (card + 1) % self.n
