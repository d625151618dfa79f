"""Pack the orders of some cards: greedily, then by orbits of small groups, then by branch and bound."""

import time
from itertools import combinations, permutations
from math import factorial, floor

import numpy as np
from more_itertools import distinct_permutations

from synth.errors import TooLargeError
from synth.hands import Cards
from synth.model.matching import lowest_linked
from synth.model.orders import Shape
from synth.model.packing import MOST_CHOSEN, MOST_ORDERS, Part, Tree, has_distance, plotkin_bound
from synth.model.ranking import Array
from synth.runtime.watch import Watch
from synth.trick import Trick
from synth.words import spell

MOST_SIGHTS = 10**6
"""Of all the orders together, if they are to be listed."""
MOST_BRANCHED, MOST_NODES = 200, 20_000
GROUPS, MOST_ORBITS = 40, 400
FARTHEST = 199
"""The most orders that the checker compares pair by pair."""


def pack_part(
    trick: Trick, counts: Shape, alone: bool, seconds: float | None, watch: Watch
) -> Part:
    """`alone` says that these distinct cards are the only part of their packing."""
    watch.tick("packing orders against the heckler")
    deadline = time.monotonic() + (seconds or 10**9)
    cards = tuple(face for face, count in enumerate(counts) for _ in range(count))
    known = Part([], 10**1000)
    if alone and has_distance(trick) and factorial(len(cards)) > 30:
        bound = plotkin_bound(trick) or factorial(len(cards)) // _ball(trick)
        known = Part(_far_apart(trick, min(bound, FARTHEST), deadline), bound)
        listable = (
            factorial(len(cards)) <= MOST_ORDERS
            and factorial(len(cards)) * _ball(trick) <= MOST_SIGHTS
        )
        if len(known.rows) == bound or not listable:
            return known
    orders = _Orders(trick, cards)
    at_most = min(known.at_most, trick.guesses * len(orders.rows) // min(map(len, orders.reach)))
    chosen = max(orders.greedy(), [orders.rows.index(row) for row in known.rows], key=len)
    tree = None
    if len(chosen) < at_most and len(orders.rows) <= MOST_BRANCHED:
        chosen, tree = _branch_and_bound(orders, chosen, len(counts) == len(cards), deadline)
    if len(chosen) < at_most and not tree:
        chosen = _by_symmetry(orders, chosen, at_most, deadline, watch)
    tree = tree if len(chosen) < at_most else None
    return Part([orders.rows[order] for order in chosen], len(chosen) if tree else at_most, tree)


def _ball(trick: Trick) -> int:
    """The orders within S swaps of neighbours of one order: Mahonian numbers, summed."""
    ways = [1] + [0] * min(trick.swaps, trick.places**2)
    for card in range(trick.places):
        ways = [sum(ways[max(k - card, 0) : k + 1]) for k in range(len(ways))]
    if sum(ways) * trick.places > 400_000 and not plotkin_bound(trick):
        raise TooLargeError(f"too large: the heckler can turn one order into {spell(sum(ways))}")
    return sum(ways)


def _far_apart(trick: Trick, wanted: int, deadline: float) -> list[Cards]:
    """Greedy choices among all the orders, or among a sample and its mirror images."""
    random, places = np.random.default_rng(0), trick.places
    if places <= 8:
        rows = np.array(list(permutations(range(places))))
    else:
        rows = random.permuted(np.tile(np.arange(places), (5000, 1)), axis=1)
        rows = np.vstack([rows, rows[:, ::-1]])
    seat, (first, second) = rows.argsort(axis=1), np.array(list(combinations(range(places), 2))).T
    ahead, best = np.packbits(seat[:, first] < seat[:, second], axis=1), list[int]()
    for _ in range(2000 // wanted):
        live, chosen = np.arange(len(rows)), list[int]()
        while len(live) and len(chosen) < wanted:
            # The nearest that will do leaves the most room for the rest.
            chosen.append(int(live[min(random.geometric(0.1) - 1, len(live) - 1)]))
            apart = np.bitwise_count(ahead[live] ^ ahead[chosen[-1]]).sum(axis=1, dtype=int)
            nearest = np.argsort(apart + random.random(len(live)))
            live = live[nearest[apart[nearest] > 2 * trick.swaps]]
        best = max(best, chosen, key=len)
        if len(best) == wanted or time.monotonic() > deadline:
            break
    return [tuple(row) for row in rows[best].tolist()]


class _Orders:
    """The orders of some cards, numbered lexicographically, and the sights of each."""

    def __init__(self, trick: Trick, cards: Cards) -> None:
        self.trick, self.cards, self.guesses = trick, cards, trick.guesses
        every = [cards] if trick.arrangement.unordered else distinct_permutations(cards)
        self.rows: list[Cards] = sorted({self._seen(row) for row in every})
        self.number = {row: number for number, row in enumerate(self.rows)}
        sights = self._sights(self.rows[0])
        if len(sights) * len(self.rows) > MOST_SIGHTS:
            raise TooLargeError(
                f"too large: the orders have over {MOST_SIGHTS:,} sights between them"
            )
        self.reach = [self._sights(row) for row in self.rows]
        if self.guesses * len(self.rows) // max(map(len, self.reach)) > MOST_CHOSEN:
            raise TooLargeError(f"too large: the packing may have over {MOST_CHOSEN:,} orders")

    def _seen(self, row: Cards) -> Cards:
        return tuple(face for face, _ in self.trick.as_seen(tuple((face, 0) for face in row)))

    def _sights(self, row: Cards) -> list[int]:
        seen = self.trick.sights(None, tuple((face, 0) for face in row))
        return [self.number[tuple(face for face, _ in sight)] for sight in seen]

    def greedy(self) -> list[int]:
        room, chosen = np.full(len(self.rows), self.guesses), []
        for order, sights in enumerate(self.reach):
            chosen += [order] * (times := int(room[sights].min()))
            room[sights] -= times
        return chosen

    def random_symmetry(self, random: np.random.Generator) -> Array:
        """A power of a relabelling of the faces, perhaps with the table mirrored."""
        counts = np.bincount(self.cards)
        label = np.lexsort([random.random(len(counts)), -counts]).tolist()
        step = int(random.choice([1, -1]))
        image = np.array(
            [self.number[self._seen(tuple(label[f] for f in row[::step]))] for row in self.rows]
        )
        return [image, image, image[image], image[image[image]]][random.integers(4)]


def _by_symmetry(
    orders: _Orders, chosen: list[int], at_most: int, deadline: float, watch: Watch
) -> list[int]:
    """Good packings have symmetry, so let CP-SAT choose whole orbits of random small groups."""
    from ortools.sat.python import cp_model

    from synth.runtime.cpsat import new_solver

    random, size, tried = np.random.default_rng(0), len(orders.rows), set[tuple[int, ...]]()
    for attempt in range(20 * GROUPS):
        if len(chosen) == at_most or len(tried) == GROUPS or time.monotonic() > deadline:
            break
        watch.tick("packing orders against the heckler", len(tried), GROUPS)
        images = [
            orders.random_symmetry(random) for _ in range(min(attempt, int(random.integers(1, 3))))
        ]
        labels = lowest_linked(
            size, np.tile(np.arange(size), len(images)), np.array(images, int).ravel()
        )
        firsts, orbit, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        if len(firsts) > MOST_ORBITS:
            continue
        # Swaps undo themselves: a sight comes from the orders that it leads to.
        loads = np.array(
            [np.bincount(orbit[orders.reach[s]], minlength=len(firsts)) for s in firsts]
        )
        usable = np.flatnonzero(loads.max(axis=0) <= orders.guesses).tolist()
        kind = (len(firsts), *sorted(sizes[usable].tolist()))
        if kind in tried or sizes[usable].sum() * orders.guesses <= len(chosen):
            continue
        tried.add(kind)
        model, solver = cp_model.CpModel(), new_solver()
        times = {o: model.new_int_var(0, orders.guesses, "") for o in usable}
        for row in loads.tolist():
            model.add(sum(row[o] * times[o] for o in usable if row[o]) <= orders.guesses)
        model.add((total := sum(int(sizes[o]) * times[o] for o in usable)) > len(chosen))
        model.maximize(total)
        solver.parameters.linearization_level, solver.parameters.max_deterministic_time = 2, 0.3
        if solver.solve(model) in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            used = {o: solver.value(times[o]) for o in usable}
            chosen = [
                order for order, o in enumerate(orbit.tolist()) for _ in range(used.get(o, 0))
            ]
    return chosen


def _branch_and_bound(
    orders: _Orders, best: list[int], distinct: bool, deadline: float
) -> tuple[list[int], Tree | None]:
    """The largest packing, and a tree whose leaves are the linear programme's prices for the sights."""
    from ortools.linear_solver.pywraplp import Solver

    solver, reach = Solver.CreateSolver("GLOP"), orders.reach
    solver.SetSolverSpecificParametersAsString("use_dual_simplex:true use_preprocessing:false")
    more = [solver.NumVar(0, solver.infinity(), "") for _ in reach]
    sights = [solver.Add(sum(more[order] for order in sources) <= 0) for sources in reach]
    solver.Maximize(sum(more))
    cases, tree, start = [([0] * distinct, frozenset[int]())], Tree(), len(best)
    while cases:
        if len(tree) > MOST_NODES or time.monotonic() > deadline:
            return best, None
        taken, barred = cases.pop()
        best = max(best, taken, key=len)
        room = orders.guesses - np.bincount(
            [s for o in taken for s in reach[o]], minlength=len(reach)
        )
        left = room.tolist()
        live = [o for o, seen in enumerate(reach) if o not in barred and all(left[s] for s in seen)]
        for order, (variable, sight) in enumerate(zip(more, sights, strict=True)):
            variable.SetUb(solver.infinity() if order in live else 0)
            sight.SetUb(left[order])
        if solver.Solve() != solver.OPTIMAL:
            return best, None
        weights = [max(round(1000 * sight.dual_value()), 0) for sight in sights]
        lightest = min((sum(weights[s] for s in reach[o]) for o in live), default=1)
        if not live or (lightest and len(taken) + floor(room @ weights / lightest) <= len(best)):
            tree.append(weights)
        else:
            tree.append(order := max(live, key=lambda o: more[o].solution_value()))
            cases += [(taken, barred | {order}), ([*taken, order], barred)]
    # With the best in hand from the start, the tree is smaller.
    return (
        (best, tree) if len(best) == start else _branch_and_bound(orders, best, distinct, deadline)
    )
