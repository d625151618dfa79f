"""Mulcahy's face-down strategy (OEIS A371217): 4, 15, 52 and 197 cards for hands of 2 to 5.

With R directions, the R^(n-1) all-down displays name as many spare cards. The other cards form
n - 1 suits, so two cards of a hand without a spare share a suit. One of them, the key, is the first
face-up card. Everything else about the display gives the steps round the suit to the other: which
places are face up, the order of the other face-up cards, and the directions.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import factorial

from .arithmetic import Card, arrange, either, mod, order_number, take
from .construction import Construction, Spell

DOWN = -1


@dataclass
class Mulcahy(Construction):
    """A display is n - 1 cards, DOWN for face down, followed by their n - 1 turns."""

    rotations: int = 1

    def __post_init__(self) -> None:
        if self.hand > 10:
            raise ValueError("mulcahy plays hands of up to 10")
        self.suits = self.hand - 1
        self.spares: int = self.rotations**self.suits
        self.most_steps: int = self.spares * sum(
            factorial(len(up) - 1) for up, _ in self._layouts()
        )
        self.ranks = max(2 * self.most_steps + 1, -(-(self.deck - self.spares) // self.suits))

    @property
    def reach(self) -> int:
        return self.spares + self.suits * (2 * self.most_steps + 1)

    def hardest_hands(self) -> list[list[int]]:
        cards = [*range(self.suits), (self.most_steps + 1) * self.suits]
        return [[self.spares + card for card in cards]]

    def _layouts(self) -> Iterator[tuple[tuple[int, ...], int]]:
        """Each choice of face-up places, with the number of its first order."""
        first = 0
        for count in range(1, self.hand):
            for up in combinations(range(self.hand - 1), count):
                yield up, first
                first += factorial(count - 1)

    def _split(self, hand: Sequence[Card]) -> tuple[Card, Card, list[Card]]:
        """The key, the steps from it to the hidden card, and the rest. Spares are the lowest cards."""
        first = second = hand[0] * 0
        for i, j in reversed(list(combinations(range(self.hand), 2))):
            match = mod(hand[j] - hand[i], self.suits) == 0
            first, second = either(match, i, first), either(match, j, second)
        high, rest = take(hand, second)
        low, rest = take(rest, first)
        steps = (high - low) // self.suits
        near = steps <= self.most_steps
        return either(near, low, high), either(near, steps, self.ranks - steps), rest

    def encode(self, hand: Sequence[Card]) -> list[Card]:
        key, steps, rest = self._split(hand)
        number, spare = (steps - 1) // self.spares, hand[0] < self.spares
        show = [key * 0 + DOWN] * self.suits
        for up, first in self._layouts():
            chosen = (
                (number >= first)
                & (number < first + factorial(len(up) - 1))
                & (hand[0] >= self.spares)
            )
            for place, card in zip(
                up, [key, *arrange(rest[: len(up) - 1], number - first)], strict=True
            ):
                show[place] = either(chosen, card, show[place])
        turned = either(spare, hand[0], mod(steps - 1, self.spares))
        powers = reversed(range(self.suits))
        return show + [mod(turned // self.rotations**power, self.rotations) for power in powers]

    def _read(self, show: Sequence[Card]) -> tuple[Card, Card]:
        """The key, or DOWN, and the steps less one, or the spare card."""
        key, number = show[0] * 0 + DOWN, show[0] * 0
        pattern = sum(
            either(show[place] != DOWN, 1 << place, number) for place in range(self.suits)
        )
        for up, first in self._layouts():
            chosen = pattern == sum(1 << place for place in up)
            key = either(chosen, show[up[0]], key)
            number = either(chosen, first + order_number([show[place] for place in up[1:]]), number)
        for turn in show[self.suits :]:
            number = number * self.rotations + turn
        return key, number

    def decode(self, show: Sequence[Card]) -> Card:
        key, number = self._read(show)
        card = self.spares + mod(
            key - self.spares + (number + 1) * self.suits, self.ranks * self.suits
        )
        return either(key == DOWN, number, card)

    def explain_encode(self, hand: Sequence[int], spell: Spell) -> list[str]:
        if hand[0] < self.spares:
            return [
                f"{spell(hand[:1])} is a spare card: hide it, and lay all the others face down."
            ]
        (key, steps, _), hidden = self._split(hand), self.decode(self.encode(hand))
        return [
            f"Hide {spell([hidden])}: it lies {steps} round the suit of {spell([key])}.",
            f"Make {spell([key])} the first face-up card, in layout {steps} of {self.most_steps}.",
        ]

    def explain_decode(self, show: Sequence[int], spell: Spell) -> list[str]:
        (key, number), card = self._read(show), spell([self.decode(show)])
        if key == DOWN:
            return [f"All the cards are face down, which names a spare card: {card}."]
        return [
            f"The first face-up card, {spell([key])}, gives the suit.",
            f"This is layout {number + 1} of {self.most_steps}. Round the suit, that is {card}.",
        ]
