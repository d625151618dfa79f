"""A game's values as text and as JSON. Situations, moves, sights and answers are all values."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from synth.check.core.games.moves import MOST_LEVELS
from synth.errors import SynthError
from synth.rules.cards.tokens import Card
from synth.rules.game import Value
from synth.rules.notation import WHAT_VALUES_ARE, typed_value
from synth.rules.notation import in_order as in_order
from synth.rules.notation import text_of as text_of
from synth.words import as_integer, digits

KINDS = WHAT_VALUES_ARE


def are_values(values: Iterable[Any]) -> bool:
    """Whether all of these are values.

    There may be millions, so it goes down one level of nesting at a time, and looks only at the
    few types that occur on each.
    """
    level = list(values)
    for _ in range(MOST_LEVELS + 1):
        kinds = set(map(type, level))
        containers = tuple(kind for kind in kinds if issubclass(kind, tuple | frozenset))
        plain = kinds.difference(containers)
        if not all(map(_is_plain, plain)):
            return False
        if not containers:
            return True
        if plain:
            level = [value for value in level if type(value) in containers]
        level = list(chain.from_iterable(level))
    return False


def _is_plain(kind: type) -> bool:
    """Whether this is the type of None, of strings, of cards or of integers, which may be NumPy's."""
    integer = hasattr(kind, "__index__") and kind.__hash__ is not None
    return integer or issubclass(kind, str | Card | None)


def parse_value(text: str) -> Value:
    """Read a value as a user types it: see `typed_value`."""
    try:
        return typed_value(text)
    except ValueError as error:
        raise SynthError(str(error)) from None


def to_json(value: Value) -> Any:
    """Write a value for a file, tagging sets, cards, and integers that a JSON reader might round.

    >>> to_json((1, frozenset({2}), 2**60))
    [1, {'set': [2]}, {'integer': '1152921504606846976'}]
    """
    if isinstance(value, tuple):
        # Most items are small integers, and are spared the call.
        return [
            item if type(item) is int and 0 <= item < 2**53 else to_json(item) for item in value
        ]
    if isinstance(value, frozenset):
        return {"set": list(map(to_json, in_order(value)))}
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, Card):
        return {"card": value.number}
    return int(value) if abs(value) <= 2**53 else {"integer": digits(int(value))}


def from_json(data: Any) -> Value:
    """Undo `to_json`."""
    if data is None or type(data) in (int, str):
        return data
    match data:
        case list():
            return tuple(map(from_json, data))
        case {"set": list(items), **rest} if not rest:
            return frozenset(map(from_json, items))
        case {"integer": str(text), **rest} if not rest:
            magnitude = as_integer(text.removeprefix("-"))
            return -magnitude if text.startswith("-") else magnitude
    raise SynthError(f"{data!r:.60} is no value")
