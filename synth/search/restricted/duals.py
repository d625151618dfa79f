"""Find prices that prove a constrained search right. `check/live/prices.py` says why they do."""

from typing import Any, NamedTuple

import numpy as np

from synth.model.graph import NOWHERE, ListedGraph
from synth.model.ranking import Array
from synth.runtime.watch import Watch
from synth.search.restricted.balance import fair_share
from synth.search.restricted.cheapest import least_prices
from synth.search.restricted.nearest import Wishes
from synth.search.restricted.pinned import ANY_DISPLAY, Assignment

SCALE = 10**7
"""The linear programme's prices are rounded to multiples of one over this."""
HIGHEST_PRICE = 1000
"""This keeps the linear programme bounded where no strategy exists."""


class Dual(NamedTuple):
    """Prices, as whole numbers."""

    change: int
    """Of changing a row."""
    nodes: Array
    """Of a display of each node."""
    wishes: Array | None = None
    """For each row, a surcharge on the display that it wishes for."""
    places: tuple[int, ...] = ()
    """Of hiding each place."""


def flow_prices(graph: ListedGraph, wishes: Wishes, best: Assignment, watch: Watch) -> Dual:
    """Find the least prices at which no row of a cheapest flow would rather move.

    The vertices of that flow are the nodes, and a funnel for each wished display.
    """
    assert best.kept is not None
    nodes = len(graph.capacity)
    funnel_ends = wishes.display_nodes
    keeps = best.kept[wishes.rows] != ANY_DISPLAY
    surcharges = np.zeros(graph.rows, np.int64)
    if np.count_nonzero(keeps) == len(funnel_ends):  # Every wished display is kept.
        surcharges[wishes.rows] = 1
        return Dual(1, np.zeros(nodes, np.int64), surcharges)

    funnels = nodes + np.arange(len(funnel_ends))
    vertex_of_row = best.nodes.copy()
    vertex_of_row[wishes.rows[keeps]] = funnels[wishes.displays[keeps]]
    paid = (best.kept == ANY_DISPLAY).astype(int)
    unused = np.bincount(wishes.displays[keeps], minlength=len(funnels)) == 0
    rows, columns = np.nonzero(graph.ends != NOWHERE)
    inequalities = [
        # No row gains by changing to another node, or by taking its wish.
        (vertex_of_row[rows], graph.ends[rows, columns], paid[rows] - 1),
        (vertex_of_row[wishes.rows], funnels[wishes.displays], paid[wishes.rows]),
        # A funnel costs at least what its node does, and no more if it is unused.
        (funnel_ends, funnels, np.zeros_like(funnels)),
        (funnels[unused], funnel_ends[unused], np.zeros_like(funnels[unused])),
    ]
    tails, heads, gains = map(np.concatenate, zip(*inequalities, strict=True))
    prices = least_prices(nodes + len(funnels), tails, heads, gains, watch)
    surcharges[wishes.rows] = np.maximum(prices[funnels] - prices[funnel_ends], 0)[wishes.displays]
    return Dual(1, prices[:nodes], surcharges)


def balance_prices(
    graph: ListedGraph, hides: Array, wishes: Wishes | None, watch: Watch
) -> Dual | None:
    """Solve the dual of the linear programme for a balanced matching with the fewest changes.

    It maximises what the rows pay for their cheapest edges, less the price of all that there is to
    use. It cannot see what only whole numbers rule out.
    """
    # Only the child process that solves should load it.
    from ortools.linear_solver.pywraplp import Solver

    watch.tick("pricing the places")
    solver = Solver.CreateSolver("GLOP")

    def new_prices(count: int) -> list[Any]:
        return [solver.NumVar(0, HIGHEST_PRICE, "") for _ in range(count)]

    change = 0 if wishes is None else 1
    pays = [solver.NumVar(-solver.infinity(), solver.infinity(), "") for _ in range(graph.rows)]
    of_node = new_prices(len(graph.capacity))
    surcharge = new_prices(0 if wishes is None else len(wishes.display_nodes))
    # The price of a place may be negative, so it is a charge less a reward.
    charge = new_prices(hides.shape[2])
    reward = new_prices(hides.shape[2])

    for row, column in np.argwhere(graph.ends != NOWHERE).tolist():
        node = graph.ends[row, column]
        hidden = np.flatnonzero(hides[row, column])
        price = of_node[node] + sum(charge[place] - reward[place] for place in hidden)
        solver.Add(pays[row] <= price + change)
        if wishes is not None and wishes.nodes[row] == node:
            wish = wishes.displays[wishes.rows.searchsorted(row)]
            solver.Add(pays[row] <= price + surcharge[wish])
    least, most = fair_share(graph, hides)
    of_all_nodes = sum(
        room * price for room, price in zip(graph.capacity.tolist(), of_node, strict=True)
    )
    of_all_displays = of_all_nodes + sum(surcharge)
    solver.Maximize(sum(pays) - of_all_displays - most * sum(charge) + least * sum(reward))
    if solver.Solve() != solver.OPTIMAL:
        return None

    surcharges = None
    if wishes is not None:
        surcharges = np.zeros(graph.rows, np.int64)
        surcharges[wishes.rows] = _rounded(surcharge)[wishes.displays]
    of_places = _rounded(charge) - _rounded(reward)
    return Dual(SCALE * change, _rounded(of_node), surcharges, tuple(of_places.tolist()))


def _rounded(prices: list[Any]) -> Array:
    return np.array([max(round(SCALE * price.solution_value()), 0) for price in prices], np.int64)
