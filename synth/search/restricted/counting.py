"""Count the strategies, or draw them uniformly, by a dynamic programme over the pools' loads.

The rows are placed one by one. The **load** of a pool is how many rows it has taken, and a row that
joins it has capacity - load displays to choose from. A pool is **open** from its first row to its
last. A **state** gives the loads of the open pools, which is all that matters to the later rows. It
is one 64-bit integer, with a field of a few bits for each.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import count
from math import gcd, isqrt, prod
from typing import NamedTuple

import numpy as np

from synth.model.ranking import Array
from synth.runtime.watch import Watch
from synth.search.restricted.drawing import deal
from synth.search.restricted.pools import Choice, Pools

MOST_ROWS = 2000
MOST_STATES = 5 * 10**7
MOST_STATES_IF_TIGHT = 3 * 10**8
"""These bound the estimate, which is generous. A tight trick reaches far fewer of its states."""


class _Step(NamedTuple):
    """The placing of one row."""

    pools: list[int]
    """The pool of each of its edges."""
    to_come: dict[int, int]
    """For each of those pools, how many later rows can use it."""


class _Joining(NamedTuple):
    """The states from which a row can join one pool."""

    sources: Array
    """Their positions in the list of states."""
    after: Array
    """What they become."""
    loads: Array
    """The load of the pool in each, before the row joins."""


class _Ways(NamedTuple):
    """Every way to place one row, from every state."""

    before: Array
    after: Array
    edges: Array
    weights: Array
    """In proportion to the number of ways to fill the rows so far that end like this."""


class CountingPlan:
    """Where in a state each pool keeps its load, and an estimate of the number of `states`."""

    def __init__(self, pools: Pools) -> None:
        self.pools = pools
        self.capacity = pools.capacity
        self.rows = [[edge.node for edge in edges] for edges in pools.edges]
        self.degree = Counter(pool for row in self.rows for pool in set(row))
        self.tight = sum(self.capacity.values()) == len(self.rows)
        highest_load = max(min(self.capacity[pool], self.degree[pool]) for pool in self.capacity)
        self.field_bits = highest_load.bit_length()
        self.field: dict[int, int] = {}
        self.states = 1
        self.bits = 0
        self._lay_out_the_fields()

    def _lay_out_the_fields(self) -> None:
        """Give each pool the lowest field that is free when it opens, and note the largest sizes."""
        times_met: dict[int, int] = {}  # For the open pools.
        choices = 1
        for row in self.rows:
            for pool in dict.fromkeys(row):
                if pool not in times_met:
                    in_use = {self.field[other] for other in times_met}
                    self.field[pool] = next(field for field in count() if field not in in_use)
                times_met[pool] = times_met.get(pool, 0) + 1
            self.bits = max(self.bits, len(times_met) * self.field_bits)
            times_met = {
                pool: times for pool, times in times_met.items() if times < self.degree[pool]
            }
            choices *= len(row)
            loads = prod(min(times, self.capacity[pool]) + 1 for pool, times in times_met.items())
            self.states = max(self.states, min(choices, loads))

    @property
    def is_in_reach(self) -> bool:
        most_states = MOST_STATES_IF_TIGHT if self.tight else MOST_STATES
        return self.bits < 64 and self.states <= most_states

    def _steps(self, doing: str, watch: Watch) -> Iterator[_Step]:
        to_come = self.degree.copy()
        for done, row in enumerate(self.rows):
            watch.tick(doing, done, len(self.rows))
            to_come.subtract(set(row))
            yield _Step(row, {pool: to_come[pool] for pool in row})

    def _join(self, states: Array, pool: int, step: _Step) -> _Joining:
        """Let the row join one pool, from each state in which it can."""
        mask = (1 << self.field_bits) - 1
        offset = {other: self.field[other] * self.field_bits for other in step.pools}
        loads = {other: (states >> offset[other]) & mask for other in offset}
        able = loads[pool] < min(self.capacity[pool], mask + 1)
        if self.tight:  # Every display must still get used.
            for other in loads:
                still_to_join = step.to_come[other] + int(other == pool)
                able &= loads[other] + still_to_join >= self.capacity[other]
        sources = np.flatnonzero(able)
        closing = sum(mask << offset[other] for other in loads if step.to_come[other] == 0)
        after = (states[sources] + (1 << offset[pool])) & ~closing
        return _Joining(sources, after, loads[pool][sources])

    def run(self, watch: Watch) -> int:
        """Count the strategies. The counts pass 64 bits, so they are kept modulo several numbers."""
        moduli = self._moduli()
        states = np.zeros(1, np.int64)
        counts = [np.ones(1, np.int64) for _ in moduli]
        for step in self._steps("counting", watch):
            joinings = [self._join(states, pool, step) for pool in step.pools]
            ways_by_edge = []
            for pool, joining in zip(step.pools, joinings, strict=True):
                watch.check_time()
                ways_by_edge.append(self._count_ways(pool, joining, counts, moduli))
            after = np.concatenate([joining.after for joining in joinings])
            if len(after) == 0:
                return 0

            # Add up the ways that lead to the same state.
            by_state = after.argsort(kind="stable")  # A merge of runs that are nearly sorted.
            after = after.take(by_state)
            starts = np.flatnonzero(np.diff(after, prepend=-1))
            states = after.take(starts)
            counts = []
            for modulus, ways in zip(moduli, zip(*ways_by_edge, strict=True), strict=True):
                totals = np.add.reduceat(np.concatenate(ways).take(by_state), starts)
                counts.append(totals - totals // modulus * modulus)  # Faster in NumPy than %.
        return _from_remainders([sum(residues.tolist()) for residues in counts], moduli)

    def _count_ways(
        self, pool: int, joining: _Joining, counts: list[Array], moduli: list[int]
    ) -> list[Array]:
        """For each modulus, multiply the count of each state by the displays left in the pool."""
        ways = []
        for residues, modulus in zip(counts, moduli, strict=True):
            left = [(self.capacity[pool] - load) % modulus for load in range(2**self.field_bits)]
            ways.append(residues.take(joining.sources) * np.array(left).take(joining.loads))
        return ways

    def _moduli(self) -> list[int]:
        """Choose coprime moduli whose product exceeds the count, as large as 64 bits allow."""
        upper_bound = prod(sum(self.capacity[pool] for pool in row) for row in self.rows)
        # A count times the displays left, summed over the ways into one state, must fit.
        edges = max(map(len, self.rows))
        ways_into_a_state = min(edges << (self.field_bits * edges), 2**32)
        headroom = 2**62 // ways_into_a_state
        moduli = [max(headroom // max(self.capacity.values()), isqrt(headroom))]
        while prod(moduli) <= upper_bound:
            smaller = range(moduli[-1] - 1, 0, -1)
            moduli.append(next(number for number in smaller if gcd(number, prod(moduli)) == 1))
        return moduli

    def draws(
        self, random: np.random.Generator, batch: int, watch: Watch
    ) -> Iterator[list[Choice]]:
        """Yield uniformly random strategies without end, working out a batch of them at a time.

        This counts in floating point, and then walks back from the last state to the first.
        """
        states = np.zeros(1, np.int64)
        weights = np.ones(1)
        history = []
        for step in self._steps("weighing the strategies", watch):
            history.append((states, weights, step))
            ways = self._weigh_ways(states, weights, step)
            states, state_of_way = np.unique(ways.after, return_inverse=True)
            weights = np.bincount(state_of_way, ways.weights) / ways.weights.max()
        while True:
            reached = np.zeros(batch, np.int64)
            edges_from_the_last_row = []
            for states, weights, step in reversed(history):
                watch.tick("drawing strategies")
                ways = self._weigh_ways(states, weights, step)
                drawn = _draw_ways_into(reached, ways, random)
                reached = ways.before[drawn]
                edges_from_the_last_row.append(ways.edges[drawn])
            for taken in np.array(edges_from_the_last_row[::-1]).T.tolist():
                edges = [row[edge] for row, edge in zip(self.pools.edges, taken, strict=True)]
                yield deal(edges, self.capacity, random)

    def _weigh_ways(self, states: Array, weights: Array, step: _Step) -> _Ways:
        by_edge = []
        for edge, pool in enumerate(step.pools):
            sources, after, loads = self._join(states, pool, step)
            displays_left = float(self.capacity[pool]) - loads
            edges = np.full(len(sources), edge)
            by_edge.append(_Ways(states[sources], after, edges, weights[sources] * displays_left))
        return _Ways(*map(np.concatenate, zip(*by_edge, strict=True)))


def _draw_ways_into(states: Array, ways: _Ways, random: np.random.Generator) -> Array:
    """For each state, draw one of the ways that lead to it, in proportion to their weights."""
    relevant = np.flatnonzero(np.isin(ways.after, states))
    relevant = relevant[ways.after[relevant].argsort(kind="stable")]
    after = ways.after[relevant]
    weights = ways.weights[relevant]
    # The ways into the k-th state share the interval from k to k + 1. So none is lost by rounding
    # beside a far heavier state.
    _, state_of_way = np.unique(after, return_inverse=True)
    interval_ends = np.cumsum(weights / np.bincount(state_of_way, weights)[state_of_way])
    first = after.searchsorted(states, "left")
    last = after.searchsorted(states, "right") - 1
    points = state_of_way[first] + random.random(len(states))
    return np.asarray(relevant[interval_ends.searchsorted(points).clip(first, last)])


def _from_remainders(remainders: list[int], moduli: list[int]) -> int:
    """Find the least number with these remainders, by the Chinese remainder theorem."""
    product = prod(moduli)
    total = 0
    for remainder, modulus in zip(remainders, moduli, strict=True):
        others = product // modulus
        total += remainder * others * pow(others, -1, modulus)
    return total % product
