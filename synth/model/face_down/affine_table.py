"""A face-down strategy that is the same under affine maps of the groups, stored by its orbits.

It lists one set of groups from each free orbit, with a price, and computes its entries from those.
A set that is not free, though its facets are, is a buyer. It needs a guess for each remainder of
the sum of its cards, and buys those from its facets, the cheapest first. What one facet sells to
one buyer is an entry.

A few extra cards may follow the groups. The last guesses of any n - 1 face-up cards name those
outright. docs/formats.md has the details.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from more_itertools import chunked

from synth.check.forms import AffineOrbits
from synth.model.face_down.affine import LARGEST_MODULUS, AffineMaps
from synth.model.face_down.table import COUNT, FIRST, NAMED, FaceDownTable
from synth.model.orders import capacity_of
from synth.model.ranking import Array

STEP = 4096
"""How much more each further guess from one facet costs."""
HANDS = range(4, 7)
NOT_FREE = -1
"""Stands for the price of a set that has none."""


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

    @property
    def _first_extra_card(self) -> int:
        return self.group * self.maps.modulus

    @property
    def _first_extra_guess(self) -> int:
        extra_cards = max(self.grouped - self._first_extra_card, 0)
        return capacity_of(self.trick, self.trick.shown) - extra_cards

    def _guess_naming(self, shown: Array, hidden: Array) -> Array:
        guess = super()._guess_naming(shown, hidden)
        if len(shown) < self.trick.shown:
            return guess
        is_extra = (hidden >= self._first_extra_card) & (hidden < self.grouped)
        return np.where(is_extra, self._first_extra_guess + hidden - self._first_extra_card, guess)

    def _card_named(self, shown: Array, guess: Array) -> Array:
        card = super()._card_named(shown, guess)
        if len(shown) < self.trick.shown:
            return card
        extra = guess - self._first_extra_guess
        return np.where(extra >= 0, self._first_extra_card + extra, card)

    @cached_property
    def _price_lists(self) -> dict[int, tuple[Array, Array]]:
        """For each size, the sorted names of the free orbits, and their prices."""
        lists = {}
        for size, sets in self.free.items():
            # A last name above all others gives every search somewhere to end.
            names = np.append(self.maps.names(sets), 2**63 - 1)
            prices = np.append(self.prices[size].astype(np.int64), NOT_FREE)
            by_name = names.argsort()
            lists[size] = names[by_name], prices[by_name]
        return lists

    def _price_of(self, sets: Array) -> Array:
        if len(sets) not in self.free:
            return np.full(sets.shape[1], NOT_FREE)
        listed, prices = self._price_lists[len(sets)]
        names = self.maps.names(sets)
        at = listed.searchsorted(names)
        return np.where(listed[at] == names, prices[at], NOT_FREE)

    def _purchases(self, sets: Array) -> Array:
        """Count the guesses that each set buys from each facet. Row i is for that without member i."""
        size = len(sets)
        bought = np.zeros(sets.shape, np.int64)
        # A column is no set of groups if it repeats one, or holds the extra cards.
        is_set = (np.diff(sets, axis=0, append=self.maps.modulus) > 0).all(axis=0)
        if size <= 2 or not is_set.any():  # Every pair is free.
            return bought
        buyers = np.flatnonzero(is_set)
        buyers = buyers[self._price_of(sets[:, buyers]) == NOT_FREE]
        first_offers = np.zeros(sets.shape, np.int64)
        for left_out in range(size):
            facets = np.delete(sets[:, buyers], left_out, axis=0)
            prices = self._price_of(facets)
            surcharges = self.maps.scramble(facets, sets[left_out, buyers]) % STEP
            first_offers[left_out, buyers] = prices + surcharges
            buyers = buyers[prices != NOT_FREE]
        # The axes of the offers are the facet, which of its guesses, and the buyer.
        offers = first_offers[:, None, buyers] + STEP * np.arange(self.group)[:, None]
        cheapest_first = np.sort(offers.reshape(size * self.group, -1), axis=0)
        bought[:, buyers] = (offers <= cheapest_first[self.group - 1]).sum(axis=1)
        return bought

    def _start_and_count(self, groups: Array, named: Array) -> tuple[Array, Array]:
        """Compute those two rows of the entries in which these face-up groups name one more."""
        sets = np.sort(np.vstack([groups, named]), axis=0)
        bought = self._purchases(sets)
        return bought.sum(axis=0, where=sets < named), bought.sum(axis=0, where=sets == named)

    def _all_entries(self, facets: Array) -> Array:
        """Compute every entry of these face-up groups, indexed by row, facet and named group."""
        modulus = self.maps.modulus
        blocks = []
        for block in chunked(facets.T, 1 + 2**16 // modulus):
            named = np.tile(np.arange(modulus), len(block))
            groups = np.repeat(np.array(block).T, modulus, axis=1)
            start, count = self._start_and_count(groups, named)
            entries = np.array([named, start, count, np.zeros_like(count)])
            entries = entries.reshape(4, len(block), modulus)
            entries[FIRST] = entries[COUNT].cumsum(axis=1) - entries[COUNT]
            blocks.append(entries)
        return np.concatenate(blocks, axis=1)

    def _look_up(self, groups: Array, row: int, value: Array, asked: Array) -> Array:
        """Find the last entry of these groups that has at most the value in that row.

        That is costly, so the columns that are not `asked` get zeros.
        """
        found = np.zeros((4, len(value)), np.int64)
        if asked.any():
            facets, facet_of = np.unique(groups[:, asked], axis=1, return_inverse=True)
            entries = self._all_entries(facets)
            # With a range of keys for each facet, one search does for them all.
            span = entries[row].max() + value.max() + 1
            keys = entries[row] + span * np.arange(facets.shape[1])[:, None]
            at = keys.ravel().searchsorted(facet_of.ravel() * span + value[asked], "right") - 1
            found[:, asked] = entries.reshape(4, -1)[:, at]
        return found

    def entries_naming(self, groups: Array, named: Array) -> Array:
        _, count = self._start_and_count(groups, named)
        return self._look_up(groups, NAMED, named, asked=count > 0)

    def entries_with(self, groups: Array, guess: Array) -> Array:
        distinct = (np.diff(groups, axis=0) > 0).all(axis=0)
        may_sell = np.asarray(distinct & (len(groups) > 1))
        return self._look_up(groups, FIRST, guess, asked=may_sell)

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
            gaps = np.diff(sets.astype(np.int64), axis=0, prepend=-1, append=modulus)
            if not (gaps > 0).all():
                return f"a free set of {size} does not list groups of the table in rising order"
            if not ((self.prices[size] >= 0) & (self.prices[size] < 2**30)).all():
                return "a price is out of bounds"
        return None


class Attempt(NamedTuple):
    """What a search for such a table came to."""

    table: AffineTable | None
    load: float
    """The share of the all-face-up displays that the last hands need."""
