"""The gap strategy, which reaches 2(n-1)! + n - 1 cards: 52 for a hand of five.

See the deck as a circle. Either the highest card lies at most (n-1)! steps after the second
highest, or the lowest lies at most that far after the highest. Hide that card: it is then so many
steps after the highest shown card, and the order gives the steps.
"""

from collections.abc import Sequence

from .arithmetic import Card, arrange, in_order, mod, order_number, order_table, take
from .construction import Construction, Spell


class Gap(Construction):
    @property
    def reach(self) -> int:
        return 2 * self.orders + self.hand - 1

    def hardest_hands(self) -> list[list[int]]:
        return [[*range(self.hand - 1), self.hand - 1 + self.orders]]

    # Return the hidden card, the rest, and the steps to it from the highest of the rest.
    def _split(self, hand: Sequence[Card]) -> tuple[Card, list[Card], Card]:
        close = hand[-1] - hand[-2] <= self.orders
        hidden, rest = take(hand, (hand[0] * 0 + self.hand - 1) * close)
        return hidden, rest, mod(hidden - rest[-1], self.deck)

    def encode(self, hand: Sequence[Card]) -> list[Card]:
        _, rest, steps = self._split(hand)
        return arrange(rest, steps - 1)

    def decode(self, show: Sequence[Card]) -> Card:
        return mod(in_order(show)[-1] + order_number(show) + 1, self.deck)

    def explain_encode(self, hand: Sequence[int], spell: Spell) -> list[str]:
        hidden, rest, steps = self._split(hand)
        return [
            f"Hide {spell([hidden])}: round the deck, it lies {steps} after {spell(rest[-1:])}, "
            "the highest of the rest.",
            f"Show order {steps} of {self.orders}: {spell(self.encode(hand))}.",
        ]

    def explain_decode(self, show: Sequence[int], spell: Spell) -> list[str]:
        steps = order_number(show) + 1
        return [
            f"The cards lie in order {steps} of {self.orders}.",
            f"Count {steps} round the deck from the highest, {spell([max(show)])}: "
            f"{spell([self.decode(show)])}.",
        ]

    def crib(self, spell: Spell) -> list[str]:
        return [
            f"Assistant: if the highest card lies at most {self.orders} after the next, hide it. "
            "Otherwise hide the lowest. Count the steps to it round the deck, from the highest of the "
            "rest, and lay those out in that order.",
            "Magician: read the order, and count so many round the deck from the highest card.",
            order_table(self.hand - 1, 1),
        ]
