"""The layers of a face-down strategy as they are built: which sets are served, and by whom."""

from math import comb

import numpy as np

from synth.model.matching import turns_in_queue
from synth.model.orders import capacity_of
from synth.model.ranking import Array, SortedHands
from synth.runtime.flow import largest_flow
from synth.runtime.watch import Watch
from synth.trick import Trick


def share_out(faces: Array, demand: int, capacity: int) -> Array:
    """A maximum flow: how much of each set's demand each of its faces meets."""
    distinct, heads = np.unique(faces, return_inverse=True)
    sets = faces.shape[1]
    tails, room = np.tile(np.arange(sets), len(faces)), np.full(len(distinct), capacity)
    return largest_flow(sets, demand, tails, heads.ravel(), room).carried.reshape(faces.shape)


class LayerBuilder:
    """Layers over some points, each of which stands for `group` cards."""

    def __init__(
        self, trick: Trick, points: int, group: int, random: np.random.Generator, watch: Watch
    ) -> None:
        self.trick, self.points, self.group, self.random, self.watch = (
            trick,
            points,
            group,
            random,
            watch,
        )
        self.layers = [np.zeros((up + 4, 0), np.uint8) for up in range(trick.hand)]
        self.served = {
            size: np.zeros(comb(points, size), bool) for size in range(1, trick.hand + 1)
        }
        self.chosen: dict[int, Array] = {}

    def ranking(self, size: int) -> SortedHands:
        return SortedHands(self.points, size)

    def faces(self, sets: Array) -> Array:
        return np.array(
            [
                self.ranking(len(sets) - 1).ranks(np.delete(sets, i, axis=0))
                for i in range(len(sets))
            ]
        )

    def unserved(self, size: int) -> Array:
        return self.ranking(size).unrank(np.flatnonzero(~self.served[size]))

    def _share(self, sets: Array) -> Array:
        return share_out(self.faces(sets), self.group, capacity_of(self.trick, len(sets) - 1))

    def add(self, sets: Array, shares: Array) -> None:
        """Write a layer. `shares[i]` is how many sums hide a set's member i."""
        size = len(sets)
        entries = np.hstack(
            [
                np.vstack([np.delete(sets, i, axis=0), sets[i], shares[:i].sum(axis=0), shares[i]])[
                    :, shares[i] > 0
                ]
                for i in range(size)
            ]
        )
        entries = entries[:, np.lexsort([entries[size - 1], *entries[: size - 1]])]
        before = np.cumsum(entries[-1]) - entries[-1]
        turn = turns_in_queue(self.ranking(size - 1).ranks(entries[: size - 1]))
        layer = np.vstack([entries, before - before[np.arange(len(turn)) - turn]])
        self.layers[size - 1] = layer.astype(np.min_scalar_type(layer.max(initial=0)))
        self.chosen[size] = sets
        self.served[size][self.ranking(size).ranks(sets)] = True
        for larger in range(size + 1, self.trick.hand + 1):
            for start, block in self.ranking(larger).blocks():
                self.served[larger][start : start + block.shape[1]] |= self.served[larger - 1][
                    self.faces(block)
                ].any(axis=0)

    def finish(self) -> float:
        """Serve the hands left by all-face-up displays, and return a share that must stay unserved."""
        hands = self.unserved(self.trick.hand)
        room = np.count_nonzero(~self.served[self.trick.shown]) * capacity_of(
            self.trick, self.trick.shown
        )
        demand = hands.shape[1] * self.group
        if demand > room or not demand:
            return float(demand and 1 - room / demand)
        self.watch.tick("serving the rest by flow")
        shares = self._share(hands)
        if shares.sum() == demand:
            self.add(hands, shares)
        return float(1 - shares.sum() / demand)

    def _anneal(self, sets: Array, tied: bool, heat: tuple[float, float], moves: int) -> Array:
        from synth.face_down.layer_kernels import anneal

        size, hand = len(sets), self.trick.hand
        self.watch.tick(f"annealing the displays with {size - 1} cards face up")
        barred, slots = self.served[size].copy(), np.ascontiguousarray(sets.T, np.int64)
        barred[self.ranking(size).ranks(np.sort(sets, axis=0))] = True
        each = comb(self.points - size, hand - size)
        cooling = np.geomspace(*heat, 50) * (each / self.points) ** 0.5
        state = (barred, self.served[hand].astype(np.uint8), np.empty((2, each), np.int64))
        anneal(
            self.ranking(hand).terms,
            slots,
            *state,
            tied,
            cooling,
            moves // 50 + 1,
            int(self.random.integers(2**31)),
        )
        return slots.T

    def choose_freely(self, size: int, effort: int) -> None:
        """Anneal as many sets as the displays could serve, then drop those that they cannot."""
        displays = int(np.count_nonzero(~self.served[size - 1])) * capacity_of(self.trick, size - 1)
        sets = self.unserved(size)
        if (affordable := displays // self.group) < sets.shape[1]:
            sets = sets[:, self.random.choice(sets.shape[1], affordable, replace=False)]
            moves = effort // (comb(self.points - size, self.trick.hand - size) + 50)
            sets = np.sort(
                self._anneal(sets, False, (0.6, 0.1), min(moves, affordable * effort // 4000)),
                axis=0,
            )
        while (short := self.group - (shares := self._share(sets)).sum(axis=0)).any():
            sets = sets[:, np.argsort(-short, kind="stable")[-(-short.sum() // self.group) :]]
        self.add(sets, shares)

    def choose_near(self, wanted: Array, effort: int) -> None:
        """Single cards: serve as many of the wanted sets as possible, fill up at random, and anneal."""
        size, capacity = len(wanted), capacity_of(self.trick, len(wanted) - 1)
        shares = self._share(wanted)
        slots = [
            np.vstack([np.delete(wanted, i, axis=0), wanted[i]])[:, shares[i] > 0]
            for i in range(size)
        ]
        used = np.bincount(self.faces(wanted)[shares > 0], minlength=len(self.served[size - 1]))
        taken = self.served[size].copy()
        taken[self.ranking(size).ranks(wanted[:, shares.any(axis=0)])] = True
        for face in np.flatnonzero((used < capacity) & ~self.served[size - 1]):
            members = self.ranking(size - 1).unrank(np.array([face]))
            cards = self.random.permutation(np.setdiff1d(np.arange(self.points), members))
            trials = np.vstack([np.repeat(members, len(cards), axis=1), cards])
            ranks = self.ranking(size).ranks(np.sort(trials, axis=0))
            free = np.flatnonzero(~taken[ranks])[: capacity - used[face]]
            taken[ranks[free]] = True
            slots.append(trials[:, free])
        moves = effort // (comb(self.points - size, self.trick.hand - size) + 50)
        self.add_named(self._anneal(np.hstack(slots), True, (1.2, 0.2), moves))

    def add_named(self, slots: Array) -> None:
        """Write a layer of single cards, in which the last member of each set is the one named."""
        sets = np.sort(slots, axis=0)
        self.add(sets, (sets == slots[-1]).astype(int))
