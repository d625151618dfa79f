"""Cards, and the values that hold them.

Card k of a deck has the suit k mod `suits`. Cards stand inside values, beside the usual integers and
strings. The rules of a card game never get these cards, but only the stand-ins of `drawn.py`.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from operator import attrgetter
from typing import Any

from synth.rules.game import Value


class Card:
    """A card. There is one object for each, so two cards are equal only if they are the same."""

    __slots__ = ("number", "suit", "suits")

    def __init__(self, number: int, suits: int) -> None:
        """Only `card_numbered` makes cards."""
        self.number = number
        self.suit = number % suits
        self.suits = suits

    def __repr__(self) -> str:
        """Show the number, for messages."""
        return f"<card {self.number}>"

    def __reduce__(self) -> Any:
        """A copy of a card is the card itself."""
        return card_numbered, (self.number, self.suits)


number_of = attrgetter("number")


@cache
def card_numbered(number: int, suits: int) -> Card:
    """Return the card with this number, in a game with so many suits."""
    return Card(number, suits)


def cards_in(value: Value) -> set[Card]:
    """Gather the cards that stand anywhere inside a value."""
    cards = set()
    waiting = [value]
    for part in waiting:  # The list grows as tuples and sets are opened.
        if type(part) is Card:
            cards.add(part)
        elif isinstance(part, (tuple, frozenset)):
            waiting += part
    return cards


def renamed(value: Value, new_name: Mapping[Card, Any]) -> Value:
    """Replace each card inside a value. A named tuple keeps its class, for the rules' sake."""
    if type(value) is Card:
        return new_name[value]
    if not isinstance(value, (tuple, frozenset)):
        return value
    # Most parts are cards, and are spared the call.
    parts = [new_name[part] if type(part) is Card else renamed(part, new_name) for part in value]
    return like(value, parts)


def on_places(value: Value, cards: Sequence[Card]) -> Value:
    """Replace each card of a value by the one whose number is its place among these."""
    return renamed(value, {card: card_numbered(place, 1) for place, card in enumerate(cards)})


def like(value: Value, parts: list[Value]) -> Value:
    """Put some parts together as a value of the same kind as this tuple or frozenset."""
    if isinstance(value, frozenset):
        return frozenset(parts)
    return tuple.__new__(type(value), parts)
