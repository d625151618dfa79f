"""The rules of the game, restated from a Trick's plain fields."""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from math import comb
from typing import Any

from synth.errors import TooLargeError
from synth.trick import Trick

MOST_WAYS = 50_000
Card = Any
"""A face with its turn, or just a place."""


class Rules:
    def __init__(self, trick: Trick) -> None:
        self.trick = trick
        self.face_up = trick.hand - trick.hidden
        self.length = trick.hand if trick.layout == "inline" else self.face_up
        self.audience = trick.chooser == "audience"

    @cached_property
    def may_hide(self) -> list[int]:
        hand, hide = self.trick.hand, self.trick.hide
        if hide is None:
            return list(range(hand))
        named = {
            "ends": f"1,{hand}",
            "lowest": "1",
            "highest": f"{hand}",
            "middle": f"{hand // 2 + 1}",
        }
        return [int(place) - 1 for place in named.get(hide, hide).split(",")]

    @cached_property
    def picks(self) -> list[tuple[int, ...]]:
        """The sets of places that may be hidden."""
        self._limit(comb(len(self.may_hide), self.trick.hidden), "ways to hide")
        return list(combinations(self.may_hide, self.trick.hidden))

    @property
    def rows_per_hand(self) -> int:
        picks = comb(len(self.may_hide), self.trick.hidden) if self.audience else 1
        return picks * self.trick.secret

    def ranked(self, size: int, deck: int | None = None) -> int:
        """How many sorted choices of cards a table makes room for."""
        deck = self.trick.deck if deck is None else deck
        return comb(deck + size - 1, size) if self.trick.copies > 1 else comb(deck, size)

    @cached_property
    def heckles(self) -> list[tuple[int, ...]]:
        """Every way in which the places on the table can end up rearranged."""
        places = range(self.length)
        if self.trick.swap_kind == "any":
            swaps = list(combinations(places, 2))
        else:
            ring = self.trick.layout == "circle"
            swaps = [(p, (p + 1) % self.length) for p in (places if ring else places[:-1])]
        found = {tuple(places)}
        for _ in range(self.trick.swaps):
            before = len(found)
            found |= {
                tuple(way[b if p == a else a if p == b else p] for p in places)
                for way in found
                for a, b in swaps
            }
            self._limit(len(found), "ways to heckle")
            if len(found) == before:
                break
        return sorted(found)

    def _limit(self, count: int, what: str) -> None:
        if count > MOST_WAYS:
            raise TooLargeError(f"too large: {self.trick} has over {MOST_WAYS:,} {what}")

    def starts(self, laid: Sequence[Card]) -> list[tuple[Card, ...]]:
        """The ways of reading the table that the magician cannot tell apart."""
        shifts = range(len(laid) if self.trick.layout == "circle" else 1)
        return [(*laid[shift:], *laid[:shift]) for shift in shifts]

    def sights(self, laid: Sequence[Card]) -> set[tuple[Card, ...]]:
        """Everything that the magician may see."""
        return {min(self.starts([laid[place] for place in way])) for way in self.heckles}
