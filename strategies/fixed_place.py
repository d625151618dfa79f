"""What the naive strategies share: each always hides the same place of the sorted hand."""

from abc import abstractmethod
from collections.abc import Sequence

from . import wording
from .arithmetic import Card, arrange, in_order, order_number, take
from .construction import Construction, Crib, Spell
from .wording import with_values


class FixedPlace(Construction):
    """Always hide one place of the sorted hand, and count up to it from the card before."""

    @property
    @abstractmethod
    def place(self) -> int:
        """The hidden place, from 0, and never the first."""

    @property
    def reach(self) -> int:
        return self.orders + self.hand - 1

    @property
    def places_by_sum(self) -> list[int]:
        return [self.place + 1]

    def hardest_hands(self) -> list[list[int]]:
        return [[*range(self.place), *range(self.deck - self.hand + self.place, self.deck)]]

    def encode(self, hand: Sequence[Card]) -> list[Card]:
        hidden, rest = take(hand, self.place)
        return arrange(rest, hidden - rest[self.place - 1] - 1)

    def decode(self, show: Sequence[Card]) -> Card:
        return in_order(show)[self.place - 1] + 1 + order_number(show)

    def explain_encode(
        self, hand: Sequence[int], spell: Spell, show: Sequence[int] | None = None
    ) -> list[str]:
        hidden = self.decode(show) if show else hand[self.place]
        rest = [card for card in hand if card != hidden]
        start = rest[self.place - 1]
        number = hidden - start - 1
        return [
            wording.explain_sorting(hand, spell),
            f"Hide place {hand.index(hidden) + 1}: {with_values([hidden], spell)}.",
            f"Place {self.place} of the rest is {with_values([start], spell)}, "
            f"so the order is {hidden} - {start} - 1 = {number}.",
            wording.explain_arranging(rest, number, spell),
        ]

    def explain_decode(self, show: Sequence[int], spell: Spell) -> list[str]:
        start = sorted(show)[self.place - 1]
        card = self.decode(show)
        return [
            f"Sorted, the shown cards are {with_values(sorted(show), spell)}, "
            f"and place {self.place} holds {spell([start])}.",
            wording.explain_order(show, spell),
            f"The hidden card has the value {start} + {order_number(show)} + 1 = {card}, "
            f"so it is {spell([card])}.",
        ]

    def crib_sections(self, spell: Spell) -> Crib:
        return wording.crib_by_order(
            self,
            spell,
            own_words=[wording.PLACES],
            assistant=[
                f"Hide the card at place {self.place + 1}.",
                f"From its value, subtract that of the card at place {self.place}, and then 1 more.",
            ],
            magician=[
                "Read the number of the order.",
                f"Sort the shown cards in your head, and take the value at place {self.place}.",
                "Add the two, and 1 more. That is the value of the hidden card.",
            ],
        )
