"""The assistant lays n coins to pass on one of m numbers, and a heckler may turn one coin over.

A row of coins is a number, with one binary digit for each coin.
Source: folklore; a strategy is a binary code that corrects one error.
"""

from collections.abc import Iterable

from synth import Game


class Liar(Game):
    def __init__(self, n: int, m: int) -> None:
        self.n = n
        self.m = m

    def situations(self) -> Iterable[int]:
        return range(self.m)

    def moves(self, situation: int) -> Iterable[int]:
        return range(2**self.n)

    def sights(self, situation: int, move: int) -> Iterable[int]:
        return [move, *(move ^ 2**coin for coin in range(self.n))]

    def answers(self, situation: int, sight: int) -> Iterable[int]:
        return [situation]
