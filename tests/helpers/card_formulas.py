"""The largest decks of some card games, by formulas that use nothing of the tool."""

from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement, count
from math import factorial


def works_with_suit_announced(deck, hand, suits):
    """A hand competes only with those that have as many cards of each suit."""
    in_deck = Counter(card % suits for card in range(deck))
    for in_hand in map(Counter, combinations_with_replacement(range(suits), hand)):
        if in_hand <= in_deck:
            shown_sets = sum(Fraction(j, in_deck[suit] - j + 1) for suit, j in in_hand.items())
            if factorial(hand - 1) * shown_sets < 1:
                return False
    return True


def limit_with_suit_announced(hand, suits):
    return next(
        deck for deck in count(hand) if not works_with_suit_announced(deck + 1, hand, suits)
    )
