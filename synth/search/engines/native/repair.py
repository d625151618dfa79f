"""Push-relabel: move rows out of overloaded shown sets, until none can be moved.

A set's label never exceeds the number of moves that separate it from spare room. Rows move
downhill, and a set that cannot shed its excess rises. Goldberg and Tarjan, JACM 35(4), 1988.

A row is a situation, and its options lead to the shown sets that it may take. `__init__.py` describes
the arrays `choice`, `room` and `label`, and calls these kernels: `propose` on several threads, then
`push` on one, and now and then `widen` to correct the labels. `graph` is a graph as plain arrays, and
each set's arcs are listed in a number of `parts`, so that a visit can stop early.
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numba.extending import overload

from synth.model.ranking import Array
from synth.runtime.jit import kernel, prefetch, unsigned

STUCK = np.iinfo(np.int32).max - 1
"""The label of a set from which no spare room can be reached."""
ENOUGH = -1
"""Stands in for a visit's lowest label, if it found all the moves that it needs."""


def find_arcs(graph: Any, *arguments: Any) -> int:
    """Stand for `find_arcs(graph, choice, shown, part, inward, arcs, scratch)` of the graph's module.

    That writes one `part` of a shown set's arcs into `arcs`, and returns how many there are.
    An arc is (row, option, end): a row next to the set, with an option that leads to another set.
    Outward, the row is at `shown`, and could move to `end`. Inward, it is at `end`, and could
    move to `shown`.
    """
    raise NotImplementedError("only compiled code can call this")


@overload(find_arcs, strict=False, jit_options={"_nrt": False})  # type: ignore[untyped-decorator]
def _pick_find_arcs(graph: Any, *arguments: Any) -> Callable[..., int]:
    """Numba calls this with the type of the graph, when it compiles a call of `find_arcs`."""
    chosen: Any = sys.modules[graph.instance_class.__module__].find_arcs
    return lambda graph, *arguments: chosen(graph, *arguments)


@kernel
def propose(
    graph: Any,
    parts: int,
    choice: Array,
    label: Array,
    visits: Array,
    moves: Array,
    arcs: Array,
    scratch: Array,
) -> None:
    """Find downhill arcs out of overloaded sets, and write them into `moves`.

    A visit is (set, start, stop, lowest), and may fill `moves[start:stop]`. It comes back with
    `stop` at the end of what it found, and `lowest` either ENOUGH or the lowest label that is next
    to the set and not downhill. No two visits write to one entry, so threads may share them out.
    """
    for visit in visits:
        shown = visit[0]
        cursor = visit[1]
        stop = visit[2]
        height = label[shown]
        lowest = STUCK - 1
        last_moved = -1
        for step in range(parts):
            part = (step + shown) % parts
            found = find_arcs(graph, choice, shown, part, False, arcs, scratch)
            for arc in range(found):  # Let the cache misses overlap.
                prefetch(label, arcs[unsigned(arc), 2])
            for arc in range(found):
                row = arcs[unsigned(arc), 0]
                end = arcs[unsigned(arc), 2]
                if label[unsigned(end)] >= height:
                    lowest = min(lowest, label[unsigned(end)])
                elif row != last_moved:  # A row's arcs are listed together, and it can take one.
                    moves[cursor, 0] = row
                    moves[cursor, 1] = arcs[arc, 1]
                    moves[cursor, 2] = end
                    cursor += 1
                    last_moved = row
                    if cursor == stop:
                        break
            if cursor == stop:
                lowest = ENOUGH
                break
        visit[2] = cursor
        visit[3] = lowest


@kernel
def push(
    choice: Array, room: Array, label: Array, visits: Array, moves: Array, fed: Array
) -> Array:
    """Make the proposed moves that are still downhill, and raise the sets that had too few.

    It returns the sets that need another visit. `fed` marks those that get a row meanwhile.
    """
    overloaded = np.empty(len(visits) + len(moves), np.int64)
    count = 0
    for visit in visits:
        fed[visit[0]] = False
    for visit in visits:
        shown = visit[0]
        lowest = visit[3]
        for move in range(visit[1], visit[2]):
            end = moves[move, 2]
            if label[end] >= label[shown]:
                lowest = min(lowest, label[end])
                continue
            row = moves[move, 0]
            choice[row] = moves[move, 1] + 1
            fed[end] = True
            room[shown] += 1
            room[end] -= 1
            if room[end] == 0:
                label[end] = 1
            elif room[end] == -1:
                overloaded[count] = end
                count += 1
        # A row that has just arrived may have moves that the visit did not see.
        if lowest != ENOUGH and not fed[shown] and room[shown] < 0:
            label[shown] = lowest + 1
        if room[shown] < 0 and label[shown] < STUCK:
            overloaded[count] = shown
            count += 1
    return overloaded[:count]


@kernel
def widen(
    graph: Any,
    parts: int,
    choice: Array,
    inward: bool,
    frontier: Array,
    distance: Array,
    arcs: Array,
    scratch: Array,
) -> None:
    """Take a breadth-first search one level past its `frontier`, along arcs of one direction."""
    for shown in frontier:
        further = distance[shown] + 1
        for part in range(parts):
            found = find_arcs(graph, choice, shown, part, inward, arcs, scratch)
            for arc in range(found):
                prefetch(distance, arcs[unsigned(arc), 2])
            for arc in range(found):
                end = unsigned(arcs[unsigned(arc), 2])
                if distance[end] > further:
                    distance[end] = further
