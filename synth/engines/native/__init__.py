"""The native engine: a greedy pass over the rows, then push-relabel for what it left over."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import accumulate
from math import isqrt
from typing import Any

import numba
import numpy as np

from synth.engines import VAST
from synth.engines.native import cyclic, explicit, implicit, repair
from synth.engines.native.repair import STUCK
from synth.engines.native.schedule import rounds
from synth.model.graph import CyclicGraph, Graph, HandGraph, ListedGraph
from synth.model.matching import Matching, code_type
from synth.model.ranking import Array, SortedHands
from synth.runtime.machine import cores
from synth.runtime.pipes import zeros_to_hand_over
from synth.runtime.watch import Watch

AMONG_EQUALS, OTHERWISE = (0.0, 0.0), (0.8, 0.15)
"""The greedy score's constants, tuned to leave the fewest rows for the repair."""
KERNELS: dict[str, Any] = {"listed": explicit, "hands": implicit, "orbits": cyclic}
BATCH = 4096
"""So many overloaded sets are visited side by side, whatever the threads."""


def search(graph: Graph, seed: int, watch: Watch) -> Matching:
    threads = int(numba.config.NUMBA_NUM_THREADS) if "NUMBA_NUM_THREADS" in os.environ else cores()
    with ThreadPoolExecutor(threads) as pool:
        run = _Search(graph, pool, threads, watch)
        run.place(seed)
        crowded = run.repair()
        return Matching(run.deal(), crowded, getattr(run.g, "ranks", None))


def warm_up(kind: str) -> None:
    """Load or compile the kernels for this kind of graph, on a tiny one that needs them all."""
    # It has both overloaded sets and spare room, so that the repair runs in full.
    tiny = HandGraph(SortedHands(5, 3), ((1, 2), (0, 1)), 1, np.array([0] * 9 + [9]))
    orbits = CyclicGraph.of(7, 3, np.array([0, 0, 9]))
    graphs: list[Graph] = [tiny, tiny.listed(), orbits]
    with ThreadPoolExecutor(1) as pool:
        run = _Search(next(graph for graph in graphs if graph.kind == kind), pool, 1, Watch())
        run.place(0)
        run.discharge(np.ones_like(run.room), np.flatnonzero(run.room < 0), 1)
        run.repair()
        run.deal()


class _Search:
    """The state of one search. `choice` is a row's option plus 1; `room` is negative if overloaded."""

    def __init__(self, graph: Graph, pool: ThreadPoolExecutor, threads: int, watch: Watch) -> None:
        self.graph, self.pool, self.threads, self.watch = graph, pool, threads, watch
        self.rounds = rounds(graph, threads)
        sizes = (sum(int(np.diff(spans).sum()) for spans in shares) for shares in self.rounds)
        self.done_before = list(accumulate(sizes, initial=0))
        self.kernels = KERNELS[graph.kind]
        self.g = self.kernels.flatten(graph)
        self.parts = graph.width if isinstance(graph, HandGraph) else 1
        self.to_come = self._degrees()
        self.degree = int(self.to_come.max(initial=1))
        self.capacity = np.minimum(graph.capacity, self.degree + 1).astype(np.int32)
        self.room = self.capacity.copy()
        if isinstance(graph, CyclicGraph):
            self.choice = np.zeros(graph.slots, np.uint8)
        elif graph.rows >= VAST:
            self.choice = zeros_to_hand_over(
                graph.rows, code_type(int(self.capacity.max()) * graph.width)
            )
        else:
            self.choice = np.zeros(graph.rows, code_type(graph.width))

    def _degrees(self) -> Array:
        if isinstance(self.graph, ListedGraph):
            return np.asarray(np.diff(self.g.starts), np.int32)
        common = self.graph.common_degree()
        degrees = np.full(len(self.graph.capacity), common or 0, np.int32)
        if common is None:
            self._sweep("counting", implicit.count_degrees, degrees)
        return degrees

    def _share(self, work: Callable[..., None], shares: Sequence[Any]) -> None:
        others = [self.pool.submit(work, share) for share in shares[1:]]
        work(shares[0])
        for other in others:
            other.result()

    def _sweep(self, doing: str, kernel: Callable[..., None], *arrays: Array) -> None:
        for shares, done in zip(self.rounds, self.done_before, strict=False):
            self.watch.tick(doing, done, self.done_before[-1])
            self._share(lambda spans: kernel(self.g, spans, *arrays), shares)

    def _workspace(self) -> tuple[Array, Array]:
        size = self.degree * self.graph.width + 64
        return np.empty((size, 3), np.int64), np.empty((5, size), np.int64)

    def place(self, seed: int) -> None:
        """Score a set by `room * scale[to_come, 0] + scale[to_come, 1]`; the seed breaks ties.

        That is how far it is behind its fair share, and counts for more the fewer rows are to come.
        Sets that differ in capacity or degree read different stretches of `scale`.
        """
        span = self.degree + 1
        if np.ptp(self.to_come) == 0 and np.ptp(self.room) == 0:
            shares, (power, bias) = np.array([1 / self.graph.width]), AMONG_EQUALS
        else:
            kinds, kind = np.unique(
                self.capacity.astype(np.int64) * span + self.to_come, return_inverse=True
            )
            shares, (power, bias) = kinds // span / np.maximum(kinds % span, 1), OTHERWISE
            if len(kinds) * span > 1 << 20:
                shares = np.zeros(1)
            else:
                self.to_come += (kind * span).astype(np.int32)
        to_come, unit = np.maximum(np.arange(span), 1.0), 1 << 20
        weight = np.broadcast_to(to_come**-power, (len(shares), span))
        scale = np.stack([weight, -(to_come * shares[:, None] + bias) * weight], axis=2).reshape(
            -1, 2
        )
        scale = (scale * unit).astype(np.int64) << 16
        luck = 1 << max(12, self.graph.width.bit_length() + 1)
        noise = np.random.default_rng(seed).integers(unit >> 10, size=luck) << 16
        arrays = (self.choice, self.room, self.to_come, scale, noise)
        self._sweep("placing hands", self.kernels.place_greedily, *arrays)

    def repair(self) -> Array | None:
        """Reach a maximum flow. If rows are left over, return the sets cut off from spare room."""
        label = (self.room <= 0).astype(np.int32)
        least = 4 * isqrt(len(label))
        budget, first, before = 0, 0, None
        while True:
            overloaded = np.flatnonzero(self.room < 0)
            if not len(overloaded):
                return None
            overloaded = overloaded[label[overloaded] < STUCK]
            if not len(overloaded):
                self._relabel(label, len(label))
                return np.asarray(label == STUCK)
            excess = -int(self.room[overloaded].sum())
            first = max(first, excess)
            self.watch.tick("moving hands", first - excess, first)
            # Look further afield only when looking nearby has stopped paying.
            stalled = before is not None and excess > 0.9 * before
            budget = max(least, 2 * len(overloaded), 2 * budget if stalled else budget // 2)
            budget, before = min(budget, len(label) + least), excess
            self._relabel(label, budget // 2 if budget < len(label) else budget)
            self.discharge(label, overloaded[label[overloaded] < STUCK], budget)

    def discharge(self, label: Array, queue: Array, budget: int) -> None:
        """Unload these sets, and those that this overloads, for about `budget` visits."""
        fed, workspaces = (
            np.empty(len(label), bool),
            [self._workspace() for _ in range(self.threads)],
        )
        while len(queue) and budget > 0:
            sets, later = np.split(queue, [BATCH])
            stops = np.cumsum(-self.room[sets], dtype=np.int64)
            visits = np.stack([sets, stops + self.room[sets], stops, sets], axis=1)
            moves, shares = (
                np.empty((stops[-1], 3), np.int64),
                self.threads if len(sets) > 30 else 1,
            )
            work = partial(repair.propose, self.g, self.parts, self.choice, label)
            jobs = [
                (some, moves, *own)
                for some, own in zip(np.array_split(visits, shares), workspaces, strict=False)
            ]
            self._share(lambda job, work=work: work(*job), jobs)
            queue = np.append(later, repair.push(self.choice, self.room, label, visits, moves, fed))
            budget -= max(len(sets), 30)

    def _relabel(self, label: Array, budget: int) -> None:
        """Raise labels to their distance from spare room, searching at most `budget` sets."""
        frontier = np.flatnonzero(self.room > 0)
        if len(frontier) > budget:
            return
        distance = np.full(len(label), STUCK, np.int32)
        distance[frontier] = level = 0

        def widen(share: Array) -> None:
            # Threads only ever write the same value, so their order does not matter.
            repair.widen(self.g, self.parts, self.choice, share, distance, *self._workspace())

        while 0 < len(frontier) <= budget:
            self._share(widen, np.array_split(frontier, self.threads))
            budget, level = budget - len(frontier), level + 1
            frontier = np.flatnonzero(distance == level)
        if len(frontier):
            np.minimum(distance, level + 1, out=distance)
        np.maximum(label, distance, out=label)

    def deal(self) -> Array:
        load = int((self.capacity - np.maximum(self.room, 0)).max(initial=0))
        kind = code_type(max(load, 1) * self.graph.width)
        if isinstance(self.graph, CyclicGraph):
            codes = np.zeros(self.graph.rows, code_type(max(load * self.graph.width**2, 256)))
        else:
            codes = self.choice if kind <= self.choice.dtype else np.zeros(self.graph.rows, kind)
        dealt = self.to_come
        dealt[:] = 0
        self._sweep("dealing orders", self.kernels.deal, self.choice, codes, dealt, self.capacity)
        return codes
