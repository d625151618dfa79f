"""Maximum flow with capacities, by OR-Tools."""

import numpy as np
from ortools.graph.python.max_flow import SimpleMaxFlow

from synth.errors import CrashError, TooLargeError
from synth.model.graph import Graph
from synth.model.matching import Matching, from_edges
from synth.runtime.watch import Watch


def search(graph: Graph, seed: int, watch: Watch) -> Matching:
    graph = graph.listed()
    rows, options, ends = graph.edges(seed)
    sets = len(graph.capacity)
    source, sink = graph.rows + sets, graph.rows + sets + 1
    if len(rows) + sink >= 2**30:  # Its indices would wrap without a word.
        raise TooLargeError(f"too large: OR-Tools cannot index {len(rows):,} edges")
    network = SimpleMaxFlow()

    def connect(*arcs: object) -> None:
        tails, heads, capacity = np.broadcast_arrays(*arcs)  # type: ignore[arg-type]
        network.add_arcs_with_capacity(
            tails.astype(np.int32), heads.astype(np.int32), capacity.astype(np.int64)
        )

    connect(rows, graph.rows + ends, 1)
    connect(source, np.arange(graph.rows), 1)
    connect(graph.rows + np.arange(sets), sink, graph.capacity)
    if network.solve(source, sink) != network.OPTIMAL:
        raise CrashError("OR-Tools did not reach a maximum flow")
    used = network.flows(np.arange(len(rows), dtype=np.int32)) > 0
    return from_edges(graph, rows[used], options[used])
