"""Kernels that walk a ListedGraph. These are the plainest of the three sets, so read them first.

A pass is given one span of rows.
"""

from typing import NamedTuple

import numpy as np

from synth.model.graph import NOWHERE, ListedGraph
from synth.model.ranking import Array
from synth.runtime.jit import inner, kernel
from synth.search.engines.native.scores import NO_SCORE, noise_start


class FlatListedGraph(NamedTuple):
    """A ListedGraph as arrays, which Numba can take."""

    ends: Array
    starts: Array
    neighbours: Array
    """The rows next to a shown set are `neighbours[starts[shown] : starts[shown + 1]]`."""


def flatten(graph: ListedGraph) -> FlatListedGraph:
    ends = np.ascontiguousarray(graph.ends, np.int32)
    starts = np.concatenate([[0], np.cumsum(graph.degrees())])
    flat = FlatListedGraph(ends, starts, np.empty(starts[-1], np.int32))
    list_neighbours(flat, starts.copy())
    return flat


@kernel
def list_neighbours(graph: FlatListedGraph, cursor: Array) -> None:
    """Fill in `neighbours`. `cursor[shown]` is where that set's next row goes."""
    for row in range(len(graph.ends)):
        for shown in graph.ends[row]:
            if shown != NOWHERE:
                graph.neighbours[cursor[shown]] = row
                cursor[shown] += 1


@kernel
def place_greedily(
    graph: FlatListedGraph,
    spans: Array,
    choice: Array,
    room: Array,
    to_come: Array,
    scale: Array,
    noise: Array,
) -> None:
    """Give each row to the shown set with the best score."""
    for row in range(spans[0, 0], spans[0, 1]):
        best = NO_SCORE
        luck = noise_start(noise, row)
        for option, shown in enumerate(graph.ends[row]):
            if shown != NOWHERE:
                left = to_come[shown]
                score = room[shown] * scale[left, 0] + scale[left, 1] + noise[luck + option]
                to_come[shown] -= 1
                if score > best:
                    best = score
                    choice[row] = option + 1
        if choice[row]:
            room[graph.ends[row, choice[row] - 1]] -= 1


@kernel
def deal(
    graph: FlatListedGraph, spans: Array, choice: Array, codes: Array, dealt: Array, capacity: Array
) -> None:
    """Number the rows of each shown set, and leave those past its capacity unserved."""
    width = graph.ends.shape[1]
    for row in range(spans[0, 0], spans[0, 1]):
        if choice[row]:
            option = choice[row] - 1
            shown = graph.ends[row, option]
            order = dealt[shown]
            dealt[shown] += 1
            codes[row] = order * width + option + 1 if order < capacity[shown] else 0


@inner
def find_arcs(
    graph: FlatListedGraph,
    choice: Array,
    shown: int,
    part: int,
    inward: bool,
    arcs: Array,
    scratch: Array,
) -> int:
    """List the arcs of all the rows next to `shown`: see `repair.find_arcs`."""
    width = graph.ends.shape[1]
    count = 0
    for index in range(graph.starts[shown], graph.starts[shown + 1]):
        row = graph.neighbours[index]
        taken = choice[row] - 1
        is_here = graph.ends[row, taken] == shown
        if is_here != inward:
            # Inward, only the option that the row has taken matters. Outward, all of them do.
            first = taken if inward else 0
            stop = taken + 1 if inward else width
            for other in range(first, stop):
                end = graph.ends[row, other]
                arcs[count, 0] = row
                arcs[count, 1] = other
                arcs[count, 2] = end
                # To save a branch, each arc is written, and kept only if it is counted.
                count += (end != shown) & (end != NOWHERE)
    return count
