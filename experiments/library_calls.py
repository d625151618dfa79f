"""What a user writes in Python, for the benchmark: a strategy, and a loop of calls.

usage: library_calls.py      prints the seconds that 20 searches of the 52-card trick take
"""

import time
from itertools import permutations

ORDERS = list(permutations(range(4)))
NUMBER = {order: number for number, order in enumerate(ORDERS)}


class Berlekamp:
    def encode(self, hand):
        place = sum(hand) % 5
        rest = hand[:place] + hand[place + 1 :]
        return [rest[index] for index in ORDERS[(hand[place] - place) // 5]]

    def decode(self, show):
        rising = sorted(show)
        card = 5 * NUMBER[tuple(map(rising.index, show))] + -sum(show) % 5
        for shown in rising:
            card += shown <= card
        return card


if __name__ == "__main__":
    import synth

    start = time.perf_counter()
    for seed in range(20):
        synth.solve(synth.Trick(52, 5), seed=seed)
    print(round(time.perf_counter() - start, 3))
