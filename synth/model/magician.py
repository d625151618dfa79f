"""A face-down strategy, stored as the magician's table: which card each display names.

The highest `spares` cards are named by all-down displays. The others form groups of `group` cards,
and within a group each card names the next `group // 2`. Every other display is listed in a layer,
for whole groups at once; with groups of one, that is simply a list. See docs/formats.md.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations
from math import comb, perm
from typing import ClassVar

import numpy as np

from synth.errors import TooLargeError
from synth.hands import DOWN
from synth.model.procedure import Procedure
from synth.model.ranking import Array, SortedHands
from synth.trick import Trick

NAMED, START, COUNT, FIRST = -4, -3, -2, -1
"""The rows of a layer that follow its face-up groups."""
LARGEST_HAND = 9
FACE_DOWN = "face_down rotations"


def displays_of(trick: Trick, face_up: int) -> int:
    """The displays in which exactly these cards lie face up."""
    return int(perm(trick.places, face_up) * trick.rotations**trick.places)


def require_tabulable(trick: Trick) -> None:
    trick.require_within(FACE_DOWN, "a face-down table of this kind")
    if trick.hand > LARGEST_HAND or displays_of(trick, trick.places) >= 2**24:
        raise TooLargeError(
            f"too large: {trick} has too many displays of each shown set for a table"
        )


def number_displays(trick: Trick, show: Array, turns: Array, face_up: int) -> tuple[Array, Array]:
    """The sorted face-up cards of displays that have so many, and each display's number."""
    places = np.argsort(show, axis=0, kind="stable")[trick.places - face_up :]
    number = np.zeros(show.shape[1], np.int64)
    for index, place in enumerate(places):
        number = number * (trick.places - index) + place - (places[:index] < place).sum(axis=0)
    for turn in turns:
        number = number * trick.rotations + turn
    return np.take_along_axis(show, places, axis=0), number


@dataclass(eq=False, repr=False)
class MagicianTable(Procedure):
    trick: Trick
    spares: int
    group: int
    layers: list[Array]
    """One for each number of face-up cards. A column is the face-up groups, then NAMED to FIRST."""
    kind: ClassVar[str] = "face-down"
    name = "this table"

    @classmethod
    def from_displays(
        cls, trick: Trick, show: Array, turns: Array, named: Array
    ) -> "MagicianTable":
        require_tabulable(trick)
        layers = []
        for face_up in range(trick.hand):
            which = (show != DOWN).sum(axis=0) == face_up
            cards, number = number_displays(trick, show[:, which], turns[:, which], face_up)
            layer = np.vstack([cards, named[which], number * 0, number * 0 + 1, number])
            layers.append(layer[:, np.lexsort([number, *cards])])
        return cls(trick, 0, 1, layers)

    @property
    def grouped(self) -> int:
        return self.trick.deck - self.spares

    @property
    def groups(self) -> int:
        return max(-(-self.grouped // self.group), 1)

    @cached_property
    def _ranking(self) -> SortedHands:
        return SortedHands(self.groups, self.trick.hand)

    def _key(self, groups: Array, last: Array, span: int) -> Array:
        terms = self._ranking.terms
        return np.asarray(
            sum(terms[place][g] for place, g in enumerate(groups)) * span + last.astype(np.int64)
        )

    def _index(self, face_up: int, row: int) -> tuple[Array, Array]:
        """A layer sorted by its face-up groups and then by one more row, with the keys."""
        if (face_up, row) not in self._indexes:
            layer = self.layers[face_up].astype(np.int32)
            keys = self._key(layer[:face_up], layer[row], self._span(face_up, row))
            by_key = np.argsort(keys, kind="stable")
            self._indexes[face_up, row] = keys[by_key], layer[:, by_key]
        return self._indexes[face_up, row]

    @cached_property
    def _indexes(self) -> dict[tuple[int, int], tuple[Array, Array]]:
        return {}

    def _span(self, face_up: int, row: int) -> int:
        return self.groups if row == NAMED else displays_of(self.trick, face_up)

    def _entries(self, groups: Array, last: Array, row: int) -> tuple[Array, Array]:
        """The last entry at or before each key, and whether its face-up groups are these."""
        keys, layer = self._index(len(groups), row)
        if not len(keys):
            return np.zeros((len(layer), len(last)), int), np.zeros(len(last), bool)
        at = keys.searchsorted(self._key(groups, last, self._span(len(groups), row)), "right") - 1
        entries = layer[:, at]
        return entries, (at >= 0) & (entries[: len(groups)] == groups).all(axis=0)

    def _number_naming(self, shown: Array, hidden: Array) -> Array:
        """The number of a display of these face-up cards that names the hidden one, or -1."""
        size, total = self.group, shown.sum(axis=0) + hidden
        groups, group = (
            np.minimum(shown // size, self.groups - 1),
            np.minimum(hidden // size, self.groups - 1),
        )
        entries, found = self._entries(groups, group, NAMED)
        offset = total % size - entries[START]
        found &= (entries[NAMED] == group) & (offset >= 0) & (offset < entries[COUNT])
        number = np.where(found, entries[FIRST] + offset, -1)
        if len(shown) == 0:
            return np.where(hidden >= self.grouped, hidden - self.grouped, number)
        if len(shown) == 1:
            steps = (hidden - shown[0]) % size
            return np.where((groups[0] == group) & (steps <= size // 2), steps - 1, number)
        return number

    def encode_all(self, hands: Sequence[Array]) -> list[Array]:
        """Turn up as few cards as possible. A hand that nothing serves gets all cards face down."""
        trick, cards = self.trick, np.array(hands, np.int64)
        show, turns = (
            np.full((trick.places, cards.shape[1]), DOWN),
            np.zeros(cards.shape[1], np.int64),
        )
        waiting = np.arange(cards.shape[1])
        for face_up in range(trick.hand):
            for places in combinations(range(trick.hand), face_up + 1):
                for hidden in reversed(places if len(waiting) else ()):
                    shown = cards[[place for place in places if place != hidden]][:, waiting]
                    number = self._number_naming(shown, cards[hidden, waiting])
                    served = number >= 0
                    seating, turns[waiting[served]] = np.divmod(
                        number[served], displays_of(trick, 0)
                    )
                    show[self._seatings[face_up][seating].T, waiting[served]] = shown[:, served]
                    waiting = waiting[~served]
        return [
            *show,
            *(turns // trick.rotations**p % trick.rotations for p in reversed(range(trick.places))),
        ]

    @cached_property
    def _seatings(self) -> list[Array]:
        places = range(self.trick.places)
        return [np.array(list(permutations(places, up)), np.int8) for up in range(self.trick.hand)]

    def decode_all(self, shows: Sequence[Array]) -> Array:
        """-1 where the display names nothing."""
        trick, size = self.trick, self.group
        show, turns = np.split(np.array(shows, np.int64), 2)
        named, face_up = np.full(show.shape[1], -1), (show != DOWN).sum(axis=0)
        for up in np.unique(face_up).tolist():
            which = face_up == up
            shown, number = number_displays(trick, show[:, which], turns[:, which], up)
            entries, found = self._entries(
                np.minimum(shown // size, self.groups - 1), number, FIRST
            )
            offset = number - entries[FIRST]
            card = entries[NAMED] * size + (entries[START] + offset - shown.sum(axis=0)) % size
            card = np.where(found & (offset < entries[COUNT]), card, -1)
            if up == 1:
                card = np.where(
                    number < size // 2,
                    shown[0] // size * size + (shown[0] + number + 1) % size,
                    card,
                )
            card[(card >= self.grouped) | (shown >= self.grouped).any(axis=0)] = -1
            named[which] = (
                np.where(number < self.spares, self.grouped + number, card) if up == 0 else card
            )
        return named

    def size(self) -> int:
        return sum(layer.nbytes for layer in self.layers)

    def malformed(self) -> str | None:
        """Why these arrays cannot even be played, if so."""
        if not (0 <= self.spares <= min(self.trick.deck, displays_of(self.trick, 0))):
            return "it has more spare cards than all-down displays"
        if not (1 <= self.group <= 2 * displays_of(self.trick, 1) + 1 and self.group % 2):
            return "its groups are even in size, or too large for one card's displays"
        if comb(self.groups, min(self.trick.places, self.groups // 2)) * self.groups >= 2**38:
            return f"{self.groups:,} groups are too many to index"
        for face_up, layer in enumerate(self.layers):
            if layer.size and (layer.min() < 0 or layer[:START].max() >= self.groups):
                return f"layer {face_up} names a group that the deck does not have"
            if layer.size and (layer[FIRST].astype(object) + layer[COUNT]).max() > displays_of(
                self.trick, face_up
            ):
                return f"layer {face_up} uses more displays than there are"
        return None
