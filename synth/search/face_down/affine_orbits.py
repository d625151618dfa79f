"""The orbits of the sets of groups of one size under affine maps, and the prices of their guesses.

A larger set that is served directly buys its guesses from its facets, the cheapest first. So prices
do the work of a flow, and take only one number for each orbit to store. Here a set is a row.
"""

from itertools import combinations
from math import comb

import numpy as np

from synth.model.face_down.affine import AffineMaps
from synth.model.face_down.affine_table import STEP
from synth.model.ranking import Array
from synth.runtime.machine import in_parallel
from synth.runtime.watch import Watch
from synth.search.face_down import affine_kernels as compiled

ORBITS_IN_A_BLOCK = 4096
LEVELLING_ROUNDS = 12
DAMPING = 0.7
"""A price moves only this share of the way, since those of its rivals move at the same time."""
LEAST_BID = 8
ROUNDING = 1e-6


class OrbitLevel:
    """The orbits of the sets whose facets are free: of pairs, or of one size more than `below`."""

    members: Array
    """One set from each orbit."""
    sizes: Array
    """The size of each orbit, as a share of the number of maps. It is 1 if no map fixes its sets."""
    free: Array

    def __init__(self, maps: AffineMaps, below: "OrbitLevel | None" = None) -> None:
        self.size: int = below.size + 1 if below else 2
        self.frame: compiled.Frame = below.frame if below else _frame(maps)
        slots = (self.frame.classes.max() + 1) * comb(maps.modulus, self.size - 2)
        self.orbit_at: Array = np.full(slots, compiled.UNSEEN, np.int32)
        if below:
            smaller = below.members[below.free]
            orbit_below = below.orbit_at
        else:
            smaller = np.zeros((1, 1), np.int16)  # The point 0 stands for all points.
            orbit_below = self.orbit_at  # It is not read.
        found = np.empty((slots, self.size + 1), np.int16)
        count = compiled.list_orbits(self.frame, smaller, orbit_below, self.orbit_at, found)
        self.members = found[:count, :-1].copy()
        self.sizes = found[:count, -1] / (self.size * (self.size - 1))
        self.free = np.ones(count, bool)
        self.prices = np.zeros(count, np.int64)

    @property
    def free_size(self) -> float:
        """The total size of the free orbits."""
        return float(self.sizes @ self.free)

    def serve(self, orbits: Array) -> None:
        """Mark these orbits as no longer free."""
        self.free[orbits] = False
        # UNSEEN and SERVED are negative, and so read the two entries that are added at the end.
        is_free = np.append(self.free, [False, False])
        self.orbit_at[~is_free[self.orbit_at]] = compiled.SERVED

    def rows(self, sets: Array) -> Array:
        """List the orbits of the subsets of this size, for each set in which all those are free.

        If the subsets are facets, column i is for that without member i.
        """
        subsets = list(combinations(range(sets.shape[1]), self.size))
        masks = np.array([sum(1 << place for place in subset) for subset in reversed(subsets)])
        rows = np.empty((len(sets), len(masks)), np.int32)
        count = compiled.rows_of_sets(self.frame, self.orbit_at, sets, masks, rows)
        return rows[:count]

    def extensions(self, watch: Watch) -> Array:
        """List sets of one more group whose facets are free, at least one from each orbit.

        Each is a member of this level and one more point, and no facet is in an earlier orbit.
        """

        def extend(orbits: Array) -> Array:
            watch.tick("listing the hands that are left", orbits[0], len(self.free))
            sets = np.empty((len(orbits) * len(self.frame.classes), self.size + 1), np.int16)
            count = compiled.list_extensions(self.frame, self.orbit_at, self.members, orbits, sets)
            return sets[:count].copy()

        free = np.flatnonzero(self.free)
        starts = range(0, len(free), ORBITS_IN_A_BLOCK)
        blocks = (free[start : start + ORBITS_IN_A_BLOCK] for start in starts)
        return np.vstack([np.zeros((0, self.size + 1), np.int16), *in_parallel(extend, blocks)])

    def find_prices(
        self, buyers: Array, weights: Array, wanted: int, capacity: int, watch: Watch
    ) -> Array:
        """Look for prices at which each buyer gets `wanted` guesses, and no set sells over capacity.

        The first rounds move every price so as to level the sales. Then an auction raises only the
        prices of oversold orbits, each just enough to lose a buyer. Return the guesses that a set
        of each orbit has to spare: some are negative if the search has failed.
        """
        rows = self.rows(buyers)
        facets = rows.shape[1]
        surcharges = compiled.surcharges(self.frame, buyers)
        customers = np.bincount(rows.ravel(), np.repeat(weights, facets), len(self.free))
        has_customers = customers > 0
        mean_sales = wanted * weights.sum() / max(self.sizes[has_customers].sum(), 1e-9)
        # How fast sales fall with the price: by a guess for each STEP and each buyer that takes any.
        slope = np.maximum(customers / self.sizes, 1) * min(1, wanted / facets) / STEP
        rounds = min(200 + 10**7 // (len(rows) + 1), 2000)
        self.prices[:] = 0
        for done in range(rounds):
            watch.tick(f"pricing the displays with {self.size} cards face up")
            sold, margins = compiled.sales(rows, surcharges, weights, self.prices, wanted)
            sales = sold / self.sizes
            excess = np.maximum(sales - capacity - ROUNDING, 0)
            if not excess.any():
                break
            if done < LEVELLING_ROUNDS:
                change = np.where(has_customers, DAMPING * (sales - mean_sales) / slope, 0)
            else:
                # Outbid the first buyer to waver, and stop short of the second if possible.
                bid = np.maximum(margins[:, 0] + LEAST_BID, margins[:, 1] - 1)
                change = np.where(excess > 0, np.maximum(bid, DAMPING * (excess - 1) / slope), 0)
            self.prices += change.astype(np.int64)
        self.prices -= self.prices.min(initial=0)
        return np.asarray(capacity + ROUNDING - sales)


def _frame(maps: AffineMaps) -> compiled.Frame:
    _, class_of = np.unique(maps.scaled.diagonal(), return_inverse=True)
    choose = np.array([[comb(top, size) for top in range(maps.modulus + 1)] for size in range(4)])
    return compiled.Frame(maps.scaled, class_of - 1, choose)  # The difference 0 needs no class.
