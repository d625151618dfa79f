"""Push-relabel: move rows out of overloaded shown sets, until none can be moved.

A set's label never exceeds the number of moves that separate it from spare room. Rows move
downhill, and a set that cannot shed its excess rises. Goldberg and Tarjan, JACM 35(4), 1988.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba.extending import overload

from synth.engines.native import explicit, implicit
from synth.engines.native.implicit import unsigned
from synth.engines.native.jit import kernel
from synth.model.ranking import Array

STUCK = np.iinfo(np.int32).max - 1
"""The label of a set from which no spare room can be reached."""


def find_arcs(g: Any, *arguments: Any) -> int:
    """Stands for the `find_arcs` that suits the graph's type. Numba picks it when compiling."""
    raise NotImplementedError("only compiled code can call this")


@overload(find_arcs, strict=False, jit_options={"_nrt": False})  # type: ignore[untyped-decorator]
def _pick_find_arcs(g: Any, *arguments: Any) -> Callable[..., int]:
    chosen: Any = (implicit if g.instance_class is implicit.Implicit else explicit).find_arcs
    return lambda g, *arguments: chosen(g, *arguments)


@kernel
def discharge(
    g: Any,
    parts: int,
    choice: Array,
    room: Array,
    label: Array,
    overloaded: Array,
    budget: int,
    arcs: Array,
    scratch: Array,
) -> None:
    """Unload the overloaded sets, and those that this overloads, for at most `budget` visits."""
    # Each set in the queue has excess of its own, so the queue never outgrows the total.
    size = 1
    for shown in overloaded:
        size -= room[shown]
    queue = np.empty(size, np.int64)
    head, tail = 0, len(overloaded)
    for index in range(tail):
        queue[index] = overloaded[index]
    while head < tail and head < budget:
        shown = queue[head % size]
        head += 1
        lowest, height, moved = STUCK - 1, label[shown], -1
        if height == STUCK:
            continue
        for turn in range(parts):
            part = (turn + head) % parts
            for arc in range(find_arcs(g, choice, shown, part, False, arcs, scratch)):
                row, end = arcs[unsigned(arc), 0], arcs[unsigned(arc), 2]
                if label[unsigned(end)] >= height:
                    lowest = min(lowest, label[unsigned(end)])
                elif row != moved:
                    choice[row], moved = arcs[arc, 1] + 1, row
                    room[shown] += 1
                    room[end] -= 1
                    if room[end] == 0:
                        label[end] = 1
                    elif room[end] == -1:
                        queue[tail % size] = end
                        tail += 1
                    if room[shown] == 0:
                        break
            if room[shown] == 0:
                break
        else:
            label[shown] = lowest + 1
            queue[tail % size] = shown
            tail += 1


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
