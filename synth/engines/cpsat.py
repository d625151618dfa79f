"""CP-SAT, with one Boolean for each edge."""

from typing import Any

import numpy as np
from ortools.sat.python import cp_model

from synth.model.graph import Graph
from synth.model.matching import Matching, from_edges, groups
from synth.model.ranking import Array
from synth.runtime.cpsat import satisfy
from synth.runtime.watch import Watch


def matching_model(rows: Array, ends: Array, capacity: Array) -> tuple[Any, list[Any]]:
    model = cp_model.CpModel()
    taken = [model.new_bool_var("") for _ in rows]
    for _, edges in groups(rows):
        model.add_exactly_one(taken[edge] for edge in edges)
    for shown, edges in groups(ends):
        model.add(sum(taken[edge] for edge in edges) <= int(capacity[shown]))
    return model, taken


def search(graph: Graph, seed: int, watch: Watch) -> Matching | None:
    graph = graph.listed()
    rows, options, ends = graph.edges(seed)
    model, taken = matching_model(rows, ends, graph.capacity)
    solver = satisfy(model, seed)
    if solver is None:
        return None
    used = np.array([solver.boolean_value(edge) for edge in taken])
    return from_edges(graph, rows[used], options[used])
