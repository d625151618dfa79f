"""Berlekamp's strategy, which reaches the limit of n! + n - 1 cards (Kleber, 2002).

Sort the hand and hide the card c at place i = (sum of the hand) mod n, from 0. Renumber the unshown
cards from 0: c becomes c - i, which is congruent to minus the sum of the shown cards. So the
magician knows the remainder of that number mod n, and the order gives its quotient.
"""

from collections.abc import Sequence

from . import wording
from .arithmetic import Card, arrange, in_order, mod, order_number, take
from .construction import Construction, Crib, Spell
from .wording import with_values


class Berlekamp(Construction):
    """Hide the place that the sum of the hand gives.

    >>> Berlekamp(8, 3).encode([1, 4, 6]), Berlekamp(8, 3).decode([4, 1])
    ([4, 1], 6)
    """

    @property
    def reach(self) -> int:
        return self.hand * self.orders + self.hand - 1

    @property
    def places_by_sum(self) -> list[int]:
        return list(range(1, self.hand + 1))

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

    def explain_encode(
        self, hand: Sequence[int], spell: Spell, show: Sequence[int] | None = None
    ) -> list[str]:
        n = self.hand  # A hand has only one right display, so `show` leaves nothing to choose.
        below = sum(hand) % n
        card, rest = take(hand, below)
        renumbered = card - below
        number, remainder = divmod(renumbered, n)
        return [
            wording.explain_sorting(hand, spell),
            f"The values add up to {wording.explain_sum(hand)}, and {sum(hand)} mod {n} = {below}.",
            f"Skip {below} of the sorted cards, and hide the next: {with_values([card], spell)}.",
            f"Take off the cards skipped: {card} becomes {card} - {below} = {renumbered}.",
            f"Divide by {n}: {renumbered} = {n} * {number} + {remainder}, so the order is {number}.",
            wording.explain_arranging(rest, number, spell),
        ]

    def explain_decode(self, show: Sequence[int], spell: Spell) -> list[str]:
        n = self.hand
        number = order_number(show)
        shortfall = -sum(show) % n
        total = n * number + shortfall
        lines = [
            f"The shown cards are {with_values(show, spell)}.",
            wording.explain_order(show, spell),
            f"The values add up to {wording.explain_sum(show)}, which is {shortfall} short of "
            f"{sum(show) + shortfall}, a multiple of {n}.",
            f"The total starts at {n} * {number} + {shortfall} = {total}.",
        ]
        comparisons = []
        for value in sorted(show):
            if value <= total:
                comparisons.append(f"{value} is at most {total}, which makes {total + 1}")
                total += 1
            else:
                comparisons.append(f"{value} is above {total}")
        return [
            *lines,
            f"Go through the shown values, lowest first: {'; '.join(comparisons)}.",
            f"The hidden card has the value {total}, so it is {spell([total])}.",
        ]

    def crib_sections(self, spell: Spell) -> Crib:
        n = self.hand
        return wording.crib_by_order(
            self,
            spell,
            own_words=[],
            assistant=[
                f"Add up the {n} values, divide by {n}, and keep the remainder.",
                "Skip that many of the sorted cards, from the lowest, and hide the next.",
                "From the hidden card's value, subtract the number of cards that you skipped.",
                f"Divide that by {n}, and keep the quotient.",
            ],
            magician=[
                f"Read the number of the order, and multiply it by {n}.",
                f"Add up the shown values, and see how far that is short of a multiple of {n}: "
                f"from 0, if it is one, to {n - 1}. That is the shortfall.",
                "Add the shortfall to the product that you found first, to start a total.",
                "Go through the shown cards, lowest first. Whenever a card's value is at most the "
                "total so far, add 1 to the total.",
                "The total is now the value of the hidden card.",
            ],
        )
