"""The number of strategies, by a dynamic programme over the loads of the pools.

The rows are placed one by one. A state is the loads of the pools that are still open, and a row that
joins a pool with load l has capacity - l orders to choose from.
"""

from collections.abc import Iterator
from decimal import Decimal, localcontext
from math import gcd, isqrt, lgamma, log, log1p, prod
from typing import TypedDict

import numpy as np

from synth.model.capacity import Capacities
from synth.model.ranking import Array
from synth.restricted.drawing import deal
from synth.restricted.pools import Choice, Pools
from synth.runtime.watch import Watch

MOST_ROWS = 2000
MOST_STATES = {False: 5 * 10**7, True: 3 * 10**8}
"""Bounds on the estimate, which is generous. A tight trick reaches far fewer of its states."""


class Bound(TypedDict):
    side: str
    by: str
    value: str


class Plan:
    """The rows in lexicographic order, and where in a 64-bit state each open set keeps its load."""

    def __init__(self, pools: Pools) -> None:
        self.pools, self.capacity = pools, pools.capacity
        self.rows = [[edge.pool for edge in edges] for edges in pools.edges]
        self.degree = np.bincount(
            [pool for row in self.rows for pool in set(row)], minlength=len(self.capacity)
        ).tolist()
        self.tight = sum(self.capacity) == len(self.rows)
        self.width = max(
            min(c, d) for c, d in zip(self.capacity, self.degree, strict=True)
        ).bit_length()
        self.slot: dict[int, int] = {}
        self.states, self.bits = 1, 0
        met: dict[int, int] = {}
        choices = 1
        for row in self.rows:
            for shown in dict.fromkeys(row):
                if shown not in met:
                    taken = {self.slot[other] for other in met}
                    self.slot[shown] = min(set(range(len(met) + 1)) - taken)
                met[shown] = met.get(shown, 0) + 1
            self.bits = max(self.bits, len(met) * self.width)
            met = {shown: times for shown, times in met.items() if times < self.degree[shown]}
            choices *= len(row)
            loads = prod(min(times, self.capacity[shown]) + 1 for shown, times in met.items())
            self.states = max(self.states, min(choices, loads))

    @property
    def is_in_reach(self) -> bool:
        return self.bits < 64 and self.states <= MOST_STATES[self.tight]

    def _steps(self, doing: str, watch: Watch) -> Iterator[tuple[list[int], list[int]]]:
        """Each row, with how many later ones can use each pool."""
        to_come = list(self.degree)
        for done, row in enumerate(self.rows):
            watch.tick(doing, done, len(self.rows))
            for shown in set(row):
                to_come[shown] -= 1
            yield row, to_come.copy()

    def draws(
        self, random: np.random.Generator, batch: int, watch: Watch
    ) -> Iterator[list[Choice]]:
        """Uniformly random strategies: count in floating point, and walk back from the end."""
        states, weights, history = np.zeros(1, np.int64), np.ones(1), []
        for row, to_come in self._steps("weighing the strategies", watch):
            history.append((states, weights, row, to_come))
            after, ways, *_ = self._ways(*history[-1])
            states, which = np.unique(after, return_inverse=True)
            weights = np.bincount(which, ways) / ways.max()
        while True:
            at, picked = np.zeros(batch, np.int64), []
            for step in reversed(history):
                watch.tick("drawing strategies")
                after, ways, before, edge = self._ways(*step)
                near = np.flatnonzero(np.isin(after, at))
                near = near[after[near].argsort(kind="stable")]
                # Scaled state by state, so that none is lost beside a far heavier one.
                which = np.unique(after[near], return_inverse=True)[1]
                ends = np.cumsum(ways[near] / np.bincount(which, ways[near])[which])
                first, last = (after[near].searchsorted(at, side) for side in ("left", "right"))
                way = near[
                    ends.searchsorted(which[first] + random.random(batch)).clip(first, last - 1)
                ]
                at = before[way]
                picked.append(edge[way])
            for edges in np.array(picked[::-1]).T.tolist():
                yield deal(
                    [row[edge] for row, edge in zip(self.pools.edges, edges, strict=True)],
                    self.capacity,
                    random,
                )

    def _ways(
        self, states: Array, weights: Array, row: list[int], to_come: list[int]
    ) -> list[Array]:
        """For each way to place the row: the state after, its weight, the state before and the edge."""
        found = []
        for edge, shown in enumerate(row):
            which, after, load = self._join(states, shown, row, to_come)
            found.append(
                (
                    after,
                    weights[which] * (float(self.capacity[shown]) - load),
                    states[which],
                    which * 0 + edge,
                )
            )
        return [np.concatenate(part) for part in zip(*found, strict=True)]

    def run(self, watch: Watch) -> int:
        """Counts pass 64 bits, so they are kept modulo several numbers and put together at the end."""
        bound = prod(sum(self.capacity[shown] for shown in row) for row in self.rows)
        # A count times a factor, summed over the ways into one state, must fit.
        options = max(map(len, self.rows))
        headroom = 2**62 // min(options << self.width * options, 2**32)
        moduli = [max(headroom // max(self.capacity), isqrt(headroom))]
        while prod(moduli) <= bound:
            moduli.append(
                next(m for m in range(moduli[-1] - 1, 0, -1) if gcd(m, prod(moduli)) == 1)
            )
        states, counts = np.zeros(1, np.int64), [np.ones(1, np.int64) for _ in moduli]
        for row, to_come in self._steps("counting", watch):
            moves = [self._join(states, shown, row, to_come) for shown in row]
            ways = []
            for shown, (which, _, load) in zip(row, moves, strict=True):
                watch.check_time()
                left = range(self.capacity[shown], self.capacity[shown] - 2**self.width, -1)
                factors = np.array([[orders % m for orders in left] for m in moduli])
                ways.append(
                    [c.take(which) * f.take(load) for c, f in zip(counts, factors, strict=True)]
                )
            states = np.concatenate([after for _, after, _ in moves])
            if not len(states):
                return 0
            by_state = states.argsort(kind="stable")  # A merge of runs that are nearly sorted.
            states = states.take(by_state)
            starts = np.flatnonzero(np.diff(states, prepend=-1))
            states = states.take(starts)
            totals = (
                np.add.reduceat(np.concatenate(w).take(by_state), starts)
                for w in zip(*ways, strict=True)
            )
            counts = [total - total // m * m for total, m in zip(totals, moduli, strict=True)]
        product = prod(moduli)
        residues = zip((sum(c.tolist()) for c in counts), moduli, strict=True)
        return int(
            sum(r * (product // m) * pow(product // m, -1, m) for r, m in residues) % product
        )

    def _join(
        self, states: Array, shown: int, row: list[int], to_come: list[int]
    ) -> tuple[Array, Array, Array]:
        """The states in which the row can join this set, what they become, and the set's load."""
        mask = (1 << self.width) - 1
        loads = {other: states >> (self.slot[other] * self.width) & mask for other in row}
        able = loads[shown] < min(self.capacity[shown], mask + 1)
        for other in row if self.tight else ():  # Every display must still get used.
            able &= loads[other] + (other == shown) + to_come[other] >= self.capacity[other]
        which = np.flatnonzero(able)
        closed = sum(
            mask << (self.slot[other] * self.width) for other in loads if not to_come[other]
        )
        return (
            which,
            (states[which] + (1 << (self.slot[shown] * self.width))) & ~closed,
            loads[shown][which],
        )


def bounds(capacities: Capacities, rows: int, tight: bool) -> list[Bound]:
    """Bounds on a permanent, which hold when every row has the same number of displays."""
    trick = capacities.trick
    if trick.repeats:
        return []
    degree = capacities.at_least((1,) * trick.shown) * (
        1 if trick.chooser == "audience" else trick.width
    )
    if degree > 10**15:
        return []
    per_row = {}
    if tight and trick.relabelling_preserves and degree > 1:
        per_row["lower", "Schrijver"] = (degree - 1) * log1p(-1 / degree) + log(degree)
        per_row["upper", "Bregman"] = lgamma(degree + 1) / degree
    else:
        per_row["upper", "each row choosing freely"] = log(degree)
    return [
        {"side": side, "by": source, "value": _power_of_e(rows, each, side == "upper")}
        for (side, source), each in per_row.items()
    ]


def _power_of_e(rows: int, each: float, upwards: bool) -> str:
    """e ** (rows * each), rounded outwards."""
    with localcontext(rounding="ROUND_CEILING" if upwards else "ROUND_FLOOR"):
        exponent = rows * Decimal(each / log(10)) * (1 + Decimal("1e-13") * (1 if upwards else -1))
        if exponent > 10**6:
            return f"10^({exponent:.4e})"
        return f"{Decimal(10) ** (exponent % 1):.2f}e{int(exponent)}"
