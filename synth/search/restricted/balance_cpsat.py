"""Settle `--balanced` exactly, with CP-SAT. It is slow to load, so this is apart from `balance.py`."""

import numpy as np
from ortools.sat.python import cp_model

from synth.model.graph import NOWHERE, ListedGraph
from synth.model.matching import groups
from synth.model.ranking import Array
from synth.runtime.cpsat import satisfy
from synth.runtime.watch import Watch
from synth.search.engines.cpsat import matching_model
from synth.search.restricted.balance import fair_share
from synth.search.restricted.nearest import Wishes
from synth.search.restricted.pinned import ANY_DISPLAY, Assignment


def balance_by_cpsat(
    graph: ListedGraph, hides: Array, wishes: Wishes | None, seed: int, watch: Watch
) -> Assignment | None:
    """Find a balanced matching that grants the most wishes. None means that none is balanced."""
    watch.tick("balancing with CP-SAT")
    rows, columns, ends = graph.edges(seed)
    model, taken = matching_model(rows, ends, graph.capacity)
    for hides_the_place in hides[rows, columns].T:
        times = cp_model.LinearExpr.sum([taken[edge] for edge in np.flatnonzero(hides_the_place)])
        model.add_linear_constraint(times, *fair_share(graph, hides))
    keeps = {}
    if wishes is not None:
        for edge in np.flatnonzero(wishes.nodes[rows] == ends):
            keeps[rows[edge]] = model.new_bool_var("")
            model.add_implication(keeps[rows[edge]], taken[edge])
        for _, rivals in groups(wishes.displays):
            model.add_at_most_one(keeps[row] for row in wishes.rows[rivals])
        model.maximize(sum(keeps.values()))

    solver = satisfy(model, seed)
    if solver is None:
        return None
    used = np.array([solver.boolean_value(edge) for edge in taken])
    nodes = np.full(graph.rows, NOWHERE)
    nodes[rows[used]] = ends[used]
    if wishes is None:
        return Assignment(nodes)
    keepers = [row for row, keep in keeps.items() if solver.boolean_value(keep)]
    kept = np.full(graph.rows, ANY_DISPLAY)
    kept[keepers] = wishes.numbers[keepers]
    return Assignment(nodes, kept)
