"""A hiding rule for 13 cards with three of six hidden, which is the limit. rule_families.py found it.

    synth verify experiments/thirteen.py:Thirteen --deck 13 --hand 6 --hidden 3

Shift the hand round the deck until 13 divides its sum, and sort it: a < b < c < d < e < f. The row
(2a - e + f) mod 12 of the table gives the places to hide. Any three cards are then left by exactly six
hands, and their order says which.
"""

from functools import cache
from itertools import combinations, permutations

TABLE = ["abe", "acf", "acf", "adf", "ace", "bef", "def", "aef", "cdf", "abe", "abe", "bef"]


def hidden_in(hand):
    # Shifting six cards by twice their sum adds 12 times the sum, which cancels it mod 13.
    shift = 2 * sum(hand) % 13
    shifted = sorted((card + shift) % 13 for card in hand)
    a, *_, e, f = shifted
    places = TABLE[(2 * a - e + f) % 12]
    return sorted((shifted["abcdef".index(place)] - shift) % 13 for place in places)


@cache
def candidates(shown):
    """List the six sets of hidden cards that leave these three."""
    others = combinations(sorted(set(range(13)) - set(shown)), 3)
    return [list(hide) for hide in others if hidden_in(shown + hide) == list(hide)]


class Thirteen:
    def encode(self, hand):
        hide = hidden_in(hand)
        shown = tuple(card for card in hand if card not in hide)
        return list(permutations(shown))[candidates(shown).index(hide)]

    def decode(self, show):
        shown = tuple(sorted(show))
        return candidates(shown)[list(permutations(shown)).index(tuple(show))]
