"""OR-Tools' maximum flow, from demands through edges into capacities."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from ortools.graph.python.max_flow import SimpleMaxFlow

from synth.errors import CrashError, TooLargeError

Numbers = NDArray[np.integer]


class LargestFlow(NamedTuple):
    carried: Numbers
    """By each edge."""
    crowded: Numbers
    """Rows whose demand outweighs the capacity next to them by all that is not carried."""


def largest_flow(
    rows: int, demand: int | Numbers, tails: Numbers, heads: Numbers, capacity: Numbers
) -> LargestFlow:
    """Edge e joins row `tails[e]` to node `heads[e]`."""
    source, sink = rows + len(capacity), rows + len(capacity) + 1
    if len(tails) + sink >= 2**30:  # Its indices would wrap without a word.
        raise TooLargeError(f"too large: OR-Tools cannot index {len(tails):,} edges")
    network = SimpleMaxFlow()
    for arcs in (
        (tails, rows + heads, np.max(demand) + 1),
        (source, np.arange(rows), demand),
        (rows + np.arange(len(capacity) + 1), sink, np.append(capacity, 0)),
    ):
        starts, ends, room = np.broadcast_arrays(*arcs)
        network.add_arcs_with_capacity(
            starts.astype(np.int32), ends.astype(np.int32), room.astype(np.int64)
        )
    if network.solve(source, sink) != network.OPTIMAL:
        raise CrashError("OR-Tools did not reach a maximum flow")
    carried = np.asarray(network.flows(np.arange(len(tails), dtype=np.int32)))
    side = np.array(network.get_source_side_min_cut())
    return LargestFlow(carried, np.sort(side[side < rows]))
