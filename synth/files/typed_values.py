"""Read a game's value as people type it: a hand as a plain row of cards, and cards by their names."""

import re
from collections.abc import Container

from synth.errors import SynthError
from synth.rules.game import Value
from synth.rules.notation import typed_value
from synth.strategies import cards
from synth.strategies.cards import Conventions

CARD_NAME = re.compile(rf"""(?<![\w"'])(?:{cards.NAME.pattern})(?![\w"'])""", re.IGNORECASE)


def number_of_card(name: re.Match[str], conventions: Conventions) -> str:
    try:
        [upper_case] = cards.NAME.finditer(name[0].upper())
        return str(conventions.number(*cards.read_name(upper_case)))
    except ValueError as error:
        raise SynthError(str(error)) from None


def among(value: Value, known: Container[Value]) -> Value:
    """Return the value, or else the set or the row with the same members, if only that is known."""
    members = tuple(value) if isinstance(value, tuple | frozenset) else (value,)
    readings = [value]
    if not isinstance(value, frozenset) and len(set(members)) == len(members):
        readings += [frozenset(members), members]
    return next((reading for reading in readings if reading in known), value)


def known_value(text: str, known: Container[Value], naming: Conventions | None) -> Value:
    """Read a value that should be one of some. With `naming`, it may hold the names of cards."""
    if text.strip() in known:  # One of the game's own strings needs no quotes.
        return text.strip()
    if naming:
        text = CARD_NAME.sub(lambda name: number_of_card(name, naming), text)
    return among(typed_value(text), known)
