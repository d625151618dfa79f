"""Refuse a card game in which two values would look alike once cards are written as numbers.

That happens where one value has a card in the place at which another has an integer that is the
number of such a card. The *outline* of a value keeps only the suit of each card, so that a few
outlines stand for all the values at every deck size.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from numbers import Integral
from typing import Any

from synth.errors import SynthError
from synth.rules.cards.tokens import cards_in, renamed
from synth.rules.game import Value
from synth.rules.mistakes import Line, about_line

LOOK_ALIKE_ADVICE = (
    "Files write a card by its number, so the two could not be told apart. "
    'Write a string or None in place of the integer, or tag it, as in ("suit", 2).'
)


@dataclass(frozen=True)
class _AnyCard:
    """Some card of this suit."""

    suit: int


def refuse_look_alikes(rules: Any, lines: Iterable[Line], suits: int) -> None:
    """Compare what each rule gives at the ends of these lines. With `suits` = 1, any card could be any."""
    # Values can look alike only if they do with every card and every integer blanked out.
    rivals: dict[tuple[int, Value], dict[Value, Line]] = defaultdict(dict)
    for (length, value), line in {(len(line), line[-1]): line for line in lines}.items():
        outline = renamed(value, {card: _AnyCard(card.suit % suits) for card in cards_in(value)})
        rivals[length, _blanked(outline)].setdefault(outline, line)

    for line_of in rivals.values():
        by_places = defaultdict(list)
        for outline, line in line_of.items():
            by_places[_blanked(outline, keep_kinds=True)].append(outline)
            for one, other in _members_side_by_side(outline):
                if _could_look_alike(one, other, suits):
                    complaint = (
                        f"gives a set that has a card beside an integer. {LOOK_ALIKE_ADVICE}"
                    )
                    raise SynthError(f"{about_line(rules, line)} {complaint}")
        for some, others in combinations(by_places.values(), 2):
            for one in some:
                if any(_could_look_alike(one, other, suits) for other in others):
                    complaint = f"gives a card in one value where another has an integer. {LOOK_ALIKE_ADVICE}"
                    raise SynthError(f"{about_line(rules, line_of[one])} {complaint}")


def _blanked(outline: Value, keep_kinds: bool = False) -> Value:
    """Blank out every card and every integer, or else keep just which of the two it is."""
    if isinstance(outline, tuple):
        return tuple(_blanked(part, keep_kinds) for part in outline)
    if isinstance(outline, frozenset):
        return frozenset(_blanked(part, keep_kinds) for part in outline)
    if isinstance(outline, _AnyCard):
        return _AnyCard if keep_kinds else int
    return int if isinstance(outline, Integral) else outline


def _members_side_by_side(outline: Value) -> Iterator[tuple[Value, Value]]:
    """Give each pair of members of each set inside an outline."""
    if isinstance(outline, frozenset):
        yield from combinations(outline, 2)
    if isinstance(outline, tuple | frozenset):
        for part in outline:
            yield from _members_side_by_side(part)


def _could_look_alike(one: Value, other: Value, suits: int) -> bool:
    """Whether two outlines have values that are written alike."""
    if isinstance(other, _AnyCard):
        one, other = other, one
    if isinstance(one, _AnyCard) and isinstance(other, Integral):
        return int(other) >= 0 and int(other) % suits == one.suit
    if isinstance(one, tuple) and isinstance(other, tuple) and len(one) == len(other):
        parts = zip(one, other, strict=True)
        return all(_could_look_alike(mine, theirs, suits) for mine, theirs in parts)
    if isinstance(one, frozenset) and isinstance(other, frozenset):
        return _has_partners(one, other, suits) and _has_partners(other, one, suits)
    return bool(one == other)


def _has_partners(members: frozenset[Value], others: frozenset[Value], suits: int) -> bool:
    """Whether each member of one set could look like some member of another."""
    return all(any(_could_look_alike(one, other, suits) for other in others) for one in members)
