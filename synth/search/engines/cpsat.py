"""CP-SAT, with one Boolean for each edge."""

from typing import Any

import numpy as np
from ortools.sat.python import cp_model

from synth.model.graph import Graph
from synth.model.matching import Matching, from_edges, groups, load_bounds
from synth.model.ranking import Array
from synth.runtime.cpsat import new_solver, satisfy
from synth.runtime.watch import Watch

EDGES_A_SECOND = 2000
"""Local search gets one of CP-SAT's deterministic seconds for so many edges."""


def matching_model(rows: Array, ends: Array, capacity: Array) -> tuple[Any, list[Any]]:
    """Return a model in which each row takes one edge, and the Booleans that say which."""
    model = cp_model.CpModel()
    taken = [model.new_bool_var("") for _ in rows]
    for _, edges in groups(rows):
        model.add_exactly_one(taken[edge] for edge in edges)
    for edges, least, most in load_bounds(rows, ends, capacity):
        load = cp_model.LinearExpr.sum([taken[edge] for edge in edges])
        model.add_linear_constraint(load, least, most)
    return model, taken


def search(graph: Graph, seed: int, watch: Watch) -> Matching | None:
    graph = graph.listed()
    rows, options, ends = graph.edges(seed)
    model, taken = matching_model(rows, ends, graph.capacity)
    # Local search suits a tight assignment far better than CP-SAT's own, but it cannot refute.
    solver = new_solver(seed)
    solver.parameters.use_ls_only = True
    solver.parameters.cp_model_presolve = False
    solver.parameters.symmetry_level = 0
    solver.parameters.max_deterministic_time = len(rows) / EDGES_A_SECOND
    if solver.solve(model) != cp_model.OPTIMAL:
        solver = satisfy(model, seed)
    if solver is None:
        return None
    used = np.array([solver.boolean_value(edge) for edge in taken])
    return from_edges(graph, rows[used], options[used])
