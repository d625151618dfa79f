"""A game's values, and their form in JSON. Situations, moves, sights and answers are all values."""

from collections.abc import Iterable, Set
from itertools import chain
from numbers import Integral
from typing import Any

from synth.errors import SynthError
from synth.reading import number
from synth.rules.cards.tokens import Card, card_numbered
from synth.rules.game import Value
from synth.rules.notation import in_order
from synth.words import digits

MOST_LEVELS = 400
"""The deepest that a value may be nested. Python recurses to hash one, and would crash."""


def depth_of(value: Value) -> int:
    """Count the levels of tuples and sets in a value, up to one past the most that are allowed."""
    level = [value]
    for depth in range(MOST_LEVELS + 1):
        containers = {id(each): each for each in level if isinstance(each, tuple | frozenset)}
        if not containers:
            return depth
        level = [part for container in containers.values() for part in container]
    return MOST_LEVELS + 1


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


def from_json(data: Any, suits: int = 0) -> Value:
    """Undo `to_json`. A card may stand only in a game that has some number of `suits`."""
    if data is None or type(data) in (int, str):
        return data
    # A table may have millions of tuples and sets, and `match` is slow.
    if isinstance(data, (list, tuple)):
        return tuple([item if type(item) is int else from_json(item, suits) for item in data])
    if isinstance(data, dict) and len(data) == 1 and isinstance(data.get("set"), list):
        return frozenset(from_json(data["set"], suits))
    match data:
        case {"integer": str(text), **rest} if not rest:
            magnitude = number(text.removeprefix("-"))
            return -magnitude if text.startswith("-") else magnitude
        case {"card": card, **rest} if suits and not rest:
            return card_numbered(number(card), suits)
    raise SynthError(f"{data!r:.60} is no value")


def frozen(given: Any) -> Value:
    """Turn the lists, sets and NumPy arrays inside what a program gives into tuples and frozensets."""
    if hasattr(given, "tolist"):
        given = given.tolist()
    if isinstance(given, list | tuple):
        return tuple([each if type(each) is int else frozen(each) for each in given])
    return frozenset(map(frozen, given)) if isinstance(given, set | frozenset) else given


def as_key(given: Any) -> Value:
    """Return the value that a user's list or set of cards equals, so that it can be taken apart."""
    if isinstance(given, tuple | frozenset):
        return given
    if isinstance(given, Set):
        return frozenset(given)
    return tuple(given) if isinstance(given, list) else given


def integers_in(values: Iterable[Value]) -> set[int]:
    """Gather the integers that occur in these values, at any depth."""
    integers = set()
    for value in values:
        if isinstance(value, tuple | frozenset):
            integers |= integers_in(value)
        elif isinstance(value, Integral):
            integers.add(int(value))
    return integers
