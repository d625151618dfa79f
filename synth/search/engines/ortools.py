"""Maximum flow with capacities, by OR-Tools."""

from synth.model.graph import Graph
from synth.model.matching import Matching, from_edges
from synth.runtime.flow import largest_flow
from synth.runtime.watch import Watch


def search(graph: Graph, seed: int, watch: Watch) -> Matching:
    graph = graph.listed()
    rows, options, ends = graph.edges(seed)
    used = largest_flow(graph.rows, 1, rows, ends, graph.capacity).carried > 0
    return from_edges(graph, rows[used], options[used])
