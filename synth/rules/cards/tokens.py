"""Cards, and the values that hold them.

Card k of a deck has the suit k mod `suits`. Cards stand inside values, beside the usual integers and
strings. The rules of a card game never get these cards, but only the stand-ins of `drawn_cards`.
"""

from collections.abc import Mapping
from functools import cache
from operator import attrgetter
from typing import Any

from synth.check.core.games.moves import Value, value_of
from synth.reading import Json, as_list, number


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


def card_value_of(data: Json, suits: int) -> Value:
    """Read a value from JSON, where {"card": k} is a card."""
    if isinstance(data, list | tuple):
        return tuple(card_value_of(item, suits) for item in data)
    if isinstance(data, dict) and list(data) == ["set"]:
        return frozenset(card_value_of(item, suits) for item in as_list(data["set"]))
    if isinstance(data, dict) and list(data) == ["card"]:
        return card_numbered(number(data["card"]), suits)
    return value_of(data)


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


def like(value: Value, parts: list[Value]) -> Value:
    """Put some parts together as a value of the same kind as this tuple or frozenset."""
    if isinstance(value, frozenset):
        return frozenset(parts)
    return tuple.__new__(type(value), parts)
