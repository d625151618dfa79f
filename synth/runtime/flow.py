"""OR-Tools' maximum flow, from demands through edges into capacities."""

import numpy as np
from numpy.typing import NDArray
from ortools.graph.python.max_flow import SimpleMaxFlow

from synth.errors import CrashError, TooLargeError

Numbers = NDArray[np.integer]


def largest_flow(
    rows: int, demand: int, tails: Numbers, heads: Numbers, capacity: Numbers
) -> Numbers:
    """What each edge carries, where edge e joins row `tails[e]` to node `heads[e]`."""
    source, sink = rows + len(capacity), rows + len(capacity) + 1
    if len(tails) + sink >= 2**30:  # Its indices would wrap without a word.
        raise TooLargeError(f"too large: OR-Tools cannot index {len(tails):,} edges")
    network = SimpleMaxFlow()
    for arcs in (
        (tails, rows + heads, demand),
        (source, np.arange(rows), demand),
        (rows + np.arange(len(capacity)), sink, capacity),
    ):
        starts, ends, room = np.broadcast_arrays(*arcs)
        network.add_arcs_with_capacity(
            starts.astype(np.int32), ends.astype(np.int32), room.astype(np.int64)
        )
    if network.solve(source, sink) != network.OPTIMAL:
        raise CrashError("OR-Tools did not reach a maximum flow")
    return np.asarray(network.flows(np.arange(len(tails), dtype=np.int32)))
