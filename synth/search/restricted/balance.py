"""`--balanced`: hide each place of the hand equally often, to within one.

That is no flow problem, so there are several ways, from the quickest to the surest: single moves
into spare room, a series of cheapest flows, and a solver. Only a solver can refute.

Throughout, `hides[row, column, place]` says whether an edge hides a place, and `columns[row]` is
the edge that a row takes.
"""

import numpy as np

from synth.model.formula import Formula, matching_formula
from synth.model.graph import ListedGraph
from synth.model.matching import turns_in_queue
from synth.model.ranking import Array
from synth.runtime.watch import Watch
from synth.search.restricted.cheapest import cheapest
from synth.search.restricted.pinned import Assignment, PinnedSpace

PATIENCE = 300
"""How many flows in a row may fail to improve the balance."""


def hides_of(pinned: PinnedSpace) -> Array:
    """For each edge, flag the places that it hides, among those that may be hidden."""
    trick = pinned.space.trick
    by_option = np.array([np.isin(trick.hideable, option) for option in trick.options()])
    rows = np.arange(pinned.graph.rows)
    by_column = [by_option[pinned.columns(rows, nodes)] for nodes in pinned.graph.ends.T]
    return np.stack(by_column, axis=1)


def fair_share(graph: ListedGraph, hides: Array) -> tuple[int, int]:
    """Return the fewest and the most times that each place may be hidden."""
    hidings = graph.rows * int(hides[0, 0].sum())
    places = hides.shape[2]
    return hidings // places, (hidings + places - 1) // places


def into_spare_room(
    graph: ListedGraph, hides: Array, columns: Array, seed: int, watch: Watch
) -> Array | None:
    """Balance a full matching by moving rows to nodes with room, and return each row's node.

    In each round, rows that hide the commonest place hide the rarest instead. If the room runs
    out, this returns None and leaves its progress in `columns`.
    """
    random = np.random.default_rng(seed)
    everyone = np.arange(graph.rows)
    nodes = graph.ends[everyone, columns]
    hidden = hides[everyone, columns]
    counts = hidden.sum(axis=0)
    least, most = fair_share(graph, hides)
    loads = np.bincount(nodes, minlength=len(graph.capacity))
    room = np.append(graph.capacity - loads, 0)  # NOWHERE reads the last entry.
    for _ in range(10 * len(counts)):
        watch.tick("balancing")
        if np.ptp(counts) <= 1:
            return np.asarray(nodes)
        common = counts.argmax()
        rare = counts.argmin()

        candidates = np.flatnonzero(hidden[:, common] & ~hidden[:, rare])
        wanted = hidden[candidates]
        wanted[:, common] = False
        wanted[:, rare] = True
        hides_as_wanted = (hides[candidates] == wanted[:, None]).all(axis=2)
        edge_will_do = hides_as_wanted & (room[graph.ends[candidates]] > 0)
        queue = random.permutation(np.flatnonzero(edge_will_do.any(axis=1)))
        new_columns = edge_will_do[queue].argmax(axis=1)
        new_nodes = graph.ends[candidates[queue], new_columns]

        enough = max(min(counts[common] - most, least - counts[rare]), 1)
        admitted = np.flatnonzero(turns_in_queue(new_nodes) < room[new_nodes])[:enough]
        if len(admitted) == 0:
            break
        movers = candidates[queue[admitted]]
        np.add.at(room, nodes[movers], 1)
        np.add.at(room, new_nodes[admitted], -1)
        nodes[movers] = new_nodes[admitted]
        columns[movers] = new_columns[admitted]
        hidden[movers] = wanted[queue[admitted]]
        counts[common] -= len(movers)
        counts[rare] += len(movers)
    return None


def level_out(
    graph: ListedGraph, hides: Array, columns: Array, seed: int, watch: Watch
) -> Array | None:
    """Balance a full matching by flows, and return each row's node. None proves nothing.

    Each step matches anew the rows of a random share of the nodes, and is kept if it lowers the sum
    of the squares of the counts. The share shrinks after a step that overshoots, and else grows.
    """
    random = np.random.default_rng(seed)
    everyone = np.arange(graph.rows)
    counts = hides[everyone, columns].sum(axis=0)
    first_spread = int(np.ptp(counts))
    share = 0.1
    failures = 0
    while np.ptp(counts) > 1:
        watch.tick("balancing", first_spread - int(np.ptp(counts)), first_spread)
        if failures == PATIENCE:
            return None
        sampled = random.random(len(graph.capacity)) < share
        untied = counts + random.random(len(counts))
        rows, new_columns = _match_anew(graph, hides, columns, sampled, untied)
        gained = hides[rows, new_columns].sum(axis=0)
        lost = hides[rows, columns[rows]].sum(axis=0)
        new_counts = counts + gained - lost

        improved = (new_counts**2).sum() < (counts**2).sum()
        overshot = not improved and (new_counts != counts).any()
        share = share * 0.7 if overshot else min(1.0, share * 1.2)
        if improved:
            columns[rows] = new_columns
            counts = new_counts
            failures = 0
        else:
            failures += 1
    return np.asarray(graph.ends[everyone, columns])


def _match_anew(
    graph: ListedGraph, hides: Array, columns: Array, sampled: Array, counts: Array
) -> tuple[Array, Array]:
    """Move rows among the sampled nodes, and return those rows with their new columns.

    It costs much to hide the commonest place, it pays as much to hide the rarest, and it costs a
    little to move at all.
    """
    sampled = np.append(sampled, False)  # NOWHERE reads the last entry.
    freed = np.flatnonzero(sampled[graph.ends[np.arange(graph.rows), columns]])
    among_freed, tried = np.nonzero(sampled[graph.ends[freed]])
    rows = freed[among_freed]
    prices = hides[rows, tried, counts.argmax()].astype(int) - hides[rows, tried, counts.argmin()]
    costs = 20 * prices + (tried != columns[rows])
    used = cheapest(rows, graph.ends[rows, tried], costs, graph.capacity)
    assert used is not None  # The rows can stay where they are.
    return rows[used], tried[used]


def balance_by_sat(graph: ListedGraph, hides: Array, seed: int, watch: Watch) -> Assignment | None:
    """Have CaDiCaL find a balanced matching. None means that there is none."""
    from pysat.solvers import Solver  # Only the child process that solves should load it.

    edges = graph.edges(seed)
    formula = formula_of(graph, hides, edges, watch)
    watch.tick("balancing with CaDiCaL")
    with Solver("cadical195") as solver:
        for clause in formula.clauses:
            solver.add_clause(clause)
        if not solver.solve():
            return None
        _, _, ends = edges
        used = np.array(solver.get_model()[: len(ends)]) > 0
    return Assignment(ends[used])


def formula_of(
    graph: ListedGraph, hides: Array | None, edges: tuple[Array, Array, Array], watch: Watch
) -> Formula:
    """State a full matching in clauses, and with `hides` its balance. Edge k is variable k + 1."""
    watch.tick("writing the formula")
    rows, columns, ends = edges
    formula = matching_formula(rows, ends, graph.capacity)
    if hides is not None:
        least, most = fair_share(graph, hides)
        for hides_the_place in hides[rows, columns].T:
            variables = (np.flatnonzero(hides_the_place) + 1).tolist()
            formula.at_least(least, variables)
            formula.at_most(most, variables)
    return formula
