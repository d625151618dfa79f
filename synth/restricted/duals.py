"""Prices that prove a constrained search right: see `check/prices.py`."""

from typing import NamedTuple

import numpy as np

from synth.model.graph import NOWHERE, ListedGraph
from synth.model.ranking import Array
from synth.restricted.balance import fair_share
from synth.restricted.nearest import Wishes
from synth.runtime.watch import Watch

SCALE = 10**7
"""The linear programme's prices are rounded to multiples of one over this."""


class Dual(NamedTuple):
    change: int
    nodes: Array
    wishes: Array | None = None
    places: tuple[int, ...] = ()


def flow_prices(
    graph: ListedGraph, wishes: Wishes, nodes: Array, kept: Array, watch: Watch
) -> Dual:
    """The least prices at which no row of a cheapest flow would rather move."""
    wishers, display, via = wishes.displays
    keeps, surcharge = kept[wishers] >= 0, np.zeros(graph.rows, np.int64)
    if np.count_nonzero(keeps) == len(via):  # Every display that is wished for is kept.
        surcharge[wishers] = 1
        return Dual(1, np.zeros(len(graph.capacity), np.int64), surcharge)
    funnels, where = len(graph.capacity) + np.arange(len(via)), nodes.copy()
    where[wishers[keeps]] = funnels[display[keeps]]
    rows, columns = np.nonzero(graph.ends != NOWHERE)
    unused = np.bincount(display[keeps], minlength=len(via)) == 0
    # Each triple says: the head costs at least the tail and so much more.
    paying = (kept < 0).astype(int)
    tails, heads, gains = (
        np.concatenate(parts)
        for parts in zip(
            (where[rows], graph.ends[rows, columns], paying[rows] - 1),
            (where[wishers], funnels[display], paying[wishers]),
            (via, funnels, via * 0),
            (funnels[unused], via[unused], via[unused] * 0),
            strict=True,
        )
    )
    price = np.zeros(len(graph.capacity) + len(via), np.int64)
    for _ in price:
        watch.tick("pricing the displays")
        if not (short := price[tails] + gains > price[heads]).any():
            break
        np.maximum.at(price, heads[short], (price[tails] + gains)[short])
    surcharge[wishers] = np.maximum(price[funnels] - price[via], 0)[display]
    return Dual(1, price[: len(graph.capacity)], surcharge)


def balance_prices(
    graph: ListedGraph, hides: Array, wishes: Wishes | None, watch: Watch
) -> Dual | None:
    """The dual of the linear programme. It cannot see what only whole numbers rule out."""
    from ortools.linear_solver.pywraplp import Solver

    watch.tick("pricing the places")
    solver, change = Solver.CreateSolver("GLOP"), int(wishes is not None)
    wishers, display, via = wishes.displays if wishes else np.zeros((3, 0), int)
    pays = [solver.NumVar(-solver.infinity(), solver.infinity(), "") for _ in range(graph.rows)]
    node, extra, up, down = (
        [solver.NumVar(0, 1000, "") for _ in range(count)]
        for count in (len(graph.capacity), len(via), hides.shape[2], hides.shape[2])
    )
    wish = dict(zip(wishers.tolist(), display.tolist(), strict=True))
    for row, column in np.argwhere(graph.ends != NOWHERE).tolist():
        end = graph.ends[row, column]
        price = node[end] + sum(up[p] - down[p] for p in np.flatnonzero(hides[row, column]))
        solver.Add(pays[row] <= price + change)
        if row in wish and via[wish[row]] == end:
            solver.Add(pays[row] <= price + extra[wish[row]])
    least, most = fair_share(graph, hides)
    charged = sum(
        int(room) * price for room, price in zip(graph.capacity, node, strict=True)
    ) + sum(extra)
    solver.Maximize(sum(pays) - charged - most * sum(up) + least * sum(down))
    if solver.Solve() != solver.OPTIMAL:
        return None
    nodes, extras, ups, downs = (
        np.array([max(round(SCALE * v.solution_value()), 0) for v in some], np.int64)
        for some in (node, extra, up, down)
    )
    surcharge = np.zeros(graph.rows, np.int64)
    surcharge[wishers] = extras[display]
    return Dual(SCALE * change, nodes, surcharge if wishes else None, tuple((ups - downs).tolist()))
