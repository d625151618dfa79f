"""Berlekamp's strategy, which reaches the limit of n! + n - 1 cards (Kleber, 2002).

Sort the hand and hide the card c at place i = (sum of the hand) mod n, from 0. Renumber the unshown
cards from 0: c becomes c - i, which is congruent to minus the sum of the shown cards. So the
magician knows the remainder of that number mod n, and the order gives its quotient.
"""

from collections.abc import Sequence

from .arithmetic import Card, arrange, in_order, mod, order_number, order_table, take
from .construction import Construction, Spell


class Berlekamp(Construction):
    """Hide the place that the sum of the hand gives.

    >>> Berlekamp(8, 3).encode([1, 4, 6]), Berlekamp(8, 3).decode([4, 1])
    ([4, 1], 6)
    """

    @property
    def reach(self) -> int:
        return self.hand * self.orders + self.hand - 1

    def hardest_hands(self) -> list[list[int]]:
        """Return hands with the top card and every sum mod n, so that one hides that card."""
        low = range(self.hand - 2)
        return [[*low, len(low) + more, self.deck - 1] for more in range(self.hand)]

    def encode(self, hand: Sequence[Card]) -> list[Card]:
        place = mod(sum(hand), self.hand)
        hidden, rest = take(hand, place)
        return arrange(rest, (hidden - place) // self.hand)

    def decode(self, show: Sequence[Card]) -> Card:
        card = self.hand * order_number(show) + mod(-sum(show), self.hand)
        for shown in in_order(show):  # Undo the renumbering: step over each shown card.
            card = card + (shown <= card)
        return card

    def explain_encode(self, hand: Sequence[int], spell: Spell) -> list[str]:
        n = self.hand
        place = sum(hand) % n
        card = hand[place]
        renumbered = card - place
        number, remainder = divmod(renumbered, n)
        return [
            f"Counted from 0, the cards are {' + '.join(map(str, hand))} = {sum(hand)}, "
            f"and {sum(hand)} mod {n} = {place}.",
            f"Hide the card at place {place}, from 0: {spell([card])}.",
            f"Renumber the unshown cards from 0. With {place} shown below it, "
            f"{card} becomes {card} - {place} = {renumbered}.",
            f"{renumbered} = {n} * {number} + {remainder}, and the magician "
            "gets the remainder from the sum of the shown cards.",
            f"Show order {number}, from 0: {spell(self.encode(hand))}.",
        ]

    def explain_decode(self, show: Sequence[int], spell: Spell) -> list[str]:
        n = self.hand
        card = self.decode(show)
        number = order_number(show)
        remainder = -sum(show) % n
        renumbered = n * number + remainder
        return [
            f"Counted from 0, the shown cards are {' + '.join(map(str, show))} = {sum(show)}, "
            f"and -{sum(show)} mod {n} = {remainder}.",
            f"They lie in order {number}, from 0.",
            f"Renumber the unshown cards from 0. The hidden one is "
            f"{n} * {number} + {remainder} = {renumbered}.",
            f"Undo the renumbering by stepping over the {card - renumbered} shown below it: "
            f"{renumbered} + {card - renumbered} = {card}.",
            f"The hidden card is {spell([card])}.",
        ]

    def crib(self, spell: Spell) -> list[str]:
        n = self.hand
        return [
            f"Assistant: add the cards' numbers, from 0. The remainder p mod {n} is the place to hide, "
            f"from 0. Divide that card's number less p by {n}, round down, "
            "and lay out the rest in that order.",
            f"Magician: multiply the order by {n}, and add the remainder mod {n} of minus the sum of "
            "the shown cards. Go through those, lowest first, and add 1 for "
            "each that is not above your total.",
            order_table(n - 1),
        ]
