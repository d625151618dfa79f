"""The audience lays n coins and picks a secret. The assistant may turn a few coins over.

The assistant turns at most `most` coins, perhaps none, and the magician names which of the `secrets`
was picked. A row of coins is a number, with one binary digit for each coin.
Source: OEIS A157887 for one coin turned, and A290128 for two.
"""

from collections.abc import Iterable
from itertools import combinations, product

from synth import Game


class Flips(Game):
    def __init__(self, n: int, secrets: int, most: int) -> None:
        self.n = n
        self.secrets = secrets
        self.most = most

    def situations(self) -> Iterable[tuple[int, int]]:
        return product(range(2**self.n), range(self.secrets))

    def moves(self, situation: tuple[int, int]) -> Iterable[int]:
        row, _ = situation
        for count in range(min(self.most, self.n) + 1):
            for turned in combinations(range(self.n), count):
                yield row ^ sum(2**coin for coin in turned)

    def answers(self, situation: tuple[int, int], sight: int) -> Iterable[int]:
        _, secret = situation
        return [secret]
