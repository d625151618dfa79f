"""The displays of a face-down trick: how many a set of face-up cards has, and their numbers."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import permutations
from math import perm

import numpy as np

from synth.errors import TooLargeError
from synth.model.orders import capacity_of
from synth.model.ranking import Array
from synth.rules.hands import DOWN
from synth.rules.trick import Trick

LARGEST_HAND = 9


def require_tabulable(trick: Trick) -> None:
    """Refuse a trick in which one set of face-up cards has too many displays to number."""
    in_a_row = perm(trick.places, trick.shown) * trick.rotations**trick.places
    if trick.hand > LARGEST_HAND or max(in_a_row, capacity_of(trick, trick.shown)) >= 2**24:
        raise TooLargeError(
            f"too large: {trick} has too many displays of each shown set for a table"
        )


@dataclass(frozen=True)
class DisplayNumbering:
    """Numbers the displays that have so many cards face up, as docs/formats.md says.

    In a row, the number tells the seating, which is the place of each face-up card, and then the
    turns. Another layout makes some of those displays look alike. Then each is replaced by its
    lowest reading, and only the lowest readings are numbered.

    A block of displays is two arrays, `show` and `turns`, with a row for each place.
    """

    trick: Trick
    face_up: int

    def numbers(self, show: Array, turns: Array) -> tuple[Array, Array]:
        """Give the sorted face-up cards of each display, and its number."""
        cards, numbers = self._number_in_a_row(*self._lowest_reading(show, turns))
        if self._lowest_readings is not None:
            numbers = self._lowest_readings.searchsorted(numbers)
        return cards, numbers

    def displays(self, cards: Array, numbers: Array) -> tuple[Array, Array]:
        """The inverse of `numbers`."""
        if self._lowest_readings is not None:
            numbers = self._lowest_readings[numbers]
        return self._lay_in_a_row(cards, numbers)

    def _number_in_a_row(self, show: Array, turns: Array) -> tuple[Array, Array]:
        trick = self.trick
        # DOWN sorts below every card, so the places of the face-up cards come last.
        seating = np.argsort(show, axis=0, kind="stable")[trick.places - self.face_up :]
        number = np.zeros(show.shape[1], np.int64)
        for seated, place in enumerate(seating):
            empty_places_before = place - (seating[:seated] < place).sum(axis=0)
            number = number * (trick.places - seated) + empty_places_before
        for turn in turns:
            number = number * trick.rotations + turn
        return np.take_along_axis(show, seating, axis=0), number

    def _lay_in_a_row(self, cards: Array, numbers: Array) -> tuple[Array, Array]:
        places = self.trick.places
        rotations = self.trick.rotations
        seating, turning = np.divmod(numbers, rotations**places)
        show = np.full((places, len(numbers)), DOWN)
        show[self._seatings[seating].T, np.arange(len(numbers))] = cards
        place_values = rotations ** np.arange(places)[::-1, None]
        return show, turning // place_values % rotations

    @cached_property
    def _seatings(self) -> Array:
        return np.array(list(permutations(range(self.trick.places), self.face_up)), np.int8)

    def _lowest_reading(self, show: Array, turns: Array) -> tuple[Array, Array]:
        """Of the displays that look like each of these, give the first in lexicographic order."""
        layout = self.trick.arrangement
        rotations = self.trick.rotations
        laid = show * rotations + turns
        if layout.unordered:
            return np.divmod(np.sort(laid, axis=0), rotations)
        lowest = laid
        columns = np.arange(laid.shape[1])
        _identity, *other_ways = layout.group(tuple(range(len(laid))))
        for way in other_ways:
            reading = laid[list(way)]
            first_difference = (reading != lowest).argmax(axis=0)
            is_lower = reading[first_difference, columns] < lowest[first_difference, columns]
            lowest = np.where(is_lower, reading, lowest)
        return np.divmod(lowest, rotations)

    @cached_property
    def _lowest_readings(self) -> Array | None:
        """The numbers that the lowest readings have in a row, or None if no displays look alike."""
        trick = self.trick
        count = perm(trick.places, self.face_up) * trick.rotations**trick.places
        if count * trick.guesses == capacity_of(trick, self.face_up):
            return None
        show, turns = self._lay_in_a_row(np.arange(self.face_up)[:, None], np.arange(count))
        _, numbers = self._number_in_a_row(*self._lowest_reading(show, turns))
        return np.unique(numbers)


display_numbering = lru_cache(maxsize=32)(DisplayNumbering)
