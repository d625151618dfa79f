"""CaDiCaL, through pysat."""

import numpy as np
from pysat.solvers import Solver

from synth.model.formula import Formula, matching_formula
from synth.model.graph import Graph
from synth.model.matching import Matching, from_edges
from synth.model.ranking import Array
from synth.runtime.watch import Watch


def true_edges(formula: Formula, edges: int) -> Array | None:
    with Solver("cadical195") as solver:
        for clause in formula.clauses:
            solver.add_clause(clause)
        return np.array(solver.get_model()[:edges]) > 0 if solver.solve() else None


def search(graph: Graph, seed: int, watch: Watch) -> Matching | None:
    graph = graph.listed()
    rows, options, ends = graph.edges(seed)
    used = true_edges(matching_formula(rows, ends, graph.capacity), len(rows))
    return None if used is None else from_edges(graph, rows[used], options[used])
