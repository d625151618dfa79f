"""MiniCard, through pysat: a SAT solver that counts for itself, and so needs no encoding of sums."""

import numpy as np
from pysat.solvers import Solver

from synth.model.graph import Graph
from synth.model.matching import Matching, from_edges, groups, load_bounds
from synth.runtime.watch import Watch


def search(graph: Graph, seed: int, watch: Watch) -> Matching | None:
    graph = graph.listed()
    rows, options, ends = graph.edges(seed)
    with Solver("minicard") as solver:
        # Edge e is taken if the variable e + 1 is true.
        for _, edges in groups(rows):
            taken = (edges + 1).tolist()
            solver.add_clause(taken)
            solver.add_atmost(taken, 1)
        for edges, least, most in load_bounds(rows, ends, graph.capacity):
            if least > most:
                return None
            taken = (edges + 1).tolist()
            not_taken = [-literal for literal in taken]
            solver.add_atmost(taken, most)
            solver.add_atmost(not_taken, len(edges) - least)
        if not solver.solve():
            return None
        used = np.array(solver.get_model()[: len(rows)]) > 0
    return from_edges(graph, rows[used], options[used])
