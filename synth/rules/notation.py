"""A game's values as text, and the order of those texts, which numbers a formula's variables."""

import ast
import json
import re
from collections.abc import Iterable
from decimal import Decimal
from operator import index

from synth.errors import SynthError
from synth.rules.cards.tokens import Card
from synth.rules.game import Value

WHAT_VALUES_ARE = "a value is None, an integer, a string, or a tuple or frozenset of values"
NUMBERS = "(?:0|[1-9][0-9]{0,8})(?:, (?:0|[1-9][0-9]{0,8}))+"
PLAIN_LIST = re.compile(rf"\({NUMBERS}\)|\{{{NUMBERS}\}}")


def text_of(value: Value) -> str:
    """Write a value as in Python, with sets in order. Equal values, and only those, have equal texts.

    >>> text_of((frozenset({2, 1}), ("a",), None))
    '({1, 2}, ("a",), None)'
    """
    if type(value) is int and abs(value) < 10**100:  # Python will not write a far longer one.
        return str(value)
    if isinstance(value, (tuple, frozenset)):
        # Most parts are small integers, and are spared the call.
        parts = [
            str(part) if type(part) is int and 0 <= part < 10**9 else text_of(part)
            for part in value
        ]
        if isinstance(value, frozenset):
            parts.sort()
            parts.sort(key=len)  # The two sorts give the order of `short_first`, but sooner.
            return "{" + ", ".join(parts) + "}"
        return f"({parts[0]},)" if len(parts) == 1 else f"({', '.join(parts)})"
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, Card):
        return str(value.number)
    return "None" if value is None else f"{Decimal(index(value)):f}"


def short_first(text: str) -> tuple[int, str]:
    """Sort short texts first, so that 9 comes before 10."""
    return len(text), text


def in_order(values: Iterable[Value]) -> list[Value]:
    """Each value once, in an order that is the same in every process."""
    return sorted(set(values), key=lambda value: short_first(text_of(value)))


def typed_value(text: str) -> Value:
    """Read a value in Python or JSON. A bare word is a string, and several words make a tuple.

    >>> typed_value("[0, 1], {2}"), typed_value("3 heads null")
    (((0, 1), frozenset({2})), (3, 'heads', None))
    """
    if PLAIN_LIST.fullmatch(text):  # Most cells of a table are such, and parsing is slow.
        numbers = map(int, text[1:-1].split(","))
        return tuple(numbers) if text[0] == "(" else frozenset(numbers)
    try:
        return value_of_syntax(ast.parse(text.strip(), mode="eval").body)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        if re.search("[\udc80-\udcff]", text):  # What a byte that is no UTF-8 is read as.
            raise SynthError(
                "it has a letter in another encoding: save the file as UTF-8"
            ) from None
        words = text.split()
        has_brackets = re.search(r"[][(){}]", text)
        if len(words) > 1 and not has_brackets:
            return tuple(typed_value(word.strip(",")) for word in words)
        raise SynthError(f"cannot read {text.strip()!r:.80}: {WHAT_VALUES_ARE}") from None


def value_of_syntax(node: ast.expr) -> Value:
    """Read a value from a parsed expression, which is never run."""
    match node:
        case ast.Tuple(items) | ast.List(items):
            return tuple(map(value_of_syntax, items))
        case ast.Set(items) | ast.Call(ast.Name("frozenset"), [ast.Set(items) | ast.List(items)]):
            return frozenset(map(value_of_syntax, items))
        case ast.Dict([], []) | ast.Call(ast.Name("frozenset"), []):
            return frozenset()
        case ast.Name(word):
            return None if word == "null" else word
    value = ast.literal_eval(node)
    if not isinstance(value, int | str | None):
        raise ValueError(value)
    return value
