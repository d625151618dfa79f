"""The cheapest full matching, as a minimum-cost flow in OR-Tools, and the prices that prove it."""

import numpy as np
from ortools.graph.python.min_cost_flow import SimpleMinCostFlow

from synth.errors import CrashError
from synth.model.ranking import Array
from synth.runtime.watch import Watch


def cheapest(
    rows: Array, heads: Array, costs: Array, capacity: Array, funnel_ends: Array | None = None
) -> Array | None:
    """Pick one edge for each row, within the capacities, at the least cost.

    Edge k leads from `rows[k]` to the node `heads[k]`. Heads past the last node are **funnels**:
    each passes at most one row on, to its node in `funnel_ends`. Return a mask of the edges picked,
    or None if the rows do not fit.
    """
    if funnel_ends is None:
        funnel_ends = np.zeros(0, int)
    # The vertices are the nodes, the funnels, the sink and the rows, in that order.
    nodes = np.arange(len(capacity))
    funnels = len(nodes) + np.arange(len(funnel_ends))
    sink = len(nodes) + len(funnels)
    distinct_rows, row_numbers = np.unique(rows, return_inverse=True)

    network = SimpleMinCostFlow()
    _add_arcs(network, sink + 1 + row_numbers, heads, room=1, cost=costs)
    _add_arcs(network, funnels, funnel_ends, room=1, cost=0)
    _add_arcs(network, nodes, sink, room=capacity, cost=0)
    supplies = np.append(-len(distinct_rows), np.ones(len(distinct_rows), np.int64))
    network.set_nodes_supplies(sink + np.arange(len(supplies), dtype=np.int32), supplies)

    status = network.solve()
    if status == network.INFEASIBLE:
        return None
    if status != network.OPTIMAL:
        raise CrashError(f"OR-Tools' minimum-cost flow stopped with the status {status.name}")
    return np.asarray(network.flows(np.arange(len(rows), dtype=np.int32)) > 0)


def least_prices(vertices: int, tails: Array, heads: Array, gains: Array, watch: Watch) -> Array:
    """Solve `price[head] >= price[tail] + gain` for every arc, by Bellman and Ford's method."""
    prices = np.zeros(vertices, np.int64)
    for _ in range(vertices):
        watch.tick("pricing the displays")
        needed = prices[tails] + gains
        too_low = needed > prices[heads]
        if not too_low.any():
            break
        np.maximum.at(prices, heads[too_low], needed[too_low])
    return prices


def _add_arcs(
    network: SimpleMinCostFlow,
    tails: Array,
    heads: Array | int,
    room: Array | int,
    cost: Array | int,
) -> None:
    tails, heads, room, cost = np.broadcast_arrays(tails, heads, room, cost)
    network.add_arcs_with_capacity_and_unit_cost(
        tails.astype(np.int32), heads.astype(np.int32), room.astype(np.int64), cost.astype(np.int64)
    )
