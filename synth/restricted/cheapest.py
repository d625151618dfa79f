"""Minimum-cost flow, by OR-Tools."""

import numpy as np
from ortools.graph.python.min_cost_flow import SimpleMinCostFlow

from synth.errors import CrashError
from synth.model.ranking import Array


def cheapest(
    rows: Array, heads: Array, costs: Array, capacity: Array, via: Array | None = None
) -> Array | None:
    """Pick one edge for each row, within the capacities, at least cost. None if there is no way.

    Heads past the capacities are funnels: each passes one row on, to the node that `via` gives.
    """
    via = np.zeros(0, int) if via is None else via
    nodes = len(capacity)
    sink = nodes + len(via)
    distinct, tails = np.unique(rows, return_inverse=True)
    network = SimpleMinCostFlow()
    for arcs in (
        (sink + 1 + tails, heads, 1, costs),
        (nodes + np.arange(len(via)), via, 1, 0),
        (np.arange(nodes), sink, capacity, 0),
    ):
        a, b, room, cost = np.broadcast_arrays(*arcs)
        network.add_arcs_with_capacity_and_unit_cost(
            a.astype(np.int32), b.astype(np.int32), room.astype(np.int64), cost.astype(np.int64)
        )
    supplies = np.append(-len(distinct), np.ones(len(distinct), np.int64))
    network.set_nodes_supplies(sink + np.arange(len(supplies), dtype=np.int32), supplies)
    if (status := network.solve()) == network.INFEASIBLE:
        return None
    if status != network.OPTIMAL:
        raise CrashError(f"OR-Tools' minimum-cost flow stopped with the status {status.name}")
    return np.asarray(network.flows(np.arange(len(rows), dtype=np.int32)) > 0)
