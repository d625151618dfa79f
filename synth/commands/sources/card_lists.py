"""The hands and the rows of a card game, as a user's code gets them.

Code that was written for Cheney's trick expects lists, and a sorted one for a hand. Code that was written
for the game expects its frozensets and tuples. These serve as both.
"""

from collections.abc import Iterable, Set
from typing import Any

from synth.rules.game import Value


def as_cards(value: Value) -> Any:
    if isinstance(value, tuple):
        return RowOfCards(value)
    is_a_hand = isinstance(value, frozenset) and all(type(card) is int for card in value)
    return HandOfCards(sorted(value)) if is_a_hand else value


class RowOfCards(list[Any]):
    """A list that equals its tuple, can be looked up as that, and can be joined to one."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | tuple) and list(self) == list(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __getitem__(self, place: Any) -> Any:
        found = list.__getitem__(self, place)
        return RowOfCards(found) if isinstance(place, slice) else found

    def __add__(self, others: Iterable[Any]) -> "RowOfCards":
        return RowOfCards([*self, *others])

    def __radd__(self, others: Iterable[Any]) -> "RowOfCards":
        return RowOfCards([*others, *self])


class HandOfCards(RowOfCards, Set[int]):
    """A sorted list that also has the operators of its frozenset."""

    __lt__ = Set.__lt__  # type: ignore[assignment]
    __le__ = Set.__le__  # type: ignore[assignment]
    __gt__ = Set.__gt__  # type: ignore[assignment]
    __ge__ = Set.__ge__  # type: ignore[assignment]

    @classmethod
    def _from_iterable(cls, members: Iterable[Any]) -> frozenset[Any]:
        return frozenset(members)

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self))

    def __eq__(self, other: object) -> bool:
        return other == set(self) if isinstance(other, set | frozenset) else super().__eq__(other)

    def __getattr__(self, name: str) -> Any:
        """Methods such as `difference` and `union` are those of the frozenset."""
        return getattr(frozenset(self), name)
