"""Search for a packing of some unturned cards, and for a proof that none is larger.

`synth.model.packing` says what a packing is. The search stops as soon as its two bounds meet:

1. Where a packing is a code in a distance, choose orders that lie far apart. This needs no list
   of all the orders.
2. List the orders with their sights, and choose greedily.
3. If there are few orders, branch and bound. Its tree proves that the result is the largest.
4. Failing that, choose whole orbits under small groups of symmetries.
"""

import time
from itertools import combinations, permutations
from math import factorial, floor, inf

import numpy as np
from more_itertools import distinct_permutations

from synth.errors import TooLargeError
from synth.hands import Cards, Order
from synth.model.matching import lowest_linked
from synth.model.orders import Shape
from synth.model.packing import (
    MOST_CHOSEN,
    MOST_ORDERS,
    Tree,
    UnturnedPacking,
    has_distance,
    plotkin_bound,
)
from synth.model.ranking import Array
from synth.runtime.watch import Watch
from synth.trick import Trick
from synth.words import spell

MOST_SIGHTS = 10**6
"""The most sights that all the orders may have between them, if they are to be listed."""
MOST_BRANCHED = 200
"""The most orders among which branch and bound is tried."""
MOST_NODES = 20_000
"""The most nodes that its tree may have."""
GROUPS = 40
"""How many groups the search by symmetry tries."""
MOST_ORBITS = 400
"""A group with more orbits on the orders is passed over."""
MOST_COMPARED = 199
"""The most orders that the checker compares pair by pair."""


def search_for_packing(
    trick: Trick, shape: Shape, distinct: bool, seconds: float | None, watch: Watch
) -> UnturnedPacking:
    """Pack the orders of cards of this shape. After so many seconds, return the best so far.

    `distinct` says that the cards differ even without their turns. Only then does the checker
    accept a bound that comes from a distance.
    """
    watch.tick("packing orders against the heckler")
    deadline = time.monotonic() + (seconds or inf)
    cards = tuple(face for face, count in enumerate(shape) for _ in range(count))

    code = None
    if distinct and has_distance(trick) and len(cards) >= 5:
        code = _code(trick, deadline)
        if len(code.rows) == code.at_most or not _can_list_orders(trick):
            return code

    orders = _Orders(trick, cards)
    chosen = orders.greedy()
    at_most = orders.sphere_packing_bound()
    if code is not None:
        chosen = max(chosen, [orders.number[row] for row in code.rows], key=len)
        at_most = min(at_most, code.at_most)

    tree = None
    if len(chosen) < at_most and len(orders.rows) <= MOST_BRANCHED:
        chosen, tree = _branch_and_bound(orders, chosen, len(shape) == len(cards), deadline)
    if len(chosen) < at_most and not tree:
        chosen = _by_symmetry(orders, chosen, at_most, deadline, watch)

    rows = [orders.rows[order] for order in chosen]
    if tree and len(rows) < at_most:
        return UnturnedPacking(rows, len(rows), tree)
    return UnturnedPacking(rows, at_most)


def _code(trick: Trick, deadline: float) -> UnturnedPacking:
    """Pack distinct cards by their distances alone, under Plotkin's or the sphere-packing bound."""
    bound = plotkin_bound(trick) or factorial(trick.places) // _ball_size(trick)
    return UnturnedPacking(_far_apart(trick, min(bound, MOST_COMPARED), deadline), bound)


def _can_list_orders(trick: Trick) -> bool:
    count = factorial(trick.places)
    return count <= MOST_ORDERS and count * _ball_size(trick) <= MOST_SIGHTS


def _ball_size(trick: Trick) -> int:
    """Count the orders that S swaps of neighbours can make of one order of distinct cards."""
    # `ways[k]` counts the orders of the cards so far that have k inversions: the Mahonian numbers.
    # Each further card adds from 0 inversions up to one for every card before it.
    ways = [1] + [0] * min(trick.swaps, trick.places**2)
    for before in range(trick.places):
        ways = [sum(ways[max(k - before, 0) : k + 1]) for k in range(len(ways))]
    size = sum(ways)
    if size * trick.places > 400_000 and not plotkin_bound(trick):
        raise TooLargeError(f"too large: the heckler can turn one order into {spell(size)}")
    return size


def _far_apart(trick: Trick, wanted: int, deadline: float) -> list[Cards]:
    """Choose up to `wanted` orders that stay apart, as the best of many random greedy runs."""
    random = np.random.default_rng(0)
    rows = _candidates(trick.places, random)
    # An order becomes one bit for each pair of cards, and a distance counts the bits that differ.
    place_of = rows.argsort(axis=1)
    first, second = np.array(list(combinations(range(trick.places), 2))).T
    bits = np.packbits(place_of[:, first] < place_of[:, second], axis=1)

    best: list[int] = []
    for _ in range(2000 // wanted):
        allowed = np.arange(len(rows))
        chosen: list[int] = []
        while len(allowed) and len(chosen) < wanted:
            # Favour the orders nearest to the last choice: they leave the most room for the rest.
            position = min(random.geometric(0.1) - 1, len(allowed) - 1)
            chosen.append(int(allowed[position]))
            distance = np.bitwise_count(bits[allowed] ^ bits[chosen[-1]]).sum(axis=1, dtype=int)
            nearest_first = np.argsort(distance + random.random(len(allowed)))
            far_enough = distance[nearest_first] > 2 * trick.swaps
            allowed = allowed[nearest_first[far_enough]]
        best = max(best, chosen, key=len)
        if len(best) == wanted or time.monotonic() > deadline:
            break
    return [tuple(row) for row in rows[best].tolist()]


def _candidates(places: int, random: np.random.Generator) -> Array:
    """Return all the orders of distinct cards, or if they are many, a sample and its reversals."""
    if places <= 8:
        return np.array(list(permutations(range(places))))
    sample = random.permuted(np.tile(np.arange(places), (5000, 1)), axis=1)
    return np.vstack([sample, sample[:, ::-1]])


class _Orders:
    """The orders of some cards, numbered lexicographically.

    `rows[n]` is order n as a row of faces. A sight is an order too, and `reach[n]` has the numbers
    of those that the heckler can make of order n.
    """

    def __init__(self, trick: Trick, cards: Cards) -> None:
        self.trick = trick
        self.cards = cards
        self.guesses = trick.guesses
        arrangements = [cards] if trick.arrangement.unordered else distinct_permutations(cards)
        self.rows: list[Cards] = sorted({self._as_seen(row) for row in arrangements})
        self.number = {row: number for number, row in enumerate(self.rows)}
        if len(self._sights(self.rows[0])) * len(self.rows) > MOST_SIGHTS:
            raise TooLargeError(
                f"too large: the orders have over {MOST_SIGHTS:,} sights between them"
            )
        self.reach = [self._sights(row) for row in self.rows]
        if self.guesses * len(self.rows) // max(map(len, self.reach)) > MOST_CHOSEN:
            raise TooLargeError(f"too large: the packing may have over {MOST_CHOSEN:,} orders")

    def _as_seen(self, row: Cards) -> Cards:
        return _faces_of(self.trick.as_seen(_unturned(row)))

    def _sights(self, row: Cards) -> list[int]:
        return [self.number[_faces_of(sight)] for sight in self.trick.sights(None, _unturned(row))]

    def sphere_packing_bound(self) -> int:
        """Divide the guesses of all the sights by the fewest that one order uses up."""
        return self.guesses * len(self.rows) // min(map(len, self.reach))

    def greedy(self) -> list[int]:
        """Take each order in turn, as often as all its sights have guesses left."""
        guesses_left = np.full(len(self.rows), self.guesses)
        chosen = []
        for order, sights in enumerate(self.reach):
            times = int(guesses_left[sights].min())
            chosen += [order] * times
            guesses_left[sights] -= times
        return chosen

    def random_symmetry(self, random: np.random.Generator) -> Array:
        """Return a permutation of the orders that takes packings to packings.

        It relabels the faces, each to one with as many copies, and may reverse the row.
        It is sometimes squared or cubed, which tends to give a smaller group.
        """
        copies = np.bincount(self.cards)
        label = np.lexsort([random.random(len(copies)), -copies]).tolist()
        direction = int(random.choice([1, -1]))
        images = [tuple(label[face] for face in row[::direction]) for row in self.rows]
        once = np.array([self.number[self._as_seen(image)] for image in images])
        twice = once[once]
        powers = [once, once, twice, once[twice]]
        return powers[random.integers(len(powers))]


def _unturned(row: Cards) -> Order:
    return tuple((face, 0) for face in row)


def _faces_of(order: Order) -> Cards:
    return tuple(face for face, _ in order)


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
