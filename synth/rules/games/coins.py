"""The audience lays n coins and points at one. The assistant turns one over.

The assistant must turn exactly one coin, and the magician names the coin that was pointed at.
Source: Bulgaria, EGMO selection test 2016, problem 3.
"""

from collections.abc import Iterable
from itertools import product

from synth import Game

Row = tuple[int, ...]


class Coins(Game):
    def __init__(self, n: int) -> None:
        self.n = n

    def situations(self) -> Iterable[tuple[Row, int]]:
        return ((coins, i) for coins in product((0, 1), repeat=self.n) for i in range(self.n))

    def moves(self, situation: tuple[Row, int]) -> Iterable[Row]:
        coins, _ = situation
        return [(*coins[:i], 1 - coins[i], *coins[i + 1 :]) for i in range(self.n)]

    def answers(self, situation: tuple[Row, int], sight: Row) -> Iterable[int]:
        return [situation[1]]
