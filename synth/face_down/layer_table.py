"""A face-down table that lists every entry."""

from dataclasses import dataclass
from functools import cached_property
from math import comb

import numpy as np

from synth.check.forms import Layers
from synth.face_down.displays import display_numbering, require_tabulable
from synth.face_down.table import COUNT, FIRST, NAMED, START, FaceDownTable
from synth.hands import DOWN
from synth.model.matching import turns_in_queue
from synth.model.orders import capacity_of
from synth.model.ranking import Array, SortedHands
from synth.trick import Trick


@dataclass(eq=False, repr=False)
class LayerTable(FaceDownTable):
    """Every entry is listed. With groups of one, that is simply a list of guesses."""

    layers: list[Array]
    """One for each number of face-up cards. A column is the face-up groups, then NAMED to FIRST."""

    def form(self) -> Layers:
        return Layers(
            self.trick, self.spares, self.group, self.layers, self.encode_all, self.decode_all
        )

    @classmethod
    def from_displays(cls, trick: Trick, show: Array, turns: Array, named: Array) -> "LayerTable":
        require_tabulable(trick)
        layers = []
        for face_up in range(trick.hand):
            which = (show != DOWN).sum(axis=0) == face_up
            cards, number = display_numbering(trick, face_up).numbers(
                show[:, which], turns[:, which]
            )
            layer = np.vstack([cards, named[which], number * 0, number * 0 + 1, number])
            layer = layer[:, np.lexsort([number, *cards])]
            displays = np.unique(layer[[*range(face_up), FIRST]], axis=1, return_inverse=True)[1]
            layer[FIRST] = layer[FIRST] * trick.guesses + turns_in_queue(displays.ravel())
            layers.append(layer)
        return cls(trick, 0, 1, layers)

    def entries_naming(self, groups: Array, named: Array) -> Array:
        entries = self._last_entries(groups, named, NAMED)
        entries[COUNT] *= entries[NAMED] == named
        return entries

    def entries_with(self, groups: Array, guess: Array) -> Array:
        return self._last_entries(groups, guess, FIRST)

    def _last_entries(self, groups: Array, last: Array, row: int) -> Array:
        face_up = len(groups)
        if (face_up, row) not in self._sorted:
            layer = self.layers[face_up].astype(np.int32)
            keys = self._key(layer[:face_up], layer[row], row)
            by_key = np.argsort(keys, kind="stable")
            self._sorted[face_up, row] = keys[by_key], layer[:, by_key]
        keys, layer = self._sorted[face_up, row]
        if not len(keys):
            return np.zeros((len(layer), len(last)), int)
        at = keys.searchsorted(self._key(groups, last, row), "right") - 1
        entries = layer[:, at]
        return np.asarray(entries * ((at >= 0) & (entries[:face_up] == groups).all(axis=0)))

    @cached_property
    def _sorted(self) -> dict[tuple[int, int], tuple[Array, Array]]:
        """Layers by their face-up groups and then by one more row, each with its keys."""
        return {}

    @cached_property
    def _terms(self) -> Array:
        return SortedHands(self.groups, self.trick.hand).terms

    def _key(self, groups: Array, last: Array, row: int) -> Array:
        span = self.groups if row == NAMED else capacity_of(self.trick, len(groups))
        rank = sum(self._terms[place][group] for place, group in enumerate(groups))
        return np.asarray(rank * span + last.astype(np.int64))

    def size(self) -> int:
        return sum(layer.nbytes for layer in self.layers)

    def malformed(self) -> str | None:
        if complaint := super().malformed():
            return complaint
        if comb(self.groups, min(self.trick.shown, self.groups // 2)) * self.groups >= 2**38:
            return f"{self.groups:,} groups are too many to index"
        for face_up, layer in enumerate(self.layers):
            if layer.size and (layer.min() < 0 or layer[:START].max() >= self.groups):
                return f"layer {face_up} names a group that the deck does not have"
            ends = layer[FIRST].astype(object) + layer[COUNT]
            if ends.max(initial=0) > capacity_of(self.trick, face_up):
                return f"layer {face_up} uses more displays than there are"
        return None
