"""The displays of a face-down trick: how many a set of face-up cards has, and their numbers."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import permutations
from math import perm

import numpy as np

from synth.errors import TooLargeError
from synth.hands import DOWN
from synth.model.orders import capacity_of
from synth.model.ranking import Array
from synth.trick import Trick

LARGEST_HAND = 9


def require_tabulable(trick: Trick) -> None:
    in_a_row = perm(trick.places, trick.shown) * trick.rotations**trick.places
    if trick.hand > LARGEST_HAND or max(in_a_row, capacity_of(trick, trick.shown)) >= 2**24:
        raise TooLargeError(
            f"too large: {trick} has too many displays of each shown set for a table"
        )


@dataclass(frozen=True)
class DisplayNumbering:
    """Numbers the displays with so many cards face up, as docs/formats.md says.

    A block of displays has one array row for each place.
    """

    trick: Trick
    face_up: int

    def numbers(self, show: Array, turns: Array) -> tuple[Array, Array]:
        """The sorted face-up cards of each display, and its number."""
        cards, number = self._in_a_row(*self._lowest_reading(show, turns))
        return cards, number if self._kept is None else self._kept.searchsorted(number)

    def displays(self, cards: Array, numbers: Array) -> tuple[Array, Array]:
        """The inverse of `numbers`."""
        return self._laid(cards, numbers if self._kept is None else self._kept[numbers])

    def _in_a_row(self, show: Array, turns: Array) -> tuple[Array, Array]:
        trick = self.trick
        places = np.argsort(show, axis=0, kind="stable")[trick.places - self.face_up :]
        number = np.zeros(show.shape[1], np.int64)
        for index, place in enumerate(places):
            number = number * (trick.places - index) + place - (places[:index] < place).sum(axis=0)
        for turn in turns:
            number = number * trick.rotations + turn
        return np.take_along_axis(show, places, axis=0), number

    def _laid(self, cards: Array, numbers: Array) -> tuple[Array, Array]:
        places, rotations = self.trick.places, self.trick.rotations
        seating, turning = np.divmod(numbers, rotations**places)
        show = np.full((places, len(numbers)), DOWN)
        show[self._seatings[seating].T, np.arange(len(numbers))] = cards
        return show, turning // rotations ** np.arange(places)[::-1, None] % rotations

    @cached_property
    def _seatings(self) -> Array:
        return np.array(list(permutations(range(self.trick.places), self.face_up)), np.int8)

    def _lowest_reading(self, show: Array, turns: Array) -> tuple[Array, Array]:
        layout, rotations = self.trick.arrangement, self.trick.rotations
        lowest = laid = show * rotations + turns
        if layout.unordered:
            return np.divmod(np.sort(laid, axis=0), rotations)
        for way in list(layout.group(tuple(range(len(laid)))))[1:]:
            gap = laid[list(way)] - lowest
            lowest = lowest + gap * (gap[(gap != 0).argmax(axis=0), np.arange(gap.shape[1])] < 0)
        return np.divmod(lowest, rotations)

    @cached_property
    def _kept(self) -> Array | None:
        """The numbers in a row of the displays that are their own lowest reading, unless all are."""
        trick = self.trick
        count = perm(trick.places, self.face_up) * trick.rotations**trick.places
        if count * trick.guesses == capacity_of(trick, self.face_up):
            return None
        show, turns = self._laid(np.arange(self.face_up)[:, None], np.arange(count))
        return np.unique(self._in_a_row(*self._lowest_reading(show, turns))[1])


display_numbering = lru_cache(maxsize=32)(DisplayNumbering)
