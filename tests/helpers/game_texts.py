"""The texts of users' files, for the tests that write them."""

SIGNALS = """
import synth
from alphabet import letters

print("The rules may print.")

class Signals(synth.Game):
    def __init__(self, n, gestures=2):
        self.n = n
        self.gestures = gestures

    def situations(self):
        return range(self.n)

    def moves(self, situation):
        return letters(self.gestures)

    def answers(self, situation, sight):
        return [situation]
"""


ALPHABET = "def letters(count):\n    return list('abcdef'[:count])\n"


CHENEY = """
from itertools import combinations, permutations
from synth import CardGame

class Cheney(CardGame):
    def __init__(self, hand):
        self.hand = hand

    def situations(self):
        return map(frozenset, combinations(self.cards, self.hand))

    def moves(self, hand):
        return permutations(hand, self.hand - 1)

    def answers(self, hand, row):
        return hand - set(row)
"""
