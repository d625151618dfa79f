"""The sentences of the constructions that hide one of two cards of a suit.

The other of the two is the **key**. It is shown, and the magician counts round its suit from it.
"""

from collections.abc import Callable
from dataclasses import dataclass

from .construction import CribTable, Spell
from .wording import counted

MOST_CARDS_IN_TABLES = 200
SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
RANK_NAMES = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}


@dataclass(frozen=True)
class Suits:
    """Some cards, dealt into suits that are each a circle of so many positions."""

    count: int
    positions: int
    cards: range
    locate: Callable[[int], tuple[int, int]]
    """Gives a card's position and suit, both from 0."""
    way: str = "up"
    """Whether the magician counts "up" or "down"."""

    @property
    def _has_tables(self) -> bool:
        return self.cards.stop <= MOST_CARDS_IN_TABLES

    def words(self, formula: str) -> list[str]:
        """Define suits and steps. The `formula` places a card, in a deck too large for tables."""
        where = formula
        if self._has_tables:
            where = "The tables give each card's suit and position, whatever is printed on it."
        step = f"A step up goes to the next position, and from {self.positions} back to 1."
        if self.cards.stop - self.cards.start < self.count * self.positions:
            step += " The last positions of a suit may hold no card, but each still takes a step."
        return [
            f"Here the cards form {counted(self.count, 'suit')}. A suit is a circle of "
            f"{self.positions} positions, numbered from 1. {where}",
            step,
        ]

    def tables(self, spell: Spell) -> list[CribTable]:
        """Return a table for each suit, unless the deck is too large."""
        if not self._has_tables:
            return []
        entries: dict[int, list[str]] = {}
        for card in self.cards:
            position, suit = self.locate(card)
            entries.setdefault(suit, []).append(f"{spell([card])} = {position + 1}")
        names = self._real_suits(spell) or {suit: f"Suit {suit + 1}" for suit in entries}
        return [
            CribTable(f"{names[suit].capitalize()}, card = position", entries[suit])
            for suit in entries
        ]

    def _real_suits(self, spell: Spell) -> dict[int, str]:
        """Name the suits, if the cards have names and these are the suits that are printed on them."""
        if not self._has_tables:
            return {}
        pairs = {(self.locate(card)[1], spell([card])[-1]) for card in self.cards}
        letters = dict(pairs)
        are_real = len(pairs) == len(letters) == len(set(letters.values()) & SUIT_NAMES.keys())
        return {suit: SUIT_NAMES[letter] for suit, letter in letters.items()} if are_real else {}

    def where(self, card: int, spell: Spell) -> str:
        position, suit = self.locate(card)
        if names := self._real_suits(spell):
            rank = spell([card])[:-1]
            at = "" if rank == str(position + 1) else f", at position {position + 1}"
            return f"{spell([card])} is the {RANK_NAMES.get(rank, rank)} of {names[suit]}{at}"
        return f"{spell([card])} is at position {position + 1} of suit {suit + 1}"

    def explain_hiding(self, key: int, hidden: int, steps: int, spell: Spell) -> list[str]:
        """Say how the assistant chooses between two cards of a suit."""
        return [
            f"Two cards share a suit: {self.where(key, spell)}, and {self.where(hidden, spell)}.",
            f"Round its {self.positions} positions, {spell([hidden])} lies {counted(steps, 'step')} "
            f"{self.way} from {spell([key])}. Hide {spell([hidden])}; the key is {spell([key])}.",
        ]

    def explain_counting(self, hidden: int, steps: int, spell: Spell) -> str:
        """Say how the magician counts from the key to the hidden card."""
        position, _ = self.locate(hidden)
        return (
            f"Go {counted(steps, 'step')} {self.way} round the suit's {self.positions} positions, "
            f"to position {position + 1}: {spell([hidden])}."
        )
