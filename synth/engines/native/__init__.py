"""The native engine: a greedy pass over the rows, then push-relabel for what it left over."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from math import isqrt
from typing import Any

import numba
import numpy as np

from synth.engines.native import explicit, implicit, repair
from synth.engines.native.repair import STUCK
from synth.engines.native.schedule import rounds
from synth.model.graph import Graph, HandGraph, ListedGraph
from synth.model.matching import Matching, code_type
from synth.model.ranking import Array, SortedHands
from synth.runtime.machine import cores
from synth.runtime.watch import Watch


def search(graph: Graph, seed: int, watch: Watch) -> Matching:
    threads = int(numba.config.NUMBA_NUM_THREADS) if "NUMBA_NUM_THREADS" in os.environ else cores()
    with ThreadPoolExecutor(threads) as pool:
        run = _Search(graph, pool, threads, watch)
        run.place(seed)
        crowded = run.repair()
        return Matching(run.deal(), crowded)


def warm_up(listed: bool) -> None:
    """Load or compile the kernels for this kind of graph, on a tiny one that needs them all."""
    # It has both overloaded sets and spare room, so that the repair runs in full.
    tiny = HandGraph(SortedHands(5, 3), ((1, 2), (0, 1)), 1, np.array([0] * 9 + [9]))
    search(tiny.listed() if listed else tiny, 0, Watch())


class _Search:
    """The state of one search. `choice` is a row's option plus 1; `room` is negative if overloaded."""

    def __init__(self, graph: Graph, pool: ThreadPoolExecutor, threads: int, watch: Watch) -> None:
        self.graph, self.pool, self.threads, self.watch = graph, pool, threads, watch
        self.rounds = rounds(graph, threads)
        self.kernels: Any = explicit if isinstance(graph, ListedGraph) else implicit
        self.g = self.kernels.flatten(graph)
        self.parts = 1 if isinstance(graph, ListedGraph) else graph.width
        self.to_come = self._degrees()
        self.degree = int(self.to_come.max(initial=1))
        self.capacity = np.minimum(graph.capacity, self.degree + 1).astype(np.int32)
        self.room = self.capacity.copy()
        self.choice = np.zeros(graph.rows, code_type(graph.width))

    def _degrees(self) -> Array:
        if isinstance(self.graph, ListedGraph):
            return np.asarray(np.diff(self.g.starts), np.int32)
        common = self.graph.common_degree()
        degrees = np.full(len(self.graph.capacity), common or 0, np.int32)
        if common is None:
            self._sweep("counting", implicit.count_degrees, degrees)
        return degrees

    def _share(self, work: Callable[[Array], None], shares: Sequence[Array]) -> None:
        others = [self.pool.submit(work, share) for share in shares[1:]]
        work(shares[0])
        for other in others:
            other.result()

    def _sweep(self, doing: str, kernel: Callable[..., None], *arrays: Array) -> None:
        for done, shares in enumerate(self.rounds):
            self.watch.tick(doing, done, len(self.rounds))
            self._share(lambda spans: kernel(self.g, spans, *arrays), shares)

    def _workspace(self) -> tuple[Array, Array]:
        size = self.degree * self.graph.width + 64
        return np.empty((size, 3), np.int64), np.empty((5, size), np.int64)

    def place(self, seed: int) -> None:
        """Score a set by `room * scale[to_come, 0] + scale[to_come, 1]`; the seed breaks ties."""
        to_come = np.maximum(np.arange(self.degree + 1), 1.0)
        if np.ptp(self.to_come) == 0 and np.ptp(self.room) == 0:
            # Among equals, serve the set furthest behind its fair share: errors then stay local.
            weight, bias = np.ones_like(to_come), -to_come / self.graph.width
        else:
            # Otherwise go by room for each row still to come, which adapts to uneven shares.
            weight, bias = 1 / to_come, -0.3 / to_come
        unit = 1 << 20
        scale = (np.stack([weight, bias], axis=1) * unit).astype(np.int64) << 16
        luck = 1 << max(12, self.graph.width.bit_length() + 1)
        noise = np.random.default_rng(seed).integers(unit >> 10, size=luck) << 16
        arrays = (self.choice, self.room, self.to_come, scale, noise)
        self._sweep("placing hands", self.kernels.place_greedily, *arrays)

    def repair(self) -> Array | None:
        """Reach a maximum flow. If rows are left over, return the sets cut off from spare room."""
        label = (self.room <= 0).astype(np.int32)
        workspace = self._workspace()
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
            state = (self.choice, self.room, label, overloaded, budget)
            repair.discharge(self.g, self.parts, *state, *workspace)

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
        codes = self.choice if kind == self.choice.dtype else np.zeros(self.graph.rows, kind)
        dealt = self.to_come
        dealt[:] = 0
        self._sweep("dealing orders", self.kernels.deal, self.choice, codes, dealt, self.capacity)
        return codes
