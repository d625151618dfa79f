"""A face-down table that lists every entry, in a layer for each number of face-up cards."""

from dataclasses import dataclass
from functools import cached_property
from math import comb

import numpy as np

from synth.check.forms import Layers
from synth.model.face_down.displays import display_numbering, require_tabulable
from synth.model.face_down.table import COUNT, FIRST, NAMED, START, FaceDownTable
from synth.model.matching import turns_in_queue
from synth.model.orders import capacity_of
from synth.model.ranking import Array, SortedHands
from synth.rules.hands import DOWN
from synth.rules.trick import Trick


@dataclass(eq=False, repr=False)
class LayerTable(FaceDownTable):
    """With groups of one card, each entry is one guess, so this can hold any strategy."""

    layers: list[Array]
    """A column of a layer is an entry: the face-up groups, and then NAMED to FIRST."""

    def form(self) -> Layers:
        return Layers(
            self.trick, self.spares, self.group, self.layers, self.encode_all, self.decode_all
        )

    @classmethod
    def from_displays(cls, trick: Trick, show: Array, turns: Array, named: Array) -> "LayerTable":
        """Make the table in which each of these displays names the card given for it."""
        require_tabulable(trick)
        layers = []
        for face_up in range(trick.hand):
            which = (show != DOWN).sum(axis=0) == face_up
            numbering = display_numbering(trick, face_up)
            cards, number = numbering.numbers(show[:, which], turns[:, which])
            start = np.zeros_like(number)
            count = np.ones_like(number)
            layer = np.vstack([cards, named[which], start, count, number])
            layer = layer[:, np.lexsort([number, *cards])]
            # So far FIRST numbers the display. One that comes again makes its next guess.
            _, display = np.unique(layer[[*range(face_up), FIRST]], axis=1, return_inverse=True)
            layer[FIRST] = layer[FIRST] * trick.guesses + turns_in_queue(display.ravel())
            layers.append(layer)
        return cls(trick, spares=0, group=1, layers=layers)

    def entries_naming(self, groups: Array, named: Array) -> Array:
        entries = self._look_up(groups, NAMED, named)
        entries[COUNT, entries[NAMED] != named] = 0
        return entries

    def entries_with(self, groups: Array, guess: Array) -> Array:
        return self._look_up(groups, FIRST, guess)

    def _look_up(self, groups: Array, row: int, value: Array) -> Array:
        """Find the last entry of these groups that has at most the value in that row, or zeros."""
        face_up = len(groups)
        if (face_up, row) not in self._sorted_layers:
            layer = self.layers[face_up].astype(np.int32)
            keys = self._key(layer[:face_up], row, layer[row])
            by_key = np.argsort(keys, kind="stable")
            self._sorted_layers[face_up, row] = keys[by_key], layer[:, by_key]
        keys, layer = self._sorted_layers[face_up, row]
        if not len(keys):
            return np.zeros((len(layer), len(value)), int)
        at = keys.searchsorted(self._key(groups, row, value), "right") - 1
        entries = layer[:, at]
        found = (at >= 0) & (entries[:face_up] == groups).all(axis=0)
        return np.where(found, entries, 0)

    @cached_property
    def _sorted_layers(self) -> dict[tuple[int, int], tuple[Array, Array]]:
        """The sorted keys and entries of each layer, for each row that it has been searched by."""
        return {}

    @cached_property
    def _rank_terms(self) -> Array:
        return SortedHands(self.groups, self.trick.hand).terms

    def _key(self, groups: Array, row: int, value: Array) -> Array:
        """One integer that sorts entries by their face-up groups, and then by that row's value."""
        span = self.groups if row == NAMED else capacity_of(self.trick, len(groups))
        rank = sum(self._rank_terms[place][group] for place, group in enumerate(groups))
        return np.asarray(rank * span + value.astype(np.int64))

    def size(self) -> int:
        return sum(layer.nbytes for layer in self.layers)

    def malformed(self) -> str | None:
        if complaint := super().malformed():
            return complaint
        most_sets = comb(self.groups, min(self.trick.shown, self.groups // 2))
        if most_sets * self.groups >= 2**38:  # A key must have room for 2**24 guesses too.
            return f"{self.groups:,} groups are too many to index"
        for face_up, layer in enumerate(self.layers):
            if layer.size and (layer.min() < 0 or layer[:START].max() >= self.groups):
                return f"layer {face_up} names a group that the deck does not have"
            ends = layer[FIRST].astype(object) + layer[COUNT]  # Python's integers cannot wrap.
            if ends.max(initial=0) > capacity_of(self.trick, face_up):
                return f"layer {face_up} uses more displays than there are"
        return None
