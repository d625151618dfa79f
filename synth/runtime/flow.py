"""OR-Tools' maximum flow, from demands through edges into capacities."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from ortools.graph.python.max_flow import SimpleMaxFlow

from synth.errors import CrashError, TooLargeError

Numbers = NDArray[np.integer]


class LargestFlow(NamedTuple):
    carried: Numbers
    """The flow along each edge."""
    crowded: Numbers
    """The rows on the source's side of a minimum cut: a Hall violator, unless all is carried."""


def largest_flow(
    rows: int, demand: int | Numbers, tails: Numbers, heads: Numbers, capacity: Numbers
) -> LargestFlow:
    """Send as much as possible of each row's `demand` to nodes that each have a `capacity`.

    Edge e joins row `tails[e]` to node `heads[e]`, and can carry any amount.
    """
    # OR-Tools numbers the rows first, then the nodes, then these two.
    source = rows + len(capacity)
    sink = source + 1
    if len(tails) + sink >= 2**30:  # Its indices would wrap without a word.
        raise TooLargeError(f"too large: OR-Tools cannot index {len(tails):,} edges")
    network = SimpleMaxFlow()

    def add_arcs(*starts_ends_and_room: ArrayLike) -> None:
        starts, ends, room = np.broadcast_arrays(*starts_ends_and_room)
        network.add_arcs_with_capacity(
            starts.astype(np.int32), ends.astype(np.int32), room.astype(np.int64)
        )

    add_arcs(tails, rows + heads, np.max(demand) + 1)
    add_arcs(source, np.arange(rows), demand)
    # The last of these is an empty arc from the source, so that the sink always exists.
    add_arcs(rows + np.arange(len(capacity) + 1), sink, np.append(capacity, 0))
    if network.solve(source, sink) != network.OPTIMAL:
        raise CrashError("OR-Tools did not reach a maximum flow")
    carried = np.asarray(network.flows(np.arange(len(tails), dtype=np.int32)))
    side = np.array(network.get_source_side_min_cut())
    return LargestFlow(carried, np.sort(side[side < rows]))
