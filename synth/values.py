"""A game's values as text and as JSON."""

import ast
import json
import re
from collections.abc import Iterable
from itertools import chain
from typing import Any

from synth.errors import SynthError
from synth.game import Value
from synth.words import as_integer, digits

KINDS = "a value is None, an integer, a string, or a tuple or frozenset of values"


def text_of(value: Value) -> str:
    """As in Python, with sets in order. Equal values, and only those, have equal texts.

    >>> text_of((frozenset({2, 1}), ("a",), None))
    '({1, 2}, ("a",), None)'
    """
    if isinstance(value, tuple):
        return f"({', '.join(map(text_of, value))}{',' * (len(value) == 1)})"
    if isinstance(value, frozenset):
        return f"{{{', '.join(sorted(map(text_of, value), key=_by_length))}}}"
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    return "None" if value is None else digits(int(value))


def _by_length(text: str) -> tuple[int, str]:
    return len(text), text


def in_order(values: Iterable[Value]) -> list[Value]:
    """Each value once, in an order that is the same in every process."""
    return sorted(set(values), key=lambda value: _by_length(text_of(value)))


def are_values(values: Iterable[Any]) -> bool:
    """A level at a time, since there may be millions."""
    level = list(values)
    while kinds := set(map(type, level)):
        nested = tuple(kind for kind in kinds if issubclass(kind, tuple | frozenset))
        if not all(map(_is_plain, kinds.difference(nested))):
            return False
        if not nested:
            break
        inner = level if len(nested) == len(kinds) else (v for v in level if type(v) in nested)
        level = list(chain.from_iterable(inner))
    return True


def _is_plain(kind: type) -> bool:
    integer = hasattr(kind, "__index__") and kind.__hash__ is not None
    return integer or issubclass(kind, str | None)


def parse_value(text: str) -> Value:
    """Read Python or JSON. Words apart make a tuple, and a bare word is a string.

    >>> parse_value("[0, 1], {2}"), parse_value("3 heads null")
    (((0, 1), frozenset({2})), (3, 'heads', None))
    """
    try:
        return _from_syntax(ast.parse(text.strip(), mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        if len(words := text.split()) > 1 and not re.search(r"[][(){}]", text):
            return tuple(parse_value(word.strip(",")) for word in words)
        raise SynthError(f"cannot read {text.strip()!r:.80}: {KINDS}") from None


def _from_syntax(node: ast.expr) -> Value:
    match node:
        case ast.Tuple(items) | ast.List(items):
            return tuple(map(_from_syntax, items))
        case ast.Set(items) | ast.Call(ast.Name("frozenset"), [ast.Set(items) | ast.List(items)]):
            return frozenset(map(_from_syntax, items))
        case ast.Dict([], []) | ast.Call(ast.Name("frozenset"), []):
            return frozenset()
        case ast.Name(word):
            return None if word == "null" else word
    if not are_values([value := ast.literal_eval(node)]):
        raise ValueError(value)
    return value


def to_json(value: Value) -> Any:
    if isinstance(value, tuple):
        return [
            item if type(item) is int and 0 <= item < 2**53 else to_json(item) for item in value
        ]
    if isinstance(value, frozenset):
        return {"set": list(map(to_json, in_order(value)))}
    if value is None or isinstance(value, str):
        return value
    return int(value) if abs(value) <= 2**53 else {"integer": digits(int(value))}


def from_json(data: Any) -> Value:
    if data is None or type(data) in (int, str):
        return data
    match data:
        case list():
            return tuple(map(from_json, data))
        case {"set": list(items), **rest} if not rest:
            return frozenset(map(from_json, items))
        case {"integer": str(text), **rest} if not rest:
            return as_integer(text.removeprefix("-")) * (-1 if text.startswith("-") else 1)
    raise SynthError(f"{data!r:.60} is no value")
