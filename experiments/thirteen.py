"""A rule for 13 cards with three of six hidden, which is the limit. rule_families.py found it.

    synth verify experiments/thirteen.py:Thirteen --deck 13 --hand 6 --hidden 3

Turn the hand round the deck until 13 divides its sum, and sort it: a < b < c < d < e < f. The row
(2a - e + f) mod 12 of the table gives the places to hide. Any three cards are then left by exactly six
hands, and their order says which.
"""

from functools import cache
from itertools import combinations, permutations

TABLE = ["abe", "acf", "acf", "adf", "ace", "bef", "def", "aef", "cdf", "abe", "abe", "bef"]


def hidden_in(hand):
    turn = (
        2 * sum(hand) % 13
    )  # Six cards turned by twice the sum add 12 times it, and so cancel it.
    turned = sorted((card + turn) % 13 for card in hand)
    a, *_, e, f = turned
    places = TABLE[(2 * a - e + f) % 12]
    return sorted((turned["abcdef".index(place)] - turn) % 13 for place in places)


@cache
def candidates(shown):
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
