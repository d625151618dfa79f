"""Hopcroft-Karp, by networkx. It knows no capacities, so each order of a shown set is a node."""

import sys
import threading

import networkx as nx
import numpy as np

from synth.model.graph import NOWHERE, Graph
from synth.model.matching import Matching, from_edges
from synth.runtime.watch import Watch

_RECURSION_LIMIT = threading.Lock()
"""That limit is the whole process's, so only one thread may raise it at a time."""


def search(graph: Graph, seed: int, watch: Watch) -> Matching:
    graph = graph.listed()
    rows, options, ends = graph.edges(seed)
    # No shown set can use more orders than it has rows next to it.
    orders = np.minimum(graph.capacity, graph.degrees()).tolist()
    bipartite = nx.Graph()
    bipartite.add_nodes_from(range(graph.rows))
    for row, shown in zip(rows.tolist(), ends.tolist(), strict=True):
        bipartite.add_edges_from((row, (shown, order)) for order in range(orders[shown]))
    # It recurses along each augmenting path.
    with _RECURSION_LIMIT:
        usual = sys.getrecursionlimit()
        sys.setrecursionlimit(usual + graph.rows)
        try:
            partner = nx.bipartite.hopcroft_karp_matching(bipartite, top_nodes=range(graph.rows))
        finally:
            sys.setrecursionlimit(usual)
    shown_set = np.full(graph.rows, NOWHERE)
    for row in range(graph.rows):
        if row in partner:
            shown_set[row], _ = partner[row]
    used = shown_set[rows] == ends
    return from_edges(graph, rows[used], options[used])
