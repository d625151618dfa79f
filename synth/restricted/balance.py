"""`--balanced`: hide each place equally often. That is no flow, but flows get there in steps."""

import numpy as np

from synth.model.formula import Formula, matching_formula
from synth.model.graph import NOWHERE, ListedGraph
from synth.model.matching import groups, turns_in_queue
from synth.model.ranking import Array
from synth.restricted.cheapest import cheapest
from synth.restricted.nearest import Wishes
from synth.runtime.watch import Watch

PATIENCE = 300


def fair_share(graph: ListedGraph, hides: Array) -> tuple[int, int]:
    """The fewest and the most times that each place may be hidden."""
    total, places = graph.rows * int(hides[0, 0].sum()), hides.shape[2]
    return total // places, -(-total // places)


def into_spare_room(
    graph: ListedGraph, hides: Array, columns: Array, seed: int, watch: Watch
) -> Array | None:
    """Balance by single moves, as far as the sets have room. It leaves its progress in `columns`."""
    everyone, random = np.arange(graph.rows), np.random.default_rng(seed)
    nodes, hidden = graph.ends[everyone, columns], hides[everyone, columns]
    counts, (least, most) = hidden.sum(axis=0), fair_share(graph, hides)
    room = np.append(graph.capacity - np.bincount(nodes, minlength=len(graph.capacity)), 0)
    for _ in range(10 * len(counts)):
        watch.tick("balancing")
        if np.ptp(counts) <= 1:
            return np.asarray(nodes)
        common, rare = counts.argmax(), counts.argmin()
        rows = np.flatnonzero(hidden[:, common] & ~hidden[:, rare])
        wanted = hidden[rows]
        wanted[:, common], wanted[:, rare] = False, True
        able = (hides[rows] == wanted[:, None]).all(axis=2) & (room[graph.ends[rows]] > 0)
        some = random.permutation(np.flatnonzero(able.any(axis=1)))
        rows, tried = rows[some], able[some].argmax(axis=1)
        ends = graph.ends[rows, tried]
        fit = np.flatnonzero(turns_in_queue(ends) < room[ends])
        fit = fit[: max(min(counts[common] - most, least - counts[rare]), 1)]
        if not len(fit):
            break
        rows = rows[fit]
        np.add.at(room, nodes[rows], 1)
        np.add.at(room, ends[fit], -1)
        nodes[rows], columns[rows], hidden[rows] = ends[fit], tried[fit], wanted[some[fit]]
        counts[common], counts[rare] = counts[common] - len(fit), counts[rare] + len(fit)
    return None


def level_out(
    graph: ListedGraph, hides: Array, columns: Array, seed: int, watch: Watch
) -> Array | None:
    """Improve a full matching until it is balanced. None, if it stalls, proves nothing.

    `hides[row, column]` flags the places that an edge hides. Each step frees the rows among a
    random sample of nodes, and prices the commonest place up and the rarest down.
    """
    random, everyone = np.random.default_rng(seed), np.arange(graph.rows)
    counts = hides[everyone, columns].sum(axis=0)
    first, share, failures = int(np.ptp(counts)), 0.1, 0
    while np.ptp(counts) > 1:
        watch.tick("balancing", first - int(np.ptp(counts)), first)
        if (failures := failures + 1) > PATIENCE:
            return None
        sample = np.append(
            random.random(len(graph.capacity)) < share, False
        )  # False is for NOWHERE.
        nodes = graph.ends[everyone, columns]
        freed = np.flatnonzero(sample[nodes])
        among, tried = np.nonzero(sample[graph.ends[freed]])
        rows = freed[among]
        rough = counts + random.random(len(counts))
        prices = hides[rows, tried, rough.argmax()].astype(int) - hides[rows, tried, rough.argmin()]
        costs = 20 * prices + (tried != columns[rows])
        used = cheapest(rows, graph.ends[rows, tried], costs, graph.capacity)
        assert used is not None  # The rows can stay where they are.
        rows, tried = rows[used], tried[used]
        after = counts + hides[rows, tried].sum(axis=0) - hides[rows, columns[rows]].sum(axis=0)
        overshot = (after**2).sum() >= (counts**2).sum() and (after != counts).any()
        share = share * 0.7 if overshot else min(1.0, share * 1.2)
        if (after**2).sum() < (counts**2).sum():
            columns[rows], counts, failures = tried, after, 0
    return np.asarray(graph.ends[everyone, columns])


def balance_exactly(
    graph: ListedGraph, hides: Array, wishes: Wishes | None, seed: int, watch: Watch
) -> tuple[Array, Array] | None:
    """CP-SAT's answer: each row's node, and the order that it keeps (or -1)."""
    from ortools.sat.python import cp_model

    from synth.engines.cpsat import matching_model
    from synth.runtime.cpsat import satisfy

    watch.tick("balancing with CP-SAT")
    rows, columns, ends = graph.edges(seed)
    model, taken = matching_model(rows, ends, graph.capacity)
    for hidden in hides[rows, columns].T:
        times = cp_model.LinearExpr.sum([taken[edge] for edge in np.flatnonzero(hidden)])
        model.add_linear_constraint(times, *fair_share(graph, hides))
    keeps = {}
    if wishes is not None:
        for edge in np.flatnonzero(wishes.nodes[rows] == ends):
            keeps[rows[edge]] = model.new_bool_var("")
            model.add_implication(keeps[rows[edge]], taken[edge])
        wishers, display, _ = wishes.displays
        for _, rivals in groups(display):
            model.add_at_most_one(keeps[row] for row in wishers[rivals])
        model.maximize(sum(keeps.values()))
    solver = satisfy(model, seed)
    if solver is None:
        return None
    used = np.array([solver.boolean_value(edge) for edge in taken])
    nodes, kept = np.full((2, graph.rows), NOWHERE)
    nodes[rows[used]] = ends[used]
    for row, keep in keeps.items():
        if wishes and solver.boolean_value(keep):
            kept[row] = wishes.orders[row]
    return nodes, kept


def balance_by_sat(
    graph: ListedGraph, hides: Array, seed: int, watch: Watch
) -> tuple[Array, None] | None:
    from pysat.solvers import Solver

    watch.tick("balancing with CaDiCaL")
    rows, _, ends = edges = graph.edges(seed)
    with Solver("cadical195") as solver:
        for clause in balanced_formula(graph, hides, edges).clauses:
            solver.add_clause(clause)
        return (
            (ends[np.array(solver.get_model()[: len(rows)]) > 0], None) if solver.solve() else None
        )


def balanced_formula(
    graph: ListedGraph, hides: Array | None, edges: tuple[Array, Array, Array]
) -> Formula:
    rows, columns, ends = edges
    formula = matching_formula(rows, ends, graph.capacity)
    if hides is not None:
        least, most = fair_share(graph, hides)
        for hidden in hides[rows, columns].T:
            formula.at_least(least, (np.flatnonzero(hidden) + 1).tolist())
            formula.at_most(most, (np.flatnonzero(hidden) + 1).tolist())
    return formula
