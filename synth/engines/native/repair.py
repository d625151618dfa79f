"""Push-relabel: move rows out of overloaded shown sets, until none can be moved.

A set's label never exceeds the number of moves that separate it from spare room. Rows move
downhill, and a set that cannot shed its excess rises. Goldberg and Tarjan, JACM 35(4), 1988.
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numba.extending import overload

from synth.engines.native.implicit import unsigned
from synth.model.ranking import Array
from synth.runtime.jit import kernel

STUCK = np.iinfo(np.int32).max - 1
"""The label of a set from which no spare room can be reached."""


def find_arcs(g: Any, *arguments: Any) -> int:
    """Stands for the `find_arcs` that suits the graph's type. Numba picks it when compiling."""
    raise NotImplementedError("only compiled code can call this")


@overload(find_arcs, strict=False, jit_options={"_nrt": False})  # type: ignore[untyped-decorator]
def _pick_find_arcs(g: Any, *arguments: Any) -> Callable[..., int]:
    chosen: Any = sys.modules[g.instance_class.__module__].find_arcs
    return lambda g, *arguments: chosen(g, *arguments)


@kernel
def propose(
    g: Any,
    parts: int,
    choice: Array,
    label: Array,
    visits: Array,
    moves: Array,
    arcs: Array,
    scratch: Array,
) -> None:
    """Find downhill moves for overloaded sets. It changes nothing shared, so threads may share it out.

    A visit is a set, the start and the end of its stretch of `moves`, and a label. It comes back
    with the end of what was found and, if that is too little, the lowest label next to the set.
    """
    for visit in visits:
        shown, found, enough = visit[0], visit[1], visit[2]
        lowest, height, moved = STUCK - 1, label[shown], -1
        for turn in range(parts):
            for arc in range(
                find_arcs(g, choice, shown, (turn + shown) % parts, False, arcs, scratch)
            ):
                row, end = arcs[unsigned(arc), 0], arcs[unsigned(arc), 2]
                if label[unsigned(end)] >= height:
                    lowest = min(lowest, label[unsigned(end)])
                elif row != moved:
                    moves[found, 0], moves[found, 1], moves[found, 2] = row, arcs[arc, 1], end
                    found, moved = found + 1, row
                    if found == enough:
                        break
            if found == enough:
                lowest = -1
                break
        visit[2], visit[3] = found, lowest


@kernel
def push(
    choice: Array, room: Array, label: Array, visits: Array, moves: Array, fed: Array
) -> Array:
    """Make the moves that are still downhill, raise the sets that had too few, and list the overloaded."""
    overloaded, count = np.empty(len(visits) + len(moves), np.int64), 0
    for visit in visits:
        fed[visit[0]] = False
    for visit in visits:
        shown, lowest = visit[0], visit[3]
        for move in range(visit[1], visit[2]):
            end = moves[move, 2]
            if label[end] >= label[shown]:
                lowest = min(lowest, label[end])
                continue
            choice[moves[move, 0]], fed[end] = moves[move, 1] + 1, True
            room[shown] += 1
            room[end] -= 1
            if room[end] == 0:
                label[end] = 1
            elif room[end] == -1:
                overloaded[count], count = end, count + 1
        # A row that has just arrived may have moves that the visit did not see.
        if lowest >= 0 and not fed[shown] and room[shown] < 0:
            label[shown] = lowest + 1
        if room[shown] < 0 and label[shown] < STUCK:
            overloaded[count], count = shown, count + 1
    return overloaded[:count]


@kernel
def widen(
    g: Any, parts: int, choice: Array, frontier: Array, distance: Array, arcs: Array, scratch: Array
) -> None:
    """One level of a breadth-first search backwards from spare room."""
    for shown in frontier:
        further = distance[shown] + 1
        for part in range(parts):
            for arc in range(find_arcs(g, choice, shown, part, True, arcs, scratch)):
                end = unsigned(arcs[unsigned(arc), 2])
                if distance[end] > further:
                    distance[end] = further
