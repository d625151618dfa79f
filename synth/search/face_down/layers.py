"""The layers of a face-down table while they are built, from few face-up cards to many.

A point is a group of cards, or a single card. A set of points is served if every hand that has a
card from each of them is. To serve a set directly takes a guess for each card of a group, and its
facets must supply those. All the sets that hold it are then served for nothing. So each layer
spends its guesses on sets that overlap little, and the last must pay for all the hands left.

An array of sets has a row for each member, and a column for each set.
"""

from dataclasses import dataclass
from math import comb

import numpy as np

from synth.model.matching import turns_in_queue
from synth.model.orders import capacity_of
from synth.model.ranking import Array, SortedHands
from synth.rules.trick import Trick
from synth.runtime.flow import largest_flow
from synth.runtime.lazy import deferred
from synth.runtime.watch import Watch

HEAT_FOR_GROUPS = (0.6, 0.1)
HEAT_FOR_CARDS = (1.2, 0.2)
"""The first and last temperature of an annealing, before they are scaled to the size of a move."""
COOLING_STEPS = 50
OVERHEAD_OF_A_MOVE = 50
"""Effort is counted in hands looked at. A move costs about so many, beside those that it changes."""

_anneal = deferred("synth.search.face_down.layer_kernels:anneal")


def share_out(facets: Array, demand: int, capacity: int) -> Array:
    """Find by a maximum flow how many of the guesses that each set needs come from each facet."""
    distinct, heads = np.unique(facets, return_inverse=True)
    sets = facets.shape[1]
    tails = np.tile(np.arange(sets), len(facets))
    flow = largest_flow(sets, demand, tails, heads.ravel(), np.full(len(distinct), capacity))
    return flow.carried.reshape(facets.shape)


@dataclass
class LayerBuilder:
    """Builds layers over some points, each of which stands for `group` cards."""

    trick: Trick
    points: int
    group: int
    random: np.random.Generator
    watch: Watch

    def __post_init__(self) -> None:
        sizes = range(1, self.trick.hand + 1)
        self.layers = [np.zeros((face_up + 4, 0), np.uint8) for face_up in range(self.trick.hand)]
        self.served = {size: np.zeros(comb(self.points, size), bool) for size in sizes}
        """For each size, whether the set of each rank is served."""
        self.chosen: dict[int, Array] = {}
        """For each size, the sets that are served directly."""

    def ranking(self, size: int) -> SortedHands:
        return SortedHands(self.points, size)

    def facets(self, sets: Array) -> Array:
        """Give the ranks of the facets of each set. Row i is for that without member i."""
        ranking = self.ranking(len(sets) - 1)
        return np.array([ranking.ranks(np.delete(sets, i, axis=0)) for i in range(len(sets))])

    def unserved(self, size: int) -> Array:
        return self.ranking(size).unrank(np.flatnonzero(~self.served[size]))

    def _guesses_for(self, size: int) -> int:
        """Count the guesses that can go to sets of this size. Only an unserved facet has any."""
        facets = int(np.count_nonzero(~self.served[size - 1]))
        return facets * capacity_of(self.trick, size - 1)

    def _shares(self, sets: Array) -> Array:
        return share_out(self.facets(sets), self.group, capacity_of(self.trick, len(sets) - 1))

    def add(self, sets: Array, shares: Array) -> None:
        """Serve these sets directly. `shares[i]` counts the remainders that hide their member i."""
        size = len(sets)
        self.layers[size - 1] = self._entries(sets, shares)
        self.chosen[size] = sets
        self.served[size][self.ranking(size).ranks(sets)] = True
        for larger in range(size + 1, self.trick.hand + 1):
            for start, block in self.ranking(larger).blocks():
                has_served_facet = self.served[larger - 1][self.facets(block)].any(axis=0)
                self.served[larger][start : start + block.shape[1]] |= has_served_facet

    def add_named(self, sets: Array) -> None:
        """Serve these sets of single cards directly. In each, the others name the last member."""
        in_order = np.sort(sets, axis=0)
        self.add(in_order, (in_order == sets[-1]).astype(int))

    def _entries(self, sets: Array, shares: Array) -> Array:
        """Write the shares as a layer of a `LayerTable`."""
        face_up = len(sets) - 1
        parts = []
        for hidden, count in enumerate(shares):
            start = shares[:hidden].sum(axis=0)
            parts.append(np.vstack([_with_last(sets, hidden), start, count])[:, count > 0])
        entries = np.hstack(parts)
        entries = entries[:, np.lexsort([entries[face_up], *entries[:face_up]])]
        # The entries of one facet now stand together, and take its guesses in turn.
        counts = entries[-1]
        guesses_before = np.cumsum(counts) - counts
        turn = turns_in_queue(self.ranking(face_up).ranks(entries[:face_up]))
        first_of_facet = np.arange(len(turn)) - turn
        layer = np.vstack([entries, guesses_before - guesses_before[first_of_facet]])
        return layer.astype(np.min_scalar_type(layer.max(initial=0)))

    def finish(self) -> float:
        """Serve the hands left with all cards face up. Return 0, or a share that stays unserved."""
        hands = self.unserved(self.trick.hand)
        demand = hands.shape[1] * self.group
        if demand == 0:
            return 0.0
        supply = self._guesses_for(self.trick.hand)
        if demand > supply:
            return float(1 - supply / demand)
        self.watch.tick("serving the rest by flow")
        shares = self._shares(hands)
        if shares.sum() == demand:
            self.add(hands, shares)
        return float(1 - shares.sum() / demand)

    def choose_freely(self, size: int, effort: int) -> None:
        """Anneal as many sets as the guesses could serve, then drop those that they cannot."""
        sets = self.unserved(size)
        affordable = self._guesses_for(size) // self.group
        if affordable < sets.shape[1]:
            sets = sets[:, self.random.choice(sets.shape[1], affordable, replace=False)]
            # A few sets settle long before the effort is spent.
            moves = min(self._moves_for(size, effort), affordable * effort // 4000)
            sets = np.sort(self._annealed(sets, HEAT_FOR_GROUPS, moves, keep_facets=False), axis=0)
        while True:
            shares = self._shares(sets)
            missing = self.group - shares.sum(axis=0)
            if not missing.any():
                break
            to_drop = (missing.sum() + self.group - 1) // self.group
            neediest_first = np.argsort(-missing, kind="stable")
            sets = sets[:, neediest_first[to_drop:]]
        self.add(sets, shares)

    def choose_near(self, wanted: Array, effort: int) -> None:
        """Serve as many wanted sets of single cards as possible, fill up at random, and anneal."""
        size = len(wanted)
        capacity = capacity_of(self.trick, size - 1)
        shares = self._shares(wanted)
        namings = [_with_last(wanted, hidden)[:, shares[hidden] > 0] for hidden in range(size)]
        spent = np.bincount(self.facets(wanted)[shares > 0], minlength=len(self.served[size - 1]))
        taken = self.served[size].copy()
        taken[self.ranking(size).ranks(wanted[:, shares.any(axis=0)])] = True
        for facet in np.flatnonzero((spent < capacity) & ~self.served[size - 1]):
            members = self.ranking(size - 1).unrank(np.array([facet]))
            others = self.random.permutation(np.setdiff1d(np.arange(self.points), members))
            candidates = np.vstack([np.repeat(members, len(others), axis=1), others])
            ranks = self.ranking(size).ranks(np.sort(candidates, axis=0))
            fresh = np.flatnonzero(~taken[ranks])[: capacity - spent[facet]]
            taken[ranks[fresh]] = True
            namings.append(candidates[:, fresh])
        moves = self._moves_for(size, effort)
        self.add_named(self._annealed(np.hstack(namings), HEAT_FOR_CARDS, moves, keep_facets=True))

    def _hands_holding(self, size: int) -> int:
        return comb(self.points - size, self.trick.hand - size)

    def _moves_for(self, size: int, effort: int) -> int:
        return effort // (self._hands_holding(size) + OVERHEAD_OF_A_MOVE)

    def _annealed(
        self, sets: Array, heat: tuple[float, float], moves: int, keep_facets: bool
    ) -> Array:
        """Move the sets about, so that few hands hold none. The members come back unsorted."""
        size = len(sets)
        self.watch.tick(f"annealing the displays with {size - 1} cards face up")
        barred = self.served[size].copy()
        barred[self.ranking(size).ranks(np.sort(sets, axis=0))] = True
        moving = np.ascontiguousarray(sets.T, np.int64)
        hands_each = self._hands_holding(size)
        _anneal(
            terms=self.ranking(self.trick.hand).terms,
            sets=moving,
            barred=barred,
            cover=self.served[self.trick.hand].astype(np.uint8),
            hands_each=hands_each,
            keep_facets=keep_facets,
            temperatures=np.geomspace(*heat, COOLING_STEPS) * (hands_each / self.points) ** 0.5,
            moves=moves // COOLING_STEPS + 1,
            seed=int(self.random.integers(2**31)),
        )
        return moving.T


def _with_last(sets: Array, member: int) -> Array:
    """Move this member of each set to the end."""
    return np.vstack([np.delete(sets, member, axis=0), sets[member]])
