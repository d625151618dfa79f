"""Build a face-down strategy that is the same under affine maps of the groups.

Size by size, annealing picks as many orbits as the free sets of one group fewer can pay for, so
that few hands hold none. Prices then share the cost among the faces. The hands left come last.
"""

from itertools import combinations
from math import comb

import numpy as np

from synth.face_down import affine_kernels as compiled
from synth.face_down.affine import AffineMaps
from synth.face_down.affine_table import STEP, AffineTable, Attempt
from synth.face_down.hitting import hit_most
from synth.model.orders import capacity_of
from synth.model.ranking import Array
from synth.runtime.machine import in_parallel
from synth.runtime.watch import Watch
from synth.trick import Trick

SAMPLE = 4_000_000
"""The most hands by which the smaller sets are judged."""
ENOUGH_SWEEPS = 1000
"""For the smaller sets, where a new seed gains more than a longer run."""
TRADES = 8


class Orbits:
    """The orbits of the sets of one size whose faces are free."""

    members: Array
    free: Array

    def __init__(self, maps: AffineMaps, below: "Orbits | None" = None) -> None:
        self.size: int = below.size + 1 if below else 2
        self.frame: compiled.Frame = below.frame if below else _frame(maps)
        slots = (self.frame.classes.max() + 1) * comb(maps.modulus, self.size - 2)
        self.orbit_at, found = (
            np.full(slots, compiled.UNSEEN, np.int32),
            np.empty((slots, self.size + 1), np.int16),
        )
        smaller = below.members[below.free] if below else np.zeros((1, 1), np.int16)
        known = below.orbit_at if below else self.orbit_at
        found = found[: compiled.list_orbits(self.frame, smaller, known, self.orbit_at, found)]
        self.members, self.free = found[:, :-1].copy(), np.ones(len(found), bool)
        self.sizes = found[:, -1] / (self.size * (self.size - 1))
        """As shares of an orbit that no map shortens."""
        self.prices = np.zeros(len(found), np.int64)

    def serve(self, orbits: Array) -> None:
        self.free[orbits] = False
        self.orbit_at[~np.append(self.free, [False, False])[self.orbit_at]] = compiled.SERVED

    def rows(self, sets: Array) -> Array:
        """For each set whose subsets of this size are all free, their orbits, the last left out first."""
        subsets = combinations(range(sets.shape[1]), self.size)
        masks = np.array([sum(1 << place for place in subset) for subset in subsets])[::-1].copy()
        rows = np.empty((len(sets), len(masks)), np.int32)
        return rows[: compiled.rows_of_sets(self.frame, self.orbit_at, sets, masks, rows)]

    def extensions(self, watch: Watch) -> Array:
        """Members of every orbit of sets, one larger, whose faces are free. A few come twice."""

        def extend(orbits: Array) -> Array:
            watch.tick("listing the hands that are left", orbits[0], len(self.free))
            sets = np.empty((len(orbits) * len(self.frame.classes), self.size + 1), np.int16)
            count = compiled.list_extensions(self.frame, self.orbit_at, self.members, orbits, sets)
            return sets[:count].copy()

        free = np.flatnonzero(self.free)
        blocks = (free[start : start + 4096] for start in range(0, len(free), 4096))
        return np.vstack([np.zeros((0, self.size + 1), np.int16), *in_parallel(extend, blocks)])

    def find_prices(
        self, sets: Array, weights: Array, wanted: int, capacity: int, watch: Watch
    ) -> Array:
        """Let each set buy what it wants. Returns how many guesses each orbit then has to spare."""
        rows, added = self.rows(sets), compiled.surcharges(self.frame, sets)
        buyers = np.bincount(rows.ravel(), np.repeat(weights, rows.shape[1]), len(self.free))
        # A buyer takes one guess fewer for each STEP, while it takes any.
        slope = np.maximum(buyers / self.sizes, 1) * min(1, wanted / rows.shape[1]) / STEP
        mean = wanted * weights.sum() / max(self.sizes[buyers > 0].sum(), 1e-9)
        self.prices[:] = 0
        for turn in range(min(200 + 10**7 // (len(rows) + 1), 2000)):
            watch.tick(f"pricing the displays with {self.size} cards face up")
            sold, margins = compiled.loads(rows, added, weights, self.prices, wanted)
            excess = np.maximum(sold / self.sizes - capacity - 1e-6, 0)
            if not excess.any():
                break
            if turn < 12:  # Level the loads. Then an auction sheds no more than it must.
                change = 0.7 * (sold / self.sizes - mean) / slope * (buyers > 0)
            else:
                bid = np.maximum(margins[:, 0] + 8, margins[:, 1] - 1)
                change = np.maximum(bid, 0.7 * (excess - 1) / slope) * (excess > 0)
            self.prices += change.astype(np.int64)
        self.prices -= self.prices.min(initial=0)
        return np.asarray(capacity + 1e-6 - sold / self.sizes)


def _frame(maps: AffineMaps) -> compiled.Frame:
    classes = np.unique(maps.scaled.diagonal(), return_inverse=True)[1] - 1
    choose = np.array([[comb(top, size) for top in range(maps.modulus + 1)] for size in range(4)])
    return compiled.Frame(maps.scaled, classes, choose)


def _hands(
    maps: AffineMaps, level: Orbits, hand: int, random: np.random.Generator, watch: Watch
) -> Array:
    """The orbits of hands that are still unserved, or a sample of all hands if those are many."""
    if level.size < hand - 1 and comb(maps.modulus, hand) > SAMPLE * maps.order:
        sets = np.sort(random.integers(maps.modulus, size=(SAMPLE, hand), dtype=np.int16))
        return np.asarray(sets[(np.diff(sets) > 0).all(axis=1)])
    while level.size < hand - 1:
        level = Orbits(maps, level)
    return level.extensions(watch)


def _affordable(
    level: Orbits,
    below: Orbits,
    picked: Array,
    others: Array,
    group: int,
    capacity: int,
    watch: Watch,
) -> Array:
    """Annealing minds only the total. Trade picked orbits for others until each face can pay."""

    def spare(orbits: Array) -> Array:
        return below.find_prices(level.members[orbits], level.sizes[orbits], group, capacity, watch)

    faces, wanted = below.rows(level.members), len(picked)
    while ((left := spare(picked)) < 0).any():
        short = np.flatnonzero((left[faces[picked]] < 0).any(axis=1))
        picked = np.delete(picked, short[-1 - len(picked) // 2000 :])
    for _ in range(TRADES if len(picked) < min(wanted, 500) else 0):
        left[~below.free] = 0
        if len(helping := others[(faces[others] == left.argmax()).any(axis=1)]):
            others = others[others != helping[0]]
            if ((trial := spare(np.append(picked, helping[0]))) >= 0).all():
                picked, left = np.append(picked, helping[0]), trial
        if len(picked) == wanted:
            break
    spare(picked)
    return picked


def build(
    trick: Trick, maps: AffineMaps, sweeps: int, seed: int, watch: Watch, stretch: bool = False
) -> Attempt:
    """With `stretch`, the deck gets as many extra cards as the displays left over can name."""
    random, group = np.random.default_rng(seed), 2 * capacity_of(trick, 1) + 1
    levels = [below := Orbits(maps)]
    for size in range(3, trick.hand):
        watch.tick(f"listing the orbits of {size} groups")
        levels.append(level := Orbits(maps, below))
        capacity = capacity_of(trick, size - 1)
        budget = float(below.sizes @ below.free) * capacity / group
        if level.sizes.sum() <= budget:
            picked, others = np.arange(len(level.sizes)), np.arange(0)
        else:
            rows = level.rows(_hands(maps, level, trick.hand, random, watch))
            length = sweeps if size == trick.shown else min(sweeps, ENOUGH_SWEEPS)
            picked, others = hit_most(rows, level.sizes, budget, length, random, watch)
            del rows
        level.serve(_affordable(level, below, picked, others, group, capacity, watch))
        below = level
    hands, capacity = below.extensions(watch), capacity_of(trick, trick.shown)
    rows = below.rows(hands)
    weights = below.sizes[rows[:, -1]] / (rows == rows[:, -1:]).sum(axis=1)
    load = group * weights.sum() / max(below.sizes @ below.free * capacity, 1e-9)
    needed = max(trick.deck - (whole := capacity_of(trick, 0) + group * maps.modulus), 0)
    most = min(int(capacity * (1 - load)) if load <= 1 else -1, group)
    # Prices seldom level the loads to within a five-hundredth, and a failure takes every round.
    likely = min(int(capacity * (1 - 1.002 * load)), most)
    tries = range(max(likely, needed), needed - 1, -1) if stretch else [needed]
    fitting = (
        e
        for e in tries
        if e <= most and below.find_prices(hands, weights, group, capacity - e, watch).min() >= 0
    )
    if (extra := next(fitting, None)) is None:
        return Attempt(None, load)
    trick = trick.with_deck(whole + extra) if extra else trick
    free = {level.size: level.members[level.free].T for level in levels}
    prices = {level.size: level.prices[level.free] for level in levels}
    return Attempt(
        AffineTable(trick, min(capacity_of(trick, 0), trick.deck), group, maps, free, prices), load
    )
