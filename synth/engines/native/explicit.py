"""Kernels that walk a ListedGraph. Each has a twin in `implicit`."""

from typing import NamedTuple

import numpy as np

from synth.model.graph import NOWHERE, ListedGraph
from synth.model.ranking import Array
from synth.runtime.jit import inner, kernel


class Explicit(NamedTuple):
    """A ListedGraph, with the rows next to each shown set."""

    ends: Array
    starts: Array
    neighbours: Array


def flatten(graph: ListedGraph) -> Explicit:
    starts = np.concatenate([[0], np.cumsum(graph.degrees())])
    g = Explicit(np.ascontiguousarray(graph.ends, np.int32), starts, np.empty(starts[-1], np.int32))
    list_neighbours(g, starts.copy())
    return g


@kernel
def list_neighbours(g: Explicit, cursor: Array) -> None:
    for row in range(len(g.ends)):
        for shown in g.ends[row]:
            if shown != NOWHERE:
                g.neighbours[cursor[shown]] = row
                cursor[shown] += 1


@kernel
def place_greedily(
    g: Explicit,
    spans: Array,
    choice: Array,
    room: Array,
    to_come: Array,
    scale: Array,
    noise: Array,
) -> None:
    for row in range(spans[0, 0], spans[0, 1]):
        best_score, luck = -(1 << 62), (row * 5) & (len(noise) // 2 - 1)
        for option, shown in enumerate(g.ends[row]):
            if shown != NOWHERE:
                left = to_come[shown]
                score = room[shown] * scale[left, 0] + scale[left, 1] + noise[luck + option]
                to_come[shown] -= 1
                if score > best_score:
                    choice[row], best_score = option + 1, score
        if choice[row]:
            room[g.ends[row, choice[row] - 1]] -= 1


@kernel
def deal(
    g: Explicit, spans: Array, choice: Array, codes: Array, dealt: Array, capacity: Array
) -> None:
    for row in range(spans[0, 0], spans[0, 1]):
        if choice[row]:
            option = choice[row] - 1
            shown = g.ends[row, option]
            order = dealt[shown]
            dealt[shown] += 1
            codes[row] = order * g.ends.shape[1] + option + 1 if order < capacity[shown] else 0


@inner
def find_arcs(
    g: Explicit, choice: Array, shown: int, part: int, inward: bool, arcs: Array, scratch: Array
) -> int:
    count = 0
    for index in range(g.starts[shown], g.starts[shown + 1]):
        row = g.neighbours[index]
        now = choice[row] - 1
        if (g.ends[row, now] == shown) != inward:
            for other in range(now if inward else 0, now + 1 if inward else g.ends.shape[1]):
                end = g.ends[row, other]
                arcs[count, 0], arcs[count, 1], arcs[count, 2] = row, other, end
                count += (end != shown) & (end != NOWHERE)
    return count
