"""Bound the total weight of the situations that hold some given cards.

Each situation has the weight of its template. The given cards have a known template, and the other
cards of the situation are *unseen*.

Lemma. Sort the situations by the suits of their unseen cards. For each choice of those, multiply the
number of ways to draw them by the most weight that lies on any one set of cards. The total weight is
at most the sum of these products.

Under `BySuit`, with weights that relabellings keep, that is the total exactly. Under `ByRank` the weight
of a set depends on where the unseen cards fall, and the lemma lets each fall where it weighs most.
"""

from collections import Counter, defaultdict
from fractions import Fraction
from math import comb, prod
from typing import Any

from synth.rules.cards.patterns import CardSet, Places
from synth.rules.cards.templates import Carrying


class Load:
    """The situations that hold some cards with one template."""

    def __init__(self) -> None:
        """None is known yet."""
        self.weights: dict[tuple[CardSet, Places], Any] = defaultdict(int)

    def add(self, cards: CardSet, places: Places, weight: int | Fraction) -> None:
        """Count a template of a situation, which holds the given cards at these places."""
        self.weights[cards, places] += weight

    def at_most(self, carrying: Carrying, deck: int) -> Any:
        """Apply the lemma."""
        heaviest: dict[tuple[tuple[int, ...], tuple[int, ...]], Any] = defaultdict(int)
        for (cards, places), weight in self.weights.items():
            given = sorted([cards[place].suit for place in places])
            unseen = sorted([card.suit for place, card in enumerate(cards) if place not in places])
            suits = (tuple(given), tuple(unseen))
            heaviest[suits] = max(heaviest[suits], weight)
        return sum(
            weight * ways_to_draw(*suits, carrying, deck) for suits, weight in heaviest.items()
        )


def ways_to_draw(
    given: tuple[int, ...], unseen: tuple[int, ...], carrying: Carrying, deck: int
) -> int:
    """Count the sets of cards with the suits `unseen`, once cards with the suits `given` are gone."""
    return prod(
        comb(carrying.cards_of_suit(suit, deck) - given.count(suit), count)
        for suit, count in Counter(unseen).items()
    )
