"""Hopcroft-Karp on the explicit graph of hands and ordered tuples."""

import sys

import networkx as nx
import numpy as np

from synth.model.graph import Graph
from synth.model.matching import Matching, from_edges
from synth.runtime.watch import Watch


def search(graph: Graph, seed: int, watch: Watch) -> Matching:
    graph = graph.listed()
    rows, options, ends = graph.edges(seed)
    # No shown set can use more orders than it has rows next to it.
    orders = np.minimum(graph.capacity, graph.degrees()).tolist()
    tuples = nx.Graph()
    tuples.add_nodes_from(range(graph.rows))
    for row, shown in zip(rows.tolist(), ends.tolist(), strict=True):
        tuples.add_edges_from((row, (shown, order)) for order in range(orders[shown]))
    # It recurses along each augmenting path.
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(usual + graph.rows)
    try:
        partner = nx.bipartite.hopcroft_karp_matching(tuples, top_nodes=range(graph.rows))
    finally:
        sys.setrecursionlimit(usual)
    shown_set = np.array([partner.get(row, (-1,))[0] for row in range(graph.rows)])
    used = shown_set[rows] == ends
    return from_edges(graph, rows[used], options[used])
