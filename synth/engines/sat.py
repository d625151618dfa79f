"""CaDiCaL, through pysat."""

import numpy as np
from pysat.solvers import Solver

from synth.model.formula import matching_formula
from synth.model.graph import Graph
from synth.model.matching import Matching, from_edges
from synth.runtime.watch import Watch


def search(graph: Graph, seed: int, watch: Watch) -> Matching | None:
    graph = graph.listed()
    rows, options, ends = graph.edges(seed)
    formula = matching_formula(rows, ends, graph.capacity)
    with Solver("cadical195", bootstrap_with=formula.clauses) as solver:
        if not solver.solve():
            return None
        used = np.array(solver.get_model()[: len(rows)]) > 0
    return from_edges(graph, rows[used], options[used])
