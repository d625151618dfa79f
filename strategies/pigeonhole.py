"""Cheney's strategy, for n - 1 suits of 2(n-2)! + 1 ranks (OEIS A370888).

Two of the n cards share a suit, and round the clock of ranks one lies at most (n-2)! steps after
the other. Hide it, lead with its partner, the key, and give the steps by the order of the rest.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, permutations
from math import factorial

from .arithmetic import Card, arrange, either, mod, order_number, order_table, take
from .construction import Construction, Spell

MOST_CARDS_IN_CRIB = 120


@dataclass
class Pigeonhole(Construction):
    def __post_init__(self) -> None:
        self.suits = self.hand - 1
        self.most_steps = factorial(self.hand - 2)
        real_suits = len(self.conventions.suits or "CDHS")
        if self.suits == real_suits and self.deck == len(self.conventions.pack):
            self.ranks = self.deck // self.suits  # Real suits, even where they could be longer.
        else:
            longest_suit = (self.deck + self.suits - 1) // self.suits
            self.ranks = max(2 * self.most_steps + 1, longest_suit)
        self.direction = -1 if self.conventions.subtract else 1
        self.key_place = self.conventions.key_position - 1
        if not 0 <= self.key_place < self.hand - 1:
            raise ValueError(f"--key-position must be from 1 to {self.hand - 1}")
        # Two tables that undo each other: from steps less one to an order's number, and back.
        self.order_for = self._read_offsets()
        self.steps_for = sorted(range(len(self.order_for)), key=self.order_for.__getitem__)

    def _read_offsets(self) -> list[int]:
        """Return the number of the order for 1, 2, ... steps, or nothing for the usual orders."""
        if self.conventions.offsets is None:
            return []
        letters = {2: "LH", 3: "LMH"}.get(self.hand - 2, "")
        if "S" in self.conventions.offsets.upper():  # Small, medium and large.
            letters = letters.replace("L", "S").replace("H", "L")
        heights = "123456789"[: self.hand - 2]
        to_digits = str.maketrans(letters, heights[: len(letters)])
        words = self.conventions.offsets.upper().translate(to_digits).replace(",", " ").split()
        all_are_orders = all(sorted(word) == list(heights) for word in words)
        if not (all_are_orders and len(words) == len(set(words)) == self.most_steps):
            raise ValueError(
                f"--offsets must list each of the {self.most_steps} orders of {letters or heights} once"
            )
        return [order_number(list(map(int, word))) for word in words]

    @property
    def reach(self) -> int:
        return self.suits * (2 * self.most_steps + 1)

    def hardest_hands(self) -> list[list[int]]:
        """Return the lowest card of each suit, with one that lies a step too far round the first."""
        by_rank = self.conventions.major == "rank"
        next_suit = 1 if by_rank else self.ranks
        next_rank = self.suits if by_rank else 1
        lowest = [suit * next_suit for suit in range(self.suits)]
        return [sorted([*lowest, (self.most_steps + 1) * next_rank])]

    def _rank_and_suit(self, card: Card) -> tuple[Card, Card]:
        if self.conventions.major == "rank":
            return card // self.suits, mod(card, self.suits)
        return mod(card, self.ranks), card // self.ranks

    def _split(self, hand: Sequence[Card]) -> tuple[Card, Card, Card, list[Card]]:
        """The key, the hidden card, the steps between them, and the rest."""
        suits = [self._rank_and_suit(card)[1] for card in hand]
        first = second = hand[0] * 0
        for i, j in reversed(list(combinations(range(self.hand), 2))):
            match = suits[i] == suits[j]
            first, second = either(match, i, first), either(match, j, second)
        high, rest = take(hand, second)
        low, rest = take(rest, first)
        apart = self._rank_and_suit(high)[0] - self._rank_and_suit(low)[0]
        steps = mod(self.direction * apart, self.ranks)
        near = steps <= self.most_steps
        key = either(near, low, high)
        return key, low + high - key, either(near, steps, self.ranks - steps), rest

    def _steps(self, show: Sequence[Card]) -> Card:
        rest = [*show[: self.key_place], *show[self.key_place + 1 :]]
        return _look_up(self.steps_for, order_number(rest)) + 1

    def encode(self, hand: Sequence[Card]) -> list[Card]:
        key, _, steps, rest = self._split(hand)
        laid = arrange(rest, _look_up(self.order_for, steps - 1))
        return [*laid[: self.key_place], key, *laid[self.key_place :]]

    def decode(self, show: Sequence[Card]) -> Card:
        rank, suit = self._rank_and_suit(show[self.key_place])
        rank = mod(rank + self.direction * self._steps(show), self.ranks)
        if self.conventions.major == "rank":
            return rank * self.suits + suit
        return suit * self.ranks + rank

    def explain_encode(self, hand: Sequence[int], spell: Spell) -> list[str]:
        key, hidden, steps, rest = self._split(hand)
        return [
            f"{spell([key])} and {spell([hidden])} share a suit.",
            f"Round the clock of ranks, {spell([hidden])} lies {steps} {self._way} from "
            f"{spell([key])}: hide it, and put the key {spell([key])} at place {self.key_place + 1}.",
            f"The rest, lowest first, are {spell(rest) or 'none'}. Order them to mean {steps}: "
            f"{spell(self.encode(hand))}.",
        ]

    def explain_decode(self, show: Sequence[int], spell: Spell) -> list[str]:
        key = show[self.key_place]
        steps = self._steps(show)
        rest = [card for card in show if card != key]
        heights = "LMH" if len(rest) == 3 else range(1, len(rest) + 1)
        order = " ".join(str(heights[sorted(rest).index(card)]) for card in rest)
        return [
            f"The key card {spell([key])} gives the suit.",
            f"The rest lie in the order {order or 'of no cards'}, which means {steps}.",
            f"Count {steps} {self._way} round the clock of ranks: {spell([self.decode(show)])}.",
        ]

    def crib(self, spell: Spell) -> list[str]:
        return [
            f"Assistant: find two cards of one suit. Round the clock of {self.ranks} ranks, one lies at "
            f"most {self.most_steps} {self._way} from the other: hide it. The other is the key, and goes to "
            f"place {self.key_place + 1}. Order the rest to give the steps.",
            f"Magician: the key is at place {self.key_place + 1}. Read the steps from the order of the "
            f"rest, and count so many {self._way} round its suit.",
            self._table_of_steps(),
            *(self._list_suit(suit, spell) for suit in range(self.suits)),
        ]

    def _table_of_steps(self) -> str:
        if self.hand > 6:
            return order_table(self.hand - 2, 1)
        heights = "LMH" if self.hand == 5 else "1234"[: self.hand - 2]
        orders = ["".join(order) for order in permutations(heights)]
        listed = ", ".join(
            f"{step + 1} = {orders[_look_up(self.order_for, step)]}"
            for step in range(self.most_steps)
        )
        return f"Steps, with {heights[:1]} for the lowest of the rest: {listed}."

    def _list_suit(self, suit: int, spell: Spell) -> str:
        listed = range(min(self.deck, MOST_CARDS_IN_CRIB))
        cards = [card for card in listed if self._rank_and_suit(card)[1] == suit]
        more = " ..." if self.deck > MOST_CARDS_IN_CRIB else ""
        return f"A suit: {spell(cards)}{more}"

    @property
    def _way(self) -> str:
        return "down" if self.conventions.subtract else "up"


def _look_up(table: Sequence[int], index: Card) -> Card:
    """Return `table[index]`, or the index itself if the table is empty."""
    value = index
    for at, entry in enumerate(table):
        value = either(index == at, entry, value)
    return value
