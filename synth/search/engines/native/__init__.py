"""The native engine: a greedy pass over the rows, then push-relabel for what it left over.

A search has three stages.

1. `place` gives every row a shown set, even if that overloads the set.
2. `repair` moves rows from overloaded sets towards spare room, until no more can be moved.
3. `deal` hands out each set's orders to its rows. Any past its capacity go unserved.

The loops are Numba kernels. Each kind of graph has a module of them, with the same four functions:
`flatten`, `place_greedily`, `find_arcs` and `deal`. They work on these arrays:

    choice[row]       the option that the row has taken, plus 1; 0 if it has none
    room[shown]       the set's capacity less its rows; negative if it is overloaded
    to_come[shown]    how many rows next to the set are yet to be placed
    label[shown]      at most the number of moves from the set to spare room
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from itertools import accumulate
from math import isqrt
from types import ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import event

from synth.model.graph import CyclicGraph, Graph, GraphKind, HandGraph, ListedGraph
from synth.model.matching import Matching, code_type
from synth.model.ranking import Array, SortedHands
from synth.runtime.machine import cores
from synth.runtime.pipes import zeros_to_hand_over
from synth.runtime.watch import Watch
from synth.search.engines import VAST
from synth.search.engines.native import cyclic, equals, hands, listed, repair
from synth.search.engines.native.repair import STUCK
from synth.search.engines.native.schedule import rounds
from synth.search.engines.native.scores import score_table, tie_breakers

KERNELS: dict[GraphKind, ModuleType] = {"listed": listed, "hands": hands, "cyclic": cyclic}
BATCH = 32_768
"""So many overloaded sets are visited side by side, whatever the threads."""
SMALL_BATCH = 30
"""A batch of up to so many sets is not worth sharing out, and costs about as much as so many."""


def search(graph: Graph, seed: int, watch: Watch) -> Matching:
    threads = int(numba.config.NUMBA_NUM_THREADS) if "NUMBA_NUM_THREADS" in os.environ else cores()
    with ThreadPoolExecutor(threads) as pool:
        run = _NativeSearch(graph, pool, threads, watch)
        run.place(seed)
        crowded = run.repair()
        codes = run.deal()
    ranks = run.flat.ranks if isinstance(graph, CyclicGraph) else None
    return Matching(codes, crowded, ranks)


def timing_the_compiler(report: Callable[[float], None]) -> AbstractContextManager[object]:
    """At the end of this, `report` gets any seconds that went on compiling or loading kernels."""
    timer: AbstractContextManager[object] = event.install_timer("numba:compiler_lock", report)
    return timer


def warm_up(kind: GraphKind) -> None:
    """Load or compile the kernels that most graphs of this kind need. The rest wait for their first call."""
    of_hands = HandGraph(SortedHands(4, 3), ((1, 2), (0, 2), (0, 1)), 1, np.full(6, 2))
    tiny: dict[GraphKind, Graph] = {
        "listed": of_hands.listed(),
        "hands": of_hands,
        "cyclic": CyclicGraph.of(7, 3, np.array([0, 0, 9])),
    }
    with ThreadPoolExecutor(1) as pool:
        run = _NativeSearch(tiny[kind], pool, 1, Watch())
        run.place(0)
        run.deal()


class _NativeSearch:
    """The state of one search, and its three stages."""

    def __init__(self, graph: Graph, pool: ThreadPoolExecutor, threads: int, watch: Watch) -> None:
        self.graph = graph
        self.pool = pool
        self.threads = threads
        self.watch = watch
        self.rounds = rounds(graph, threads)
        self.done_before = list(accumulate(map(_length, self.rounds), initial=0))
        self.kernels = KERNELS[graph.kind]
        self.flat = self.kernels.flatten(graph)
        # A HandGraph lists the arcs of a set in parts, one for each option that leads to it.
        self.parts = graph.width if isinstance(graph, HandGraph) else 1
        self.to_come = self._degrees()
        self.top_degree = int(self.to_come.max(initial=1))
        self.capacity = np.minimum(graph.capacity, self.top_degree + 1).astype(np.int32, copy=False)
        self.room = self.capacity.copy()
        self.choice = self._empty_choices()

    def _degrees(self) -> Array:
        """Count the rows next to each shown set."""
        if isinstance(self.graph, ListedGraph):
            return np.asarray(np.diff(self.flat.starts), np.int32)
        common = self.graph.common_degree()
        degrees = np.full(len(self.graph.capacity), common or 0, np.int32)
        if common is None:
            self._pass_over_rows("counting", hands.count_degrees, degrees)
        return degrees

    def _empty_choices(self) -> Array:
        graph = self.graph
        if isinstance(graph, CyclicGraph):
            return np.zeros(graph.slots, np.uint8)
        # A vast graph may leave no room for a second array, so this one must hold the codes too.
        orders = int(self.capacity.max()) if graph.rows >= VAST else 1
        choice: Array = zeros_to_hand_over(graph.rows, code_type(orders * graph.width))
        return choice

    def _side_by_side(self, kernel: Callable[..., None], jobs: Sequence[tuple[Any, ...]]) -> None:
        """Call the kernel on the graph and each job's arguments. The first runs on this thread."""
        first, *others = jobs
        running = [self.pool.submit(kernel, self.flat, *job) for job in others]
        kernel(self.flat, *first)
        for future in running:
            future.result()

    def _pass_over_rows(self, doing: str, kernel: Callable[..., None], *arrays: Array) -> None:
        """Run a kernel on every row, round by round."""
        for shares, done in zip(self.rounds, self.done_before, strict=False):
            self.watch.tick(doing, done, self.done_before[-1])
            self._side_by_side(kernel, [(spans, *arrays) for spans in shares])

    def _workspace(self) -> tuple[Array, Array]:
        """Make the arrays `arcs` and `scratch`, which one thread lends to `find_arcs`."""
        size = self.top_degree * self.graph.width + 64
        if isinstance(self.graph, HandGraph):
            size += self.graph.hands.size  # A row of `scratch` may have to hold a whole hand.
        return np.empty((size, 3), np.int64), np.full((5, size), -1, np.int64)

    def _scratch(self, value: int) -> Array:
        """Give a number for each set. Once the rows are placed, `to_come` is free to hold it."""
        self.to_come.fill(value)
        return self.to_come

    def place(self, seed: int) -> None:
        """Give each row in turn to the shown set that is furthest behind its fair share."""
        graph = self.graph
        if isinstance(graph, HandGraph) and self._suits_equals(graph):
            behind = self.room  # It is worked out in place, since fresh memory is slow.
            behind *= graph.width
            behind -= self.to_come
            noise = tie_breakers(seed, max(graph.width, graph.hands.deck))
            self._pass_over_rows(
                "placing hands", equals.place_among_equals, self.choice, behind, noise
            )
            self.room //= graph.width  # No row is to come any more.
            return
        scale = score_table(self.capacity, self.to_come, graph.width)
        noise = tie_breakers(seed, graph.width)
        arrays = (self.choice, self.room, self.to_come, scale, noise)
        self._pass_over_rows("placing hands", self.kernels.place_greedily, *arrays)

    def _suits_equals(self, graph: HandGraph) -> bool:
        """Whether the quicker pass of `equals.py` covers this graph."""
        sets_are_alike = np.ptp(self.to_come) == 0 and np.ptp(self.capacity) == 0
        scores_fit = (self.top_degree + 1) * graph.width < 2**30
        may_hide_lowest = any(0 not in kept for kept in graph.kept)
        return bool(sets_are_alike and scores_fit and may_hide_lowest)

    def repair(self) -> Array | None:
        """Reach a maximum flow. If rows are left over, return sets that are cut off from spare room.

        Each round relabels and then unloads sets, within a budget of sets to visit.
        """
        sets = len(self.room)
        label = (self.room <= 0).astype(np.int32)
        least_budget = 4 * isqrt(sets)
        budget = 0
        first_excess = 0
        last_excess = None
        while True:
            overloaded = np.flatnonzero(self.room < 0)
            if not len(overloaded):
                return None
            overloaded = overloaded[label[overloaded] < STUCK]
            if not len(overloaded):
                return np.asarray(label == STUCK)
            excess = -int(self.room[overloaded].sum())
            first_excess = max(first_excess, excess)
            self.watch.tick("moving hands", first_excess - excess, first_excess)
            # Look further afield only when looking nearby has stopped paying.
            stalled = last_excess is not None and excess > 0.9 * last_excess
            has_nearly_stopped = last_excess is not None and excess > 0.97 * last_excess
            last_excess = excess
            budget = 2 * budget if stalled else budget // 2
            budget = max(budget, least_budget, 2 * len(overloaded))
            budget = min(budget, sets + least_budget)
            reach = budget // 2 if budget < sets else budget
            if np.count_nonzero(self.room > 0) <= reach:
                self._relabel(label, reach)
            elif has_nearly_stopped:
                self._relabel_downstream(label, overloaded, reach)
            self.discharge(label, overloaded[label[overloaded] < STUCK], budget)

    def discharge(self, label: Array, queue: Array, budget: int) -> None:
        """Unload these sets, and those that this overloads, for about `budget` visits."""
        fed = np.empty(len(label), bool)
        workspaces = [self._workspace() for _ in range(self.threads)]
        while len(queue) and budget > 0:
            batch, later = np.split(queue, [BATCH])
            # Each set gets a stretch of `moves` that is as long as its excess.
            excess = -self.room[batch]
            stops = np.cumsum(excess, dtype=np.int64)
            visits = np.stack([batch, stops - excess, stops, batch], axis=1)
            moves = np.empty((stops[-1], 3), np.int64)
            shares = np.array_split(visits, self.threads if len(batch) > SMALL_BATCH else 1)
            jobs = [
                (self.parts, self.choice, label, share, moves, *workspace)
                for share, workspace in zip(shares, workspaces, strict=False)
            ]
            self._side_by_side(repair.propose, jobs)
            overloaded = repair.push(self.choice, self.room, label, visits, moves, fed)
            queue = np.append(later, overloaded)
            budget -= max(len(batch), SMALL_BATCH)

    def _relabel(self, label: Array, budget: int) -> None:
        """Raise labels to their distance from spare room, searching at most `budget` sets."""
        distance = self._scratch(STUCK)
        level = self._spread(np.flatnonzero(self.room > 0), distance, budget, inward=True)
        if level is not None:
            # The search was cut short, so a set that it missed may lie just one level further.
            np.minimum(distance, level + 1, out=distance)
        np.maximum(label, distance, out=label)

    def _relabel_downstream(self, label: Array, overloaded: Array, budget: int) -> None:
        """Make exact the labels of the sets that the excess can reach, if they are at most `budget`.

        Where spare room is plentiful but far away, these are few, and `_relabel` would search all.
        """
        onward = self._scratch(STUCK)
        if self._spread(overloaded, onward, budget, inward=False) is not None:
            return
        is_reached = onward < STUCK
        # A set whose distance is already 0 is never entered, and keeps its label.
        distance = np.where(is_reached, np.int32(STUCK), np.int32(0))
        spare = np.flatnonzero(is_reached & (self.room > 0))
        self._spread(spare, distance, len(label), inward=True)
        np.maximum(label, distance, out=label)

    def _spread(self, frontier: Array, distance: Array, budget: int, inward: bool) -> int | None:
        """Fill in `distance` from these sets, breadth first. A path ends at any other with spare room.

        If that would search over `budget` sets, return the last level that is filled in.
        """
        distance[frontier] = 0
        level = 0
        while 0 < len(frontier) <= budget:
            # Threads only ever write the same distance, so their order does not matter.
            jobs = [
                (self.parts, self.choice, inward, share, distance, *self._workspace())
                for share in np.array_split(frontier, self.threads)
            ]
            self._side_by_side(repair.widen, jobs)
            budget -= len(frontier)
            level += 1
            frontier = np.flatnonzero(distance == level)
            frontier = frontier[self.room[frontier] <= 0]
        return level if len(frontier) else None

    def deal(self) -> Array:
        """Give each served row an order of its shown set, and return the codes of a Matching."""
        codes = self._array_for_codes()
        arrays = (self.choice, codes, self._scratch(0), self.capacity)
        self._pass_over_rows("dealing orders", self.kernels.deal, *arrays)
        return codes

    def _array_for_codes(self) -> Array:
        """Return an array that is wide enough for the codes: `choice` itself, where it will do."""
        graph = self.graph
        loads = np.maximum(self.room, 0, out=self.to_come)
        top_load = int(np.subtract(self.capacity, loads, out=loads).max(initial=0))
        if isinstance(graph, CyclicGraph):
            # Two bytes at least, so that one compiled kernel serves small and large tricks.
            return np.zeros(graph.rows, code_type(max(top_load * graph.width**2, 256)))
        wide_enough = code_type(max(top_load, 1) * graph.width)
        if wide_enough <= self.choice.dtype:
            return self.choice
        return np.zeros(graph.rows, wide_enough)


def _length(shares: list[Array]) -> int:
    """Count the ranks in one round, for the progress report."""
    return sum(int(np.diff(spans).sum()) for spans in shares)
