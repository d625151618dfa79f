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

from .arithmetic import Card, arrange, either, explain_order, mod, order_number, order_table, take
from .construction import Construction, Spell

DOWN = -1
LARGEST_HAND = 10
MOST_CARDS_IN_CRIB = 200


@dataclass
class Mulcahy(Construction):
    """A display is n - 1 cards, DOWN for face down, followed by their n - 1 turns."""

    rotations: int = 1

    def __post_init__(self) -> None:
        if self.hand > LARGEST_HAND:
            raise ValueError(f"mulcahy plays hands of up to {LARGEST_HAND}")
        self.suits = self.hand - 1
        self.spares: int = self.rotations**self.suits
        orders = sum(factorial(len(up) - 1) for up, _ in self._layouts())
        self.most_steps: int = self.spares * orders
        longest_suit = (self.deck - self.spares + self.suits - 1) // self.suits
        self.ranks = max(2 * self.most_steps + 1, longest_suit)

    @property
    def reach(self) -> int:
        return self.spares + self.suits * (2 * self.most_steps + 1)

    def hardest_hands(self) -> list[list[int]]:
        cards = [*range(self.suits), (self.most_steps + 1) * self.suits]
        return [[self.spares + card for card in cards]]

    def _layouts(self) -> Iterator[tuple[tuple[int, ...], int]]:
        """Yield each choice of face-up places, with the number of its first order."""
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

    # Steps less one = (number of the order, among all layouts) * spares + (the turns, in base R).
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
        up_bits = sum(
            either(show[place] != DOWN, 1 << place, number) for place in range(self.suits)
        )
        for up, first in self._layouts():
            chosen = up_bits == sum(1 << place for place in up)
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

    def _where(self, card: int, spell: Spell) -> str:
        rank, suit = divmod(card - self.spares, self.suits)
        return f"{spell([card])} is card {rank + 1} of suit {suit + 1}"

    def _suits(self, spell: Spell) -> str:
        spares = spell([0]) if self.spares == 1 else f"{spell([0])} to {spell([self.spares - 1])}"
        return (
            f"Set aside {spares} as spare. Deal the other cards in turn into {self.suits} suits, "
            f"each a circle of {self.ranks}."
        )

    def _places(self, up: tuple[int, ...], first: int) -> str:
        low = first * self.spares + 1
        high = (first + factorial(len(up) - 1)) * self.spares
        row = " ".join("up" if place in up else "down" for place in range(self.suits))
        steps = f"{low} to {high} steps" if high > low else _count_steps(low)
        return f"The row {row} stands for {steps}."

    def _explain_steps(self, show: Sequence[int], spell: Spell) -> list[str]:
        up = tuple(place for place in range(self.suits) if show[place] != DOWN)
        first = dict(self._layouts())[up]
        others = [show[place] for place in up[1:]]
        _, number = self._read(show)
        more, turned = divmod(number - first * self.spares, self.spares)
        lines = [self._places(up, first)]
        if len(others) > 1:
            lines.append(
                f"{explain_order(others, spell)} That adds {more * self.spares} to the least of those."
            )
        if self.spares > 1:
            lines.append(f"The turns, read in base {self.rotations}, add {turned}.")
        return lines

    def explain_encode(self, hand: Sequence[int], spell: Spell) -> list[str]:
        if hand[0] < self.spares:
            turns = ""
            if self.spares > 1:
                turns = f", turned to read {hand[0]} in base {self.rotations}"
            return [
                f"{spell(hand[:1])} is a spare card: hide it, and lay all the others face down{turns}."
            ]
        key, steps, _ = self._split(hand)
        show = self.encode(hand)
        if steps > self.most_steps:
            return [
                f"The nearest card of the suit of {spell([key])} lies {steps} "
                "steps on, and no display says so many."
            ]
        hidden = self.decode(show)
        return [
            self._suits(spell),
            f"Two cards share a suit: {self._where(key, spell)}, and {self._where(hidden, spell)}.",
            f"Round that suit, {spell([hidden])} lies {_count_steps(steps)} "
            f"after {spell([key])}: hide it.",
            *self._explain_steps(show, spell),
            f"Lay {spell([key])} as the first face-up card.",
        ]

    def explain_decode(self, show: Sequence[int], spell: Spell) -> list[str]:
        key, number = self._read(show)
        card = self.decode(show)
        if key == DOWN:
            return [f"All the cards are face down, which names a spare card: {spell([card])}."]
        return [
            self._suits(spell),
            f"The first face-up card gives the suit: {self._where(key, spell)}.",
            *self._explain_steps(show, spell),
            f"Go {_count_steps(number + 1)} round that suit: {self._where(card, spell)}.",
        ]

    def crib(self, spell: Spell) -> list[str]:
        lines = [
            self._suits(spell),
            "Assistant: hide a spare card by laying all the others face down. With no spare, find two "
            f"cards of a suit. One lies at most {self.most_steps} steps after the other: hide it, and "
            "make the other the first face-up card.",
            "Magician: go round the suit of the first face-up card. The face-up places give the steps, "
            "and the order of the other face-up cards picks among them.",
            " ".join(self._places(*layout) for layout in self._layouts()),
            *(order_table(size) for size in range(2, self.suits)),
        ]
        if self.spares > 1:
            lines.append(
                f"The turns, read in base {self.rotations}, add more steps, or say which spare "
                f"card is hidden. Each order is worth {self.spares} steps."
            )
        more = " ..." if self.deck > MOST_CARDS_IN_CRIB else ""
        for suit in range(self.suits):
            cards = range(self.spares + suit, min(self.deck, MOST_CARDS_IN_CRIB), self.suits)
            lines.append(f"Suit {suit + 1}: {spell(cards)}{more}")
        return lines


def _count_steps(steps: int) -> str:
    return f"{steps} steps" if steps > 1 else f"{steps} step"
