"""Count the strategies, or draw them uniformly, by a dynamic programme over the pools' loads.

The rows are placed one by one. The **load** of a pool is how many rows it has taken, and a row that
joins it has capacity - load displays to choose from. A pool is **open** from its first row to its
last. A **state** gives the loads of the open pools, which is all that matters to the later rows. It
is one 64-bit integer, with a field of a few bits for each.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from math import gcd, isqrt, prod
from typing import NamedTuple

import numpy as np

from synth.model.ranking import Array
from synth.runtime.watch import Watch
from synth.search.restricted.drawing import deal
from synth.search.restricted.pools import Pools, Taken

MOST_ROWS = 2000
MOST_STATES = 5 * 10**7
MOST_STATES_IF_TIGHT = 3 * 10**8
"""These bound the estimate, which is generous. A tight trick reaches far fewer of its states."""
HASH_BITS = 18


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

    def _offsets(self, step: _Step) -> dict[int, int]:
        return {pool: self.field[pool] * self.field_bits for pool in step.pools}

    def _join(self, states: Array, step: _Step) -> list[_Joining]:
        """Let the row take each of its edges, from each state in which it can."""
        mask = (1 << self.field_bits) - 1
        offset = self._offsets(step)
        narrow = np.min_scalar_type(mask)
        loads = {pool: (states >> offset[pool]).astype(narrow) & mask for pool in offset}
        closing = sum(mask << offset[pool] for pool in loads if step.to_come[pool] == 0)
        joinings = []
        for pool in step.pools:
            able = loads[pool] < min(self.capacity[pool], mask + 1)
            if self.tight:  # Every display must still get used.
                for other in loads:
                    still_to_join = step.to_come[other] + int(other == pool)
                    able &= loads[other] >= self.capacity[other] - still_to_join
            sources = np.flatnonzero(able)
            after = states.take(sources)
            after += 1 << offset[pool]
            after &= ~closing
            joinings.append(_Joining(sources, after, loads[pool].take(sources)))
        return joinings

    def run(self, watch: Watch) -> int:
        """Count the strategies. The counts pass 64 bits, so they are kept modulo several numbers."""
        moduli = self._moduli()
        states = np.zeros(1, np.int64)
        counts = [np.ones(1, np.int64) for _ in moduli]
        for step in self._steps("counting", watch):
            joinings = self._join(states, step)
            ways_by_edge = []
            for pool, joining in zip(step.pools, joinings, strict=True):
                watch.check_time()
                ways_by_edge.append(self._count_ways(pool, joining, counts, moduli))
            states, totals = _added_up(joinings, zip(*ways_by_edge, strict=True))
            if len(states) == 0:
                return 0
            # This is faster in NumPy than %.
            counts = [
                total - total // modulus * modulus
                for total, modulus in zip(totals, moduli, strict=True)
            ]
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

    def draws(self, random: np.random.Generator, batch: int, watch: Watch) -> Iterator[Taken]:
        """Yield uniformly random strategies without end, working out a batch of them at a time.

        This counts in floating point, and then walks back from the last state to the first.
        """
        states = np.zeros(1, np.int64)
        weights = np.ones(1)
        history = []
        for step in self._steps("weighing the strategies", watch):
            history.append((states, weights, step))
            joinings = self._join(states, step)
            states, [weights] = _added_up(joinings, [self._weigh(joinings, weights, step)])
            weights /= weights.max()
        while True:
            reached = np.zeros(batch, np.int64)
            edges_from_the_last_row = []
            for states, weights, step in reversed(history):
                watch.tick("drawing strategies")
                near = self._may_lead_to(reached, states, step)
                ways = self._ways_from(states[near], weights[near], step)
                drawn = _draw_ways_into(reached, ways, random)
                reached = ways.before[drawn]
                edges_from_the_last_row.append(ways.edges[drawn])
            for columns in np.array(edges_from_the_last_row[::-1]).T:
                yield deal(self.pools, self.pools.starts[:-1] + columns, random)

    def _weigh(self, joinings: list[_Joining], weights: Array, step: _Step) -> list[Array]:
        """For each edge, multiply the weight of each state by the displays left in the pool."""
        return [
            weights.take(joining.sources) * (float(self.capacity[pool]) - joining.loads)
            for pool, joining in zip(step.pools, joinings, strict=True)
        ]

    def _may_lead_to(self, reached: Array, states: Array, step: _Step) -> Array:
        """Find the states that agree with one of these outside the row's own pools, and a few more."""
        mask = (1 << self.field_bits) - 1
        outside = ~sum(mask << offset for offset in self._offsets(step).values())
        is_wanted = np.zeros(1 << HASH_BITS, bool)
        is_wanted[_hashed(reached & outside)] = True
        return np.flatnonzero(is_wanted.take(_hashed(states & outside)))

    def _ways_from(self, states: Array, weights: Array, step: _Step) -> _Ways:
        joinings = self._join(states, step)
        by_edge = [
            _Ways(states[sources], after, np.full(len(sources), edge), weighed)
            for edge, ((sources, after, _), weighed) in enumerate(
                zip(joinings, self._weigh(joinings, weights, step), strict=True)
            )
        ]
        return _Ways(*map(np.concatenate, zip(*by_edge, strict=True)))


def _hashed(states: Array) -> Array:
    """Multiply by an odd number, and keep some of the top bits. This overwrites the states."""
    states *= 0x1E3779B97F4A7C15
    states >>= 64 - HASH_BITS
    return states  # A negative one counts from the end.


def _added_up(
    joinings: list[_Joining], values: Iterable[Sequence[Array]]
) -> tuple[Array, list[Array]]:
    """List the states that are reached. For each kind of value, add up the ways that lead to each."""
    after = np.concatenate([joining.after for joining in joinings])
    by_state = after.argsort(kind="stable")  # A merge of runs that are nearly sorted.
    after = after.take(by_state)
    is_first = np.ones(len(after), bool)
    np.not_equal(after[1:], after[:-1], out=is_first[1:])
    starts = np.flatnonzero(is_first)
    totals = [np.add.reduceat(np.concatenate(ways).take(by_state), starts) for ways in values]
    return after.take(starts), totals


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
