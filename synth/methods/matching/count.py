"""The number of strategies, by a dynamic programme over the loads of the shown sets.

The rows are placed one by one. A state is the loads of the sets that are still open, and a row that
joins a set with load l has capacity - l orders to choose from.
"""

from decimal import Decimal, localcontext
from math import gcd, isqrt, lgamma, log, log1p, prod
from typing import TypedDict

import numpy as np

from synth.model.build import usable_graph
from synth.model.capacity import Capacities
from synth.model.graph import NOWHERE
from synth.model.orders import pattern_of
from synth.model.ranking import Array, shown_sets_of
from synth.runtime.watch import Watch
from synth.trick import Trick


class Bound(TypedDict):
    side: str
    by: str
    value: str


class Plan:
    """The rows in lexicographic order, and where in a 64-bit state each open set keeps its load."""

    def __init__(self, trick: Trick, capacities: Capacities, tight: bool) -> None:
        graph = usable_graph(capacities).listed()
        self.capacity = self._exact_capacities(trick, capacities)
        # Colex order backwards is lexicographic order from the top card: one card's hands at a time.
        self.rows = [
            [s for s in row if s != NOWHERE] for row in graph.ends[graph.wanted()][::-1].tolist()
        ]
        self.degree, self.tight = graph.degrees().tolist(), tight
        self.width = max(
            min(c, d) for c, d in zip(self.capacity, self.degree, strict=True)
        ).bit_length()
        self.slot: dict[int, int] = {}
        self.states, self.bits = 1, 0
        met: dict[int, int] = {}
        choices = 1
        for row in self.rows:
            for shown in row:
                if shown not in met:
                    taken = {self.slot[other] for other in met}
                    self.slot[shown] = min(set(range(len(met) + 1)) - taken)
                met[shown] = met.get(shown, 0) + 1
            self.bits = max(self.bits, len(met) * self.width)
            met = {shown: times for shown, times in met.items() if times < self.degree[shown]}
            choices *= len(row)
            loads = prod(min(times, self.capacity[shown]) + 1 for shown, times in met.items())
            self.states = max(self.states, min(choices, loads))

    @staticmethod
    def _exact_capacities(trick: Trick, capacities: Capacities) -> list[int]:
        sets = shown_sets_of(trick)
        listed = sets.unrank(np.arange(sets.count)).T.tolist()
        return [capacities.at_least(pattern_of(s)) if trick.can_draw(s) else 0 for s in listed]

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
        to_come = list(self.degree)
        for done, row in enumerate(self.rows):
            watch.tick("counting", done, len(self.rows))
            for shown in row:
                to_come[shown] -= 1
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
        closed = sum(mask << (self.slot[other] * self.width) for other in row if not to_come[other])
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
