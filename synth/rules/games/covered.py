"""The audience writes n digits. The assistant covers k neighbours, and the magician names them.

Each digit has one of `values` values.
Source: Khovanova, "A Hat Trick" (2022), for k = 1; folklore for k = 2.
"""

from collections.abc import Iterable
from itertools import product

from synth import Game

Digits = tuple[int | None, ...]


class Covered(Game):
    def __init__(self, n: int, values: int, k: int) -> None:
        self.n = n
        self.values = values
        self.k = k

    def situations(self) -> Iterable[Digits]:
        return product(range(self.values), repeat=self.n)

    def moves(self, situation: Digits) -> Iterable[Digits]:
        cover = (None,) * self.k
        return [situation[:i] + cover + situation[i + self.k :] for i in range(self.n - self.k + 1)]

    def answers(self, situation: Digits, sight: Digits) -> Iterable[Digits]:
        start = sight.index(None)
        return [situation[start : start + self.k]]
