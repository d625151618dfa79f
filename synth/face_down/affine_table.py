"""A face-down strategy that is the same under affine maps of the groups, stored by its orbits.

It lists the free sets of groups, each with a price. A set that is not free, though its faces are,
buys a group's worth of guesses from its faces, the cheapest first. A few extra cards may follow
the groups, and all-face-up displays name those outright. See docs/formats.md.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from more_itertools import chunked

from synth.check.forms import AffineOrbits
from synth.face_down.affine import LARGEST_MODULUS, AffineMaps
from synth.face_down.table import COUNT, FIRST, NAMED, FaceDownTable
from synth.model.orders import capacity_of
from synth.model.ranking import Array

STEP = 4096
"""How much more each further guess from one face costs."""
HANDS = range(4, 7)


@dataclass(eq=False, repr=False)
class AffineTable(FaceDownTable):
    maps: AffineMaps
    free: dict[int, Array]
    """For each size from 2 to n - 1, one member (a column) of each free orbit."""
    prices: dict[int, Array]

    def form(self) -> AffineOrbits:
        return AffineOrbits(
            self.trick,
            self.spares,
            self.group,
            self.maps.modulus,
            self.maps.multiplier,
            self.free,
            self.prices,
            self.encode_all,
            self.decode_all,
        )

    @cached_property
    def _by_name(self) -> dict[int, tuple[Array, Array]]:
        found = {}
        for size, sets in self.free.items():
            names = np.append(self.maps.names(sets), 2**63 - 1)
            order = names.argsort()
            found[size] = names[order], np.append(self.prices[size].astype(np.int64), -1)[order]
        return found

    @property
    def _first_extra(self) -> tuple[int, int]:
        """The card, and the guess that names it."""
        card = self.group * self.maps.modulus
        return card, capacity_of(self.trick, self.trick.shown) - max(self.grouped - card, 0)

    def _guess_naming(self, shown: Array, hidden: Array) -> Array:
        guess, (card, first) = super()._guess_naming(shown, hidden), self._first_extra
        outright = (hidden >= card) & (hidden < self.grouped) & (len(shown) == self.trick.shown)
        return np.where(outright, first + hidden - card, guess)

    def _card_named(self, shown: Array, guess: Array) -> Array:
        card, first = self._first_extra
        outright = (guess >= first) & (len(shown) == self.trick.shown)
        return np.where(outright, card + guess - first, super()._card_named(shown, guess))

    def _prices(self, sets: Array) -> Array:
        """-1 for a set that is not free."""
        if len(sets) not in self.free:
            return np.full(sets.shape[1], -1)
        (known, prices), names = self._by_name[len(sets)], self.maps.names(sets)
        at = known.searchsorted(names)
        return np.where(known[at] == names, prices[at], -1)

    def _shares(self, groups: Array, named: Array) -> tuple[Array, Array]:
        """START and COUNT of the entries in which these face-up groups name one more."""
        sets, start, count = np.sort(np.vstack([groups, named]), axis=0), named * 0, named * 0
        asked = np.flatnonzero(
            (np.diff(sets, axis=0, append=self.maps.modulus) > 0).all(axis=0) & (len(groups) > 1)
        )
        if not len(asked):
            return start, count
        asked, costs = asked[self._prices(sets[:, asked]) < 0], np.zeros(sets.shape, np.int64)
        for left_out in range(len(sets)):
            face, added = np.delete(sets[:, asked], left_out, axis=0), sets[left_out, asked]
            prices = self._prices(face)
            costs[left_out, asked] = prices + self.maps.spread(face, added) % STEP
            asked = asked[prices >= 0]
        offers = costs[:, None, asked] + STEP * np.arange(self.group)[:, None]
        dearest = np.sort(offers.reshape(len(sets) * self.group, -1), axis=0)[self.group - 1]
        bought, others = (offers <= dearest).sum(axis=1), sets[:, asked] - named[asked]
        start[asked], count[asked] = (
            (bought * which).sum(axis=0) for which in (others < 0, others == 0)
        )
        return start, count

    def _entries(self, groups: Array) -> Array:
        """For each column of face-up groups, the rows NAMED to FIRST for every group in turn."""
        points, entries = np.arange(self.maps.modulus), []
        for block in chunked(groups.T, 1 + 2**16 // len(points)):
            named = np.tile(points, len(block))
            faces = np.repeat(np.array(block).T, len(points), axis=1)
            rows = np.array([named, *self._shares(faces, named), named]).reshape(4, len(block), -1)
            rows[FIRST] = rows[COUNT].cumsum(axis=1) - rows[COUNT]
            entries.append(rows)
        return np.concatenate(entries, axis=1)

    def _pick(self, groups: Array, wanted: Array, row: int, asked: Array) -> Array:
        picked = np.zeros((4, len(wanted)), np.int64)
        if asked.any():
            faces, which = np.unique(groups[:, asked], axis=1, return_inverse=True)
            entries = self._entries(faces)
            span = entries[row].max() + wanted.max() + 1
            keys = entries[row] + span * np.arange(faces.shape[1])[:, None]
            at = keys.ravel().searchsorted(which.ravel() * span + wanted[asked], "right") - 1
            picked[:, asked] = entries.reshape(4, -1)[:, at]
        return picked

    def entries_naming(self, groups: Array, named: Array) -> Array:
        return self._pick(groups, named, NAMED, self._shares(groups, named)[1] > 0)

    def entries_with(self, groups: Array, guess: Array) -> Array:
        apart = (np.diff(groups, axis=0) > 0).all(axis=0) & (len(groups) > 1)
        return self._pick(groups, guess, FIRST, np.asarray(apart))

    def size(self) -> int:
        return sum(array.nbytes for array in (*self.free.values(), *self.prices.values()))

    def malformed(self) -> str | None:
        modulus = self.maps.modulus
        if complaint := super().malformed():
            return complaint
        if not max(self.groups - 1, self.trick.hand) <= modulus <= LARGEST_MODULUS:
            return f"its modulus is too small for the deck, or above {LARGEST_MODULUS:,}"
        if not (0 < self.maps.multiplier < modulus and self.maps.moves_every_pair):
            return "its multiplier is no unit, or gives a map that fixes two groups"
        for size, sets in self.free.items():
            if not (np.diff(sets.astype(np.int64), axis=0, prepend=-1, append=modulus) > 0).all():
                return f"a free set of {size} does not list groups of the table in rising order"
            if not ((self.prices[size] >= 0) & (self.prices[size] < 2**30)).all():
                return "a price is out of bounds"
        return None


class Attempt(NamedTuple):
    """What a search for such a table came to."""

    table: AffineTable | None
    load: float
    """The share of the all-face-up displays that the last hands need."""
