"""Say what is wrong with a game's rules: in which file and line, and for which values."""

import contextlib
import inspect
import reprlib
from collections.abc import Iterable, Mapping
from numbers import Number
from typing import Any

from synth.rules.game import Value, takes_move
from synth.rules.notation import text_of

Line = tuple[Value, ...]
"""One way in which play can start: a situation, and then perhaps a move, a sight and an answer."""
RULES = ("situations", "moves", "sights", "answers")
"""The rule that gives each part of a line."""
NO_WEIGHTS = (
    "gives a dict of weights, but a game has no chance in it: the audience may pick anything "
    "that is listed. Give a list"
)


def has_weights(given: object) -> bool:
    """Whether a rule gave a dict with numbers beside its values. A game has no chance in it."""
    return isinstance(given, Mapping) and any(isinstance(each, Number) for each in given.values())


def brief(value: Any) -> str:
    """Write any object shortly enough for a message."""
    try:
        return text_of(value)[:200]
    except TypeError:  # It is no value.
        return reprlib.repr(value)


def call_text(name: str, arguments: Iterable[Any]) -> str:
    """Write a call as in Python."""
    return f"{name}({', '.join(map(brief, arguments))})"


def about_call(rules: Any, rule: str, given: Iterable[Value]) -> str:
    """Name a call of a rule, after the file and the line of that rule."""
    code = getattr(inspect.unwrap(getattr(rules, rule)), "__code__", None)
    place = f"{code.co_filename}, line {code.co_firstlineno}: " if code else ""
    return place + call_text(rule, given)


def about_line(rules: Any, line: Line) -> str:
    """Name the call that gave the last part of a line."""
    given = line[:-1]
    if len(given) == 3:
        situation, move, sight = given
        given = (situation, sight, move) if takes_move(rules) else (situation, sight)
    return about_call(rules, RULES[len(line) - 1], given)


def about_class(kind: type) -> str:
    """Name a class, after its file and line where those can be found."""
    with contextlib.suppress(OSError, TypeError):
        _, line = inspect.getsourcelines(kind)
        return f"{inspect.getfile(kind)}, line {line}: {kind.__name__}"
    return kind.__name__
